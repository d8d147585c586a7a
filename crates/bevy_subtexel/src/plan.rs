//! Decides, just before extraction, how each camera is upscaled in this frame.

use std::{ops::RangeInclusive, time::Duration};

use bevy::{
    ecs::entity::EntityHashMap,
    post_process::{dof::DepthOfField, motion_blur::MotionBlur},
    prelude::*,
    render::renderer::RenderDevice,
};
use subtexel::backend::Capabilities;

use crate::{
    RenderScale, Subtexel, SubtexelStatus,
    frame_time::{FreshFrameTime, can_measure},
    setup::{Cameras, Setup},
    sizer::Sizer,
};

const SHARPNESS: RangeInclusive<f32> = 0.0..=1.0;
const EXTRA_MIP_BIAS: RangeInclusive<f32> = -8.0..=8.0;

/// One frame of one camera. The camera's render entity holds it for that frame.
#[derive(Component, Clone, Debug)]
pub(crate) struct Plan {
    /// The user's settings, with every number in range.
    pub settings: Subtexel,
    pub setup: Setup,
    pub render_size: UVec2,
    /// The viewport, in the camera's target.
    pub output: URect,
    /// In Subtexel's convention.
    pub jitter: Vec2,
}

impl Plan {
    pub fn is_temporal(&self) -> bool {
        self.settings.method.is_temporal()
    }

    /// Render size over output size, vertically.
    pub fn pixel_scale(&self) -> f32 {
        self.render_size.y as f32 / self.output.height() as f32
    }
}

/// What a camera carries from frame to frame in the main world.
#[derive(Default)]
pub(crate) struct Planner {
    sizer: Sizer,
    frame_index: u32,
    /// What has been warned of and is still wrong.
    complaints: Vec<String>,
}

type Upscaled = (
    Entity,
    &'static mut Subtexel,
    Option<&'static Camera>,
    Option<&'static SubtexelStatus>,
    (Has<DepthOfField>, Has<MotionBlur>),
);

/// Returns a plan for each main-world camera that is upscaled in this frame, given those that
/// another upscaler has taken.
pub(crate) fn plan_cameras(
    In(taken): In<Vec<Entity>>,
    mut commands: Commands,
    mut upscaled: Query<Upscaled>,
    cameras: Cameras,
    device: Res<RenderDevice>,
    frame_time: Res<FreshFrameTime>,
    mut planners: Local<EntityHashMap<Planner>>,
) -> Vec<(Entity, Plan)> {
    planners.retain(|&entity, _| upscaled.contains(entity));
    let mut plans = Vec::new();
    for (entity, mut settings, camera, old_status, (has_focus, has_blur)) in &mut upscaled {
        let output = camera.and_then(drawn_rect);
        if camera.is_some() && output.is_none() {
            continue;
        }
        let planner = planners.entry(entity).or_default();
        let mut complaints = Vec::new();
        let mut runnable = settings.clone();
        let setup = if taken.contains(&entity) {
            Err("DLSS or another upscaler has set its MainPassResolutionOverride".into())
        } else {
            fit_to_device(&mut runnable, &device, &mut complaints)
                .and_then(|()| cameras.setup(entity, runnable.method))
        };
        let status = match setup {
            Ok(setup) => {
                fit_to_ranges(&mut runnable, &mut complaints);
                runnable.upscale_depth_and_motion |= has_focus || has_blur;
                let output = output.expect("only cameras have a set-up");
                let plan = planner.next_frame(runnable, setup, output, frame_time.0);
                let status = SubtexelStatus::Upscaling {
                    method: plan.settings.method,
                    render_size: plan.render_size,
                    output_size: output.size(),
                };
                plans.push((entity, plan));
                status
            }
            Err(reason) => {
                complaints.push(format!("it is not upscaled, because {reason}"));
                SubtexelStatus::Unsupported(reason)
            }
        };
        for complaint in &complaints {
            if !planner.complaints.contains(complaint) {
                warn!("Subtexel on {entity}: {complaint}");
            }
        }
        planner.complaints = complaints;
        if old_status != Some(&status) {
            commands.entity(entity).insert(status);
        }
        if settings.reset {
            settings.reset = false;
        }
    }
    plans
}

/// The part of its target that a camera draws in this frame, if any.
fn drawn_rect(camera: &Camera) -> Option<URect> {
    let has_target = camera.physical_target_size()?.min_element() > 0;
    let rect = camera.physical_viewport_rect()?;
    (camera.is_active && has_target && !rect.is_empty()).then_some(rect)
}

impl Planner {
    fn next_frame(
        &mut self,
        settings: Subtexel,
        setup: Setup,
        output: URect,
        frame_time: Option<Duration>,
    ) -> Plan {
        let render_size = self
            .sizer
            .render_size(settings.scale, output.size(), frame_time);
        // Starting over also holds the picture still if every frame is a reset.
        if settings.reset {
            self.frame_index = 0;
        }
        let jitter =
            (settings.method).jitter(self.frame_index, render_size.into(), output.size().into());
        self.frame_index = self.frame_index.wrapping_add(1);
        Plan {
            settings,
            setup,
            render_size,
            output,
            jitter: jitter.into(),
        }
    }
}

/// Replaces what the device cannot do by the nearest that it can, or says why it can do nothing.
fn fit_to_device(
    settings: &mut Subtexel,
    device: &RenderDevice,
    complaints: &mut Vec<String>,
) -> Result<(), String> {
    let capabilities = Capabilities::from_limits(&device.limits());
    let wanted = settings.method;
    if let Err(cause) = capabilities.check(wanted) {
        settings.method = (capabilities.runnable(wanted))
            .map_err(|cause| format!("the GPU can run no method ({cause})"))?;
        complaints.push(format!(
            "running {} in place of {wanted} ({cause})",
            settings.method
        ));
    }
    if matches!(settings.scale, RenderScale::FrameTime { .. }) && !can_measure(device) {
        settings.scale = RenderScale::default();
        complaints.push(
            "a frame-time target needs timestamp queries, which this GPU lacks; using Quality"
                .into(),
        );
    }
    Ok(())
}

/// Replaces each number that is out of range by the nearest in range.
fn fit_to_ranges(settings: &mut Subtexel, complaints: &mut Vec<String>) {
    let mut clamp = |name: &str, value: &mut f32, range: RangeInclusive<f32>| {
        if !range.contains(value) {
            let (low, high) = range.into_inner();
            *value = if value.is_nan() { 0.0 } else { *value }.clamp(low, high);
            complaints.push(format!(
                "{name} must be from {low} to {high}; using {value}"
            ));
        }
    };
    let ratios = 1.0..=settings.method.max_ratio() as f32;
    match &mut settings.scale {
        RenderScale::Mode(_) => {}
        RenderScale::Ratio(ratio)
        | RenderScale::FrameTime {
            max_ratio: ratio, ..
        } => clamp("the ratio of output size to render size", ratio, ratios),
    }
    if let Some(sharpness) = &mut settings.sharpness {
        clamp("sharpness", sharpness, SHARPNESS);
    }
    let bias = &mut settings.extra_mip_bias;
    clamp("extra_mip_bias", bias, EXTRA_MIP_BIAS);
}
