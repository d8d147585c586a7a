//! glTF animations.

use anyhow::{Result, ensure};
use glam::{Mat4, Quat, Vec3};
use gltf::animation::{Interpolation, Property};

use super::accessor::Buffers;

/// The animated state of one node.
#[derive(Clone)]
pub(super) struct Pose {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    pub weights: Vec<f32>,
}

impl Pose {
    pub fn matrix(&self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

pub(super) struct Animation {
    channels: Vec<Channel>,
    duration: f32,
}

impl Animation {
    pub fn read(animation: &gltf::Animation, buffers: &Buffers) -> Result<Self> {
        let channels = animation.channels().map(|c| Channel::read(&c, buffers));
        let channels: Vec<Channel> = channels.collect::<Result<_>>()?;
        let ends = channels.iter().filter_map(|channel| channel.times.last());
        let duration = ends.copied().fold(f32::MIN_POSITIVE, f32::max);
        Ok(Self { channels, duration })
    }

    /// Poses the nodes that the animation drives. It loops.
    pub fn apply(&self, time: f32, poses: &mut [Pose]) {
        for channel in &self.channels {
            let value = channel.sample(time.rem_euclid(self.duration));
            let pose = &mut poses[channel.node];
            match channel.property {
                Property::Translation => pose.translation = Vec3::from_slice(&value),
                Property::Rotation => pose.rotation = rotation(&value),
                Property::Scale => pose.scale = Vec3::from_slice(&value),
                Property::MorphTargetWeights => pose.weights = value,
            }
        }
    }
}

/// Quantised and interpolated quaternions are only roughly of unit length.
pub(super) fn rotation(components: &[f32]) -> Quat {
    Quat::from_vec4(glam::Vec4::from_slice(components).normalize_or(glam::Vec4::W))
}

struct Channel {
    node: usize,
    property: Property,
    interpolation: Interpolation,
    times: Vec<f32>,
    values: Vec<f32>,
    /// The number of components in one value.
    width: usize,
}

impl Channel {
    fn read(channel: &gltf::animation::Channel, buffers: &Buffers) -> Result<Self> {
        let floats = |accessor| -> Result<Vec<f32>> {
            let numbers = buffers.numbers(&accessor)?;
            Ok(numbers.into_iter().map(|number| number as f32).collect())
        };
        let (sampler, property) = (channel.sampler(), channel.target().property());
        let (times, values) = (floats(sampler.input())?, floats(sampler.output())?);
        let interpolation = sampler.interpolation();
        let cubic = interpolation == Interpolation::CubicSpline;
        let value_count = times.len() * if cubic { 3 } else { 1 };
        let width = match property {
            Property::Translation | Property::Scale => 3,
            Property::Rotation => 4,
            Property::MorphTargetWeights => values.len() / value_count.max(1),
        };
        ensure!(
            !times.is_empty() && values.len() == value_count * width,
            "a channel has {} key times but {} numbers",
            times.len(),
            values.len()
        );
        ensure!(times.is_sorted(), "a channel's key times are out of order");
        Ok(Self {
            node: channel.target().node().index(),
            property,
            interpolation,
            times,
            values,
            width,
        })
    }

    fn sample(&self, time: f32) -> Vec<f32> {
        let passed = self.times.partition_point(|&key| key <= time);
        let (from, to) = (passed.saturating_sub(1), passed.min(self.times.len() - 1));
        let span = self.times[to] - self.times[from];
        let t = ((time - self.times[from]) / span.max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
        let value = |index: usize| &self.values[index * self.width..][..self.width];
        let mix = |terms: &[(usize, f32)]| -> Vec<f32> {
            (0..self.width)
                .map(|i| terms.iter().map(|&(at, share)| value(at)[i] * share).sum())
                .collect()
        };
        match self.interpolation {
            Interpolation::Step => value(from).to_vec(),
            Interpolation::Linear if self.property == Property::Rotation => {
                let turned = rotation(value(from)).slerp(rotation(value(to)), t);
                turned.to_array().to_vec()
            }
            Interpolation::Linear => mix(&[(from, 1.0 - t), (to, t)]),
            // Each key holds an in-tangent, a value and an out-tangent.
            Interpolation::CubicSpline => {
                let eased = t * t * (3.0 - 2.0 * t);
                mix(&[
                    (3 * from + 1, 1.0 - eased),
                    (3 * from + 2, span * t * (1.0 - t) * (1.0 - t)),
                    (3 * to, span * t * t * (t - 1.0)),
                    (3 * to + 1, eased),
                ])
            }
        }
    }
}
