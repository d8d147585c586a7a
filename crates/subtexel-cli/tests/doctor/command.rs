//! The commands, run as a user would on a sequence that they edit by hand.

use std::path::Path;
use std::process::{Command, Output};

use serde_json::{Value, json};
use subtexel::{Config, Frame, Method, Pipelines, Upscaler};
use subtexel_frames::doctor::Code;
use subtexel_frames::{Formats, GpuFrame, Picture, SequenceWriter, capture};
use tempfile::{TempDir, tempdir};

use crate::renderers::{GPU, HARBOUR};

fn subtexel(folder: &Path, args: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_subtexel"));
    command.args(args).current_dir(folder).output().unwrap()
}

fn saved_harbour() -> TempDir {
    let folder = tempdir().unwrap();
    let mut writer = SequenceWriter::create(folder.path(), HARBOUR.capture.info).unwrap();
    for frame in &HARBOUR.capture.frames {
        writer.push(frame, None).unwrap();
    }
    writer.finish().unwrap();
    folder
}

fn edit(folder: &Path, change: impl FnOnce(&mut Value)) {
    let path = folder.join("sequence.json");
    let mut manifest = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    change(&mut manifest);
    std::fs::write(path, manifest.to_string()).unwrap();
}

/// The exit status, and each finding's code and fix.
fn doctor(folder: &Path) -> (i32, Vec<[String; 2]>) {
    let output = subtexel(folder, &["doctor", ".", "--json"]);
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let findings = report["findings"].as_array().unwrap().iter();
    let fields =
        |finding: &Value| ["code", "fix"].map(|field| finding[field].as_str().unwrap().to_owned());
    (
        output.status.code().unwrap(),
        findings.map(fields).collect(),
    )
}

#[test]
fn findings_set_the_exit_status_and_their_fixes_cure_them() {
    let folder = saved_harbour();
    let folder = folder.path();
    assert_eq!(doctor(folder), (0, vec![]));

    edit(folder, |manifest| {
        manifest["motion_scale"] = json!([-96, 54]);
        manifest["depth"] = json!("standard");
    });
    let (status, findings) = doctor(folder);
    let codes: Vec<_> = findings.iter().map(|[code, _]| code.as_str()).collect();
    assert_eq!(
        (status, codes),
        (
            1,
            vec!["motion-x-flipped", "motion-scale", "depth-direction"]
        )
    );
    assert!(findings[1][1].starts_with("Set motion_scale to [1, 1] (it is [-96, 54])"));
    assert!(findings[2][1].contains(r#""depth": "reversed""#));

    let text = String::from_utf8(subtexel(folder, &["doctor", "sequence.json"]).stdout).unwrap();
    assert!(text.contains(&findings[1][1]) && text.ends_with("3 findings in 16 frames.\n"));
}

#[test]
fn a_sequence_that_cannot_be_read_is_neither_healthy_nor_sick() {
    let folder = saved_harbour();
    std::fs::write(folder.path().join("input/0005.exr"), "not a picture").unwrap();
    for (path, named) in [(".", "0005.exr"), ("nowhere", "nowhere")] {
        let output = subtexel(folder.path(), &["doctor", path, "--json"]);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
        assert!(String::from_utf8_lossy(&output.stderr).contains(named));
    }
}

#[test]
fn upscale_replays_a_capture_bit_for_bit() {
    let (folder, size) = (tempdir().unwrap(), HARBOUR.capture.info.output_size);
    let pipelines = Pipelines::new(&GPU.adapter, &GPU.device, &GPU.queue);
    let config = Config {
        method: Method::Lite,
        ..Config::new(size, [size[0] + 7, size[1] + 3])
    };
    let mut upscaler = Upscaler::new(&pipelines, &config).unwrap();
    let output = GPU.output_texture(size, wgpu::TextureFormat::Rgba16Float);
    let show = |upscaler: &mut Upscaler, index: usize| {
        let input = GpuFrame::upload(&GPU, &HARBOUR.capture.frames[index], Formats::Engine);
        let frame = Frame {
            sharpness: Some(0.4),
            ..input.describe(&output)
        };
        let mut encoder = GPU.encoder();
        upscaler.encode(&mut encoder, &frame).unwrap();
        GPU.queue.submit([encoder.finish()]);
        GPU.read_picture(&output).unwrap()
    };
    show(&mut upscaler, 0);
    let capture = capture::start(&mut upscaler, folder.path().join("capture"), 3).unwrap();
    let seen = [1, 2, 3].map(|index| show(&mut upscaler, index));
    capture.finish().unwrap();

    assert!(
        subtexel(folder.path(), &["upscale", "capture", "-o", "out"])
            .status
            .success()
    );
    for (index, seen) in seen.iter().enumerate() {
        let replayed = Picture::read_exr(&folder.path().join(format!("out/{index:04}.exr")));
        assert!(replayed.unwrap() == *seen, "frame {index} differs");
    }
}

#[test]
fn the_manual_lists_every_code() {
    let manual = include_str!("../../../../docs/doctor.md");
    for code in Code::ALL {
        assert!(manual.contains(&format!("`{code}`")), "{code}");
    }
}
