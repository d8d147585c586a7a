//! Numbers at the edge of what is possible.

use super::*;

const POISONS: [f32; 4] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 65504.0];
const POISONED_TEXELS: [[u32; 2]; 4] = [[7, 8], [24, 7], [8, 23], [23, 24]];
/// A pixel that lost one frame's sample has a slightly different average from then on.
const LATER_CODES: f32 = 4.0;
const INPUT_ROLES: [Role; 4] = [Role::Color, Role::Depth, Role::Motion, Role::Reactive];

fn poison(shot: &mut Shot, role: Role, [x, y]: [u32; 2], value: f32) {
    let at = (y * shot.size[0] + x) as usize;
    match role {
        Role::Color => shot.color[at] = [value; 4],
        Role::Depth => shot.depth[at] = value,
        Role::Motion => shot.motion[at] = [value; 2],
        _ => shot.mask[at] = value,
    }
}

fn not_finite(pictures: &[Picture]) -> f32 {
    let values = pictures
        .iter()
        .flat_map(|picture| picture.pixels.as_flattened());
    values.filter(|value| !value.is_finite()).count() as f32
}

#[test]
fn not_a_number_in_one_texel() {
    let scene = moving(waves, [0.3, 0.2]);
    let is_far = |at: Point| {
        let around = |texel: [u32; 2]| Area::new(texel.map(|i| 2.0 * i as f32), [2.0; 2]);
        !POISONED_TEXELS
            .iter()
            .any(|&texel| around(texel).grown(8.0).contains(at))
    };
    check("not a number", |method, report| {
        let film = |role: Option<Role>| {
            let mut rig = Rig::new(method, SIZE);
            let mut shot = rig.play(&scene, SETTLING_FRAMES).shoot(&scene);
            if let Some(role) = role {
                for (texel, value) in POISONED_TEXELS.into_iter().zip(POISONS) {
                    poison(&mut shot, role, texel, value);
                }
            }
            let inputs = rig.upload(&shot);
            let hit = rig.upscale(&inputs, reactive).picture();
            [vec![hit], rig.film(&scene, 4, unchanged)].concat()
        };
        let clean = film(None);
        for role in INPUT_ROLES {
            let (name, film) = (role.name(), film(Some(role)));
            let far = |(a, b)| codes_apart(&select(a, is_far), &select(b, is_far));
            let spread = largest(film.iter().zip(&clean).map(far));
            let left = codes_apart(&film[4], &clean[4]);
            report.hold(
                &format!("{name}: values not finite"),
                not_finite(&film),
                0.0,
            );
            report.hold(
                &format!("{name}: codes of damage 8 pixels away"),
                spread,
                2.0,
            );
            report.hold(
                &format!("{name}: codes of damage after 4 frames"),
                left,
                LATER_CODES,
            );
        }

        let mut rig = Rig::new(method, SIZE);
        rig.play(&scene, SETTLING_FRAMES - 3);
        let mut film = Vec::new();
        for value in POISONS {
            let texel = gpu().upload("exposure", [1, 1], Format::R32Float, &[value]);
            let (inputs, output) = (rig.render(&scene), rig.output.clone());
            rig.submit(&Frame {
                exposure: Exposure::Texture((&texel).into()),
                ..inputs.frame(&output)
            });
            film.push(rig.picture());
        }
        let left = codes_apart(&rig.play(&scene, 4).picture(), &clean[4]);
        report.hold("exposure: values not finite", not_finite(&film), 0.0);
        report.hold(
            "exposure: codes of damage after 4 frames",
            left,
            LATER_CODES,
        );
    });
}

#[test]
fn not_a_number_in_a_row_of_every_frame() {
    let scene = moving(waves, [0.3, 0.2]);
    let is_far = |[_, y]: Point| (y - 33.0).abs() > 12.0;
    check("NaN row", |method, report| {
        let clean = Rig::new(method, SIZE)
            .play(&scene, SETTLING_FRAMES)
            .picture();
        let mut rig = Rig::new(method, SIZE);
        let mut film = Vec::new();
        for _ in 0..SETTLING_FRAMES {
            let mut shot = rig.shoot(&scene);
            for role in INPUT_ROLES {
                (0..shot.size[0]).for_each(|x| poison(&mut shot, role, [x, 16], f32::NAN));
            }
            let inputs = rig.upload(&shot);
            film.push(rig.upscale(&inputs, reactive).picture());
        }
        let spread = codes_apart(&select(&rig.picture(), is_far), &select(&clean, is_far));
        report.hold("values not finite", not_finite(&film), 0.0);
        report.hold("codes of damage 12 pixels away", spread, 2.0);
    });
}

#[test]
fn extremes() {
    let block = Area::new([20.3, 20.6], [17.0, 17.0]);
    let lamp = |at, _| Surface::grey(if block.contains(at) { 10000.0 } else { 0.01 });
    check("extremes", |method, report| {
        let values = |film: Vec<Picture>| film.iter().flat_map(colors).collect::<Vec<_>>();
        for level in [60000.0, 0.0] {
            let film = Rig::new(method, SIZE).film(&flat(level), SETTLING_FRAMES, sharpened);
            let gap = largest(values(film).iter().map(|value| (value - level).abs()));
            report.hold(&format!("flat {level}: gap"), gap, level * 0.001);
        }
        let values = values(Rig::new(method, SIZE).film(&lamp, SETTLING_FRAMES, sharpened));
        report.hold("overshoot", largest(values.clone()) / 10000.0 - 1.0, 0.005);
        report.hold("dark ring", 1.0 - smallest(values) / 0.01, 0.005);
    });
}

#[test]
fn outputs_stay_in_the_range_of_hostile_inputs() {
    let scene = |[x, y]: Point, frame: u32| {
        let [column, row] = [x, y].map(|position| (position / 2.0) as u32);
        let surface = match (x < 16.0, y < 16.0) {
            (true, true) => Surface::grey(((column + row) % 2) as f32),
            (true, false) => Surface::grey(((x as u32 + y as u32 + frame) % 2) as f32),
            (false, true) => Surface::of([0, 1, 2].map(|i| f32::from((column + row) % 3 == i))),
            (false, false) => noise(frame, 1.0)([x, y], 0),
        };
        Surface {
            velocity: [0.37, -0.21].map(|speed| speed * (frame / 250 % 3) as f32),
            ..surface.map(|level| 0.25 + 0.5 * level)
        }
    };
    check("range", |method, report| {
        let mut rig = Rig::new(method, [32, 32]);
        let excess = |_| {
            let picture = rig.play(&scene, 50).picture();
            largest(colors(&picture).map(|value| (value - 0.5).abs() - 0.25))
        };
        report.hold("excess in 2000 frames", largest((0..40).map(excess)), 0.005);
    });
}
