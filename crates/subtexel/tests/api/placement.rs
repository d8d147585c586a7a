//! Sizes, rectangles, array layers and mip levels.

use proptest::prelude::*;

use crate::support::*;

/// A render side and an output side, at any ratio that is allowed.
fn sides() -> impl Strategy<Value = (u32, u32)> {
    prop_oneof![1..6u32, 1..70u32]
        .prop_flat_map(|output| ((output / 3).max(1)..=output, Just(output)))
}

fn configs() -> impl Strategy<Value = Config> {
    let motion_sizes = prop_oneof![Just(MotionSize::Render), Just(MotionSize::Output)];
    ([sides(), sides()], motion_sizes, any::<bool>()).prop_map(|([x, y], motion_size, alpha)| {
        Config {
            motion_size,
            alpha,
            ..Config::new([x.0, y.0], [x.1, y.1])
        }
    })
}

fn output_usages() -> impl Strategy<Value = Usages> {
    proptest::sample::select(Role::Output.usages())
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn rectangles_give_the_plain_picture_and_touch_nothing_else(
        config in configs(),
        places in proptest::array::uniform6(places()),
        usage in output_usages(),
        sharpness in proptest::option::of(Just(0.5f32)),
    ) {
        let scene = |at: Point, frame| Surface {
            mask: 0.3 * random([at[0] as u32, at[1] as u32]),
            ..two_layers()(at, frame)
        };
        for method in Method::TEMPORAL {
            let config = Config { method, ..config.clone() };
            // Lavapipe compiles anew for each mix of mip levels.
            let mip_level = if method == Method::Temporal && !config.alpha { places[0].mip_level } else { 0 };
            let places = places.map(|place| Place { mip_level, ..place });
            let (mut plain, mut placed) = (Rig::with(&config), Rig::with(&config));
            plain.retarget(Format::Rgba16Float, usage);
            let (plain_output, output) = (plain.output.clone(), Atlas::new(&plain.output, places[5]));
            for _ in 0..3 {
                let inputs = plain.render(&scene);
                let mask = Some(Image::from(&inputs.mask));
                let frame = Frame { reactive: mask, transparency: mask, sharpness, ..inputs.frame(&plain_output) };
                plain.submit(&frame);
                let textures = [&inputs.color, &inputs.depth, &inputs.motion, &inputs.mask, &inputs.mask];
                let atlases = [0, 1, 2, 3, 4].map(|i| Atlas::holding(textures[i], places[i]));
                placed.submit(&Frame {
                    color: atlases[0].image(),
                    depth: Some(atlases[1].image()),
                    motion: Some(atlases[2].image()),
                    reactive: Some(atlases[3].image()),
                    transparency: Some(atlases[4].image()),
                    output: output.image(),
                    ..frame
                });
            }
            let expected = plain.picture();
            prop_assert!(output.read(output.place, expected.size) == expected, "{}", method);
            prop_assert_eq!(output.written_texels(), expected.pixels.len());
        }
    }

    #[test]
    fn any_size_under_the_largest_is_written_whole(
        config in configs(),
        spare in [0..40u32, 0..40u32],
        velocity in [-9f32..9.0, -9f32..9.0],
    ) {
        let scene = moving(flat(0.5), velocity);
        for method in Method::TEMPORAL {
            let config = Config { method, ..config.clone() };
            let largest = [0, 1].map(|i| config.max_output_size[i] + spare[i]);
            let mut rig = Rig::with(&Config { max_render_size: largest, max_output_size: largest, ..config.clone() });
            // Fills the history, so that anything read from past the smaller size shows.
            rig.play(&flat(1000.0), 2);
            rig.render_size = config.max_render_size;
            rig.output_size = config.max_output_size;
            let picture = rig.play_with(&scene, 1, |frame, _| frame.reset = true).play(&scene, 2).picture();
            prop_assert!(largest_gap(&picture, &rig.reference(&scene)) < 0.001, "{}", method);
        }
    }

    #[test]
    fn sharpening_alone_keeps_to_its_rectangles(
        [from, to] in [places(), places()],
        usage in output_usages(),
    ) {
        let size = [16, 8];
        let picture = reference(&detail, size, 0);
        let color = gpu().upload("picture", size, Format::Rgba32Float, picture.pixels.as_flattened());
        let plain = gpu().texture("plain", size, Format::Rgba16Float, usage | Usages::COPY_SRC);
        let (source, output) = (Atlas::holding(&color, from), Atlas::new(&plain, to));
        let job = Sharpen::new(&color, &plain, 0.8);
        let (mut sharpener, mut encoder) = (Sharpener::new(&SHARED.pipelines).unwrap(), gpu().encoder());
        for job in [job, Sharpen { color: source.image(), output: output.image(), ..job }] {
            sharpener.encode(&mut encoder, &job).unwrap();
        }
        gpu().queue.submit([encoder.finish()]);
        prop_assert!(output.read(to, size) == read(&plain));
        prop_assert_eq!(output.written_texels(), picture.pixels.len());
    }
}
