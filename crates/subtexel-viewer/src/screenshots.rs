//! Saves screenshots in the background, under names that no file has yet.

use std::{
    io::Cursor,
    path::PathBuf,
    thread::{self, JoinHandle},
};

use anyhow::Result;
use subtexel_frames::{Gpu, Readback};
use wgpu::{TextureFormat, TextureUsages};

use crate::files::write_new;

/// The screenshots being saved to one folder.
pub struct Screenshots {
    folder: PathBuf,
    saving: Vec<JoinHandle<Result<PathBuf>>>,
}

impl Screenshots {
    /// The folder is created with the first screenshot.
    pub fn new(folder: PathBuf) -> Self {
        Self {
            folder,
            saving: Vec::new(),
        }
    }

    /// Lets `draw` fill a texture that is `like` another in size, and starts to save it.
    pub fn take(
        &mut self,
        gpu: &Gpu,
        like: &wgpu::Texture,
        draw: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Texture),
    ) -> Result<()> {
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("screenshot"),
            size: like.size(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: TextureFormat::Rgba8Unorm,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
            view_formats: &[TextureFormat::Rgba8UnormSrgb],
        });
        let mut encoder = gpu.encoder();
        draw(&mut encoder, &texture);
        gpu.queue.submit([encoder.finish()]);
        let (readback, folder) = (gpu.start_read(&texture)?, self.folder.clone());
        let save = move || write_new(&folder, ".png", &encode_png(readback)?);
        self.saving.push(thread::spawn(save));
        Ok(())
    }

    /// The outcomes of those that are done or, with `wait`, of all.
    pub fn finished(&mut self, wait: bool) -> Vec<Result<PathBuf>> {
        let done = (self.saving).extract_if(.., |thread| wait || thread.is_finished());
        let outcomes = done.map(|thread| thread.join().expect("saving does not panic"));
        outcomes.collect()
    }
}

fn encode_png(readback: Readback) -> Result<Vec<u8>> {
    let picture = readback.picture()?;
    let image = image::RgbImage::from_fn(picture.size[0], picture.size[1], |x, y| {
        let [red, green, blue, _] = picture.pixel(x, y);
        image::Rgb([red, green, blue].map(|code| (code * 255.0).round() as u8))
    });
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, image::ImageFormat::Png)?;
    Ok(png.into_inner())
}
