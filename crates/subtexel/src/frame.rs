//! What changes from frame to frame.

/// A place in a texture. The rectangle's size comes from the frame's render or output size.
#[derive(Clone, Copy, Debug)]
pub struct Image<'a> {
    /// The texture. The library makes, and caches, its own views of it.
    pub texture: &'a wgpu::Texture,
    /// The rectangle's top left texel.
    pub origin: [u32; 2],
    /// The array layer.
    pub layer: u32,
    /// The mip level.
    pub mip_level: u32,
}

impl<'a> Image<'a> {
    /// The rectangle at `origin` of the first layer and mip level.
    pub fn at(texture: &'a wgpu::Texture, origin: [u32; 2]) -> Self {
        Self {
            texture,
            origin,
            layer: 0,
            mip_level: 0,
        }
    }

    /// The texels from the origin to the far corner of the mip level.
    pub(crate) fn extent(&self) -> [u32; 2] {
        let level = self
            .texture
            .size()
            .mip_level_size(self.mip_level, wgpu::TextureDimension::D2);
        [
            level.width.saturating_sub(self.origin[0]),
            level.height.saturating_sub(self.origin[1]),
        ]
    }
}

impl<'a> From<&'a wgpu::Texture> for Image<'a> {
    fn from(texture: &'a wgpu::Texture) -> Self {
        Self::at(texture, [0, 0])
    }
}

/// The factor that brings `colour / pre_exposure` to the brightness the player sees.
///
/// It only tells the method which differences are too dark to matter; it never scales the output.
#[derive(Clone, Copy, Debug, Default)]
pub enum Exposure<'a> {
    /// Measured from this frame's colour.
    #[default]
    Automatic,
    /// A value known on the CPU.
    Value(f32),
    /// The red channel of one texel.
    Texture(Image<'a>),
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
    pub const MAX_QUERIES: u32 = 2 * crate::plan::MAX_PASSES as u32;
}

/// One frame's inputs and output. Start from [`Frame::new`]; [`Role`](crate::Role) lists formats.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    /// Jittered colour, without anti-aliasing.
    pub color: Image<'a>,
    /// Depth, in the [`DepthMode`](crate::DepthMode) of the config.
    pub depth: Image<'a>,
    /// Motion, in the red and green channels.
    pub motion: Image<'a>,
    /// Where the result goes. Nothing outside its rectangle is touched.
    pub output: Image<'a>,
    /// 0 to 1 in red: how far to drop the history, as under particles that wrote no motion.
    pub reactive: Option<Image<'a>>,
    /// 0 to 1 in red: how far to doubt the history where it disagrees, as on glass and screens.
    pub transparency: Option<Image<'a>>,
    /// The size of the input rectangles. It may change on any frame.
    pub render_size: [u32; 2],
    /// The size of the output rectangle, 1 to 3 times the render size. It may change on any frame.
    pub output_size: [u32; 2],
    /// How far the picture was shifted, in render pixels, each axis within -0.5 to 0.5.
    pub jitter: [f32; 2],
    /// `stored motion * motion_scale = previous - current`, in render pixels. See [`MotionUnit`].
    pub motion_scale: [f32; 2],
    /// Forget the history, as after a camera cut.
    pub reset: bool,
    /// The factor that the engine has already multiplied the colour by.
    pub pre_exposure: f32,
    /// Where the exposure comes from.
    pub exposure: Exposure<'a>,
    /// Sharpening strength from 0 to 1, or `None` to skip that pass.
    pub sharpness: Option<f32>,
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
            color: color.into(),
            depth: depth.into(),
            motion: motion.into(),
            output: output.into(),
            reactive: None,
            transparency: None,
            render_size: [color.width(), color.height()],
            output_size: [output.width(), output.height()],
            jitter: [0.0; 2],
            motion_scale: [1.0; 2],
            reset: false,
            pre_exposure: 1.0,
            exposure: Exposure::Automatic,
            sharpness: None,
            timestamps: None,
        }
    }

    /// The caller's texture for a role, if this frame has one.
    pub(crate) fn image(&self, role: crate::Role) -> Option<Image<'a>> {
        use crate::Role;
        match (role, self.exposure) {
            (Role::Color, _) => Some(self.color),
            (Role::Depth, _) => Some(self.depth),
            (Role::Motion, _) => Some(self.motion),
            (Role::Reactive, _) => self.reactive,
            (Role::Transparency, _) => self.transparency,
            (Role::Exposure, Exposure::Texture(image)) => Some(image),
            (Role::Exposure, _) => None,
            (Role::Output, _) => Some(self.output),
        }
    }
}
