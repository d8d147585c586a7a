//! What is left of things that have gone.

use super::*;

/// How much of the difference between two runs is in `area`, of the `whole` that there once was.
fn trace(runs: &[Picture; 2], area: Area, whole: f32) -> f32 {
    rms_gap(&crop(&runs[0], area), &crop(&runs[1], area)) / whole
}

/// The difference between two noises that share nothing.
fn noise_gap() -> f32 {
    let [a, b] = [1, 2].map(|seed| reference(&noise(seed, 4.0), SIZE, 0));
    rms_gap(&a, &b)
}

#[test]
fn disocclusion() {
    check("disocclusion", |method, report| {
        // Each ends at x = 40. The runs differ only in the square's own colours.
        for speed in [2.0, 6.0] {
            let start = Area::new([40.0 - speed * 15.0, 16.0], [32.0; 2]);
            let runs = [1, 2].map(|seed| {
                let scene = sliding(noise(seed, 4.0), start, [speed, 0.0], noise(3, 4.0));
                Rig::new(method, SIZE).play(&scene, 16).picture()
            });
            let behind = trace(&runs, Area::new([26.0, 18.0], [12.0, 28.0]), noise_gap());
            report.hold(&format!("square at {speed} px: trace"), behind, 0.05);
        }

        let (start, velocity) = (Area::new([-1269.7, -8.0], [4.0, 64.0]), [20.0, 0.0]);
        let bar = sliding(flat(1.0), start, velocity, flat(0.1));
        let mut rig = Rig::new(method, [128, 32]);
        let picture = rig.play(&bar, SETTLING_FRAMES + 5).picture();
        let near = start.shifted(velocity, rig.index - 1).grown(3.0);
        let whole = energy(&rig.reference(&bar), 0.1);
        let share =
            |inside| energy(&select(&picture, |at| near.contains(at) == inside), 0.1) / whole;
        report.hold("fast bar: energy lost", 1.0 - share(true), 0.2);
        report.hold("fast bar: energy elsewhere", share(false), 0.04);

        let pan = moving(noise(4, 4.0), [16.0, 0.0]);
        let strip = Area::new([0.0; 2], [16.0, 64.0]);
        let strip_error = |first, frames| {
            let mut rig = Rig::new(method, SIZE);
            rig.index = first;
            let picture = rig.play(&pan, frames).picture();
            rms_gap(&crop(&picture, strip), &crop(&rig.reference(&pan), strip))
        };
        report.hold(
            "pan: strip's error over a first frame's",
            strip_error(0, 9) / strip_error(8, 1),
            1.05,
        );
    });
}

#[test]
fn a_false_vector_every_tenth_frame() {
    let picture = noise(5, 6.0);
    let scene = |shift: f32| {
        let moved = moving(&picture, [0.3, 0.2]);
        move |at, frame| {
            let mut surface = moved(at, frame);
            surface.velocity[0] += shift * f32::from(frame % 10 == 9);
            surface
        }
    };
    check("false vector", |method, report| {
        let mut rig = Rig::new(method, SIZE);
        rig.play(&scene(8.0), 59);
        // How much of the picture 8 pixels away shows, in the false frame and the ones after it.
        let doubling = |_| {
            let (shown, truth) = (
                rig.play(&scene(8.0), 1).picture(),
                rig.reference(&scene(0.0)),
            );
            let from = |picture, x| crop(picture, Area::new([x, 0.0], [48.0, 64.0]));
            let (shown, ghost, truth) = (from(&shown, 8.0), from(&truth, 0.0), from(&truth, 8.0));
            let along = |picture| {
                let values = colors(picture).zip(colors(&ghost)).zip(colors(&truth));
                mean(values.map(|((value, ghost), truth)| (value - truth) * (ghost - truth)))
            };
            along(&shown) / along(&ghost)
        };
        let shares: Vec<_> = (0..4).map(doubling).collect();
        report.hold("share of a double image", shares[0], 0.2);
        report.hold(
            "the same in the next frames",
            largest(shares[1..].to_vec()),
            0.15,
        );
    });
}

#[test]
fn cuts() {
    check("cuts", |method, report| {
        let after_cut = |seed, reset: bool| {
            let mut rig = Rig::new(method, SIZE);
            rig.play(&noise(seed, 4.0), SETTLING_FRAMES);
            rig.play_with(&noise(3, 4.0), 1, |frame, _| frame.reset = reset);
            rig.play(&noise(3, 4.0), 2).picture()
        };
        let mut fresh = Rig::new(method, SIZE);
        fresh.index = SETTLING_FRAMES;
        let gap = largest_gap(
            &after_cut(1, true),
            &fresh.play(&noise(3, 4.0), 3).picture(),
        );
        report.hold("reset: gap from a fresh start", gap, 0.0);
        let runs = [1, 2].map(|seed| after_cut(seed, false));
        let left = trace(&runs, Area::new([0.0; 2], [64.0; 2]), noise_gap());
        report.hold("no reset: trace after 2 frames", left, 0.02);
    });
}

#[test]
fn dynamic_resolution() {
    let scene = moving(detail, [0.3, 0.2]);
    check("dynamic resolution", |method, report| {
        let error = |render_size: &dyn Fn(u32) -> [u32; 2]| {
            let mut rig = Rig::with(&Config {
                max_render_size: SIZE,
                ..config(method, SIZE)
            });
            let mut errors = Vec::new();
            for frame in 0..SETTLING_FRAMES + 4 {
                rig.render_size = render_size(frame);
                rig.play(&scene, 1);
                errors.extend((frame >= SETTLING_FRAMES).then(|| rig.error(&scene)));
            }
            mean(errors)
        };
        let changing =
            error(&|frame| [0, 1].map(|axis| 32 + (33.0 * random([frame, axis])) as u32));
        let loss = 20.0 * (changing / error(&|_| [32, 32])).log10();
        report.hold("decibels under a fixed 2x", loss, 1.0);
    });
}
