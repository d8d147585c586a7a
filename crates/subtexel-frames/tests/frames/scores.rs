use subtexel_frames::{Picture, Scorer, display_value};

use crate::flat_picture;

/// A flat picture with this display value.
fn displaying(value: f32) -> Picture {
    let compressed = value.powf(2.2);
    flat_picture([16, 16], compressed / (1.0 - compressed))
}

#[test]
fn display_values_follow_the_formula_and_are_always_finite() {
    assert!((display_value(1.0) - 0.5_f32.powf(1.0 / 2.2)).abs() < 1e-6);
    assert_eq!(
        [-1.0, 0.0, f32::NAN, f32::INFINITY].map(display_value),
        [0.0, 0.0, 0.0, 1.0]
    );
}

#[test]
fn scores_are_means_of_per_frame_decibels() {
    let mut scorer = Scorer::default();
    assert_eq!(scorer.mean(), None);
    // Errors of 0.1 and 0.01 are 20 and 40 dB, and the error changes by 0.09.
    scorer.add(4, &displaying(0.6), &displaying(0.5));
    scorer.add(5, &displaying(0.31), &displaying(0.3));
    let scores = scorer.mean().unwrap();
    assert!((scores.psnr - 30.0).abs() < 0.01, "{scores:?}");
    assert!(
        (scores.stability.unwrap() + 20.0 * 0.09_f64.log10()).abs() < 0.01,
        "{scores:?}"
    );
    let flips: Vec<_> = scorer
        .frames()
        .iter()
        .map(|(_, scores)| scores.flip)
        .collect();
    assert!(flips[0] > flips[1] && flips[1] > 0.0, "{flips:?}");
}

#[test]
fn stability_needs_neighbouring_frames_and_a_perfect_score_is_finite() {
    let mut scorer = Scorer::default();
    for index in [0, 2] {
        scorer.add(index, &displaying(0.5), &displaying(0.5));
    }
    let scores = scorer.mean().unwrap();
    assert_eq!(
        (scores.psnr, scores.stability, scores.flip),
        (120.0, None, 0.0)
    );
}

#[test]
fn the_bilinear_baseline_undoes_the_jitter() {
    // Each pixel holds the x of its sample, which is the centre minus the jitter.
    let ramp = Picture::from_fn([8, 1], |x, _| [x as f32 + 0.5 - 0.25; 4]);
    assert_eq!(ramp.bilinear([16, 2], [0.25, 0.0]).pixel(6, 1), [3.25; 4]);
}
