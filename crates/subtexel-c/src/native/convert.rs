//! From C's structures to the library's.

use std::slice;

use ash::vk;
use subtexel::{
    Camera, CameraMotion, ColorSpace, Config, DebugView, DepthMode, Exposure, Frame, Image, Method,
    Model, MotionSize, ReactiveMask, ReactiveOptions, ToneMap,
};

use super::types::*;
use crate::{
    error::{Cause, Result, choose, known_flags, not_null, refuse},
    vulkan::{CallerImage, Device},
};

/// In the order of `SUBTEXEL_METHOD_*`.
pub(super) const METHODS: [Method; 4] = [
    Method::Full,
    Method::Lite,
    Method::Temporal,
    Method::Spatial,
];
const DEPTHS: [DepthMode; 3] = [DepthMode::Reversed, DepthMode::Standard, DepthMode::Linear];
const COLOR_SPACES: [ColorSpace; 3] = [ColorSpace::Linear, ColorSpace::Srgb, ColorSpace::Pq];
const TONE_MAPS: [ToneMap; 3] = [ToneMap::None, ToneMap::Apply, ToneMap::Undo];
const CAMERA_MOTIONS: [CameraMotion; 3] = [
    CameraMotion::Sky,
    CameraMotion::WhereZero,
    CameraMotion::Off,
];
const DEBUG_VIEWS: [Option<DebugView>; 8] = [
    None,
    Some(DebugView::Motion),
    Some(DebugView::Depth),
    Some(DebugView::Disocclusion),
    Some(DebugView::BlendWeight),
    Some(DebugView::Masks),
    Some(DebugView::ReprojectionError),
    Some(DebugView::Jitter),
];

/// A structure that opens with its own size, if that is the size that we know.
///
/// # Safety
/// `pointer` is null, or points to as many bytes as its first four state.
pub(super) unsafe fn versioned<'a, T>(name: &str, pointer: *const T) -> Result<&'a T> {
    // SAFETY: the caller's promise.
    let size = *not_null(name, unsafe { pointer.cast::<u32>().as_ref() })?;
    let needed = size_of::<T>();
    if size as usize != needed {
        let message = format!("{name}: needed a struct_size of {needed}, got {size}");
        return Err(Cause::Structure.error(message));
    }
    // SAFETY: it is as large as a `T`.
    Ok(unsafe { &*pointer })
}

pub(super) fn size(extent: vk::Extent2D) -> [u32; 2] {
    [extent.width, extent.height]
}

impl SubtexelConfig {
    pub(super) fn in_flight(self) -> u32 {
        match self.dispatches_in_flight {
            0 => crate::SUBTEXEL_DEFAULT_DISPATCHES_IN_FLIGHT,
            stated => stated,
        }
    }

    pub(super) fn to_config(self) -> Result<Config> {
        known_flags(
            "flags",
            self.flags,
            2 * SUBTEXEL_CONFIG_MOTION_HAS_JITTER - 1,
        )?;
        let has = |flag| self.flags & flag != 0;
        Ok(Config {
            method: choose("method", self.method, &METHODS)?,
            depth: choose("depth", self.depth, &DEPTHS)?,
            color_space: choose("color_space", self.color_space, &COLOR_SPACES)?,
            alpha: has(SUBTEXEL_CONFIG_ALPHA),
            motion_size: match has(SUBTEXEL_CONFIG_OUTPUT_SIZE_MOTION) {
                true => MotionSize::Output,
                false => MotionSize::Render,
            },
            motion_has_jitter: has(SUBTEXEL_CONFIG_MOTION_HAS_JITTER),
            ..Config::new(size(self.max_render_size), size(self.max_output_size))
        })
    }

    /// # Safety
    /// `model` is null, or points to `model_size` bytes.
    pub(super) unsafe fn to_model(self) -> Result<Option<Model>> {
        if self.model.is_null() {
            return match self.model_size {
                0 => Ok(None),
                _ => not_null("model", None),
            };
        }
        // SAFETY: the caller's promise.
        let file = unsafe { slice::from_raw_parts(self.model.cast(), self.model_size) };
        Ok(Some(Model::from_safetensors(file)?))
    }
}

/// A `SubtexelImage` that has been read.
struct Placed {
    texture: CallerImage,
    given: SubtexelImage,
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    In,
    Out,
}

impl Placed {
    fn new(
        device: &Device,
        name: &str,
        given: &SubtexelImage,
        direction: Direction,
    ) -> Result<Option<Self>> {
        use vk::ImageLayout as Layout;
        if given.image == vk::Image::null() {
            return Ok(None);
        }
        let final_layout = match given.final_layout {
            Layout::UNDEFINED => given.layout,
            stated => stated,
        };
        if direction == Direction::In && given.layout == Layout::UNDEFINED {
            let needed = "the layout that holds its contents";
            return Err(refuse(name, needed, "VK_IMAGE_LAYOUT_UNDEFINED"));
        }
        if [Layout::UNDEFINED, Layout::PREINITIALIZED].contains(&final_layout) {
            let got = format_args!("VK_IMAGE_LAYOUT_{final_layout:?}");
            return Err(refuse(name, "a final_layout to be left in", got));
        }
        let mut info = CallerImage::describe(
            device,
            (name, direction == Direction::Out),
            given.format,
            size(given.size),
            given.usage,
        )?;
        // The caller does not say how many there are, so any that could exist is accepted.
        info.layers = u32::MAX;
        info.mip_levels = given.size.width.max(given.size.height).max(1).ilog2() + 1;
        let texture = CallerImage {
            handle: given.image,
            view: given.view,
            format: given.format,
            layout: given.layout,
            final_layout,
            info,
        };
        Ok(Some(Self {
            texture,
            given: *given,
        }))
    }
}

fn image(placed: &Option<Placed>) -> Option<Image<'_, CallerImage>> {
    let Placed { texture, given } = placed.as_ref()?;
    Some(Image {
        texture,
        origin: given.origin,
        layer: given.layer,
        mip_level: given.mip_level,
    })
}

/// # Safety
/// `options` is null or valid.
unsafe fn reactive_options(options: *const SubtexelReactiveOptions) -> Result<ReactiveOptions> {
    // SAFETY: the caller's promise.
    let Some(options) = (unsafe { options.as_ref() }) else {
        return Ok(ReactiveOptions::default());
    };
    let flags = options.flags;
    known_flags(
        "reactive options",
        flags,
        2 * SUBTEXEL_REACTIVE_MAX_COMPONENT - 1,
    )?;
    Ok(ReactiveOptions {
        scale: options.scale,
        threshold: options.threshold,
        binary_value: (flags & SUBTEXEL_REACTIVE_BINARY != 0).then_some(options.binary_value),
        tone_map: choose("tone_map", options.tone_map, &TONE_MAPS)?,
        max_component: flags & SUBTEXEL_REACTIVE_MAX_COMPONENT != 0,
    })
}

impl SubtexelFrame {
    /// Lends `run` the library's form of this frame.
    ///
    /// # Safety
    /// The frame's pointers are null or valid.
    pub(super) unsafe fn lend(
        &self,
        device: &Device,
        run: impl FnOnce(&Frame<'_, CallerImage>) -> Result,
    ) -> Result {
        known_flags("flags", self.flags, 2 * SUBTEXEL_FRAME_SHARPEN - 1)?;
        let input = |name, given| Placed::new(device, name, given, Direction::In);
        let target = |name, given| Placed::new(device, name, given, Direction::Out);
        let color = input("color", &self.color)?;
        let depth = input("depth", &self.depth)?;
        let motion = input("motion", &self.motion)?;
        let reactive = input("reactive", &self.reactive)?;
        let transparency = input("transparency", &self.transparency)?;
        let opaque = input("opaque", &self.opaque)?;
        let exposure = input("exposure_image", &self.exposure_image)?;
        let output = target("output", &self.output)?;
        let output_depth = target("output_depth", &self.output_depth)?;
        let output_motion = target("output_motion", &self.output_motion)?;
        let columns =
            |matrix: [f32; 16]| [0, 4, 8, 12].map(|at| [0, 1, 2, 3].map(|row| matrix[at + row]));
        run(&Frame {
            depth: image(&depth),
            motion: image(&motion),
            reactive: image(&reactive),
            transparency: image(&transparency),
            opaque: image(&opaque),
            output_depth: image(&output_depth),
            output_motion: image(&output_motion),
            render_size: size(self.render_size),
            output_size: size(self.output_size),
            jitter: self.jitter,
            motion_scale: self.motion_scale,
            reset: self.flags & SUBTEXEL_FRAME_RESET != 0,
            pre_exposure: self.pre_exposure,
            exposure: match (self.exposure, image(&exposure)) {
                (0.0, None) => Exposure::Automatic,
                (0.0, Some(texel)) => Exposure::Texture(texel),
                (value, None) => Exposure::Value(value),
                (value, Some(_)) => {
                    return Err(refuse("exposure", "0 beside an exposure_image", value));
                }
            },
            sharpness: (self.flags & SUBTEXEL_FRAME_SHARPEN != 0).then_some(self.sharpness),
            reactive_scale: self.reactive_scale,
            // SAFETY: the caller's promise.
            reactive_options: unsafe { reactive_options(self.reactive_options) }?,
            // SAFETY: the caller's promise.
            camera: unsafe { self.camera.as_ref() }.map(|camera| Camera {
                view: columns(camera.view),
                projection: columns(camera.projection),
            }),
            camera_motion: choose("camera_motion", self.camera_motion, &CAMERA_MOTIONS)?,
            debug_view: choose("debug_view", self.debug_view, &DEBUG_VIEWS)?,
            ..Frame::of(
                not_null("color", image(&color))?,
                not_null("output", image(&output))?,
            )
        })
    }
}

impl SubtexelReactiveMask {
    /// Lends `run` the library's form of this.
    ///
    /// # Safety
    /// `options` is null or valid.
    pub(super) unsafe fn lend(
        &self,
        device: &Device,
        run: impl FnOnce(&ReactiveMask<'_, CallerImage>) -> Result,
    ) -> Result {
        let opaque = Placed::new(device, "opaque", &self.opaque, Direction::In)?;
        let color = Placed::new(device, "color", &self.color, Direction::In)?;
        let output = Placed::new(device, "output", &self.output, Direction::Out)?;
        run(&ReactiveMask {
            opaque: not_null("opaque", image(&opaque))?,
            color: not_null("color", image(&color))?,
            output: not_null("output", image(&output))?,
            size: size(self.size),
            // SAFETY: the caller's promise.
            options: unsafe { reactive_options(self.options) }?,
        })
    }
}
