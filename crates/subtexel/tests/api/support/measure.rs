//! Measures of pictures. A NaN in a picture gives a NaN, which passes no comparison.

use super::*;

/// One step of an 8-bit display.
pub const CODE: f32 = 1.0 / 255.0;

/// A rectangle, in output pixels.
#[derive(Clone, Copy)]
pub struct Area {
    corner: Point,
    size: Point,
}

impl Area {
    pub const fn new(corner: Point, size: Point) -> Self {
        Self { corner, size }
    }

    pub fn contains(self, at: Point) -> bool {
        (0..2).all(|i| (0.0..self.size[i]).contains(&(at[i] - self.corner[i])))
    }

    pub fn shifted(self, velocity: Point, frames: u32) -> Self {
        let corner = [0, 1].map(|i| self.corner[i] + velocity[i] * frames as f32);
        Self { corner, ..self }
    }

    pub fn grown(self, margin: f32) -> Self {
        let corner = self.corner.map(|position| position - margin);
        Self::new(corner, self.size.map(|side| side + 2.0 * margin))
    }
}

/// The pixels whose centres are `wanted`, as a picture of one row.
pub fn select(picture: &Picture, wanted: impl Fn(Point) -> bool) -> Picture {
    let pixels: Vec<_> = texels(picture.size)
        .filter(|texel| wanted(texel.map(|position| position as f32 + 0.5)))
        .map(|[x, y]| picture.pixel(x, y))
        .collect();
    assert!(!pixels.is_empty());
    let size = [pixels.len() as u32, 1];
    Picture { size, pixels }
}

pub fn crop(picture: &Picture, area: Area) -> Picture {
    select(picture, |at| area.contains(at))
}

/// Changes every colour value, and leaves alpha.
pub fn map(picture: &Picture, change: impl Fn(f32) -> f32) -> Picture {
    let pixel = |&[r, g, b, a]: &[f32; 4]| [change(r), change(g), change(b), a];
    Picture {
        size: picture.size,
        pixels: picture.pixels.iter().map(pixel).collect(),
    }
}

/// The picture as a display shows it.
pub fn shown(picture: &Picture) -> Picture {
    let display = |x: f32| subtexel_frames::display_value(x) + 0.0 * x;
    map(picture, display)
}

pub fn colors(picture: &Picture) -> impl Iterator<Item = f32> {
    picture.pixels.iter().flat_map(|&[r, g, b, _]| [r, g, b])
}

pub fn alphas(picture: &Picture) -> impl Iterator<Item = f32> {
    picture.pixels.iter().map(|pixel| pixel[3])
}

pub fn largest(values: impl IntoIterator<Item = f32>) -> f32 {
    let larger = |a: f32, b: f32| if a.is_nan() || a > b { a } else { b };
    values.into_iter().reduce(larger).unwrap()
}

pub fn smallest(values: impl IntoIterator<Item = f32>) -> f32 {
    -largest(values.into_iter().map(|value| -value))
}

pub fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let add = |(sum, count), value| (sum + f64::from(value), count + 1.0);
    let (sum, count) = values.into_iter().fold((0.0, 0.0), add);
    (sum / count) as f32
}

/// The light above `background`, summed over the pixels.
pub fn energy(picture: &Picture, background: f32) -> f32 {
    (mean(colors(picture)) - background) * picture.pixels.len() as f32
}

fn gaps(a: &Picture, b: &Picture) -> impl Iterator<Item = f32> {
    assert_eq!(a.size, b.size);
    colors(a).zip(colors(b)).map(|(a, b)| (a - b).abs())
}

pub fn largest_gap(a: &Picture, b: &Picture) -> f32 {
    largest(gaps(a, b))
}

pub fn rms_gap(a: &Picture, b: &Picture) -> f32 {
    mean(gaps(a, b).map(|gap| gap * gap)).sqrt()
}

/// The mean difference, as a share of the mean of `expected`.
pub fn relative_gap(picture: &Picture, expected: &Picture) -> f32 {
    mean(gaps(picture, expected)) / mean(colors(expected))
}

/// Fails, with the figure, unless it is at most the limit.
macro_rules! assert_at_most {
    ($value:expr, $limit:expr, $($context:tt)+) => {{
        let (value, limit): (f32, f32) = ($value, $limit);
        assert!(value <= limit, "{}: {value} is over {limit}", format_args!($($context)+));
    }};
}
pub(crate) use assert_at_most;
