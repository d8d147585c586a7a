//! The `--frames` option.

use std::ops::Range;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use subtexel_frames::folder::FrameName;

/// Frame numbers from `first` to `last`, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FrameRange {
    pub first: i64,
    pub last: i64,
}

impl Default for FrameRange {
    fn default() -> Self {
        Self {
            first: i64::MIN,
            last: i64::MAX,
        }
    }
}

impl FromStr for FrameRange {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (first, last) = match text.split_once("..") {
            Some((first, last)) => (first, last.trim_start_matches('=')),
            None => (text, text),
        };
        let number = |part: &str, open| match part.trim() {
            "" if part != text => Some(open),
            digits => digits.parse().ok(),
        };
        let (first, last) = (number(first, i64::MIN).zip(number(last, i64::MAX)))
            .context("frames are written as A..B, A.., ..B or A, such as 101..200")?;
        ensure!(first <= last, "frame {first} comes after frame {last}");
        Ok(Self { first, last })
    }
}

impl FrameRange {
    /// The places of this range's frames among `files`.
    ///
    /// Frames go by the numbers in their names if those rise, or else by their places from 0.
    pub fn select(self, files: &[PathBuf]) -> Result<Range<usize>> {
        let named: Option<Vec<_>> = (files.iter().map(|file| FrameName::of(file).number)).collect();
        let numbers = named
            .filter(|numbers| numbers.is_sorted_by(|a, b| a < b))
            .unwrap_or_else(|| (0..).take(files.len()).collect());
        let places = numbers.partition_point(|&number| number < self.first)
            ..numbers.partition_point(|&number| number <= self.last);
        ensure!(
            !places.is_empty(),
            "--frames selects nothing; the frames are {}..{}",
            numbers.first().unwrap_or(&0),
            numbers.last().unwrap_or(&0)
        );
        Ok(places)
    }
}
