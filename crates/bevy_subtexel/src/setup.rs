//! Reads how a camera is set up among the others, and whether it can be upscaled there.

use bevy::{
    camera::{Camera3dDepthLoadOp, Hdr, MsaaWriteback, NormalizedRenderTarget, RenderTarget},
    core_pipeline::Core3d,
    ecs::{query::QueryData, schedule::ScheduleLabel, system::SystemParam},
    prelude::*,
    render::{
        camera::CameraRenderGraph, render_resource::TextureFormat, texture::ManualTextureViews,
    },
    window::PrimaryWindow,
};
use subtexel::{Method, Role};

/// How a camera's picture lands in its main texture, which cameras with one target share.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Setup {
    /// No other camera has the target, so the main texture may be of whichever kind suits us.
    pub alone: bool,
    /// What earlier cameras left in the main texture stays.
    pub keeps_main_texture: bool,
    /// The scene is drawn on a clear background, and then laid over what the main texture holds.
    pub overlay: bool,
    /// The scene's alpha matters.
    pub alpha: bool,
    /// The camera's own setting.
    pub msaa: Msaa,
}

#[derive(QueryData)]
struct CameraParts {
    entity: Entity,
    camera: &'static Camera,
    camera_3d: Option<&'static Camera3d>,
    graph: &'static CameraRenderGraph,
    target: &'static RenderTarget,
    msaa: &'static Msaa,
    hdr: Has<Hdr>,
}

/// Every camera, and what they draw to.
#[derive(SystemParam)]
pub(crate) struct Cameras<'w, 's> {
    all: Query<'w, 's, CameraParts>,
    primary_window: Query<'w, 's, Entity, With<PrimaryWindow>>,
    images: Res<'w, Assets<Image>>,
    texture_views: Res<'w, ManualTextureViews>,
    clear_color: Res<'w, ClearColor>,
}

impl Cameras<'_, '_> {
    /// The set-up of the camera `entity`, or why `method` cannot run on it.
    pub fn setup(&self, entity: Entity, method: Method) -> Result<Setup, String> {
        let this = (self.all.get(entity).ok())
            .filter(|this| this.camera_3d.is_some() && this.graph.0 == Core3d.intern())
            .ok_or("it is not a Camera3d that runs the Core3d schedule")?;
        let window = self.primary_window.iter().next();
        let target = this.target.normalize(window);
        if let Some(NormalizedRenderTarget::None { .. }) = target {
            return Err("it has no colour target".into());
        }
        let shares_target = |other: &CameraPartsItem| {
            other.entity != entity
                && other.camera.is_active
                && other.target.normalize(window) == target
        };
        let others: Vec<_> = self.all.iter().filter(shares_target).collect();
        if loads_depth(&this) || others.iter().any(loads_depth) {
            return Err(
                "a camera on its target has Camera3dDepthLoadOp::Load, and depth at the \
                 render size cannot be shared"
                    .into(),
            );
        }

        let mut earlier = others
            .iter()
            .filter(|other| other.camera.order < this.camera.order && other.hdr == this.hdr)
            .peekable();
        let clear_color = match this.camera.clear_color {
            ClearColorConfig::Default => Some(self.clear_color.0),
            ClearColorConfig::Custom(color) => Some(color),
            ClearColorConfig::None => None,
        };
        // Bevy's MSAA writeback takes the place of the clear, whatever the clear colour is.
        let writes_back = *this.msaa != Msaa::Off
            && match this.camera.msaa_writeback {
                MsaaWriteback::Off => false,
                MsaaWriteback::Auto => earlier.peek().is_some(),
                MsaaWriteback::Always => true,
            };
        let overlay = clear_color.is_none()
            || (writes_back && earlier.any(|other| overlap(other.camera, this.camera)));
        let setup = Setup {
            alone: others.is_empty(),
            keeps_main_texture: clear_color.is_none() || writes_back,
            overlay,
            alpha: overlay || clear_color.is_some_and(|color| !color.is_fully_opaque()),
            msaa: *this.msaa,
        };

        if overlay && this.hdr && !method.is_temporal() {
            return Err(format!(
                "{method} runs after tone mapping, too late to draw over another camera's HDR \
                 picture"
            ));
        }
        let is_hdr = this.hdr || setup.brings_hdr(method);
        match target.and_then(|target| self.format(&target)) {
            Some(format) if !is_hdr && !Role::Color.formats().contains(&format) => {
                Err(format!("its target is {format:?}; add Hdr to the camera"))
            }
            _ => Ok(setup),
        }
    }

    /// The format of a target that is not a window.
    fn format(&self, target: &NormalizedRenderTarget) -> Option<TextureFormat> {
        match target {
            NormalizedRenderTarget::Image(target) => {
                Some(self.images.get(&target.handle)?.texture_descriptor.format)
            }
            NormalizedRenderTarget::TextureView(handle) => {
                Some(self.texture_views.get(handle)?.view_format)
            }
            _ => None,
        }
    }
}

impl Setup {
    /// Whether the camera renders in HDR even without `Hdr`. Bevy stacks only cameras that agree
    /// on that, so one that shares its target stays as it is.
    pub fn brings_hdr(&self, method: Method) -> bool {
        self.alone && method.is_temporal()
    }
}

fn loads_depth(parts: &CameraPartsItem) -> bool {
    let load_op = parts.camera_3d.map(|camera| &camera.depth_load_op);
    matches!(load_op, Some(Camera3dDepthLoadOp::Load))
}

fn overlap(a: &Camera, b: &Camera) -> bool {
    let rects = a.physical_viewport_rect().zip(b.physical_viewport_rect());
    rects.is_some_and(|(a, b)| !a.intersect(b).is_empty())
}
