//! Values that are not numbers.

use crate::doctor::report::{Code, Diagnosis};
use crate::input_frame::InputFrame;

/// The bad texels of one input.
struct Damage {
    input: &'static str,
    texels: usize,
    frames: usize,
    first_frame: usize,
    first_texel: [usize; 2],
}

/// The bad texels of every frame so far.
#[derive(Default)]
pub struct BadValues(Vec<Damage>);

impl BadValues {
    pub fn scan(&mut self, number: usize, frame: &InputFrame) {
        let width = frame.size()[0] as usize;
        let mut note = |input, (texels, first): (usize, usize)| {
            if texels == 0 {
                return;
            }
            match self.0.iter_mut().find(|damage| damage.input == input) {
                Some(damage) => {
                    damage.texels += texels;
                    damage.frames += 1;
                }
                None => self.0.push(Damage {
                    input,
                    texels,
                    frames: 1,
                    first_frame: number,
                    first_texel: [first % width, first / width],
                }),
            }
        };
        let has_alpha = frame.has_alpha;
        note(
            "color",
            count(&frame.color.pixels, |[r, g, b, a]| {
                !(r.is_finite() && g.is_finite() && b.is_finite() && (a.is_finite() || !has_alpha))
            }),
        );
        // An infinite distance is a sky.
        note("depth", count(&frame.depth, |depth| depth.is_nan()));
        note(
            "motion",
            count(&frame.motion, |[x, y]| !(x.is_finite() && y.is_finite())),
        );
        for (name, mask) in frame.masks() {
            note(name, count(mask, |value| !value.is_finite()));
        }
    }

    pub fn check(&self, report: &mut Diagnosis) {
        for damage in &self.0 {
            let Damage {
                input,
                texels,
                frames,
                first_frame,
                first_texel: [x, y],
            } = damage;
            let cause = match *input {
                "color" => {
                    "Look for a normalised zero vector, a power of a negative number, or light past 65504 in half floats."
                }
                "motion" => {
                    "Look for a division by a w of 0, as at the far plane, or a previous matrix that was never set."
                }
                _ => "Look for a division by zero, or a texture that is not cleared.",
            };
            report.find(
                Code::Nan,
                format!(
                    "NaN or infinity in {input}: {texels} texels in {frames} of the frames, first \
                     at ({x}, {y}) of frame {first_frame}."
                ),
                format!(
                    "Make the pass that writes Frame::{input} there give finite values. {cause}"
                ),
            );
        }
    }
}

/// How many values are bad, and the index of the first.
fn count<T>(values: &[T], is_bad: impl Fn(&T) -> bool) -> (usize, usize) {
    let first = values.iter().position(&is_bad).unwrap_or(values.len());
    (
        values[first..].iter().filter(|value| is_bad(value)).count(),
        first,
    )
}
