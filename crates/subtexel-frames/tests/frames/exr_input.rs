use std::path::{Path, PathBuf};

use exr::prelude::*;
use proptest::prelude::*;
use subtexel_frames::{InputFrame, Picture};
use tempfile::{TempDir, tempdir};

use crate::{assert_fails, open_manifest, seeded};

const SIZE: (usize, usize) = (3, 2);
const COMBINED: [(&str, f32); 4] = [("R", 0.25), ("G", 0.5), ("B", 2.0), ("A", 0.75)];
const DEPTH: [(&str, f32); 1] = [("Z", 1e10)];
const VECTOR: [(&str, f32); 4] = [("X", 3.0), ("Y", 4.0), ("Z", 5.0), ("W", 6.0)];

type Channels = Vec<(String, f32)>;

fn pass(prefix: &str, channels: &[(&str, f32)]) -> Channels {
    channels
        .iter()
        .map(|(name, value)| (format!("{prefix}{name}"), *value))
        .collect()
}

fn view_layer(layer: &str) -> [Channels; 3] {
    [
        ("Combined", &COMBINED[..]),
        ("Depth", &DEPTH),
        ("Vector", &VECTOR),
    ]
    .map(|(name, channels)| pass(&format!("{layer}.{name}."), channels))
}

fn part(name: Option<&str>, channels: &Channels) -> Layer<AnyChannels<FlatSamples>> {
    let plane = |(name, value): &(String, f32)| {
        AnyChannel::new(
            name.as_str(),
            FlatSamples::F32(vec![*value; SIZE.0 * SIZE.1]),
        )
    };
    let attributes = name.map_or_else(LayerAttributes::default, LayerAttributes::named);
    Layer::new(
        SIZE,
        attributes,
        Encoding::SMALL_LOSSLESS,
        AnyChannels::sort(channels.iter().map(plane).collect()),
    )
}

/// A folder with the parts in `frame.exr`.
fn save(parts: Vec<Layer<AnyChannels<FlatSamples>>>) -> TempDir {
    let folder = tempdir().unwrap();
    let image = Image::from_layers(ImageAttributes::with_size(SIZE), parts);
    image
        .write()
        .to_file(folder.path().join("frame.exr"))
        .unwrap();
    folder
}

fn read(folder: &Path) -> anyhow::Result<InputFrame> {
    let manifest = r#"{"version": 1, "output_size": [6, 4], "depth": "linear",
        "frames": [{"input": "frame.exr", "jitter": [0, 0]}]}"#;
    open_manifest(folder, manifest)?.read_input(0)
}

fn read_single_part(passes: &[Channels]) -> anyhow::Result<InputFrame> {
    read(save(vec![part(None, &passes.concat())]).path())
}

#[track_caller]
fn assert_is_the_blender_frame(frame: InputFrame) {
    assert_eq!(frame.color.pixels, [[0.25, 0.5, 2.0, 0.75]; 6]);
    assert_eq!(frame.depth, [1e10; 6]);
    assert_eq!(frame.motion, [[3.0, -4.0]; 6]);
    assert!(frame.has_alpha);
}

#[test]
fn blender_files_read_alike_whatever_the_layer_name_and_parts() {
    for layer in ["ViewLayer", "My Layer.001"] {
        let passes = view_layer(layer);
        assert_is_the_blender_frame(read_single_part(&passes).unwrap());

        let names = ["Combined", "Depth", "Vector"].map(|name| format!("{layer}.{name}"));
        let bare = [&COMBINED[..], &DEPTH, &VECTOR].map(|channels| pass("", channels));
        for passes in [passes, bare] {
            let parts = names
                .iter()
                .zip(&passes)
                .map(|(name, channels)| part(Some(name), channels));
            assert_is_the_blender_frame(read(save(parts.collect()).path()).unwrap());
        }
    }
}

#[test]
fn the_compositors_layer_is_passed_over_but_two_view_layers_are_ambiguous() {
    let mut passes = view_layer("ViewLayer").to_vec();
    passes.push(pass(
        "Composite.Combined.",
        &[("R", 9.0), ("G", 9.0), ("B", 9.0)],
    ));
    assert_is_the_blender_frame(read_single_part(&passes).unwrap());

    passes.extend(view_layer("Crowd"));
    assert_fails(
        read_single_part(&passes),
        &["frame.exr", "Crowd, ViewLayer"],
    );
}

#[test]
fn a_missing_pass_names_the_box_to_tick() {
    let [combined, depth, vector] = view_layer("ViewLayer");
    assert_fails(
        read_single_part(&[combined.clone(), depth]),
        &["frame.exr", "tick Vector"],
    );
    assert_fails(
        read_single_part(&[combined, vector]),
        &["frame.exr", "tick Z"],
    );
    assert_fails(
        read_single_part(&[pass("", &COMBINED)]),
        &["Z, motion.X, motion.Y"],
    );
}

#[test]
fn the_data_window_is_placed_within_the_display_window() {
    let mut shifted = part(None, &pass("", &COMBINED));
    shifted.attributes.layer_position = Vec2(-1, 1);
    let picture = Picture::read_exr(&save(vec![shifted]).path().join("frame.exr")).unwrap();
    let red: Vec<f32> = picture.pixels.iter().map(|pixel| pixel[0]).collect();
    assert_eq!(red, [0.0, 0.0, 0.0, 0.25, 0.25, 0.0]);
}

#[test]
fn a_picture_past_the_limit_is_refused_by_its_header() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("huge.exr");
    let attributes = ImageAttributes::with_size((100_000, 100_000));
    Image::new(attributes, part(None, &pass("", &COMBINED)))
        .write()
        .to_file(&path)
        .unwrap();
    assert_fails(
        Picture::read_exr(&path),
        &["huge.exr", "100000x100000", "limit"],
    );
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_file_cut_short_is_an_error_naming_it(kept in 0.0..1.0) {
        let folder = save(vec![part(None, &view_layer("ViewLayer").concat())]);
        let path = folder.path().join("frame.exr");
        let bytes = std::fs::read(&path).unwrap();
        std::fs::write(&path, &bytes[..(bytes.len() as f64 * kept) as usize]).unwrap();
        assert_fails(read(folder.path()), &["frame.exr", "cut short"]);
    }

    #[test]
    fn a_damaged_file_is_an_error_or_a_whole_frame(at: prop::sample::Index, byte: u8) {
        let folder = save(vec![part(None, &view_layer("ViewLayer").concat())]);
        let path = folder.path().join("frame.exr");
        let mut bytes = std::fs::read(&path).unwrap();
        *at.get_mut(&mut bytes) = byte;
        std::fs::write(&path, bytes).unwrap();
        match read(folder.path()) {
            Ok(frame) => prop_assert_eq!(frame.depth.len(), subtexel_frames::pixel_count(frame.size())),
            failure => assert_fails(failure, &["frame.exr"]),
        }
    }
}

#[test]
#[ignore = "needs SUBTEXEL_DATA"]
fn other_programs_files_are_read_or_refused_by_name() {
    let data = PathBuf::from(std::env::var_os("SUBTEXEL_DATA").unwrap()).join("files/exr");
    let mut read_count = 0;
    for entry in data.read_dir().unwrap() {
        let entry = entry.unwrap();
        match Picture::read_exr(&entry.path()) {
            Ok(_) => read_count += 1,
            failure => assert_fails(failure, &[entry.file_name().to_str().unwrap()]),
        }
    }
    assert!(read_count >= 25, "only {read_count} files were read");

    let folder = tempdir().unwrap();
    std::fs::copy(
        data.join("blender_no_vector_pass.exr"),
        folder.path().join("frame.exr"),
    )
    .unwrap();
    assert_fails(read(folder.path()), &["Vector", "tick"]);
}
