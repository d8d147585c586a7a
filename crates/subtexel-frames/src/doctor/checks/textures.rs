//! Hints from the look of surfaces.

use crate::doctor::evidence::{Record, Sample};
use crate::doctor::report::{Code, Diagnosis, number};
use crate::doctor::reprojection::Reprojection;
use crate::doctor::statistics::{distance, length, quantile};

const MIN_SURFACE_SAMPLES: usize = 100;
/// Even the sharpest tenth of the surfaces has less fine detail than this without a mip bias.
const SOFT: f64 = 0.5;
/// How far, in pixels, a patch must be from where its motion says, beyond a share of that motion.
const STRAY_PIXELS: f64 = 1.0;
const STRAY_SHARE_OF_MOTION: f64 = 0.25;
const MIN_STRAY_SHARE: f64 = 0.25;

/// Hints at a missing mip bias.
pub fn check_mip_bias(records: &[Record], output_size: [u32; 2], report: &mut Diagnosis) {
    let samples = records.iter().flat_map(|record| &record.samples);
    let fineness: Vec<f64> = (samples.filter(|sample| sample.is_surface))
        .map(|sample| sample.track.fineness.into())
        .collect();
    let is_enough = fineness.len() >= MIN_SURFACE_SAMPLES;
    let sharpest = quantile(fineness, 0.9);
    if std::env::var_os("DOC_DEBUG").is_some() {
        eprintln!("  fineness {sharpest:.2?}");
    }
    if is_enough && sharpest.is_some_and(|sharpest| sharpest < SOFT) {
        let bias = subtexel::mip_bias(records[0].sampling.size, output_size);
        report.hint(
            Code::MipBias,
            "No surface has detail as fine as a render pixel, so the output cannot be sharper.",
            format!(
                "If the textures have such detail, add {} (subtexel::mip_bias) to their level of detail.",
                number(bias.into())
            ),
        );
    }
}

/// Hints at scrolling textures and the like that have no mask.
pub fn check_unmasked(reprojection: &Reprojection, report: &mut Diagnosis) {
    let (mut strays, mut total) = (0, 0);
    for step in reprojection.steps() {
        let is_stray = |sample: &&Sample| {
            let motion = step.motion(sample.motion.map(|part| part as f32));
            let miss = distance(step.measured(&sample.track), motion);
            sample.is_surface && miss > STRAY_PIXELS + STRAY_SHARE_OF_MOTION * length(motion)
        };
        strays += step.current.samples.iter().filter(is_stray).count();
        total += step.current.samples.len();
    }
    let share = strays as f64 / total.max(1) as f64;
    if share > MIN_STRAY_SHARE {
        report.hint(
            Code::UnmaskedMovement,
            format!(
                "{:.0}% of the textured picture moves otherwise than its motion says.",
                100.0 * share
            ),
            "If that is geometry, write its motion. If it is a scrolling texture, a reflection or \
             particles, cover it in Frame::transparency or Frame::reactive.",
        );
    }
}
