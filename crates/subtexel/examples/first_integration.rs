//! The least that an engine does to use Subtexel. It needs no window.
//!
//! `cargo run --example first_integration [PICTURE.png]`

use std::{error::Error, path::Path};

use subtexel::{Config, Frame, Pipelines, QualityMode, Upscaler, wgpu::TextureFormat};
use subtexel_frames::{Gpu, Picture};

const OUTPUT_SIZE: [u32; 2] = [320, 180];

fn main() -> Result<(), Box<dyn Error>> {
    // What an engine already has: a device, and a texture to show.
    let gpu = Gpu::new()?;
    let output = gpu.output_texture(OUTPUT_SIZE, TextureFormat::Rgba16Float);

    // The integration.
    let render_size = QualityMode::Performance.render_size(OUTPUT_SIZE);
    let phases = subtexel::jitter_phase_count(render_size, OUTPUT_SIZE);
    let pipelines = Pipelines::new(&gpu.adapter, &gpu.device, &gpu.queue);
    let mut upscaler = Upscaler::new(&pipelines, &Config::new(render_size, OUTPUT_SIZE))?;
    for index in 0..phases {
        let jitter = upscaler.method().jitter(index, render_size, OUTPUT_SIZE);
        let [color, depth, motion] = render(&gpu, render_size, jitter);
        let frame = Frame::new(&color, &depth, &motion, &output);
        let mut encoder = gpu.encoder();
        upscaler.encode(&mut encoder, &Frame { jitter, ..frame })?;
        gpu.queue.submit([encoder.finish()]);
    }

    let path = std::env::args_os().nth(1);
    let picture = gpu.read_picture(&output)?;
    println!("Upscaled {phases} frames with {}", upscaler.method());
    if let Some(path) = path {
        picture.write_png(Path::new(&path))?;
    }
    Ok(())
}

/// Stands in for the engine's renderer: still spokes, with one sample a pixel.
///
/// A rasteriser gets the same shift from `subtexel::jitter_projection`.
fn render(gpu: &Gpu, size: [u32; 2], jitter: [f32; 2]) -> [subtexel::wgpu::Texture; 3] {
    let spokes = Picture::from_fn(size, |x, y| {
        let across = x as f32 + 0.5 - jitter[0] - 0.5 * size[0] as f32;
        let down = y as f32 + 0.5 - jitter[1] - 0.5 * size[1] as f32;
        let is_lit = (36.0 * down.atan2(across)).sin() > 0.0;
        let light = if is_lit { 2.0 } else { 0.05 };
        [light, light, light, 1.0]
    });
    let pixels = spokes.pixels.len();
    let upload = |label, format, values: &[f32]| gpu.upload(label, size, format, values);
    [
        upload(
            "color",
            TextureFormat::Rgba16Float,
            spokes.pixels.as_flattened(),
        ),
        upload("depth", TextureFormat::Depth32Float, &vec![0.5; pixels]),
        upload("motion", TextureFormat::Rg16Float, &vec![0.0; 2 * pixels]),
    ]
}
