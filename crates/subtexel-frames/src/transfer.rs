//! Moving pixels to and from the GPU.

use std::sync::mpsc;

use anyhow::{Context, Result, bail};
use half::f16;
use half::slice::HalfFloatSliceExt;
use rayon::prelude::*;
use subtexel::ColorSpace;
use wgpu::{TextureFormat, TextureUsages};

use crate::exr_file::to_halves;
use crate::gpu::Gpu;
use crate::picture::{Picture, pixel_count};
use crate::raster::{Layout, Raster};
use crate::texels::shuffle;

impl Gpu {
    /// A 2D texture with one mip level.
    pub fn texture(
        &self,
        label: &str,
        size: [u32; 2],
        format: TextureFormat,
        usage: TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: extent(size),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        })
    }

    /// A texture that an upscaler can write and [`Gpu::read_picture`] can read.
    pub fn output_texture(&self, size: [u32; 2], format: TextureFormat) -> wgpu::Texture {
        let mut usage =
            TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
        let features = self.device.features();
        let allowed =
            match features.contains(wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES) {
                true => {
                    self.adapter
                        .get_texture_format_features(format)
                        .allowed_usages
                }
                false => format.guaranteed_format_features(features).allowed_usages,
            };
        usage |= match allowed.contains(TextureUsages::STORAGE_BINDING) && !format.is_srgb() {
            true => TextureUsages::STORAGE_BINDING,
            false => TextureUsages::RENDER_ATTACHMENT,
        };
        self.texture("output", size, format, usage)
    }

    /// A texture for shaders to read, holding `values`: its components, row by row.
    ///
    /// # Panics
    /// If `format` is not a 16- or 32-bit float format or an 8-bit linear one.
    pub fn upload(
        &self,
        label: &str,
        size: [u32; 2],
        format: TextureFormat,
        values: &[f32],
    ) -> wgpu::Texture {
        let written_by = match format.has_depth_aspect() {
            true => TextureUsages::RENDER_ATTACHMENT,
            false => TextureUsages::COPY_DST,
        };
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC | written_by;
        let texture = self.texture(label, size, format, usage);
        self.overwrite(&texture, values);
        texture
    }

    /// Replaces the contents of a texture from [`Gpu::upload`].
    pub(crate) fn overwrite(&self, texture: &wgpu::Texture, values: &[f32]) {
        if texture.format().has_depth_aspect() {
            return self.draw_depth(texture, values);
        }
        let write = |bytes: &[u8]| self.write_texels(texture, sides(texture), bytes);
        match Component::of(texture.format()).expect("`upload` documents its formats") {
            Component::Float => write(bytemuck::cast_slice(values)),
            Component::Half => write(bytemuck::cast_slice(&to_halves(values.iter().copied()))),
            Component::Unorm8 => {
                write(
                    &values
                        .iter()
                        .map(|x| (x * 255.0).round() as u8)
                        .collect::<Vec<_>>(),
                );
            }
        }
    }

    /// Fills the rectangle of this `size` at the top left of `texture`.
    pub(crate) fn write_texels(&self, texture: &wgpu::Texture, size: [u32; 2], bytes: &[u8]) {
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some((bytes.len() / size[1] as usize) as u32),
            ..Default::default()
        };
        self.queue
            .write_texture(texture.as_image_copy(), bytes, layout, extent(size));
    }

    /// Submits a copy of `texture` and returns without waiting for it.
    pub fn start_read(&self, texture: &wgpu::Texture) -> Result<Readback> {
        self.read_after(self.encoder(), texture, [0, 0], sides(texture))
    }

    /// Submits `encoder`, followed by a copy of a rectangle of `texture`.
    pub(crate) fn read_after(
        &self,
        mut encoder: wgpu::CommandEncoder,
        texture: &wgpu::Texture,
        [x, y]: [u32; 2],
        size: [u32; 2],
    ) -> Result<Readback> {
        let format = texture.format();
        let component = Component::of(format)?;
        let row_bytes = size[0] * u32::from(format.components()) * component as u32;
        let stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.readable_buffer(u64::from(stride) * u64::from(size[1]));
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(stride),
            ..Default::default()
        };
        let source = wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d { x, y, z: 0 },
            ..texture.as_image_copy()
        };
        let target = wgpu::TexelCopyBufferInfo {
            buffer: &buffer,
            layout,
        };
        encoder.copy_texture_to_buffer(source, target, extent(size));
        Ok(Readback {
            pending: PendingBuffer::submit(self, encoder, buffer),
            size,
            format,
            stride: stride as usize,
            color_space: ColorSpace::Linear,
        })
    }

    /// Reads an RGBA texture that has the `COPY_SRC` usage.
    pub fn read_picture(&self, texture: &wgpu::Texture) -> Result<Picture> {
        self.start_read(texture)?.picture()
    }

    pub(crate) fn readable_buffer(&self, size: u64) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("read-back"),
            size,
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }
}

fn extent([width, height]: [u32; 2]) -> wgpu::Extent3d {
    wgpu::Extent3d {
        width,
        height,
        depth_or_array_layers: 1,
    }
}

fn sides(texture: &wgpu::Texture) -> [u32; 2] {
    [texture.width(), texture.height()]
}

/// How a format stores one component; the value is its size in bytes.
#[derive(Clone, Copy)]
enum Component {
    Unorm8 = 1,
    Half = 2,
    Float = 4,
}

impl Component {
    fn of(format: TextureFormat) -> Result<Self> {
        use TextureFormat::*;
        Ok(match format {
            R8Unorm | Rgba8Unorm => Self::Unorm8,
            R16Float | Rg16Float | Rgba16Float => Self::Half,
            R32Float | Rg32Float | Rgba32Float | Depth32Float => Self::Float,
            other => bail!("{other:?} pixels cannot be moved to or from the GPU"),
        })
    }
}

/// A buffer that becomes readable when a submission has run.
pub(crate) struct PendingBuffer {
    gpu: Gpu,
    submission: wgpu::SubmissionIndex,
    buffer: wgpu::Buffer,
    mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl PendingBuffer {
    pub fn submit(gpu: &Gpu, encoder: wgpu::CommandEncoder, buffer: wgpu::Buffer) -> Self {
        let submission = gpu.queue.submit([encoder.finish()]);
        let (sender, mapped) = mpsc::channel();
        // Nobody listens if the read-back was dropped, which is fine.
        buffer.map_async(wgpu::MapMode::Read, .., move |result| {
            drop(sender.send(result))
        });
        Self {
            gpu: gpu.clone(),
            submission,
            buffer,
            mapped,
        }
    }

    pub fn wait(self) -> Result<wgpu::BufferView> {
        self.gpu.wait_for(self.submission)?;
        self.mapped
            .recv()?
            .context("cannot read back from the GPU")?;
        Ok(self.buffer.get_mapped_range(..))
    }
}

/// A texture on its way back from the GPU. It may be finished on another thread.
pub struct Readback {
    pending: PendingBuffer,
    size: [u32; 2],
    format: TextureFormat,
    stride: usize,
    /// What [`Self::picture`] decodes from.
    pub(crate) color_space: ColorSpace,
}

impl Readback {
    /// Waits for the texture's components, row by row.
    pub fn values(self) -> Result<Vec<f32>> {
        let mut values = vec![0.0; pixel_count(self.size) * usize::from(self.format.components())];
        self.fill(&mut values)?;
        Ok(values)
    }

    /// Waits for an RGBA texture's pixels.
    pub fn picture(self) -> Result<Picture> {
        anyhow::ensure!(
            self.format.components() == 4,
            "{:?} is not RGBA",
            self.format
        );
        let mut picture = Picture {
            size: self.size,
            pixels: vec![[0.0; 4]; pixel_count(self.size)],
        };
        let color_space = self.color_space;
        self.fill(picture.pixels.as_flattened_mut())?;
        picture.decode(color_space);
        Ok(picture)
    }

    /// Waits for an RGBA texture's pixels as half floats, with alpha if `alpha` is set.
    pub fn halves(self, alpha: bool) -> Result<Raster> {
        if (self.format, self.color_space) != (TextureFormat::Rgba16Float, ColorSpace::Linear) {
            return Ok(self.picture()?.to_halves(alpha));
        }
        let layout = Layout::halves(self.size, alpha);
        let mut bytes = vec![0; layout.bytes()];
        self.rows(|texels, stride| {
            let rows = bytes.par_chunks_exact_mut(layout.row_bytes());
            rows.zip(texels.par_chunks(stride))
                .for_each(|(row, line)| match alpha {
                    true => row.copy_from_slice(&line[..row.len()]),
                    false => shuffle(line, row, |[r0, r1, g0, g1, b0, b1, _, _]| {
                        [r0, r1, g0, g1, b0, b1]
                    }),
                });
        })?;
        Ok(Raster { layout, bytes })
    }

    /// Waits for the texels, and hands them to `take` with the bytes from one row to the next.
    pub(crate) fn rows(self, take: impl FnOnce(&[u8], usize)) -> Result<()> {
        take(&self.pending.wait()?, self.stride);
        Ok(())
    }

    fn fill(self, values: &mut [f32]) -> Result<()> {
        let component = Component::of(self.format)?;
        let rows = values.chunks_exact_mut(values.len() / self.size[1] as usize);
        for (row, bytes) in rows.zip(self.pending.wait()?.chunks_exact(self.stride)) {
            let bytes = &bytes[..row.len() * component as usize];
            match component {
                Component::Float => row.copy_from_slice(bytemuck::cast_slice(bytes)),
                Component::Half => bytemuck::cast_slice::<_, f16>(bytes).convert_to_f32_slice(row),
                Component::Unorm8 => {
                    for (value, &code) in row.iter_mut().zip(bytes) {
                        *value = f32::from(code) / 255.0;
                    }
                }
            }
        }
        Ok(())
    }
}
