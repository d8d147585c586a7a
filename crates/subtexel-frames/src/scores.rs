//! PSNR, stability and FLIP of display values against a reference.

use nv_flip::FlipImageRgb8;
use rayon::prelude::*;
use serde::Serialize;

use crate::picture::{Picture, display_value};

/// Keeps a perfect frame's PSNR finite, at 120 dB.
const SMALLEST_SQUARED_ERROR: f64 = 1e-12;

/// The scores of one frame, or their means over a sequence.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Scores {
    /// PSNR in dB; higher is better.
    pub psnr: f64,
    /// PSNR in dB of the change since the frame before, where that frame was scored too.
    pub stability: Option<f64>,
    /// Mean FLIP error from 0 to 1; lower is better.
    pub flip: f64,
}

impl Scores {
    /// PSNR, stability and FLIP as the cells of a table.
    pub fn cells(&self) -> [String; 3] {
        let stability = self
            .stability
            .map_or("-".to_owned(), |db| format!("{db:.2}"));
        [
            format!("{:.2}", self.psnr),
            stability,
            format!("{:.4}", self.flip),
        ]
    }
}

/// Scores a sequence's frames in order.
#[derive(Clone, Debug, Default)]
pub struct Scorer {
    frames: Vec<(usize, Scores)>,
    last_error: Vec<[f32; 3]>,
}

impl Scorer {
    /// Scores the frame at `index` and returns its FLIP error map.
    ///
    /// # Panics
    /// If the pictures differ in size.
    pub fn add(&mut self, index: usize, result: &Picture, reference: &Picture) -> FlipMap {
        assert_eq!(
            result.size, reference.size,
            "a result must have its reference's size"
        );
        let error: Vec<[f32; 3]> = (result.pixels.par_iter().zip(&reference.pixels))
            .map(|(a, b)| [0, 1, 2].map(|c| display_value(a[c]) - display_value(b[c])))
            .collect();
        let follows = self
            .frames
            .last()
            .is_some_and(|&(last, _)| last + 1 == index);
        // The result's change minus the reference's change is the change in the error.
        let change = error
            .as_flattened()
            .iter()
            .zip(self.last_error.as_flattened());
        let map = FlipMap::new(result, reference);
        let scores = Scores {
            psnr: psnr(error.as_flattened().iter().copied()),
            stability: follows.then(|| psnr(change.map(|(now, before)| now - before))),
            flip: map.mean(),
        };
        self.frames.push((index, scores));
        self.last_error = error;
        map
    }

    /// The scored frames, by index.
    pub fn frames(&self) -> &[(usize, Scores)] {
        &self.frames
    }

    /// The means over the scored frames, or `None` if there were none.
    pub fn mean(&self) -> Option<Scores> {
        let scores = || self.frames.iter().map(|(_, scores)| scores);
        Some(Scores {
            psnr: mean(scores().map(|scores| scores.psnr))?,
            stability: mean(scores().filter_map(|scores| scores.stability)),
            flip: mean(scores().map(|scores| scores.flip))?,
        })
    }
}

/// The mean of `values`, or `None` if there are none.
pub fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0_usize), |(sum, count), value| {
        (sum + value, count + 1)
    });
    (count > 0).then(|| sum / count as f64)
}

fn psnr(errors: impl Iterator<Item = f32>) -> f64 {
    let squared = mean(errors.map(|error| f64::from(error).powi(2))).unwrap_or(0.0);
    -10.0 * squared.max(SMALLEST_SQUARED_ERROR).log10()
}

/// Per-pixel LDR FLIP error (Andersson et al., 2020) of 8-bit display values.
pub struct FlipMap(nv_flip::FlipImageFloat);

impl FlipMap {
    fn new(result: &Picture, reference: &Picture) -> Self {
        let [reference, result] = [reference, result].map(|picture| {
            FlipImageRgb8::with_data(picture.size[0], picture.size[1], &picture.to_display())
        });
        Self(nv_flip::flip(
            reference,
            result,
            nv_flip::DEFAULT_PIXELS_PER_DEGREE,
        ))
    }

    fn mean(&self) -> f64 {
        mean(self.0.to_vec().into_iter().map(f64::from)).unwrap_or(0.0)
    }

    /// The map in FLIP's usual colours, from black (no error) through purple to pale yellow.
    pub fn to_heat_map(&self) -> image::RgbImage {
        let colors = self.0.apply_color_lut(&nv_flip::magma_lut());
        image::RgbImage::from_vec(colors.width(), colors.height(), colors.to_vec())
            .expect("the map holds width * height pixels")
    }
}
