//! The checker of per-frame values.

use std::sync::mpsc;

use proptest::prelude::*;

use crate::support::*;

const FRAMES: u32 = 300;

/// The warnings from frames that start out right, and that `edit` then changes.
fn warnings_of(method: Method, edit: impl Fn(&mut Frame<'_, Described>, u32)) -> Vec<Warning> {
    let config = Config {
        max_render_size: SIZE,
        ..config(method, SIZE)
    };
    let (mut timeline, textures) = (timeline(&config), Descriptions::new(SIZE));
    for index in 0..FRAMES {
        let mut frame = Frame {
            render_size: [32, 32],
            jitter: method.jitter(index, [32, 32], SIZE),
            ..textures.frame(&config)
        };
        edit(&mut frame, index);
        let is_in_range = frame.jitter.iter().all(|shift| shift.abs() <= 0.5);
        assert_eq!(timeline.advance(&frame).is_ok(), is_in_range);
    }
    timeline.take_warnings()
}

#[test]
fn each_mistake_is_reported_once() {
    for method in Method::TEMPORAL {
        let of_jitter = |jitter: fn(u32) -> [f32; 2]| {
            warnings_of(method, |frame, index| frame.jitter = jitter(index))
        };
        assert_eq!(of_jitter(|_| [0.0; 2]), [Warning::JitterConstant([0.0; 2])]);
        assert_eq!(
            of_jitter(|_| [0.9, 0.0]),
            [Warning::JitterOutOfRange([0.9, 0.0])]
        );
        assert_eq!(
            of_jitter(|index| halton_jitter(index, 8)),
            [Warning::TooFewPhases {
                seen: 8,
                needed: 32
            }]
        );
        let in_clip_space = of_jitter(|index| halton_jitter(index, 32).map(|shift| shift / 16.0));
        assert!(matches!(in_clip_space[..], [Warning::JitterTooSmall(_)]));
        assert_eq!(
            warnings_of(method, |frame, _| frame.reset = true),
            [Warning::ResetEveryFrame]
        );
    }
    let jittered = warnings_of(Method::Spatial, |frame, index| {
        frame.jitter = halton_jitter(index, 32)
    });
    assert_eq!(jittered, [Warning::JitterWithSpatial]);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn sound_frames_raise_no_warning(
        method in proptest::sample::select(&Method::ALL[..]),
        seed in any::<u32>(),
        frames_per_size in 1..FRAMES,
        frames_per_cut in 2..FRAMES,
        loading_frames in 0..20u32,
    ) {
        let warnings = warnings_of(method, |frame, index| {
            frame.render_size = [0, 1].map(|axis| 22 + (43.0 * random([seed, axis, index / frames_per_size])) as u32);
            frame.jitter = method.jitter(index, frame.render_size, SIZE);
            frame.reset = index < loading_frames || index % frames_per_cut == 0 && index > 20;
        });
        prop_assert_eq!(warnings, []);
    }
}

#[test]
fn warnings_go_to_the_log_or_else_to_the_callback() {
    let play = |rig: &mut Rig, jitter| {
        rig.play_with(&flat(0.5), 40, |frame, _| frame.jitter = jitter);
        let mentions = |text: &&String| text.contains(&format!("{jitter:?}"));
        warnings().iter().filter(mentions).count()
    };
    assert_eq!(
        play(&mut Rig::new(Method::Temporal, [8, 8]), [0.123, 0.0]),
        1
    );

    let (sender, received) = mpsc::channel();
    let mut rig = Rig::new(Method::Temporal, [8, 8]);
    rig.upscaler
        .on_warning(move |warning| sender.send(warning.clone()).unwrap());
    assert_eq!(play(&mut rig, [0.321, 0.0]), 0);
    assert_eq!(
        received.try_iter().collect::<Vec<_>>(),
        [Warning::JitterConstant([0.321, 0.0])]
    );
}
