//! The sign and scale of motion, and jitter inside it.

use super::AXIS_NAMES;
use crate::doctor::evidence::Record;
use crate::doctor::leak::{Form, Leak};
use crate::doctor::movement::{Movement, SURE};
use crate::doctor::report::{Code, Diagnosis, NextCapture, number, pair};
use crate::doctor::statistics::Estimate;

/// A gain past this, or under its inverse, is the wrong scale.
const SCALE_LIMIT: f64 = 1.12;
const SCALE_SURENESS: f64 = 3.0;
/// How far a measured scale may be from a known unit's to be taken for it, beyond its error.
const UNIT_TOLERANCE: f64 = 0.04;

/// How a sequence's first frame declares its motion.
#[derive(Clone, Copy, Debug)]
pub struct Declared {
    pub scale: [f32; 2],
    pub has_jitter: bool,
    pub render_size: [u32; 2],
    pub output_size: [u32; 2],
}

/// Reports on motion, and returns the factors that put it right.
pub fn check(declared: &Declared, movement: &Movement, report: &mut Diagnosis) -> [f64; 2] {
    let gains = movement.gains;
    let is_known = [0, 1].map(|axis| movement.known_gain(axis).is_some());
    let is_flipped = [0, 1].map(|axis| is_known[axis] && gains[axis].value < 0.0);
    let is_scaled =
        (0..2).any(|axis| is_known[axis] && gains[axis].is_off_by(SCALE_LIMIT, SCALE_SURENESS));
    let old = declared.scale.map(f64::from);
    let (sizes, unit) = match is_scaled {
        true => true_scale(declared, movement),
        false => (old.map(f64::abs), None),
    };
    let new = [0, 1].map(|axis| {
        sizes[axis].copysign(if is_flipped[axis] {
            -old[axis]
        } else {
            old[axis]
        })
    });
    let change = format!("Set motion_scale to {} (it is {}).", pair(new), pair(old));

    for (axis, code) in [Code::MotionXFlipped, Code::MotionYFlipped]
        .into_iter()
        .enumerate()
    {
        let cause = match is_flipped {
            [true, true] => "Motion must be previous minus current position.",
            [false, true] => "Motion's y must point down, and in NDC it points up.",
            _ => "Motion must be previous minus current position, with x to the right.",
        };
        if is_flipped[axis] {
            report.find(
                code,
                describe(axis, gains[axis]),
                format!("{change} {cause}"),
            );
        }
    }
    if is_scaled {
        let known = (0..2).filter(|&axis| is_known[axis]);
        let evidence: Vec<_> = known.map(|axis| describe(axis, gains[axis])).collect();
        let cause = unit.map_or(
            "It must turn the stored vectors into render pixels.".into(),
            |unit| format!("The vectors are stored in {unit}."),
        );
        report.find(
            Code::MotionScale,
            evidence.join(" "),
            format!("{change} {cause}"),
        );
    } else if old.contains(&0.0) {
        report.find(
            Code::MotionScale,
            format!("motion_scale is {}, which erases the motion.", pair(old)),
            "Set motion_scale to what turns the stored vectors into render pixels: \
             MotionUnit::scale gives it.",
        );
    }
    for (axis, what) in ["horizontal motion", "vertical motion"]
        .into_iter()
        .enumerate()
    {
        let is_vague = gains[axis].error * SURE > 0.5 * gains[axis].value.abs();
        if !is_known[axis] || (is_vague && !is_scaled) {
            report.cannot_tell(what, NextCapture::PureRotation);
        }
    }
    [0, 1].map(|axis| {
        if old[axis] == 0.0 {
            1.0
        } else {
            new[axis] / old[axis]
        }
    })
}

fn describe(axis: usize, gain: Estimate) -> String {
    let (name, value, error) = (
        AXIS_NAMES[axis],
        number(gain.value),
        number(2.0 * gain.error),
    );
    format!("Along {name}, the picture moves {value} (± {error}) times as far as the motion says.")
}

/// The magnitudes that `motion_scale` should have, and the unit that they are for.
fn true_scale(declared: &Declared, movement: &Movement) -> ([f64; 2], Option<&'static str>) {
    let render = declared.render_size.map(f64::from);
    let per_output = [0, 1].map(|axis| render[axis] / f64::from(declared.output_size[axis]));
    let units = [
        ([1.0; 2], "render pixels"),
        (
            render,
            "texture coordinates, so the scale follows the render size: see MotionUnit::Uv",
        ),
        (
            render.map(|side| 0.5 * side),
            "NDC, so the scale follows half the render size: see MotionUnit::Ndc",
        ),
        (
            per_output,
            "output pixels, so the scale follows render size over output size",
        ),
    ];
    let gains = movement.likely_gains();
    let measured = [0, 1].map(|axis| (gains[axis] * f64::from(declared.scale[axis])).abs());
    let fits = |scale: [f64; 2]| {
        (0..2)
            .filter(|&axis| movement.known_gain(axis).is_some())
            .all(|axis| {
                let tolerance = UNIT_TOLERANCE + 2.0 / movement.gains[axis].significance();
                (measured[axis] / scale[axis] - 1.0).abs() < tolerance
            })
    };
    let unit = units.into_iter().find(|&(scale, _)| fits(scale));
    unit.map_or((measured, None), |(scale, name)| (scale, Some(name)))
}

/// Reports jitter in the motion.
pub fn check_leak(
    declared: &Declared,
    records: &[Record],
    movement: &Movement,
    report: &mut Diagnosis,
) {
    let Some(leak) = movement.leak else {
        return;
    };
    let fix = match leak.form {
        Form::Both(_) if declared.has_jitter && !follows_picture(&leak, records, movement) => {
            "Set Config::motion_has_jitter (motion_has_jitter in sequence.json) to false: the \
             vectors hold no jitter, so taking it out puts it in."
        }
        Form::Both(_) if !declared.has_jitter && follows_picture(&leak, records, movement) => {
            "Compute motion from projections without jitter, or set Config::motion_has_jitter \
             (motion_has_jitter in sequence.json) to true."
        }
        Form::Both(_) => {
            "Compute motion from projections without jitter, and leave Config::motion_has_jitter \
             false."
        }
        Form::Current => {
            "Compute the current position for motion from the projection without jitter, as the \
             previous one is, and leave Config::motion_has_jitter false."
        }
    };
    let gains = movement.likely_gains();
    let amounts = pair([0, 1].map(|axis| gains[axis] * leak.lines[axis].slope.value));
    let evidence = format!("The motion shakes with the jitter, by {amounts} times its amount.");
    report.find(Code::MotionHasJitter, evidence, fix);
}

/// Whether the jitter in the motion runs the same way as the picture's own.
fn follows_picture(leak: &Leak, records: &[Record], movement: &Movement) -> bool {
    let gain = movement.likely_gains()[0];
    let product = |(index, shift): (usize, &Option<[f64; 2]>)| {
        Some(gain * leak.amount(records, index)?[0] * (*shift)?[0])
    };
    let products = movement.shifts.iter().enumerate().filter_map(product);
    products.sum::<f64>() > 0.0
}
