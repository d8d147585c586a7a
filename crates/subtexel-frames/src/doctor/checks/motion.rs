//! The sign and scale of motion, and jitter inside it.

use super::AXIS_NAMES;
use crate::doctor::evidence::Record;
use crate::doctor::leak::{Form, Leak};
use crate::doctor::movement::{Movement, SURE};
use crate::doctor::report::{Code, Diagnosis, NextCapture, number, pair};
use crate::doctor::reprojection::TrueMotion;
use crate::doctor::statistics::Estimate;

/// A gain past this, or under its inverse, is the wrong scale.
const SCALE_LIMIT: f64 = 1.12;
const SCALE_SURENESS: f64 = 3.0;
/// How far a measured scale may be from a known unit's to be taken for it, beyond its error.
const UNIT_TOLERANCE: f64 = 0.05;

/// How a sequence's first frame declares its motion.
#[derive(Clone, Copy, Debug)]
pub struct Declared {
    pub scale: [f32; 2],
    pub has_jitter: bool,
    pub render_size: [u32; 2],
    pub output_size: [u32; 2],
}

/// What `motion_scale` should be.
struct TrueScale {
    /// Without their signs.
    sizes: [f64; 2],
    /// The unit of the stored vectors, if it is a usual one.
    unit: Option<&'static str>,
    /// The relative error of `sizes`.
    doubt: f64,
}

/// Reports on motion, and returns what puts it right.
pub fn check(declared: &Declared, movement: &Movement, report: &mut Diagnosis) -> TrueMotion {
    let (gains, old) = (movement.gains, declared.scale.map(f64::from));
    let known = || (0..2).filter(|&axis| movement.known_gain(axis).is_some());
    let is_flipped = [0, 1].map(|axis| movement.known_gain(axis).is_some_and(|gain| gain < 0.0));
    let is_scaled = known().any(|axis| gains[axis].is_off_by(SCALE_LIMIT, SCALE_SURENESS));
    let scale = is_scaled.then(|| true_scale(declared, movement));
    let sizes = scale.as_ref().map_or(old, |scale| scale.sizes);
    let signs = is_flipped.map(|is_flipped| if is_flipped { -1.0 } else { 1.0 });
    let new = [0, 1].map(|axis| sizes[axis].copysign(signs[axis] * old[axis]));
    let change = format!("Set motion_scale to {} (it is {}).", pair(new), pair(old));

    let cause = match is_flipped {
        [true, true] => "Motion must be previous minus current position.",
        [false, true] => "Motion's y must point down, and in NDC it points up.",
        _ => "Motion must be previous minus current position, with x to the right.",
    };
    for axis in (0..2).filter(|&axis| is_flipped[axis]) {
        let code = [Code::MotionXFlipped, Code::MotionYFlipped][axis];
        report.find(
            code,
            describe(axis, gains[axis]),
            format!("{change} {cause}"),
        );
    }
    if let Some(scale) = &scale {
        let evidence: Vec<_> = known().map(|axis| describe(axis, gains[axis])).collect();
        let fix = match scale.unit {
            Some(unit) => format!("{change} The vectors are stored in {unit}."),
            None => format!("{change} It must turn the stored vectors into render pixels."),
        };
        report.find(Code::MotionScale, evidence.join(" "), fix);
    } else if old.contains(&0.0) {
        report.find(
            Code::MotionScale,
            format!("motion_scale is {}, which erases the motion.", pair(old)),
            "Set motion_scale to what turns the stored vectors into render pixels: \
             MotionUnit::scale gives it.",
        );
    }
    for (gain, what) in gains.iter().zip(["horizontal motion", "vertical motion"]) {
        // Its sign may be known, and yet not its scale.
        if gain.significance() < 2.0 * SURE {
            report.cannot_tell(what, NextCapture::PureRotation);
        }
    }
    TrueMotion {
        factors: [0, 1].map(|axis| {
            if old[axis] == 0.0 {
                1.0
            } else {
                new[axis] / old[axis]
            }
        }),
        doubt: scale.map_or(0.0, |scale| scale.doubt),
    }
}

fn describe(axis: usize, gain: Estimate) -> String {
    let (name, [value, error]) = (AXIS_NAMES[axis], [gain.value, 2.0 * gain.error].map(number));
    format!("Along {name}, the picture moves {value} (± {error}) times as far as the motion says.")
}

fn true_scale(declared: &Declared, movement: &Movement) -> TrueScale {
    let render = declared.render_size.map(f64::from);
    let per_output = [0, 1].map(|axis| render[axis] / f64::from(declared.output_size[axis]));
    let units = [
        ([1.0; 2], "render pixels"),
        (
            render,
            "texture coordinates, so the scale is the render size: see MotionUnit::Uv",
        ),
        (
            render.map(|side| 0.5 * side),
            "NDC, so the scale is half the render size: see MotionUnit::Ndc",
        ),
        (
            per_output,
            "output pixels, so the scale is the render size over the output size",
        ),
        ([0.5; 2], "halves of a render pixel"),
        ([2.0; 2], "units of two render pixels"),
    ];
    let gains = movement.likely_gains();
    let measured = [0, 1].map(|axis| (gains[axis] * f64::from(declared.scale[axis])).abs());
    let known = || (0..2).filter(|&axis| movement.known_gain(axis).is_some());
    let doubt = |axis: usize| UNIT_TOLERANCE + 2.0 / movement.gains[axis].significance();
    let misfit = |sizes: [f64; 2]| {
        let misfits = known().map(|axis| (measured[axis] / sizes[axis]).ln().abs() / doubt(axis));
        misfits.fold(0.0, f64::max)
    };
    let nearest = units
        .into_iter()
        .min_by(|a, b| misfit(a.0).total_cmp(&misfit(b.0)));
    if let Some((sizes, unit)) = nearest.filter(|&(sizes, _)| misfit(sizes) < 1.0) {
        return TrueScale {
            sizes,
            unit: Some(unit),
            doubt: 0.0,
        };
    }
    // Most mistakes scale both axes alike, and then the better measured one speaks for both.
    let better = usize::from(doubt(1) < doubt(0));
    let alike = declared
        .scale
        .map(|old| (gains[better] * f64::from(old)).abs());
    TrueScale {
        sizes: if misfit(alike) < 1.0 { alike } else { measured },
        unit: None,
        doubt: known().map(doubt).fold(0.0, f64::max),
    }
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
