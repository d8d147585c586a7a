//! A frame as a short list of passes. It names no graphics API, and an executor runs it.

mod constants;
mod textures;

pub(crate) use constants::{Constants, Transfer};
pub(crate) use textures::{Owned, TexelFormat};

use crate::{
    Config, Method, Role,
    shaders::{Kernel, Stage},
};

pub(crate) const MAX_PASSES: usize = 3;

/// Output pixels along each side of a cell, the unit of work of one thread.
pub(crate) const CELL_PIXELS: u32 = 2;

/// A texture bound to a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Resource {
    Caller(Role),
    Owned(Owned),
}

/// One dispatch, or one full-rectangle draw. Every pass also reads the frame's [`Constants`].
#[derive(Debug)]
pub(crate) struct Pass {
    pub kernel: Kernel,
    /// In the order of [`Kernel::bindings`].
    pub resources: Vec<Resource>,
    pub threads: [u32; 2],
}

/// How the caller's output can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    Storage(TexelFormat),
    /// Only by drawing, as with an sRGB swapchain.
    Attachment,
}

/// A validated frame, less its textures.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Job {
    pub method: Method,
    pub render_size: [u32; 2],
    pub output_size: [u32; 2],
    /// Each role's origin, in the order of [`Role::ALL`]; `None` where the frame has no texture.
    pub origins: [Option<[u32; 2]>; Role::ALL.len()],
    pub input_transfer: Transfer,
    pub output_transfer: Transfer,
    pub target: Target,
    pub jitter: [f32; 2],
    pub motion_scale: [f32; 2],
    pub reset: bool,
    pub pre_exposure: f32,
    /// `None` when it is measured, or read from the caller's texture.
    pub exposure: Option<f32>,
    pub sharpness: Option<f32>,
}

impl Job {
    fn origin(&self, role: Role) -> Option<[u32; 2]> {
        self.origins[role as usize]
    }

    /// The caller's texture, or a stand-in that the shader will not read.
    fn caller_or_blank(&self, role: Role) -> Resource {
        match self.origin(role) {
            Some(_) => Resource::Caller(role),
            None => Resource::Owned(Owned::Blank),
        }
    }

    fn measures_exposure(&self) -> bool {
        self.exposure.is_none() && self.origin(Role::Exposure).is_none()
    }

    fn needs_extras(&self) -> bool {
        let has_mask = self
            .origin(Role::Reactive)
            .or(self.origin(Role::Transparency))
            .is_some();
        has_mask || [self.input_transfer, self.output_transfer] != [Transfer::None; 2]
    }

    /// Whether accumulation writes the output itself, with no pass after it.
    fn writes_directly(&self) -> bool {
        self.sharpness.is_none() && self.target != Target::Attachment
    }
}

/// What one camera's last frame left behind.
#[derive(Debug, Default)]
pub(crate) struct Timeline {
    previous: Option<Job>,
    /// Which of each pair of textures the last frame wrote.
    written: usize,
}

impl Timeline {
    /// Describes the next frame, and counts it as done.
    pub fn advance(&mut self, config: &Config, job: &Job) -> (Constants, Vec<Pass>) {
        let constants = Constants::for_upscale(config, job, self.previous.as_ref());
        self.previous = Some(*job);
        self.written ^= 1;
        (constants, upscale_passes(config, job, self.written))
    }
}

/// The passes of a frame that writes the `new` half of each pair of textures.
pub(crate) fn upscale_passes(config: &Config, job: &Job, new: usize) -> Vec<Pass> {
    use Resource::{Caller, Owned as Ours};
    let old = new ^ 1;
    let mut passes = Vec::with_capacity(MAX_PASSES);

    let mut exposure = job.caller_or_blank(Role::Exposure);
    if job.measures_exposure() {
        exposure = Ours(Owned::Exposure);
        passes.push(Pass {
            kernel: Kernel::new(Stage::Exposure),
            resources: vec![Caller(Role::Color), exposure],
            threads: [1, 1],
        });
    }

    let (format, output) = match job.target {
        Target::Storage(format) => (format, Caller(Role::Output)),
        Target::Attachment => (TexelFormat::Rgba16Float, Ours(Owned::Sink)),
    };
    passes.push(Pass {
        kernel: Kernel {
            stage: Stage::Accumulate(job.method),
            alpha: config.alpha,
            extras: job.needs_extras(),
            output: format,
        },
        resources: vec![
            Caller(Role::Color),
            Caller(Role::Depth),
            Caller(Role::Motion),
            job.caller_or_blank(Role::Reactive),
            job.caller_or_blank(Role::Transparency),
            exposure,
            Ours(Owned::History(old)),
            Ours(Owned::Cells(old)),
            Ours(Owned::Confidence(old)),
            Ours(Owned::History(new)),
            Ours(Owned::Cells(new)),
            Ours(Owned::Confidence(new)),
            output,
        ],
        threads: job.output_size.map(|side| side.div_ceil(CELL_PIXELS)),
    });

    if !job.writes_directly() {
        passes.push(finish_pass(
            Ours(Owned::History(new)),
            job.target,
            job.output_size,
        ));
    }
    passes
}

/// Carries a finished picture to the caller's output, sharpened if the constants say so.
pub(crate) fn finish_pass(source: Resource, target: Target, size: [u32; 2]) -> Pass {
    let (kernel, resources) = match target {
        Target::Storage(output) => (
            Kernel {
                output,
                ..Kernel::new(Stage::Sharpen)
            },
            vec![source, Resource::Caller(Role::Output)],
        ),
        Target::Attachment => (Kernel::new(Stage::Draw), vec![source]),
    };
    Pass {
        kernel,
        resources,
        threads: size,
    }
}
