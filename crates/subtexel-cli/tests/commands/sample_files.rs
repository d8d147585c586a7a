//! PngSuite and the OpenEXR project's sample images.

use std::path::PathBuf;

use subtexel_frames::{Alpha, Raster};

use crate::{Desk, file_names, read_still};

fn folder(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("SUBTEXEL_DATA").unwrap())
        .join("files")
        .join(name)
}

/// The mean premultiplied colour of each quarter, with highlights held down.
fn quarters(raster: &Raster) -> Vec<f64> {
    let [width, height] = raster.layout.size;
    let mut sums = vec![0.0; 16];
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        let [r, g, b, a] = raster.pixel(x, y);
        let weight = if raster.layout.alpha == Alpha::Straight {
            a
        } else {
            1.0
        };
        // Each pixel counts as four, so that a middle row or column is shared.
        for (dx, dy) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
            let quarter = ((2 * x + dx) / width + 2 * ((2 * y + dy) / height)) as usize;
            for (channel, value) in [r * weight, g * weight, b * weight, a]
                .into_iter()
                .enumerate()
            {
                let value = if value.is_nan() {
                    0.0
                } else {
                    value.clamp(-2.0, 2.0)
                };
                sums[4 * quarter + channel] += f64::from(value) / f64::from(width * height);
            }
        }
    }
    sums
}

/// Checks each result in the desk's `out` against its input, and returns their number.
fn check_results(desk: &Desk, inputs: &str) -> usize {
    let names = file_names(&desk.path("out"));
    for name in &names {
        let input = read_still(&folder(inputs).join(name)).raster;
        let mut result = read_still(&desk.path("out").join(name)).raster;
        let pairs = quarters(&input).into_iter().zip(quarters(&result));
        let difference = pairs.map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
        // In a picture of a few pixels, of dither or of very bright rings, edges are all.
        let is_all_edges = input.layout.size[0] < 10
            || ["DisplayWindow", "BrightRings"]
                .iter()
                .any(|kind| name.contains(kind));
        assert!(
            difference < if is_all_edges { 0.2 } else { 0.03 },
            "{name}: {difference}"
        );
        result.layout.size = result.layout.size.map(|side| side / 2);
        assert_eq!(result.layout, input.layout, "{name}");
    }
    names.len()
}

#[test]
#[ignore = "needs SUBTEXEL_DATA"]
fn every_png_gives_its_picture() {
    let desk = Desk::empty();
    desk.succeed(&["upscale", folder("png").to_str().unwrap(), "-o", "out"]);
    assert_eq!(check_results(&desk, "png"), 161);
}

#[test]
#[ignore = "needs SUBTEXEL_DATA"]
fn every_exr_but_the_deep_one_gives_its_picture() {
    let desk = Desk::empty();
    desk.fail(
        &["upscale", folder("exr").to_str().unwrap(), "-o", "out"],
        &["Trunks.exr: it is a deep EXR", "1 of 34"],
    );
    assert_eq!(check_results(&desk, "exr"), 33);
}

#[test]
#[ignore = "needs SUBTEXEL_DATA"]
fn the_display_window_is_the_picture() {
    let read = |name| read_still(&folder("exr").join(format!("DisplayWindow_{name}.exr"))).raster;
    let whole = read("t01");
    // The display window's size, and where the data window's corner lies in it.
    for (name, size, [left, top]) in [
        ("t05", [340, 260], [-30, -20]),
        ("t07", [481, 371], [40, 40]),
        ("t08", [501, 401], [30, 40]),
        ("t09", [200, 300], [-400, 0]),
    ] {
        let raster = read(name);
        assert_eq!(raster.layout.size, size);
        // The files differ in where they draw the windows' outlines.
        let same = |&(x, y): &(u32, u32)| {
            let at = x.checked_add_signed(-left).zip(y.checked_add_signed(-top));
            let inside = at.filter(|&(x, y)| x < 400 && y < 300);
            raster.pixel(x, y) == inside.map_or([0.0, 0.0, 0.0, 1.0], |(x, y)| whole.pixel(x, y))
        };
        let all = (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| (x, y)));
        assert!(
            all.filter(same).count() as u32 > size[0] * size[1] * 97 / 100,
            "{name}"
        );
    }
}
