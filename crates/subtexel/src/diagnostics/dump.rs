//! All that an upscaler knows about one frame, for a bug report or a second pair of eyes.

use std::collections::VecDeque;

use serde::Serialize;

use crate::{
    Camera, Config, Role, halton_jitter, jitter_phase_count, matrix,
    plan::{Job, PROBE_GRID, PROBE_SIZE},
};

/// The state of one frame. It prints as text, and [`Diagnostics::to_json`] gives the same fields.
///
/// Sizes and positions are `[x, y]`, and matrices are lists of columns.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Diagnostics {
    /// The version of the library.
    pub library: &'static str,
    /// The name of the method that ran.
    pub method: &'static str,
    /// How many frames the history holds, this one included.
    pub frames_since_reset: u64,
    /// The size of the content in the input textures.
    pub render_size: [u32; 2],
    /// The size of the displayed picture.
    pub output_size: [u32; 2],
    /// Output size over render size.
    pub ratio: [f32; 2],
    /// The mip bias that goes with the method and the ratio.
    pub mip_bias: f32,
    /// The jitter that the method used.
    pub jitter: Jitter,
    /// As the frame gave it.
    pub motion_scale: [f32; 2],
    /// As the config gave it.
    pub motion_has_jitter: bool,
    /// The config's [`MotionSize`](crate::MotionSize).
    pub motion_size: String,
    /// The config's [`DepthMode`](crate::DepthMode).
    pub depth_mode: String,
    /// The config's [`ColorSpace`](crate::ColorSpace).
    pub color_space: String,
    /// Whether alpha is upscaled.
    pub alpha: bool,
    /// As the frame gave it.
    pub pre_exposure: f32,
    /// `None` when it is measured, or read from a texture.
    pub exposure: Option<f32>,
    /// As the frame gave it.
    pub sharpness: Option<f32>,
    /// Each of the frame's textures.
    pub textures: Vec<TextureDump>,
    /// This frame's camera, if it was given.
    pub camera: Option<CameraDump>,
    /// The last frame's.
    pub previous_camera: Option<CameraDump>,
    /// The length of the jitter sequence that goes with the ratio.
    pub jitter_phase_count: u32,
    /// The last 64 frames of a temporal method, oldest first.
    pub jitter_history: Vec<JitterRecord>,
    /// Rows of points across the picture. Empty for a frame without depth.
    pub velocity_grid: Vec<Vec<GridPoint>>,
    /// Every [`Warning`](crate::Warning) about the frames so far.
    pub warnings: Vec<String>,
    #[serde(skip)]
    has_motion: bool,
}

/// One jitter in both of its units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Jitter {
    /// In render pixels, y down.
    pub pixels: [f32; 2],
    /// In clip space, y up.
    pub clip: [f32; 2],
}

/// One of the caller's textures.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TextureDump {
    /// The [`Role::name`].
    pub role: &'static str,
    /// Its format.
    pub format: String,
    /// The size of the whole texture.
    pub size: [u32; 2],
    /// Where its content starts.
    pub origin: [u32; 2],
}

/// A frame's camera.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CameraDump {
    /// Its position in the world.
    pub eye: [f32; 3],
    /// Across and down, in degrees. `None` for an orthographic camera.
    pub field_of_view: Option<[f32; 2]>,
    /// As given.
    pub view: [[f32; 4]; 4],
    /// As given, without jitter.
    pub projection: [[f32; 4]; 4],
    /// Their product.
    pub view_projection: [[f32; 4]; 4],
    /// That frame's jitter.
    pub jitter: Jitter,
}

/// One frame's jitter, beside the Halton value that would be expected in its place.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct JitterRecord {
    /// In render pixels.
    pub given: [f32; 2],
    /// The place in the sequence, chosen so that the whole history fits best, signs aside.
    pub phase: u32,
    /// The [`halton_jitter`] of that phase.
    pub expected: [f32; 2],
}

/// The depth and motion at one render texel. Motion is `previous - current`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GridPoint {
    /// The texel, within the render rectangle.
    pub texel: [u32; 2],
    /// The stored depth.
    pub depth: f32,
    /// The caller's motion times `motion_scale`, if the frame has a motion texture.
    pub given: Option<Velocity>,
    /// What the camera alone would give a still point at this depth, if the frame has a camera.
    pub from_camera: Option<Velocity>,
}

/// One motion vector in both of its units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Velocity {
    /// In render pixels.
    pub pixels: [f32; 2],
    /// In texture coordinates.
    pub uv: [f32; 2],
}

impl Diagnostics {
    pub(crate) fn new(
        config: &Config,
        job: &Job,
        previous: Option<&Job>,
        frames_since_reset: u64,
        checker: &super::Checker,
    ) -> Self {
        let (render_size, output_size) = (job.render_size, job.output_size);
        let jitter_phase_count = jitter_phase_count(render_size, output_size);
        let texture = |role: Role| {
            job.placement(role).map(|placed| TextureDump {
                role: role.name(),
                format: format!("{:?}", placed.format),
                size: placed.texture_size,
                origin: placed.origin,
            })
        };
        Self {
            library: env!("CARGO_PKG_VERSION"),
            method: job.method.name(),
            frames_since_reset,
            render_size,
            output_size,
            ratio: [0, 1].map(|axis| output_size[axis] as f32 / job.source.size[axis]),
            mip_bias: job.method.mip_bias(render_size, output_size),
            jitter: Jitter::of(job),
            motion_scale: job.motion_scale,
            motion_has_jitter: config.motion_has_jitter,
            motion_size: format!("{:?}", config.motion_size),
            depth_mode: format!("{:?}", config.depth),
            color_space: format!("{:?}", config.color_space),
            alpha: config.alpha,
            pre_exposure: job.pre_exposure,
            exposure: job.exposure,
            sharpness: job.sharpness,
            textures: Role::ALL.into_iter().filter_map(texture).collect(),
            camera: CameraDump::of(job),
            previous_camera: previous.and_then(CameraDump::of),
            jitter_phase_count,
            jitter_history: beside_halton(checker.jitters(), jitter_phase_count),
            velocity_grid: Vec::new(),
            warnings: checker.reported().iter().map(ToString::to_string).collect(),
            has_motion: job.has(Role::Motion),
        }
    }

    /// As indented JSON. Numbers that are not finite become `null`.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("plain data can be written")
    }

    /// For a [`backend`](crate::backend): fills in the velocity grid from the texels of
    /// [`Owned::Probe`](crate::backend::Owned::Probe), row by row, once the plan has run.
    pub fn read_probe(&mut self, texels: &[[f32; 4]]) {
        let size = self.render_size.map(|side| side as f32);
        let velocity = |pixels: [f32; 2]| Velocity {
            pixels,
            uv: [0, 1].map(|axis| pixels[axis] / size[axis]),
        };
        // probe.wgsl writes two texels for each point.
        let point = |&[[x, y, depth, _], [camera_x, camera_y, column, row]]: &[[f32; 4]; 2]| {
            let given = velocity([x * self.motion_scale[0], y * self.motion_scale[1]]);
            GridPoint {
                texel: [column as u32, row as u32],
                depth,
                given: self.has_motion.then_some(given),
                from_camera: self.camera.as_ref().map(|_| velocity([camera_x, camera_y])),
            }
        };
        let row = |texels: &[[f32; 4]]| {
            let pairs = texels.as_chunks().0.iter();
            pairs.take(PROBE_GRID[0] as usize).map(point).collect()
        };
        self.velocity_grid = texels.chunks(PROBE_SIZE[0] as usize).map(row).collect();
    }
}

impl Jitter {
    fn of(job: &Job) -> Self {
        Self {
            pixels: job.jitter,
            clip: crate::jitter::clip_shift(job.jitter, job.render_size),
        }
    }
}

impl CameraDump {
    fn of(job: &Job) -> Option<Self> {
        let camera @ Camera { view, projection } = job.camera?;
        let [x, y, z, w] = matrix::inverse(matrix::widen(view))?[3];
        // The angle between an axis's two edges, which an off-axis camera has at different slopes.
        let angle = |axis: usize| {
            let (shift, w_per_z) = (projection[2][axis], projection[2][3]);
            let edge = |side: f32| ((side * w_per_z - shift) / projection[axis][axis]).atan();
            (edge(1.0) - edge(-1.0)).abs().to_degrees()
        };
        let product = matrix::product(matrix::widen(projection), matrix::widen(view));
        Some(Self {
            eye: [x, y, z].map(|position| (position / w) as f32),
            field_of_view: camera.is_perspective().then(|| [0, 1].map(angle)),
            view,
            projection,
            view_projection: matrix::narrow(product),
            jitter: Jitter::of(job),
        })
    }
}

fn beside_halton(jitters: &VecDeque<[f32; 2]>, phase_count: u32) -> Vec<JitterRecord> {
    let records = |first_phase: u32| {
        jitters
            .iter()
            .zip(first_phase..)
            .map(|(&given, index)| JitterRecord {
                given,
                phase: index % phase_count,
                expected: halton_jitter(index, phase_count),
            })
    };
    let misfit = |first_phase: &u32| {
        let gap = |record: JitterRecord| {
            [0, 1].map(|axis| (record.given[axis].abs() - record.expected[axis].abs()).abs())
        };
        records(*first_phase).flat_map(gap).sum::<f32>()
    };
    let best = (0..phase_count).min_by(|a, b| misfit(a).total_cmp(&misfit(b)));
    records(best.unwrap_or(0)).collect()
}
