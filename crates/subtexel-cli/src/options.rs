//! Option values and the progress bar, as every command has them.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use subtexel::Method;
use subtexel_frames::Weights;

/// The `--model` option.
#[derive(clap::Args)]
pub struct ModelFile {
    /// A .safetensors file with your own weights for lite or full
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
}

impl ModelFile {
    /// Whether the user named a file.
    pub fn is_given(&self) -> bool {
        self.model.is_some()
    }

    /// The file's weights, or the built-in ones.
    pub fn read(&self) -> Result<Weights> {
        Weights::read(self.model.as_deref())
    }
}

/// Parses a method's name, and lists the names in the help.
pub fn method() -> impl TypedValueParser<Value = Method> {
    PossibleValuesParser::new(Method::ALL.map(Method::name)).try_map(|name| name.parse::<Method>())
}

/// Parses a ratio of output size to render size, such as `1.5` or `2x`.
pub fn scale(text: &str) -> Result<f64> {
    number_in(text.trim_end_matches(['x', 'X']), 1.0..=3.0)
}

/// Parses a [`scale`] up to the most that any method takes.
pub fn spatial_scale(text: &str) -> Result<f64> {
    let most = f64::from(Method::Spatial.max_ratio());
    number_in(text.trim_end_matches(['x', 'X']), 1.0..=most)
}

/// Rounds down, but not where only the binary form of a scale such as 1.1 falls short.
pub fn render_size(output_size: [u32; 2], scale: f64) -> [u32; 2] {
    output_size.map(|side| ((f64::from(side) / scale + 1e-9) as u32).max(1))
}

/// Parses a strength of sharpening.
pub fn sharpness(text: &str) -> Result<f32> {
    Ok(number_in(text, 0.0..=1.0)? as f32)
}

fn number_in(text: &str, range: RangeInclusive<f64>) -> Result<f64> {
    let number = text
        .trim()
        .parse()
        .ok()
        .filter(|number| range.contains(number));
    number.with_context(|| {
        format!(
            "it must be a number from {} to {}",
            range.start(),
            range.end()
        )
    })
}

/// A bar that counts frames, drawn only on a terminal.
pub fn progress_bar(frames: usize) -> ProgressBar {
    let template = "{wide_bar} {pos}/{len} frames, {eta} left";
    styled(ProgressBar::new(frames as u64), template)
}

/// A count of frames whose number is not known, drawn only on a terminal.
pub fn progress_count() -> ProgressBar {
    styled(ProgressBar::no_length(), "{pos} frames, {per_sec}")
}

fn styled(bar: ProgressBar, template: &str) -> ProgressBar {
    bar.with_style(ProgressStyle::with_template(template).expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear)
}
