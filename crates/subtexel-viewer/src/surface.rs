//! The window and its swapchain.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use subtexel_frames::Gpu;
use wgpu::{CurrentSurfaceTexture, PresentMode, TextureFormat};
use winit::window::{Fullscreen, Window};

use crate::settings::Settings;

/// wgpu presents this format as linear scRGB.
const HDR_FORMAT: TextureFormat = TextureFormat::Rgba16Float;

/// A window that a GPU draws to.
pub struct Surface {
    pub window: Arc<Window>,
    pub gpu: Gpu,
    pub offers_hdr: bool,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    sdr_format: TextureFormat,
    configured: Option<wgpu::SurfaceConfiguration>,
}

impl Surface {
    /// Opens the fastest adapter that can draw to `window`.
    pub fn new(window: Window) -> Result<Self> {
        let (window, instance) = (Arc::new(window), Gpu::instance());
        let surface = (instance.create_surface(window.clone()))
            .context("no Vulkan, Metal or Direct3D 12 driver can draw to the window")?;
        let gpu = Gpu::open(Gpu::find_adapter(&instance, Some(&surface))?)?;
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let sdr_format = formats.iter().copied().find(TextureFormat::is_srgb);
        Ok(Self {
            sdr_format: sdr_format
                .with_context(|| format!("{} cannot draw sRGB to the window", gpu.name()))?,
            offers_hdr: formats.contains(&HDR_FORMAT),
            window,
            gpu,
            instance,
            surface,
            configured: None,
        })
    }

    /// The size to draw at, or `None` while the window is minimised.
    pub fn size(&self) -> Option<[u32; 2]> {
        let size: [u32; 2] = self.window.inner_size().into();
        let largest = self.gpu.device.limits().max_texture_dimension_2d;
        let visible = !size.contains(&0) && self.window.is_minimized() != Some(true);
        visible.then(|| size.map(|side| side.min(largest)))
    }

    /// Fills the monitor, or stops doing so.
    pub fn toggle_fullscreen(&self) {
        let windowed = self.window.fullscreen().is_none();
        (self.window).set_fullscreen(windowed.then_some(Fullscreen::Borderless(None)));
    }

    /// The next texture to draw, or `None` if this frame is to be skipped.
    pub fn acquire(
        &mut self,
        [width, height]: [u32; 2],
        settings: &Settings,
    ) -> Result<Option<wgpu::SurfaceTexture>> {
        let wanted = wgpu::SurfaceConfiguration {
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            format: match settings.hdr {
                true => HDR_FORMAT,
                false => self.sdr_format,
            },
            width,
            height,
            present_mode: match settings.vsync {
                true => PresentMode::AutoVsync,
                false => PresentMode::AutoNoVsync,
            },
            desired_maximum_frame_latency: 2,
            alpha_mode: wgpu::CompositeAlphaMode::Auto,
            view_formats: Vec::new(),
        };
        if self.configured.as_ref() != Some(&wanted) {
            self.surface.configure(&self.gpu.device, &wanted);
            self.configured = Some(wanted);
        }
        Ok(match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture) => Some(texture),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => None,
            CurrentSurfaceTexture::Suboptimal(texture) => {
                self.configured = None;
                Some(texture)
            }
            CurrentSurfaceTexture::Outdated => {
                self.configured = None;
                None
            }
            CurrentSurfaceTexture::Lost => {
                self.surface = self.instance.create_surface(self.window.clone())?;
                self.configured = None;
                None
            }
            CurrentSurfaceTexture::Validation => bail!("cannot draw to the window"),
        })
    }
}
