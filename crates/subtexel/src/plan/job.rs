//! A validated frame, less its textures.

use super::{Owned, Resource, Transfer};
use crate::{
    Camera, CameraMotion, Config, DebugView, Exposure, Frame, Image, Method, ReactiveOptions, Role,
    SourceRect,
    backend::{Format, Texture, Usages},
};

/// How a texture is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Target {
    Storage(Format),
    /// Only by drawing, as with an sRGB swapchain or a depth buffer.
    Attachment(Format),
}

impl Target {
    /// The fastest way that an image allows.
    pub fn of<T: Texture>(image: Image<'_, T>) -> Self {
        let info = image.texture.info();
        match info.usage.contains(Usages::STORAGE_BINDING) && Self::can_store(info.format) {
            true => Self::Storage(info.format.remove_srgb_suffix()),
            false => Self::Attachment(info.format),
        }
    }

    pub fn can_store(format: Format) -> bool {
        !format.has_depth_aspect()
    }
}

/// Where one of the caller's images lies, and what it is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    pub origin: [u32; 2],
    pub texture_size: [u32; 2],
    pub format: Format,
    pub target: Target,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Job {
    pub method: Method,
    pub render_size: [u32; 2],
    pub output_size: [u32; 2],
    /// The part of the colour rectangle that the output shows.
    pub source: SourceRect,
    /// In the order of [`Role::ALL`]; `None` where the frame has no texture.
    placements: [Option<Placement>; Role::ALL.len()],
    pub jitter: [f32; 2],
    pub motion_scale: [f32; 2],
    pub camera: Option<Camera>,
    pub camera_motion: CameraMotion,
    pub reactive_options: ReactiveOptions,
    pub reactive_scale: f32,
    pub reset: bool,
    pub pre_exposure: f32,
    /// `None` when it is measured, or read from the caller's texture.
    pub exposure: Option<f32>,
    pub sharpness: Option<f32>,
    pub debug_view: Option<DebugView>,
    /// Whether to sample the motion for a dump.
    pub probe: bool,
}

impl Job {
    pub fn new<T: Texture>(config: &Config, frame: &Frame<'_, T>) -> Self {
        let is_temporal = config.method.is_temporal();
        let debug_view = frame.debug_view.filter(|_| is_temporal);
        let place = |image: Image<'_, T>| {
            let info = image.texture.info();
            Placement {
                origin: image.origin,
                texture_size: info.size,
                format: info.format,
                target: Target::of(image),
            }
        };
        Self {
            method: config.method,
            render_size: frame.render_size,
            output_size: frame.output_size,
            source: frame.source.unwrap_or(SourceRect {
                origin: [0.0; 2],
                size: frame.render_size.map(|side| side as f32),
            }),
            placements: Role::ALL.map(|role| frame.image(role).map(place)),
            jitter: if is_temporal { frame.jitter } else { [0.0; 2] },
            motion_scale: frame.motion_scale,
            camera: frame.camera,
            camera_motion: frame.camera_motion,
            reactive_options: frame.reactive_options,
            reactive_scale: frame.reactive_scale,
            reset: frame.reset,
            pre_exposure: frame.pre_exposure,
            exposure: match frame.exposure {
                Exposure::Value(exposure) => Some(exposure),
                Exposure::Automatic if !is_temporal => Some(1.0),
                Exposure::Automatic | Exposure::Texture(_) => None,
            },
            sharpness: frame.sharpness.filter(|_| debug_view.is_none()),
            debug_view,
            probe: false,
        }
    }

    pub fn placement(&self, role: Role) -> Option<Placement> {
        self.placements[role as usize]
    }

    pub fn has(&self, role: Role) -> bool {
        self.placement(role).is_some()
    }

    /// The curve that shaders must undo or apply for one of the colour textures.
    pub fn transfer(&self, role: Role, config: &Config) -> Transfer {
        let transfer = |placed: Placement| match placed.target {
            // It is stored through a view that does not convert.
            Target::Storage(_) if role.is_output() && placed.format.is_srgb() => Transfer::Srgb,
            _ => Transfer::new(config.color_space, placed.format),
        };
        self.placement(role).map_or(Transfer::None, transfer)
    }

    /// The caller's texture, or a stand-in that the shader will not read.
    pub fn caller_or_blank(&self, role: Role) -> Resource {
        match self.has(role) {
            true => Resource::Caller(role),
            false => Resource::Owned(Owned::Blank),
        }
    }

    pub fn measures_exposure(&self) -> bool {
        self.exposure.is_none() && !self.has(Role::Exposure)
    }

    pub fn derives_motion(&self) -> bool {
        let is_used = self.method.is_temporal() || self.has(Role::OutputMotion);
        let is_wanted = !self.has(Role::Motion) || self.camera_motion != CameraMotion::Off;
        self.camera.is_some() && is_used && is_wanted
    }

    pub fn generates_mask(&self) -> bool {
        self.method.is_temporal() && self.has(Role::Opaque)
    }

    /// What the method reads for a role: our own texture where a pass has made one.
    pub fn input(&self, role: Role) -> Resource {
        match role {
            Role::Motion if self.derives_motion() => Resource::Owned(Owned::Motion),
            Role::Reactive if self.generates_mask() => Resource::Owned(Owned::Reactive),
            Role::Exposure if self.measures_exposure() => Resource::Owned(Owned::Exposure),
            _ => self.caller_or_blank(role),
        }
    }

    /// The format of the output, if the method stores to it with no pass after.
    pub fn direct_output(&self) -> Option<Format> {
        match self.placement(Role::Output)?.target {
            Target::Storage(format) if self.sharpness.is_none() && self.debug_view.is_none() => {
                Some(format)
            }
            _ => None,
        }
    }
}
