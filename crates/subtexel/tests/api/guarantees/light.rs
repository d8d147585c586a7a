//! Brightness, exposure, colour and alpha.

use super::*;

fn brightened(gain: f32) -> impl Scene {
    let scene = moving(detail, [0.3, 0.2]);
    move |at, frame| scene(at, frame).map(|level| level * gain)
}

#[test]
fn brightness() {
    check("brightness", |method, report| {
        let run = |gain: f32| {
            // Even at the lowest gain, this stays above 2^-14, under which half floats lose precision.
            let scene = brightened(4.0 * gain);
            let picture = Rig::new(method, SIZE)
                .play(&scene, SETTLING_FRAMES)
                .picture();
            map(&picture, |level| level / gain)
        };
        let plain = run(1.0);
        for gain in [1.0 / 1024.0, 1024.0] {
            let picture = run(gain);
            let worst = largest(
                colors(&picture)
                    .zip(colors(&plain))
                    .map(|(a, b)| (a / b - 1.0).abs()),
            );
            report.hold(
                &format!("gain {gain}: mean gap"),
                relative_gap(&picture, &plain),
                0.01,
            );
            report.hold(&format!("gain {gain}: worst gap"), worst, 0.01);
        }
    });
}

#[test]
fn exposure_jump() {
    check("exposure jump", |method, report| {
        let after = |gain: f32, pre_exposure: f32, frames| {
            let mut rig = Rig::new(method, SIZE);
            rig.play(&brightened(1.0), SETTLING_FRAMES);
            rig.play_with(&brightened(gain), frames, |frame, _| {
                frame.pre_exposure = pre_exposure
            });
            map(&rig.picture(), |level| level / gain)
        };
        let (next, third) = (after(1.0, 1.0, 1), after(1.0, 1.0, 3));
        for gain in [16.0, 1.0 / 16.0] {
            let gap = relative_gap(&after(gain, gain, 1), &next);
            report.hold(&format!("{gain} with pre-exposure: gap"), gap, 0.005);
            let level = mean(colors(&after(gain, 1.0, 3))) / mean(colors(&third));
            report.hold(
                &format!("{gain} alone: level's gap in frame 3"),
                (level - 1.0).abs(),
                0.05,
            );
        }
    });
}

#[test]
fn colour_drift() {
    const LEVELS: [f32; 4] = [0.001, 0.05, 1.0, 50.0];
    const BAND_PIXELS: f32 = 24.0;
    check("colour drift", |method, report| {
        for (color_space, tint, limit) in [
            (ColorSpace::Linear, [1.0, 0.6, -0.2], 0.005),
            (ColorSpace::Srgb, [1.0, 0.6, 0.2], 0.005),
            (ColorSpace::Pq, [1.0, 0.6, 0.2], 1.0 / 1023.0),
        ] {
            let color = |band: usize| tint.map(|share| share * LEVELS[band.min(3)]);
            let bands = |[_, y]: Point, _| Surface::of(color((y / BAND_PIXELS) as usize));
            let mut rig = Rig::with(&Config {
                color_space,
                ..config(method, [16, 96])
            });
            let picture = rig.play(&moving(bands, [0.013, 0.002]), 1000).picture();
            let gap = |band: usize| {
                let middle = picture.pixel(12, ((band as f32 + 0.6) * BAND_PIXELS) as u32);
                let expected = color(band).map(|light| encoded(light, color_space));
                largest((0..3).map(|i| match color_space {
                    ColorSpace::Pq => (middle[i] - expected[i]).abs(),
                    _ => (middle[i] / expected[i] - 1.0).abs(),
                }))
            };
            report.hold(
                &format!("{color_space:?}: gap"),
                largest((0..4).map(gap)),
                limit,
            );
        }
    });
}

#[test]
fn alpha() {
    let radius = |[x, y]: Point| (x - 31.3).hypot(y - 32.4);
    let disc = |at, _| Surface {
        color: [f32::from(radius(at) < 20.0); 4],
        ..Surface::grey(0.0)
    };
    let junk = |at: Point, frame| {
        let mut surface = detail(at, frame);
        surface.color[3] = [f32::NAN, -3.0, f32::INFINITY, 0.0][(at[0] + at[1]) as usize % 4];
        surface
    };
    check("alpha", |method, report| {
        let mut rig = Rig::with(&Config {
            alpha: true,
            ..config(method, SIZE)
        });
        let film = rig.play(&disc, SETTLING_FRAMES).film(&disc, 8, unchanged);
        let apart = |pixel: &[f32; 4]| (pixel[3] - pixel[1]).abs();
        let apart = largest(film.iter().flat_map(|picture| &picture.pixels).map(apart));
        report.hold("gap from the colour of a white disc", apart, CODE);
        let outside = select(&film[7], |at| radius(at) > 25.0);
        let inside = select(&film[7], |at| radius(at) < 15.0);
        report.hold("outside", largest(alphas(&outside).map(f32::abs)), 0.001);
        report.hold(
            "inside",
            largest(alphas(&inside).map(|a| (a - 1.0).abs())),
            0.001,
        );

        let opaque = Rig::new(method, SIZE).play(&junk, 8).picture();
        let clean = Rig::new(method, SIZE).play(&detail, 8).picture();
        report.hold(
            "junk: gap from 1",
            largest(alphas(&opaque).map(|a| (a - 1.0).abs())),
            0.0,
        );
        report.hold("junk: change of colour", largest_gap(&opaque, &clean), 0.0);
    });
}
