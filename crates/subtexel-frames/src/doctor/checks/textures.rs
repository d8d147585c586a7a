//! Hints from the look of surfaces.

use super::depth::Reading;
use crate::doctor::evidence::{Record, Sample};
use crate::doctor::report::{Code, Diagnosis, number};
use crate::doctor::reprojection::Reprojection;
use crate::doctor::statistics::{distance, length, quantile};

const MIN_SURFACE_SAMPLES: usize = 50;
/// Even the sharpest tenth of the distant surfaces has less fine detail than this without a mip bias.
const SOFT: f64 = 1.8;
/// How far, in pixels, a patch must be from where its motion says, beyond a share of that motion.
const STRAY_PIXELS: f64 = 1.0;
const STRAY_SHARE_OF_MOTION: f64 = 0.25;
const MIN_STRAY_SHARE: f64 = 0.25;

/// Hints at a missing mip bias.
pub fn check_mip_bias(
    records: &[Record],
    output_size: [u32; 2],
    reading: Reading,
    report: &mut Diagnosis,
) {
    // Near surfaces are often magnified, which no bias changes.
    let mut surfaces: Vec<[f64; 2]> = Vec::new();
    for Record { samples, grid, .. } in records {
        for Sample { track, .. } in samples.iter().filter(|sample| sample.is_surface) {
            let cell = grid.cell(track.corner.map(|at| at as f32), 0);
            surfaces.extend(
                cell.map(|cell| {
                    [reading.nearness(grid.depth[cell]), track.fineness].map(f64::from)
                }),
            );
        }
    }
    surfaces.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let distant = &surfaces[..surfaces.len() / 3];
    let sharpest = quantile(distant.iter().map(|&[_, fineness]| fineness), 0.9);
    if distant.len() >= MIN_SURFACE_SAMPLES && sharpest.is_some_and(|sharpest| sharpest < SOFT) {
        let bias = subtexel::mip_bias(records[0].sampling.size, output_size);
        report.hint(
            Code::MipBias,
            "Even distant surfaces have little detail as fine as a render pixel.",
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
            let motion = step.motion(sample.declared());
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
