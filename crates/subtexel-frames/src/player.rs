//! Running frames from memory through an upscaler.

use anyhow::{Result, ensure};
use subtexel::{Config, DepthMode, Frame, Method, Pipelines, Upscaler};
use wgpu::TextureFormat;

use crate::gpu::Gpu;
use crate::gpu_frame::{Formats, GpuFrame};
use crate::input_frame::InputFrame;
use crate::manifest::{DepthKind, SequenceInfo};
use crate::picture::{Picture, check_size};
use crate::transfer::Readback;

impl From<DepthKind> for DepthMode {
    fn from(kind: DepthKind) -> Self {
        match kind {
            DepthKind::Standard => Self::Standard,
            DepthKind::Reversed => Self::Reversed,
            DepthKind::Linear => Self::Linear,
        }
    }
}

/// Upscales a sequence's frames in order. The render size may change with every frame.
pub struct Player {
    /// The strength of sharpening from 0 to 1, or `None` (the default) for none.
    pub sharpness: Option<f32>,
    gpu: Gpu,
    pipelines: Pipelines,
    method: Method,
    info: SequenceInfo,
    /// Made for the first frame, which says whether there is alpha.
    running: Option<Running>,
    input: Option<GpuFrame>,
}

struct Running {
    upscaler: Upscaler,
    output: wgpu::Texture,
    alpha: bool,
}

impl Player {
    /// A player that upscales to `info.output_size`.
    pub fn new(gpu: &Gpu, pipelines: &Pipelines, method: Method, info: SequenceInfo) -> Self {
        let (gpu, pipelines) = (gpu.clone(), pipelines.clone());
        Self {
            sharpness: None,
            gpu,
            pipelines,
            method,
            info,
            running: None,
            input: None,
        }
    }

    /// Upscales the next frame and waits for the result.
    pub fn play(&mut self, frame: &InputFrame) -> Result<Picture> {
        self.start(frame)?.picture()
    }

    /// Upscales the next frame only for the sake of those after it.
    pub fn advance(&mut self, frame: &InputFrame) -> Result<()> {
        // Waiting for the frame before keeps uploads from piling up.
        self.gpu.wait()?;
        self.submit(frame).map(drop)
    }

    /// Submits the next frame and returns its result without waiting for it.
    pub fn start(&mut self, frame: &InputFrame) -> Result<Readback> {
        let output = self.submit(frame)?;
        self.gpu.checked(|| self.gpu.start_read(&output))
    }

    /// Submits the next frame and returns the texture that holds it until the one after.
    pub fn submit(&mut self, frame: &InputFrame) -> Result<wgpu::Texture> {
        frame.check()?;
        let ([width, height], [output_width, output_height]) =
            (frame.size(), self.info.output_size);
        ensure!(
            width <= output_width && height <= output_height,
            "the frame is {width}x{height}, larger than the output of {output_width}x{output_height}"
        );
        self.gpu.clone().checked(|| self.encode(frame))
    }

    fn begin(&self, alpha: bool) -> Result<Running> {
        let size = self.info.output_size;
        check_size(size)?;
        let config = Config {
            method: self.method,
            depth: self.info.depth.into(),
            alpha,
            ..Config::new(size, size)
        };
        let upscaler = Upscaler::new(&self.pipelines, &config)?;
        let output = self.gpu.output_texture(size, TextureFormat::Rgba16Float);
        Ok(Running {
            upscaler,
            output,
            alpha,
        })
    }

    fn encode(&mut self, frame: &InputFrame) -> Result<wgpu::Texture> {
        let running = match &mut self.running {
            Some(running) => running,
            None => self.running.insert(self.begin(frame.has_alpha)?),
        };
        ensure!(
            running.alpha || !frame.has_alpha,
            "the frame has alpha, but the first frame had none"
        );

        let input = GpuFrame::upload_over(self.input.take(), &self.gpu, frame, Formats::Exact);
        let described = self.input.insert(input).describe(&running.output);
        let mut encoder = self.gpu.encoder();
        running.upscaler.encode(
            &mut encoder,
            &Frame {
                sharpness: self.sharpness,
                ..described
            },
        )?;
        self.gpu.queue.submit([encoder.finish()]);
        Ok(running.output.clone())
    }
}
