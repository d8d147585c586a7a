//! What a frame may change: exposure, masks, sizes and the method.

use crate::support::*;

#[test]
fn exposure_is_the_same_as_a_value_or_a_texel_and_never_scales_the_output() {
    let scene = two_layers();
    for method in Method::TEMPORAL {
        let play = |exposure: Exposure<'_>| {
            let mut rig = Rig::new(method, SIZE);
            for _ in 0..12 {
                let (inputs, output) = (rig.render(&scene), rig.output.clone());
                rig.submit(&Frame {
                    exposure,
                    pre_exposure: 2.0,
                    ..inputs.frame(&output)
                });
            }
            rig.picture()
        };
        let texels = gpu().upload("exposure", [2, 1], Format::R32Float, &[9.0, 0.125]);
        let by_value = play(Exposure::Value(0.125));
        assert!(
            play(Exposure::Texture(Image::at(&texels, [1, 0]))) == by_value,
            "{method}"
        );
        assert!(
            play(Exposure::Value(9.0)) != by_value,
            "{method} ignores exposure"
        );
        let level = mean(colors(&reference(&scene, SIZE, 11)));
        for picture in [by_value, play(Exposure::Automatic)] {
            assert_at_most!(
                (mean(colors(&picture)) / level - 1.0).abs(),
                0.05,
                "{method}"
            );
        }
    }
}

#[test]
fn pre_exposure_may_change_on_every_frame() {
    let gain = |frame: u32| [1.0, 16.0, 0.25, 4.0][frame as usize % 4];
    let scene = |at, frame| two_layers()(at, frame).map(|level| level * gain(frame));
    for method in Method::TEMPORAL {
        let (mut steady, mut jumping) = (Rig::new(method, SIZE), Rig::new(method, SIZE));
        for index in 0..14 {
            steady.play_with(&two_layers(), 1, |frame, _| {
                frame.exposure = Exposure::Value(0.5)
            });
            jumping.play_with(&scene, 1, |frame, _| {
                frame.exposure = Exposure::Value(0.5);
                frame.pre_exposure = gain(index);
            });
        }
        let picture = map(&jumping.picture(), |level| level / gain(13));
        assert_at_most!(relative_gap(&picture, &steady.picture()), 0.002, "{method}");
    }
}

#[test]
fn masks_drop_the_history_only_where_they_are_set() {
    let (inside, outside) = (
        Area::new([0.0; 2], [26.0, 64.0]),
        Area::new([40.0, 0.0], [24.0, 64.0]),
    );
    let after = |at: Point, frame| Surface {
        mask: f32::from(at[0] < 32.0),
        ..detail(at, frame)
    };
    for method in Method::TEMPORAL {
        let play = |seed, frames, edit: &dyn Edit| {
            let mut rig = Rig::new(method, SIZE);
            rig.play(&noise(seed, 4.0), 16)
                .play_with(&after, frames, edit)
                .picture()
        };
        let trace = |frames, edit: &dyn Edit| {
            let [a, b] = [1, 2].map(|seed| crop(&play(seed, frames, edit), inside));
            rms_gap(&a, &b)
        };
        assert_at_most!(trace(1, &reactive), 0.001, "{method}, reactive");
        assert_at_most!(trace(8, &transparency), 0.02, "{method}, transparency");
        let unmasked = play(1, 1, &unchanged);
        for edit in [&reactive as &dyn Edit, &transparency] {
            let masked = play(1, 1, edit);
            assert!(
                crop(&masked, outside) == crop(&unmasked, outside),
                "{method}"
            );
            assert!(crop(&masked, inside) != crop(&unmasked, inside), "{method}");
        }
    }
}

#[test]
fn both_sizes_may_change_on_every_frame_with_no_reset_or_allocation() {
    let pattern = |[x, y]: Point| noise(1, 1.0)([9.0 * x + 2.0 * y, 9.0 * y - 2.0 * x], 0);
    for method in Method::TEMPORAL {
        let mut rig = Rig::with(&Config {
            max_render_size: SIZE,
            ..config(method, SIZE)
        });
        let memory = rig.upscaler.memory();
        let mut error_of_next = |reset: bool, index: u32| {
            let side = |axis, least: u32, most: u32| {
                least + ((most - least + 1) as f32 * random([index, axis, least])) as u32
            };
            let size = [0, 1].map(|axis| side(axis, 56, 64));
            let scene = |at: Point, _| pattern([0, 1].map(|i| at[i] / size[i] as f32));
            rig.render_size = [0, 1].map(|axis| side(axis, 24, 36));
            rig.output_size = size;
            rig.play_with(&scene, 1, |frame, _| frame.reset = reset)
                .error(&scene)
        };
        let errors: Vec<_> = (0..24).map(|index| error_of_next(false, index)).collect();
        let without_history = mean((16..24).map(|index| error_of_next(true, index)));
        assert_at_most!(
            mean(errors[16..].to_vec()),
            0.9 * without_history,
            "{method}"
        );
        assert_eq!(rig.upscaler.memory(), memory);
    }
}

#[test]
fn switching_method_keeps_the_picture() {
    for from in Method::TEMPORAL {
        for to in Method::TEMPORAL.into_iter().filter(|&to| to != from) {
            let mut rig = Rig::new(from, SIZE);
            let first = rig.play(&detail, 1).error(&detail);
            rig.play(&detail, 32).upscaler.set_method(to);
            assert_eq!(rig.upscaler.method(), to);
            assert_eq!(rig.upscaler.memory(), config(to, SIZE).memory());
            assert_at_most!(
                rig.play(&detail, 1).error(&detail),
                0.8 * first,
                "{from} to {to}"
            );

            let mut fresh = Rig::new(to, SIZE);
            fresh.index = rig.index;
            let restarted = rig
                .play_with(&detail, 1, |frame, _| frame.reset = true)
                .play(&detail, 3);
            assert!(
                restarted.picture() == fresh.play(&detail, 4).picture(),
                "{from} to {to}"
            );
        }
    }
}

#[test]
fn spatial_needs_only_colour_and_hands_no_history_on() {
    let alone = Rig::new(Method::Spatial, SIZE).play(&detail, 1).picture();
    for method in Method::TEMPORAL {
        let mut rig = Rig::new(method, SIZE);
        rig.play(&noise(1, 4.0), 4)
            .upscaler
            .set_method(Method::Spatial);
        let (inputs, output) = (rig.render(&detail), rig.output.clone());
        rig.submit(&Frame::spatial(&inputs.color, &output));
        assert!(rig.picture() == alone, "from {method}");

        rig.upscaler.set_method(method);
        let mut fresh = Rig::new(method, SIZE);
        fresh.index = rig.index;
        assert!(
            rig.play(&detail, 3).picture() == fresh.play(&detail, 3).picture(),
            "back to {method}"
        );
    }
}
