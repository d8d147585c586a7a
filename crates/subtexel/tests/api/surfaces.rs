//! Depth and motion at the output size.

use crate::support::*;

const STORED: [(Format, Usages); 2] = [
    (Format::R32Float, Usages::STORAGE_BINDING),
    (Format::Rg32Float, Usages::STORAGE_BINDING),
];

/// The depth and the motion that each of the next frames gives.
fn film(
    rig: &mut Rig,
    scene: &impl Scene,
    frames: u32,
    targets: [(Format, Usages); 2],
) -> Vec<[Picture; 2]> {
    let [depth, motion] = targets.map(|(format, usage)| {
        gpu().texture("surface", SIZE, format, usage | Usages::TEXTURE_BINDING)
    });
    let output = rig.output.clone();
    let next = |_| {
        let inputs = rig.render(scene);
        rig.submit(&Frame {
            output_depth: Some((&depth).into()),
            output_motion: Some((&motion).into()),
            ..inputs.frame(&output)
        });
        [&depth, &motion].map(read_any)
    };
    (0..frames).map(next).collect()
}

/// A floor that runs into the distance, and slides faster where it is near.
fn floor([x, y]: Point, frame: u32) -> Surface {
    Surface {
        distance: 1.0 / (0.2 + 0.001 * x + 0.002 * y),
        velocity: [0.05 * y, -1.0],
        ..waves([x, y], frame)
    }
}

#[test]
fn a_plane_comes_out_exact_and_without_jitter() {
    for method in Method::ALL {
        for (motion_has_jitter, motion_size) in [
            (false, MotionSize::Render),
            (true, MotionSize::Render),
            (true, MotionSize::Output),
        ] {
            let mut rig = Rig::with(&Config {
                motion_has_jitter,
                motion_size,
                ..config(method, SIZE)
            });
            for [depth, motion] in film(&mut rig, &floor, 3, STORED) {
                for [x, y] in texels([58, 58]).map(|texel| texel.map(|position| position + 3)) {
                    let truth = floor([x as f32 + 0.5, y as f32 + 0.5], 0);
                    assert_at_most!(
                        (depth.pixel(x, y)[0] * truth.distance - 1.0).abs(),
                        1e-5,
                        "{method}"
                    );
                    for axis in 0..2 {
                        let miss = motion.pixel(x, y)[axis] + 0.5 * truth.velocity[axis];
                        assert_at_most!(miss.abs(), 1e-4, "{method}, {motion_size:?}");
                    }
                }
            }
        }
    }
}

#[test]
fn every_pixel_belongs_to_one_surface_and_edges_follow_the_picture() {
    let is_near = |[x, y]: Point| (x - 31.3).hypot(y - 30.6) < 20.0;
    let disc = |at: Point, _| match is_near(at) {
        true => Surface {
            distance: 2.0,
            ..Surface::grey(0.8)
        },
        false => Surface::grey(0.2),
    };
    let misplaced = |method| {
        let mut rig = Rig::new(method, SIZE);
        let frames = film(rig.play(&disc, 32), &disc, 8, STORED);
        mean(frames.iter().map(|[depth, _]| {
            assert!(
                depth
                    .pixels
                    .iter()
                    .all(|pixel| [0.5, 0.05].contains(&pixel[0])),
                "{method}"
            );
            let is_wrong = |&[x, y]: &[u32; 2]| {
                (depth.pixel(x, y)[0] == 0.5) != is_near([x as f32 + 0.5, y as f32 + 0.5])
            };
            texels(SIZE).filter(is_wrong).count() as f32
        }))
    };
    // With no history to go by, `spatial` takes the nearest sample.
    let by_nearest_sample = misplaced(Method::Spatial);
    for method in Method::TEMPORAL {
        let pixels = misplaced(method);
        println!("{method}: {pixels} misplaced pixels, against {by_nearest_sample}");
        assert_at_most!(pixels, 0.75 * by_nearest_sample, "{method}");
    }
}

#[test]
fn every_format_can_be_drawn_to_in_every_depth_mode() {
    let usage = Usages::RENDER_ATTACHMENT;
    let modes = [DepthMode::Reversed, DepthMode::Standard];
    let slow = |at, frame| Surface {
        velocity: [0.7, -1.1],
        ..floor(at, frame)
    };
    for (turn, mode) in (0..Role::OutputDepth.formats().len()).zip(modes.into_iter().cycle()) {
        let play = |targets| {
            let mut rig = Rig::with(&Config {
                depth: mode,
                ..config(Method::Spatial, SIZE)
            });
            film(&mut rig, &slow, 1, targets).remove(0)
        };
        let targets = [Role::OutputDepth, Role::OutputMotion]
            .map(|role| (nth_format(role, usage, turn), usage));
        for ((drawn, stored), channels) in play(targets).iter().zip(play(STORED)).zip([1, 2]) {
            let pairs = drawn.pixels.iter().zip(&stored.pixels);
            let gaps = pairs.flat_map(|(a, b)| (0..channels).map(|i| (a[i] - b[i]).abs()));
            assert_at_most!(largest(gaps), 0.001, "{targets:?}");
        }
    }
}

#[test]
fn the_sky_keeps_its_exact_depth_and_bad_values_go_no_further() {
    let scene = |[x, y]: Point, _| Surface {
        distance: if x < 8.0 { f32::NAN } else { 1e10 },
        velocity: [if y < 8.0 { f32::INFINITY } else { 2.0 }, 0.0],
        ..Surface::grey(0.5)
    };
    let mut rig = Rig::with(&Config {
        depth: DepthMode::Linear,
        ..config(Method::Temporal, SIZE)
    });
    let [depth, motion] = film(&mut rig, &scene, 1, STORED).remove(0);
    assert!(colors(&depth).chain(colors(&motion)).all(f32::is_finite));
    assert_eq!(depth.pixel(30, 30)[0], 1e10);
    assert!(depth.pixel(1, 30)[0] >= 1e10);
    assert_eq!(motion.pixel(30, 1)[0], 0.0);
}
