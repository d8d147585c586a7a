use proptest::prelude::*;
use subtexel_frames::{
    Camera, InputFrame, Picture, Sequence, SequenceInfo, SequenceWriter, parse_size, write_whole,
};
use tempfile::tempdir;

use crate::{assert_fails, flat_picture, info, open_manifest, seeded, still_frame};

const MANIFEST: &str = r#"{"version": 1, "output_size": [4, 4], "depth": "reversed",
    "frames": [{"input": "input/0000.exr", "jitter": [0.25, 0]}]}"#;

/// Frames whose colour, motion and mask are exact as half floats.
fn any_frame() -> impl Strategy<Value = InputFrame> {
    (1..20_u32, 1..20_u32, any::<[bool; 4]>(), 0..64_u32).prop_map(
        |(width, height, options, seed)| {
            let [has_alpha, masked, reset, exposed] = options;
            let value = |index: u32| ((index * 7 + seed) % 64) as f32 / 64.0;
            let alpha = |x| if has_alpha { value(x) } else { 1.0 };
            let pixels = || 0..width * height;
            InputFrame {
                color: Picture::from_fn([width, height], |x, y| {
                    [value(x), value(y) * 512.0, -value(x + y), alpha(x)]
                }),
                has_alpha,
                depth: pixels().map(|index| 1e10 / (index + 3) as f32).collect(),
                motion: pixels()
                    .map(|index| [value(index) * 32.0, -value(index + 1)])
                    .collect(),
                reactive: masked.then(|| pixels().map(value).collect()),
                jitter: [value(1) - 0.5, 1.0 / 3.0],
                reset,
                pre_exposure: 1.0 + value(2),
                exposure: exposed.then_some(0.3),
                transparency: exposed.then(|| pixels().map(value).collect()),
                ..still_frame(flat_picture([1, 1], 0.0))
            }
        },
    )
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn what_is_written_is_read_back(frames in prop::collection::vec((any_frame(), any::<bool>()), 1..4)) {
        let reference = flat_picture([20, 20], 0.5);
        let frames: Vec<_> = frames.into_iter().map(|(frame, scored)| (frame, scored.then(|| reference.clone()))).collect();
        let info = SequenceInfo { camera: Some(Camera { near: 0.1, far: None, fov_y: 0.9 }), ..info([20, 20]) };
        let folder = tempdir().unwrap();
        let mut writer = SequenceWriter::create(folder.path(), info).unwrap();
        for (frame, reference) in &frames {
            writer.push(frame, reference.as_ref()).unwrap();
        }
        writer.finish().unwrap();

        let sequence = Sequence::open(folder.path()).unwrap();
        prop_assert_eq!(sequence.info(), info);
        prop_assert_eq!(sequence.frames().map(Result::unwrap).collect::<Vec<_>>(), frames);
    }
}

#[test]
fn a_manifest_from_windows_with_a_motion_scale_is_read() {
    let folder = tempdir().unwrap();
    let frame = InputFrame {
        motion: vec![[0.5, 0.25]; 4],
        ..still_frame(flat_picture([2, 2], 1e9))
    };
    SequenceWriter::create(folder.path(), info([4, 4]))
        .unwrap()
        .push(&frame, None)
        .unwrap();
    let manifest = format!("\u{feff}{MANIFEST}")
        .replace('\n', "\r\n")
        .replace("[4, 4]", "[4.0, 4.0]")
        .replace('/', r"\\")
        .replace(
            r#""depth""#,
            r#""engine": "ours", "motion_scale": [2, -8], "depth""#,
        );

    let frame = open_manifest(folder.path(), &manifest)
        .unwrap()
        .read_input(0)
        .unwrap()
        .into_plain(None);
    assert_eq!(frame.motion, [[1.0, -2.0]; 4]);
    assert_eq!(frame.jitter, [0.25, 0.0]);
    assert_eq!(
        frame.color.pixels[0][0], 65504.0,
        "bright colour stays finite"
    );
}

#[test]
fn a_manifest_in_utf_16_reads_the_same() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("sequence.json");
    let text = format!("\u{feff}{}", MANIFEST.replace("input/", "entrée/"));
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = text.encode_utf16().flat_map(to_bytes).collect();
        std::fs::write(&path, bytes).unwrap();
        let input = Sequence::open(folder.path()).unwrap().input_path(0);
        assert_eq!(input, folder.path().join("entrée/0000.exr"));
    }
    std::fs::write(&path, b"{\"entr\xe9e\": 1}").unwrap();
    assert_fails(Sequence::open(folder.path()), &["save it as UTF-8"]);
}

#[test]
fn plain_frames_have_linear_colour_and_motion_without_jitter() {
    let folder = tempdir().unwrap();
    let mut writer = SequenceWriter::create(folder.path(), info([4, 4])).unwrap();
    for (side, jitter) in [(2, [0.25, -0.125]), (4, [-0.25, 0.5])] {
        let frame = InputFrame {
            color_space: subtexel::ColorSpace::Srgb,
            motion: vec![[1.0, 1.0]; (side * side) as usize],
            motion_scale: [side as f32, -1.0],
            motion_has_jitter: true,
            jitter,
            ..still_frame(flat_picture([side; 2], 0.5))
        };
        writer.push(&frame, None).unwrap();
    }
    writer.finish().unwrap();
    let sequence = Sequence::open(folder.path()).unwrap();
    let (last, _) = sequence.frames().last().unwrap().unwrap();
    assert_eq!(last.motion, [[4.0 - 0.75, -1.0 + 0.75]; 16]);
    assert!((last.color.pixels[0][0] - 0.214).abs() < 1e-3);
}

#[test]
fn a_bad_manifest_is_an_error_naming_the_cause() {
    let folder = tempdir().unwrap();
    assert_fails(Sequence::open(folder.path()), &["sequence.json"]);
    for (from, to, cause) in [
        (r#": 1, "output_size""#, r#": 2, "size""#, "version 2"),
        ("[4, 4]", "[4, 0]", "output_size"),
        ("[4, 4]", "[90000, 4]", "limit"),
        ("[4, 4]", "[4.5, 4]", "whole number"),
        (
            r#""depth""#,
            r#""motionScale": [2, 2], "depth""#,
            "`motion_scale`",
        ),
        ("0]}", r#"0], "Reset": true}"#, "`reset`"),
        ("reversed", "inverted", "`reversed`"),
        ("jitter", "jiter", "`jitter`"),
        ("0.25", "1e60", "jitter"),
        (
            "0]}",
            r#"0], "pre_exposure": 0}"#,
            "frame 0 (input/0000.exr): pre_exposure",
        ),
        (r#""frames": ["#, r#""frames": [], "old": ["#, "no frames"),
        ("}]}", "}]", "line 2"),
        ("input/0", r"input\0", "backslash in JSON must be doubled"),
        ("input/0", r"input\f", "backslash in JSON must be doubled"),
        ("0]}", r#"0], "sharpness": 2}"#, "sharpness"),
        ("0]}", r#"0], "method": "fsr"}"#, "one of full"),
        ("0]}", r#"0], "output_size": [0, 1]}"#, "output_size"),
        (r#""depth""#, r#""color_space": "p3", "depth""#, "`srgb`"),
    ] {
        assert_fails(
            open_manifest(folder.path(), &MANIFEST.replace(from, to)),
            &["sequence.json", cause],
        );
    }
}

#[test]
fn the_writer_refuses_a_taken_folder_and_mismatched_sizes() {
    let folder = tempdir().unwrap();
    let mut writer = SequenceWriter::create(folder.path(), info([4, 4])).unwrap();
    let frame = still_frame(flat_picture([2, 2], 1.0));
    assert_fails(
        writer.push(&frame, Some(&flat_picture([3, 4], 1.0))),
        &["3x4", "4x4"],
    );
    assert_fails(
        writer.push(
            &InputFrame {
                depth: vec![0.0],
                ..frame
            },
            None,
        ),
        &["depth"],
    );
    assert_fails(
        SequenceWriter::create(folder.path(), info([4, 4])),
        &["already exists"],
    );
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("kept.txt");
    std::fs::write(&path, "old").unwrap();
    let result = write_whole(&path, |file| {
        std::io::Write::write_all(file, &[0; 1 << 17])?;
        anyhow::bail!("the disk is full")
    });
    assert_fails(result, &["kept.txt", "the disk is full"]);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn sizes_parse_as_people_type_them() {
    for text in ["1920x1080", "1920X1080", "1920 × 1080"] {
        assert_eq!(parse_size(text).unwrap(), [1920, 1080]);
    }
    assert_fails(parse_size("1080p"), &["WIDTHxHEIGHT"]);
    assert_fails(parse_size("0x9"), &["empty"]);
}
