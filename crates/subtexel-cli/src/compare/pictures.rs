//! The report's pictures.

use std::io::Cursor;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use image::RgbImage;
use subtexel_frames::Picture;

/// Larger pictures are cropped to their middle, which bounds the size of the page.
const MAX_SHOWN_SIZE: [u32; 2] = [1280, 720];
const GAP_PIXELS: u32 = 4;

/// The origin and size of the part of a picture that is shown.
pub fn window(size: [u32; 2]) -> ([u32; 2], [u32; 2]) {
    let shown = [0, 1].map(|axis| size[axis].min(MAX_SHOWN_SIZE[axis]));
    ([0, 1].map(|axis| (size[axis] - shown[axis]) / 2), shown)
}

/// The [`window`] of a picture as a PNG in a data URL.
pub fn data_url(image: &RgbImage) -> Result<String> {
    let ([x, y], [width, height]) = window([image.width(), image.height()]);
    let mut png = Cursor::new(Vec::new());
    let shown = image::imageops::crop_imm(image, x, y, width, height).to_image();
    shown.write_to(&mut png, image::ImageFormat::Png)?;
    Ok(format!(
        "data:image/png;base64,{}",
        BASE64_STANDARD.encode(png.get_ref())
    ))
}

/// The [`window`] of the input with its pixels enlarged, of the result, and of any reference.
pub fn side_by_side(input: &Picture, result: &Picture, reference: Option<&Picture>) -> Picture {
    let panels: Vec<_> = [input, result].into_iter().chain(reference).collect();
    let (origin, [width, height]) = window(result.size);
    let pitch = width + GAP_PIXELS;
    Picture::from_fn(
        [pitch * panels.len() as u32 - GAP_PIXELS, height],
        |x, y| {
            let (panel, at) = (panels[(x / pitch) as usize], [x % pitch, y]);
            if at[0] >= width {
                return [0.0, 0.0, 0.0, 1.0];
            }
            let [x, y] = [0, 1].map(|axis| {
                (2 * (origin[axis] + at[axis]) + 1) * panel.size[axis] / (2 * result.size[axis])
            });
            panel.pixel(x, y)
        },
    )
}
