//! What changes from frame to frame.

use crate::{Camera, CameraMotion, DebugView, ReactiveOptions, Role, backend::Texture};

/// Deriving these would ask the same of the texture, which is only borrowed.
macro_rules! copy_for_any_texture {
    ($($name:ident),*) => {$(
        impl<T> Copy for $name<'_, T> {}
        impl<T> Clone for $name<'_, T> {
            fn clone(&self) -> Self {
                *self
            }
        }
    )*};
}
pub(crate) use copy_for_any_texture;
copy_for_any_texture!(Image, Exposure, Frame);

/// A place in a texture. The rectangle's size comes from the frame's render or output size.
#[derive(Debug)]
pub struct Image<'a, T = wgpu::Texture> {
    /// The texture. The library makes, and caches, its own views of it.
    pub texture: &'a T,
    /// The rectangle's top left texel.
    pub origin: [u32; 2],
    /// The array layer.
    pub layer: u32,
    /// The mip level.
    pub mip_level: u32,
}

impl<'a, T: Texture> Image<'a, T> {
    /// The rectangle at `origin` of the first layer and mip level.
    pub fn at(texture: &'a T, origin: [u32; 2]) -> Self {
        Self {
            texture,
            origin,
            layer: 0,
            mip_level: 0,
        }
    }

    /// The texels from the origin to the far corner of the mip level.
    pub(crate) fn extent(&self) -> [u32; 2] {
        let size = self.texture.info().size;
        [0, 1].map(|axis| {
            let level = size[axis].checked_shr(self.mip_level).unwrap_or(0);
            let side = level.max(size[axis].min(1));
            side.saturating_sub(self.origin[axis])
        })
    }
}

impl<'a, T: Texture> From<&'a T> for Image<'a, T> {
    fn from(texture: &'a T) -> Self {
        Self::at(texture, [0, 0])
    }
}

/// The factor that brings `colour / pre_exposure` to the brightness the player sees.
///
/// It only tells the method which differences are too dark to matter; it never scales the output.
#[derive(Debug, Default)]
pub enum Exposure<'a, T = wgpu::Texture> {
    /// Measured from this frame's colour.
    #[default]
    Automatic,
    /// A value known on the CPU.
    Value(f32),
    /// The red channel of one texel.
    Texture(Image<'a, T>),
}

/// The unit that an engine stores `previous - current` in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MotionUnit {
    /// Render pixels, y down.
    Pixels,
    /// Texture coordinates, 0 to 1, y down.
    Uv,
    /// Normalised device coordinates, -1 to 1, y up.
    Ndc,
}

impl MotionUnit {
    /// The [`Frame::motion_scale`] for this unit. Negate it if you store `current - previous`.
    pub fn scale(self, render_size: [u32; 2]) -> [f32; 2] {
        let [width, height] = render_size.map(|side| side as f32);
        match self {
            Self::Pixels => [1.0, 1.0],
            Self::Uv => [width, height],
            Self::Ndc => [0.5 * width, -0.5 * height],
        }
    }
}

/// The part of the colour rectangle that the output shows, in fractional render pixels.
///
/// The centre of output pixel `x` lies at `origin + (x + 0.5) * size / output_size`. The filter
/// still reads the rest of the rectangle, so tiles of a larger picture meet with no seam.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SourceRect {
    /// Its top left corner. It may reach one pixel outside the colour rectangle.
    pub origin: [f32; 2],
    /// Its size, which sets the ratio.
    pub size: [f32; 2],
}

/// Where to write GPU timestamps: pass `i` begins at query `first + 2i` and ends at the next.
///
/// [`Upscaler::pass_names`](crate::Upscaler::pass_names) says which passes a frame recorded.
#[derive(Clone, Copy, Debug)]
pub struct Timestamps<'a> {
    /// A timestamp query set with at least `first + MAX_QUERIES` entries.
    pub query_set: &'a wgpu::QuerySet,
    /// The first query to write.
    pub first: u32,
}

impl Timestamps<'_> {
    /// The most queries that one frame writes.
    pub const MAX_QUERIES: u32 = 2 * crate::backend::Plan::MAX_PASSES as u32;
}

/// One frame's inputs and outputs. Start from [`Frame::new`] or [`Frame::spatial`].
///
/// [`Role`] lists each texture's formats. The type of texture is wgpu's, unless you write a
/// [`backend`](crate::backend).
#[derive(Debug)]
pub struct Frame<'a, T = wgpu::Texture> {
    /// Jittered colour without anti-aliasing; for `spatial`, anti-aliased colour without jitter.
    pub color: Image<'a, T>,
    /// Depth, in the [`DepthMode`](crate::DepthMode) of the config. Temporal methods need it.
    pub depth: Option<Image<'a, T>>,
    /// Motion, in the red and green channels. Temporal methods need it, or a `camera`.
    pub motion: Option<Image<'a, T>>,
    /// Where the result goes. Nothing outside its rectangle is touched.
    pub output: Image<'a, T>,
    /// 0 to 1 in red: how far to drop the history, as under particles that wrote no motion.
    pub reactive: Option<Image<'a, T>>,
    /// Multiplies the reactive mask, given or generated.
    pub reactive_scale: f32,
    /// 0 to 1 in red: how far to doubt the history where it disagrees, as on glass and screens.
    pub transparency: Option<Image<'a, T>>,
    /// The colour before blended things were drawn. Where `color` differs, it is reactive.
    pub opaque: Option<Image<'a, T>>,
    /// How a difference from `opaque` becomes a reactive value.
    pub reactive_options: ReactiveOptions,
    /// Where to write depth at the output size, without jitter, in the mode of the input.
    pub output_depth: Option<Image<'a, T>>,
    /// Where to write motion at the output size, without jitter, in the unit of the input.
    pub output_motion: Option<Image<'a, T>>,
    /// The size of the input rectangles. It may change on any frame.
    pub render_size: [u32; 2],
    /// The size of the output rectangles: from the render size to
    /// [`Method::max_ratio`](crate::Method::max_ratio) times it. It may change on any frame.
    pub output_size: [u32; 2],
    /// For `spatial` alone: show only this part of the colour rectangle.
    pub source: Option<SourceRect>,
    /// How far the picture was shifted, in render pixels, each axis within -0.5 to 0.5.
    pub jitter: [f32; 2],
    /// `stored motion * motion_scale = previous - current`, in render pixels. See [`MotionUnit`].
    pub motion_scale: [f32; 2],
    /// This frame's camera, from which motion is derived where there is none.
    pub camera: Option<Camera>,
    /// Which pixels of `motion` take the camera's instead.
    pub camera_motion: CameraMotion,
    /// Forget the history, as after a camera cut.
    pub reset: bool,
    /// The factor that the engine has already multiplied the colour by.
    pub pre_exposure: f32,
    /// Where the exposure comes from.
    pub exposure: Exposure<'a, T>,
    /// Sharpening strength from 0 to 1, or `None` to skip that pass.
    pub sharpness: Option<f32>,
    /// Shown in place of the picture, which goes on accumulating. `spatial` has none.
    pub debug_view: Option<DebugView>,
    /// Where to write per-pass GPU timestamps.
    pub timestamps: Option<Timestamps<'a>>,
}

impl<'a> Frame<'a> {
    /// A frame that covers the whole of `color` and `output`, with motion in pixels, automatic
    /// exposure, and no jitter, masks or sharpening.
    pub fn new(
        color: &'a wgpu::Texture,
        depth: &'a wgpu::Texture,
        motion: &'a wgpu::Texture,
        output: &'a wgpu::Texture,
    ) -> Self {
        Self {
            depth: Some(depth.into()),
            motion: Some(motion.into()),
            ..Self::spatial(color, output)
        }
    }

    /// A frame of colour alone, which is all that [`Method::Spatial`](crate::Method::Spatial) needs.
    pub fn spatial(color: &'a wgpu::Texture, output: &'a wgpu::Texture) -> Self {
        Self::of(color.into(), output.into())
    }
}

impl<'a, T: Texture> Frame<'a, T> {
    /// A frame of colour alone, whose rectangles reach from their origins to the far corners.
    pub fn of(color: Image<'a, T>, output: Image<'a, T>) -> Self {
        Self {
            color,
            depth: None,
            motion: None,
            output,
            reactive: None,
            reactive_scale: 1.0,
            transparency: None,
            opaque: None,
            reactive_options: ReactiveOptions::default(),
            output_depth: None,
            output_motion: None,
            render_size: color.extent(),
            output_size: output.extent(),
            source: None,
            jitter: [0.0; 2],
            motion_scale: [1.0; 2],
            camera: None,
            camera_motion: CameraMotion::default(),
            reset: false,
            pre_exposure: 1.0,
            exposure: Exposure::Automatic,
            sharpness: None,
            debug_view: None,
            timestamps: None,
        }
    }

    /// The caller's texture for a role, if this frame has one.
    pub fn image(&self, role: Role) -> Option<Image<'a, T>> {
        match role {
            Role::Color => Some(self.color),
            Role::Depth => self.depth,
            Role::Motion => self.motion,
            Role::Reactive => self.reactive,
            Role::Transparency => self.transparency,
            Role::Exposure => match self.exposure {
                Exposure::Texture(image) => Some(image),
                _ => None,
            },
            Role::Opaque => self.opaque,
            Role::Output => Some(self.output),
            Role::OutputDepth => self.output_depth,
            Role::OutputMotion => self.output_motion,
            Role::OutputMask => None,
        }
    }
}
