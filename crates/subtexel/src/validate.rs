//! Refuses misuse before anything is recorded.

use crate::{
    Camera, ColorSpace, Config, DepthMode, Error, Exposure, Frame, Image, MotionSize, ReactiveMask,
    ReactiveOptions, Role, Sharpen, SourceRect, Timestamps,
    backend::{Capabilities, Format, Texture, TextureInfo, Usages},
    error::require,
    plan::{CELL_PIXELS, Target, watch},
};

/// Past 0.5 by a little, so that rounding in the caller's own sequence is not an error.
const MAX_JITTER_PIXELS: f32 = 0.501;
/// The largest storage buffer that every Vulkan and WebGPU device can bind.
const MAX_BUFFER_BYTES: u64 = 128 << 20;
/// How far a source rectangle may reach outside the colour, or fall short of the largest ratio.
const SOURCE_SLACK_PIXELS: f32 = 1.0;

pub(crate) fn config(config: &Config, capabilities: &Capabilities) -> Result<(), Error> {
    // The history is rounded up to whole cells.
    let limit = [capabilities.max_texture_size / CELL_PIXELS * CELL_PIXELS; 2];
    let reason = "the device's max_texture_dimension_2d";
    size("max_render_size", config.max_render_size, limit, reason)?;
    size("max_output_size", config.max_output_size, limit, reason)?;
    let (bytes, largest) = (
        watch::buffer_bytes(config).unwrap_or(0),
        config.max_output_size,
    );
    require!(
        bytes <= MAX_BUFFER_BYTES,
        "max_output_size",
        "fewer pixels, for a history whose buffer fits in {MAX_BUFFER_BYTES} bytes",
        "{largest:?}, which needs {bytes}"
    );
    Ok(())
}

pub(crate) fn frame<T: Texture>(config: &Config, frame: &Frame<'_, T>) -> Result<(), Error> {
    sizes(config, frame)?;
    values(config, frame)?;
    inputs_present(config, frame)?;
    for role in Role::ALL {
        let needed = match role {
            Role::Motion if config.motion_size == MotionSize::Output => frame.output_size,
            Role::Exposure => [1, 1],
            _ if role.is_output() => frame.output_size,
            _ => frame.render_size,
        };
        if let Some(given) = frame.image(role) {
            image(role, given, needed, config.color_space)?;
        }
    }
    if let Some(output) = frame.output_depth {
        let format = output.texture.info().format;
        require!(
            config.depth != DepthMode::Linear
                || matches!(format, Format::R32Float | Format::R16Float),
            "output_depth",
            "R32Float or R16Float, since linear depth passes 1",
            "{format:?}"
        );
    }
    outputs_apart(|role| frame.image(role))
}

pub(crate) fn sharpen(job: &Sharpen<'_>) -> Result<(), Error> {
    sharpness(job.sharpness)?;
    images_of_one_size(|role| job.image(role), job.size, job.color_space)
}

pub(crate) fn reactive_mask<T: Texture>(mask: &ReactiveMask<'_, T>) -> Result<(), Error> {
    reactive_options("options", mask.options)?;
    images_of_one_size(|role| mask.image(role), mask.size, ColorSpace::Linear)
}

fn images_of_one_size<'a, T: Texture + 'a>(
    image_of: impl Fn(Role) -> Option<Image<'a, T>>,
    needed: [u32; 2],
    color_space: ColorSpace,
) -> Result<(), Error> {
    for role in Role::ALL {
        if let Some(given) = image_of(role) {
            image(role, given, needed, color_space)?;
            size("size", needed, given.extent(), "the texels of each texture")?;
        }
    }
    outputs_apart(image_of)
}

fn sizes<T>(config: &Config, frame: &Frame<'_, T>) -> Result<(), Error> {
    let (render_size, output_size) = (frame.render_size, frame.output_size);
    let reason = "the config's max_render_size";
    size("render_size", render_size, config.max_render_size, reason)?;
    let reason = "the config's max_output_size";
    size("output_size", output_size, config.max_output_size, reason)?;

    let (method, max_ratio) = (config.method, config.method.max_ratio());
    let least = if method.is_temporal() {
        "a third"
    } else {
        "a quarter"
    };
    let Some(source) = frame.source else {
        // Rounding the render size down can put the ratio a little over the largest.
        let in_ratio = |axis: usize| {
            (output_size[axis] / max_ratio..=output_size[axis]).contains(&render_size[axis])
        };
        require!(
            in_ratio(0) && in_ratio(1),
            "render_size",
            "from {least} of the output size {output_size:?} up to all of it, on each axis",
            "{render_size:?}"
        );
        return Ok(());
    };
    require!(
        !method.is_temporal(),
        "source",
        "none, which only spatial takes",
        "one for {method}"
    );
    let SourceRect { origin, size } = source;
    let fits = |axis: usize| {
        let [render, output] = [render_size[axis], output_size[axis]].map(|side| side as f32);
        let sizes = output / max_ratio as f32 - SOURCE_SLACK_PIXELS..=output + SOURCE_SLACK_PIXELS;
        size[axis] > 0.0
            && sizes.contains(&size[axis])
            && origin[axis] >= -SOURCE_SLACK_PIXELS
            && origin[axis] + size[axis] <= render + SOURCE_SLACK_PIXELS
    };
    require!(
        fits(0) && fits(1),
        "source",
        "a part of the render size {render_size:?}, from {least} of the output size {output_size:?} up to all of it",
        "{size:?} at {origin:?}"
    );
    Ok(())
}

fn inputs_present<T>(config: &Config, frame: &Frame<'_, T>) -> Result<(), Error> {
    let method = config.method.is_temporal().then_some(config.method.name());
    let needs_motion = method.or(frame.output_motion.map(|_| "output_motion"));
    if let Some(user) = needs_motion.or(frame.output_depth.map(|_| "output_depth")) {
        require!(
            frame.depth.is_some(),
            "depth",
            "a texture, for {user}",
            "none"
        );
    }
    if let Some(user) = needs_motion {
        require!(
            frame.motion.is_some() || frame.camera.is_some(),
            "motion",
            "a texture or a camera, for {user}",
            "neither"
        );
    }
    Ok(())
}

fn values<T>(config: &Config, frame: &Frame<'_, T>) -> Result<(), Error> {
    let (jitter, motion_scale) = (frame.jitter, frame.motion_scale);
    require!(
        jitter.iter().all(|shift| shift.abs() <= MAX_JITTER_PIXELS),
        "jitter",
        "render pixels from -0.5 to 0.5",
        "{jitter:?}"
    );
    require!(
        motion_scale.iter().all(|scale| scale.is_finite()),
        "motion_scale",
        "finite numbers",
        "{motion_scale:?}"
    );
    positive("pre_exposure", frame.pre_exposure)?;
    if let Exposure::Value(exposure) = frame.exposure {
        positive("exposure", exposure)?;
    }
    if let Some(strength) = frame.sharpness {
        sharpness(strength)?;
    }
    let scale = frame.reactive_scale;
    require!(
        scale.is_finite() && scale >= 0.0,
        "reactive_scale",
        "a finite number from 0 up",
        "{scale}"
    );
    if let Some(given) = &frame.camera {
        camera(given, config.depth)?;
    }
    reactive_options("reactive_options", frame.reactive_options)
}

fn camera(camera: &Camera, depth: DepthMode) -> Result<(), Error> {
    let numbers = [camera.view, camera.projection];
    let is_finite = numbers
        .as_flattened()
        .as_flattened()
        .iter()
        .all(|number| number.is_finite());
    require!(
        is_finite && camera.is_invertible(depth),
        "camera",
        "finite matrices that have inverses",
        "{camera:?}"
    );
    Ok(())
}

fn reactive_options(name: &'static str, options: ReactiveOptions) -> Result<(), Error> {
    let numbers = [
        options.scale,
        options.threshold,
        options.binary_value.unwrap_or(0.0),
    ];
    require!(
        numbers
            .iter()
            .all(|number| number.is_finite() && *number >= 0.0),
        name,
        "finite numbers from 0 up",
        "{options:?}"
    );
    Ok(())
}

pub(crate) fn timestamps(
    device: &wgpu::Device,
    timestamps: Option<Timestamps<'_>>,
) -> Result<(), Error> {
    let Some(Timestamps { first, .. }) = timestamps else {
        return Ok(());
    };
    require!(
        device.features().contains(wgpu::Features::TIMESTAMP_QUERY),
        "timestamps",
        "a device with TIMESTAMP_QUERY",
        "one without it"
    );
    let last = wgpu::QUERY_SET_MAX_QUERIES - Timestamps::MAX_QUERIES;
    require!(
        first <= last,
        "timestamps",
        "a first query of at most {last}",
        "{first}"
    );
    Ok(())
}

fn sharpness(strength: f32) -> Result<(), Error> {
    require!(
        (0.0..=1.0).contains(&strength),
        "sharpness",
        "a strength from 0 to 1",
        "{strength}"
    );
    Ok(())
}

fn positive(name: &'static str, value: f32) -> Result<(), Error> {
    require!(
        value.is_normal() && value > 0.0,
        name,
        "a finite number above 0",
        "{value}"
    );
    Ok(())
}

fn size(name: &'static str, size: [u32; 2], max: [u32; 2], reason: &str) -> Result<(), Error> {
    let fits = (1..=max[0]).contains(&size[0]) && (1..=max[1]).contains(&size[1]);
    require!(fits, name, "from [1, 1] to {max:?} ({reason})", "{size:?}");
    Ok(())
}

fn image<T: Texture>(
    role: Role,
    image: Image<'_, T>,
    size: [u32; 2],
    color_space: ColorSpace,
) -> Result<(), Error> {
    let Image {
        texture,
        origin,
        layer,
        mip_level,
    } = image;
    let name = role.name();

    let TextureInfo {
        layers,
        mip_levels,
        samples,
        is_2d,
        format,
        usage,
        ..
    } = texture.info();

    let formats = role.formats();
    require!(
        formats.contains(&format),
        name,
        "a format among {formats:?}",
        "{format:?}"
    );
    require!(
        !(color_space == ColorSpace::Pq && format.is_srgb()),
        name,
        "a format that is not sRGB, since the colour space is PQ",
        "{format:?}"
    );

    let is_possible =
        |&needed: &Usages| needed != Usages::STORAGE_BINDING || Target::can_store(format);
    let usages = role.usages().iter().copied().filter(is_possible);
    if !usages.clone().any(|needed| usage.contains(needed)) {
        let needed: Vec<_> = usages.map(usage_names).collect();
        let needed = format!("the usage {}", needed.join(" or "));
        return Err(Error::new(name, needed, usage_names(usage)));
    }

    require!(is_2d, name, "a D2 texture", "a D1 or D3 one");
    require!(
        samples == 1,
        name,
        "a texture without multisampling",
        "{samples} samples"
    );

    require!(
        layer < layers,
        name,
        "a layer below {layers}",
        "layer {layer}"
    );
    require!(
        mip_level < mip_levels,
        name,
        "a mip level below {mip_levels}",
        "level {mip_level}"
    );

    let extent = image.extent();
    require!(
        extent[0] >= size[0] && extent[1] >= size[1],
        name,
        "{size:?} texels from the origin {origin:?}",
        "{extent:?}"
    );
    Ok(())
}

/// Graphics APIs track whole layers and levels, so separate rectangles of one are not apart.
fn outputs_apart<'a, T: Texture + 'a>(
    image_of: impl Fn(Role) -> Option<Image<'a, T>>,
) -> Result<(), Error> {
    let place = |role| image_of(role).map(|image| (image.texture, image.layer, image.mip_level));
    for (index, output) in Role::ALL.into_iter().enumerate() {
        if let Some(written) = place(output).filter(|_| output.is_output()) {
            for other in &Role::ALL[..index] {
                let name = other.name();
                require!(
                    place(*other) != Some(written),
                    output.name(),
                    "a texture, layer or mip level of its own",
                    "the same as {name}"
                );
            }
        }
    }
    Ok(())
}

fn usage_names(usages: Usages) -> String {
    usages
        .iter_names()
        .map(|(name, _)| name)
        .collect::<Vec<_>>()
        .join(" | ")
}
