//! Every format that a role accepts, and every colour space.

use crate::support::*;

const FRAMES: u32 = 4;
const SMALL: [u32; 2] = [32, 32];

/// Every role changes format at once, since lavapipe compiles anew for each mix.
fn assert_formats_match_floats(method: Method, turn: usize) {
    let scene = |at: Point, frame| Surface {
        mask: 0.1 * (at[0] / 8.0).floor(),
        ..two_layers()(at, frame)
    };
    let (mut packed, mut floats) = (Rig::new(method, SMALL), Rig::new(method, SMALL));
    let output_format = nth_format(Role::Output, Usages::STORAGE_BINDING, turn);
    packed.retarget(output_format, Usages::STORAGE_BINDING);
    let exposure = gpu().upload("exposure", [1, 1], Format::R32Float, &[0.03125]);
    for _ in 0..FRAMES {
        let inputs = floats.render(&scene);
        let sources = [
            &inputs.color,
            &inputs.depth,
            &inputs.motion,
            &inputs.mask,
            &inputs.mask,
            &exposure,
        ];
        let stored: [_; 6] = std::array::from_fn(|i| {
            convert(
                sources[i],
                nth_format(Role::ALL[i], Usages::RENDER_ATTACHMENT, turn),
            )
        });
        // The same rounded values, as floats. Depth loses too little to matter.
        let unpacked = std::array::from_fn(|i| match Role::ALL[i] {
            Role::Depth => sources[i].clone(),
            _ => convert(&stored[i], sources[i].format()),
        });
        for (rig, textures) in [(&mut packed, &stored), (&mut floats, &unpacked)] {
            let [color, depth, motion, reactive, transparency, exposure] = textures;
            let output = rig.output.clone();
            rig.submit(&Frame {
                jitter: inputs.jitter,
                reactive: Some(reactive.into()),
                transparency: Some(transparency.into()),
                exposure: Exposure::Texture(exposure.into()),
                ..Frame::new(color, depth, motion, &output)
            });
        }
    }
    let gap = rms_gap(
        &read(&convert(&packed.output, Format::Rgba32Float)),
        &floats.picture(),
    );
    assert_at_most!(
        gap,
        0.0005 + 0.5 * precision(output_format),
        "{method}, turn {turn}"
    );
}

#[test]
fn every_format_can_be_read_and_stored_to() {
    let turns = Role::ALL.map(|role| role.formats().len()).into_iter().max();
    for turn in 0..turns.unwrap() {
        assert_formats_match_floats(Method::Temporal, turn);
    }
}

#[test]
fn spatial_stores_to_every_format() {
    let (config, usage) = (config(Method::Spatial, SMALL), Usages::STORAGE_BINDING);
    let expected = play_into(&config, Format::Rgba16Float, usage);
    for &format in Role::Output
        .formats()
        .iter()
        .filter(|&&format| can_be(format, usage))
    {
        let gap = largest_gap(&play_into(&config, format, usage), &expected);
        assert_at_most!(gap, 0.001 + precision(format), "{format:?}");
    }
}

#[test]
fn the_networks_take_the_recommended_formats() {
    assert_formats_match_floats(Method::Full, 0);
    assert_formats_match_floats(Method::Lite, 0);
}

/// The largest error from storing a value up to 1.
fn precision(format: Format) -> f32 {
    match format {
        Format::Rgba16Float | Format::Rgba32Float => 0.0,
        Format::Rgb10a2Unorm => 1.0 / 1023.0,
        Format::Rg11b10Ufloat => 1.0 / 63.0,
        _ if format.is_srgb() => 2.3 * CODE,
        _ => CODE,
    }
}

fn play_into(config: &Config, format: Format, usage: Usages) -> Picture {
    let mut rig = Rig::with(config);
    rig.retarget(format, usage).play(&two_layers(), FRAMES);
    read(&convert(&rig.output, Format::Rgba32Float))
}

#[test]
fn every_output_format_can_be_drawn_to() {
    let usage = Usages::RENDER_ATTACHMENT;
    for method in Method::ALL {
        let config = config(method, SMALL);
        let expected = Rig::with(&config).play(&two_layers(), FRAMES).picture();
        for &format in Role::Output
            .formats()
            .iter()
            .filter(|&&format| can_be(format, usage))
        {
            let picture = play_into(&config, format, usage);
            let gap = largest_gap(&picture, &expected);
            // `spatial` rounds to half floats on its way, in its own manner.
            let rounding = if method.is_temporal() { 0.0 } else { 0.001 };
            assert_at_most!(gap, precision(format) + rounding, "{method}, {format:?}");
            assert!(alphas(&picture).all(|alpha| alpha == 1.0));
        }
    }
}

#[test]
fn encoded_colour_is_blended_in_linear_light() {
    for method in Method::TEMPORAL {
        let linear = Rig::new(method, SMALL)
            .play(&two_layers(), FRAMES)
            .picture();
        for color_space in [ColorSpace::Srgb, ColorSpace::Pq] {
            let config = Config {
                color_space,
                ..config(method, SMALL)
            };
            let expected = map(&linear, |light| encoded(light, color_space));
            for &usage in Role::Output.usages() {
                let picture = play_into(&config, Format::Rgba16Float, usage);
                assert_at_most!(
                    rms_gap(&picture, &expected),
                    0.002,
                    "{method}, {color_space:?}"
                );
            }
        }
    }
}

#[test]
fn an_srgb_format_is_never_converted_twice() {
    let config = Config {
        color_space: ColorSpace::Srgb,
        ..config(Method::Temporal, SMALL)
    };
    let linear = Rig::new(Method::Temporal, SMALL)
        .play(&two_layers(), FRAMES)
        .picture();
    let drawn = play_into(&config, Format::Bgra8UnormSrgb, Usages::RENDER_ATTACHMENT);
    assert_at_most!(rms_gap(&drawn, &linear), CODE, "as the output");

    let mut rig = Rig::with(&config);
    let mut inputs = Rig::new(Method::Temporal, SMALL).render(&flat(0.2));
    inputs.color = convert(&inputs.color, Format::Rgba8UnormSrgb);
    let code = rig.upscale(&inputs, unchanged).picture().pixel(5, 5)[0];
    assert_at_most!(
        (code - encoded(0.2, ColorSpace::Srgb)).abs(),
        CODE,
        "as the input"
    );
}

#[test]
fn alpha_converges_and_survives_the_finishing_pass() {
    let scene = |at, frame| {
        let mut surface = detail(at, frame);
        surface.color[3] = surface.color[1];
        surface
    };
    for method in Method::TEMPORAL {
        let mut rig = Rig::with(&Config {
            alpha: true,
            ..config(method, SMALL)
        });
        let first = rig.play(&scene, 1).error(&scene);
        assert_at_most!(rig.play(&scene, 32).error(&scene), 0.7 * first, "{method}");
        for &usage in Role::Output.usages() {
            let picture = rig
                .retarget(Format::Rgba16Float, usage)
                .play(&scene, 1)
                .picture();
            let gap = largest(
                picture
                    .pixels
                    .iter()
                    .map(|pixel| (pixel[3] - pixel[1]).abs()),
            );
            assert_at_most!(gap, CODE, "{method}, {usage:?}");
        }
    }
}
