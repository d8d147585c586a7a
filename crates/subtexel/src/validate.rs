//! Refuses misuse before anything is recorded.

use crate::{
    ColorSpace, Config, Error, Exposure, Frame, Image, MotionSize, Role, Timestamps,
    error::require, plan::CELL_PIXELS,
};

/// Past 0.5 by a little, so that rounding in the caller's own sequence is not an error.
const MAX_JITTER_PIXELS: f32 = 0.501;
const MAX_RATIO: u32 = 3;

pub(crate) fn config(config: &Config, limits: &wgpu::Limits) -> Result<(), Error> {
    // The history is rounded up to whole cells.
    let limit = [limits.max_texture_dimension_2d / CELL_PIXELS * CELL_PIXELS; 2];
    let reason = "the device's max_texture_dimension_2d";
    size("max_render_size", config.max_render_size, limit, reason)?;
    size("max_output_size", config.max_output_size, limit, reason)
}

pub(crate) fn frame(config: &Config, frame: &Frame<'_>) -> Result<(), Error> {
    let Frame {
        render_size,
        output_size,
        jitter,
        motion_scale,
        ..
    } = *frame;
    size(
        "render_size",
        render_size,
        config.max_render_size,
        "the config's max_render_size",
    )?;
    size(
        "output_size",
        output_size,
        config.max_output_size,
        "the config's max_output_size",
    )?;
    // Rounding the render size down can put the ratio a little over the largest.
    let in_ratio = |axis: usize| {
        render_size[axis] <= output_size[axis] && render_size[axis] >= output_size[axis] / MAX_RATIO
    };
    require!(
        in_ratio(0) && in_ratio(1),
        "render_size",
        "from a third of the output size {output_size:?} up to all of it, on each axis",
        "{render_size:?}"
    );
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
    for role in Role::ALL {
        let needed = match (role, config.motion_size) {
            (Role::Output, _) | (Role::Motion, MotionSize::Output) => output_size,
            (Role::Exposure, _) => [1, 1],
            _ => render_size,
        };
        if let Some(given) = frame.image(role) {
            image(role, given, needed, config.color_space)?;
            apart_from_output(role, given, frame.output)?;
        }
    }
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

pub(crate) fn sharpness(strength: f32) -> Result<(), Error> {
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

pub(crate) fn size(
    name: &'static str,
    size: [u32; 2],
    max: [u32; 2],
    reason: &str,
) -> Result<(), Error> {
    let fits = (1..=max[0]).contains(&size[0]) && (1..=max[1]).contains(&size[1]);
    require!(fits, name, "from [1, 1] to {max:?} ({reason})", "{size:?}");
    Ok(())
}

pub(crate) fn image(
    role: Role,
    image: Image<'_>,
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

    let (format, formats) = (texture.format(), role.formats());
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

    let has_usage = role
        .usages()
        .iter()
        .any(|&usage| texture.usage().contains(usage));
    if !has_usage {
        let needed = role
            .usages()
            .iter()
            .map(|&usage| usage_names(usage))
            .collect::<Vec<_>>();
        let needed = format!("the usage {}", needed.join(" or "));
        return Err(Error::new(name, needed, usage_names(texture.usage())));
    }

    let (dimension, samples) = (texture.dimension(), texture.sample_count());
    require!(
        dimension == wgpu::TextureDimension::D2,
        name,
        "a D2 texture",
        "{dimension:?}"
    );
    require!(
        samples == 1,
        name,
        "a texture without multisampling",
        "{samples} samples"
    );

    let (layers, levels) = (texture.depth_or_array_layers(), texture.mip_level_count());
    require!(
        layer < layers,
        name,
        "a layer below {layers}",
        "layer {layer}"
    );
    require!(
        mip_level < levels,
        name,
        "a mip level below {levels}",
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

/// wgpu tracks whole layers and levels, so separate rectangles of one are not apart.
pub(crate) fn apart_from_output(
    role: Role,
    input: Image<'_>,
    output: Image<'_>,
) -> Result<(), Error> {
    let aliased = role != Role::Output
        && input.texture == output.texture
        && (input.layer, input.mip_level) == (output.layer, output.mip_level);
    let name = role.name();
    require!(
        !aliased,
        "output",
        "a texture, layer or mip level of its own",
        "the same as {name}"
    );
    Ok(())
}

fn usage_names(usages: wgpu::TextureUsages) -> String {
    usages
        .iter_names()
        .map(|(name, _)| name)
        .collect::<Vec<_>>()
        .join(" | ")
}
