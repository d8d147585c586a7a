//! ImageMagick makes the inputs and reads the results, so that our own reader is not the judge.

use crate::{Desk, file_names};

/// A smooth picture that no turn or flip maps to itself, with and without transparency.
fn desk() -> Desk {
    let desk = Desk::empty();
    desk.shell(
        "convert -size 32x24 xc: -sparse-color bilinear '0,0 red 31,0 #124 0,23 white 31,23 lime' \
           -depth 16 +write PNG48:opaque.png \
           \\( -size 32x24 gradient:white-gray40 \\) -alpha off -compose CopyOpacity -composite \
           PNG64:clear.png",
    );
    desk
}

/// The mean difference, from 0 to 1, between an input as shown and its result reduced to its size.
fn difference(desk: &Desk, input: &str, result: &str) -> f64 {
    let shown = |file, resize| {
        let options = "-auto-orient -set colorspace sRGB -depth 8";
        desk.shell(&format!("convert {file} {options} {resize} rgba:-"))
    };
    let (input, result) = (shown(input, ""), shown(result, "-scale 50%"));
    assert_eq!(input.len(), result.len());
    let differences = input.iter().zip(&result).map(|(a, b)| a.abs_diff(*b));
    differences.map(f64::from).sum::<f64>() / 255.0 / input.len() as f64
}

#[test]
fn every_kind_of_picture_keeps_its_look_depth_and_channels() {
    let kinds = [
        ("opaque.png PNG24:in/rgb8.png", "8 srgb"),
        ("opaque.png -interlace PNG PNG48:in/rgb16.png", "16 srgb"),
        ("clear.png PNG32:in/rgba8.png", "8 srgba"),
        ("clear.png PNG64:in/rgba16.png", "16 srgba"),
        ("opaque.png -colorspace gray in/grey16.png", "16 gray"),
        (
            "clear.png -colorspace gray -depth 8 in/greya.png",
            "8 graya",
        ),
        (
            "opaque.png +dither -colors 200 PNG8:in/palette.png",
            "8 srgb",
        ),
        ("opaque.png in/baseline.jpg", "8 srgb"),
        (
            "opaque.png -interlace JPEG -sampling-factor 2x2 in/progressive.JPEG",
            "8 srgb",
        ),
        ("opaque.png -colorspace gray in/grey.jpg", "8 gray"),
        ("opaque.png in/lossy.webp", "8 srgb"),
        (
            "clear.png -define webp:lossless=true in/lossless.webp",
            "8 srgba",
        ),
        ("opaque.png -depth 8 -compress lzw in/lzw.tif", "8 srgb"),
        (
            "clear.png -define tiff:endian=msb in/big-endian.tif",
            "16 srgba",
        ),
        (
            "clear.png -define tiff:alpha=associated in/associated.tif",
            "16 srgba",
        ),
        (
            "opaque.png -depth 8 -colorspace YCbCr -compress jpeg in/ycbcr.tif",
            "8 srgb",
        ),
        ("opaque.png -interlace plane in/planar.tif", "16 srgb"),
        (
            "opaque.png -define tiff:tile-geometry=16x16 TIFF64:in/tiled.tiff",
            "16 srgb",
        ),
        ("clear.png -colorspace gray in/greya.tif", "16 graya"),
        (
            "opaque.png -colorspace gray -depth 4 in/grey4.tif",
            "8 gray",
        ),
        (
            "opaque.png +dither -colors 200 -type palette -depth 8 in/palette.tif",
            "8 srgb",
        ),
        (
            "opaque.png -depth 32 -define quantum:format=floating-point -compress zip in/float.tif",
            "32 srgb",
        ),
    ];
    let desk = desk();
    desk.shell("mkdir in");
    for (recipe, _) in kinds {
        desk.shell(&format!("convert {recipe}"));
    }
    let messages = desk.upscale("in -o out");
    assert!(messages.contains("22 pictures with spatial") && !messages.contains("warning"));
    for (recipe, kind) in kinds {
        let name = recipe.rsplit_once("in/").unwrap().1;
        let found = desk.text(&format!(
            "identify -format '%wx%h %z %[channels]' out/{name}"
        ));
        assert_eq!(found.trim(), format!("64x48 {kind}"), "{name}");
        let difference = difference(&desk, &format!("in/{name}"), &format!("out/{name}"));
        assert!(difference < 0.01, "{name}: {difference}");
    }
}

#[test]
fn turned_pictures_come_out_upright() {
    let desk = desk();
    desk.shell(
        "mkdir in; for turn in TopLeft TopRight BottomRight BottomLeft LeftTop RightTop \
           RightBottom LeftBottom; do convert opaque.png -orient $turn in/$turn.tif; done
         convert opaque.png plain.jpg",
    );
    let turned_right =
        b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let plain = desk.bytes("plain.jpg");
    let tagged = [&plain[..2], turned_right, &plain[2..]].concat();
    std::fs::write(desk.path("in/phone.jpg"), tagged).unwrap();
    desk.upscale("in -o out");
    for name in file_names(&desk.path("in")) {
        let difference = difference(&desk, &format!("in/{name}"), &format!("out/{name}"));
        assert!(difference < 0.01, "{name}: {difference}");
    }
    desk.upscale("in/phone.jpg -o tall.png --size 50x100");
    assert_eq!(desk.text("identify -format %wx%h tall.png"), "50x100");
}

#[test]
fn gamma_and_density_are_kept_or_their_loss_is_named() {
    let desk = desk();
    desk.shell("convert opaque.png -set gamma 0.7 -units PixelsPerCentimeter -density 40x20 +write in.png in.tif");
    desk.upscale("in.png -o out.png");
    desk.upscale("in.tif -o out.tif");
    assert_eq!(
        desk.text("identify -format '%[gamma] %x %y' out.png"),
        "0.7 40 20"
    );
    assert_eq!(desk.text("identify -format '%x %y' out.tif"), "40 20");
    let messages = desk.upscale("in.png -o out.jpg");
    assert!(messages.contains("colours may shift") && messages.contains("8 of its 16 bits"));
}

#[test]
fn a_picture_wider_than_any_texture_is_tiled() {
    use subtexel_frames::still::{Format, Still, Tags};
    use subtexel_frames::{Layout, Raster, Sample};
    const PERIOD: u32 = 10;
    let layout = Layout::with_channels([40000, 2], 1, Sample::Bits(8));
    let still = Still {
        raster: Raster::from_fn(layout, |x, _| [(x % PERIOD) as f32 / 10.0; 4]),
        tags: Tags::default(),
    };
    let desk = Desk::empty();
    std::fs::write(desk.path("in.png"), still.encode(Format::Png).unwrap().0).unwrap();
    desk.upscale("in.png -o out.png --scale 1.7");
    let result = crate::read_still(&desk.path("out.png")).raster;
    assert_eq!(result.layout.size, [68000, 3]);
    // Every tooth of the saw is the same, wherever a tile ends.
    let (row, tooth) = (&result.bytes[..68000], &result.bytes[34..51]);
    assert!(tooth.iter().max().unwrap() - tooth.iter().min().unwrap() > 150);
    for (x, value) in row.iter().enumerate().take(68000 - 34).skip(34) {
        assert!(value.abs_diff(tooth[x % 17]) <= 1, "at {x}");
    }
}

#[test]
fn what_cannot_be_upscaled_is_refused_by_name() {
    let desk = desk();
    desk.shell(
        "convert opaque.png clear.png pages.tif
         ffmpeg -v error -f lavfi -i testsrc=s=16x16:d=1:r=3 -f apng moving.png moving.webp
         convert opaque.png -colorspace cmyk +write print.jpg print.tif
         convert opaque.png old.gif; convert -size 9000x1 xc:red wide.png
         echo hello > text.png; touch empty.png",
    );
    // The size in a JPEG's frame header has no checksum.
    let mut huge = desk.shell("convert opaque.png jpg:-");
    let header = huge
        .windows(2)
        .position(|mark| mark == b"\xff\xc0")
        .unwrap();
    huge[header + 5..header + 9].fill(0xf0);
    std::fs::write(desk.path("huge.jpg"), huge).unwrap();
    let before = file_names(&desk.path(""));
    for (args, word) in [
        ("pages.tif -o out.png", "multi-page"),
        ("moving.webp -o out.png", "animated"),
        ("moving.png -o out.png", "animated"),
        ("print.jpg -o out.png", "CMYK"),
        ("print.tif -o out.png", "CMYK"),
        ("old.gif -o out.png", "GIF"),
        ("text.png -o out.png", "not a PNG"),
        ("empty.png -o out.png", "empty"),
        ("huge.jpg -o out.png", "limit"),
        ("wide.png -o out.webp", "16383"),
        ("clear.png -o out.jpg", "transparency"),
        ("clear.png -o out.bmp", "which format"),
        ("clear.png -o out.png --format exr", "contradicts"),
        ("clear.png -o ./clear.png", "would overwrite"),
        ("clear.png -o .", "would overwrite"),
        (". -o .", "would overwrite"),
        (
            "clear.png -o out.png --method full",
            "only be upscaled with spatial",
        ),
        ("clear.png -o out.png --size 31x24", "1 to 4"),
        ("clear.png -o out.png --scale 5", "1 to 4"),
        ("clear.png -o out.png --frames 1", "single picture"),
    ] {
        desk.refuse(args, &[word]);
    }
    assert_eq!(file_names(&desk.path("")), before);
}

#[test]
fn a_folder_goes_on_past_a_bad_picture_and_never_merges_two() {
    let desk = desk();
    desk.shell(
        "mkdir in; cp opaque.png in/1.png; head -c 300 opaque.png > in/2.png
         cp clear.png in/3.png; convert opaque.png in/3.jpg; touch in/notes.txt",
    );
    desk.refuse("in -o out", &["2.png", "cut short", "notes.txt", "1 of 4"]);
    assert_eq!(file_names(&desk.path("out")), ["1.png", "3.jpg", "3.png"]);
    desk.refuse("in -o merged --format webp", &["3.jpg", "3.png", "3.webp"]);
    desk.shell("rm in/3.jpg");
    desk.upscale("in -o part --format webp --frames 3..");
    assert_eq!(file_names(&desk.path("part")), ["3.webp"]);
}
