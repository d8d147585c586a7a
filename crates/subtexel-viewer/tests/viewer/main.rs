//! Drives the real viewer in a virtual X display, as a user would.

#![cfg(target_os = "linux")]

mod desktop;

use std::fs;

use desktop::{Desktop, viewer_command};
use image::RgbImage;
use subtexel::Method;
use subtexel_frames::Sequence;

const HELD: &str = "paused at";

/// The share of pixels that differ between two screenshots, in `columns`.
fn difference(a: &RgbImage, b: &RgbImage, columns: std::ops::Range<u32>) -> f32 {
    let pixels = (a.enumerate_pixels()).filter(|(x, ..)| columns.contains(x));
    let different = pixels.filter(|&(x, y, pixel)| b.get_pixel(x, y) != pixel);
    different.count() as f32 / (columns.len() as f32 * a.height() as f32)
}

#[test]
fn the_keyboard_works_every_setting() {
    let folder = tempfile::tempdir().unwrap();
    let desktop = Desktop::start(folder.path(), &["--scene", "jitter", "--size", "120x90"]);
    let default = Method::ALL.iter().position(|&m| m == Method::default());
    let next_method = Method::ALL[(default.unwrap() + 1) % Method::ALL.len()];
    for (keys, result) in [
        ("e", "Balanced, 70x52 to 120x90"),
        ("q q", "Native AA, 120x90 to 120x90"),
        ("5 5 5 6", "90% resolution, 108x81"),
        ("u", "jitter, bilinear"),
        ("n", &format!("jitter, {next_method}")),
        ("b", "motion view"),
        ("n n", "jitter, spatial"),
        ("y", "sharpness 0.5"),
        ("2", "sharpness 0.6"),
        ("1 1", "sharpness 0.4"),
        ("x", "no particles"),
        ("4", "particles ×2"),
        ("3 3", "particles ×1/2"),
        ("v", "against native"),
        ("c", "against bilinear"),
        ("m", "magnifier at 50% 50%"),
        ("Right", "steered camera"),
        ("r", "scripted camera"),
        ("w", "steered camera"),
        ("period", "paused at 0.017 s"),
        ("Next", "circuit"),
        ("space", "running"),
        ("f", "still"),
        ("g", "Dynamic resolution"),
    ] {
        desktop.expect(&format!("key {keys}"), &[result]);
    }
    desktop.expect("keydown l keydown i", &["magnifier at 100% 0%"]);
    desktop.expect_exit("keyup l keyup i key Escape");
}

#[test]
fn the_mouse_works_the_panel_the_camera_and_the_magnifier() {
    let folder = tempfile::tempdir().unwrap();
    let desktop = Desktop::start(folder.path(), &["--scene", "jitter", "--size", "600x480"]);
    let click = |x, y| format!("mousemove {x} {y} click 1");
    desktop.expect(&click(24, 72), &["bilinear"]);
    desktop.expect(
        "mousemove 115 114 mousedown 1",
        &["33% resolution, 200x160"],
    );
    desktop.expect("mouseup 1 key 3", &["particles ×1/2"]);
    desktop.expect(&click(24, 156), &["sharpness 0.5"]);
    desktop.expect(&click(24, 261), &["no particles"]);
    desktop.expect(&click(88, 47), &["paused at 0.017 s"]);

    // A key that changes the status shows that the viewer has seen the input before it.
    let mut doublings = (0..).map(|doublings| format!("particles ×{},", 1 << doublings));
    let mut seen = |input: &str| {
        desktop.expect(&format!("{input} key 4"), &[&doublings.next().unwrap()]);
    };
    let mut drag = |from: &str, to: &str, result: &str| {
        seen(&format!("mousemove {from} mousedown 1"));
        desktop.expect(&format!("mousemove {to}"), &[result]);
        seen("mouseup 1");
    };
    desktop.expect(&click(24, 198), &["against native from 50%"]);
    drag("300 456", "360 456", "from 60%");
    drag("400 432", "450 432", "steered camera");
    desktop.expect("click --repeat 2 --delay 0 1", &["scripted camera"]);
    desktop.expect("click 4", &["steered camera"]);
    desktop.expect("click 3", &["magnifier at 75% 90%"]);
    drag("450 432", "510 408", "magnifier at 85% 85%");
    desktop.expect_exit(&click(287, 47));
}

#[test]
fn screenshots_show_what_was_chosen_and_replace_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let precious = folder.join("subtexel-0002.png");
    fs::write(&precious, "precious").unwrap();
    let desktop = Desktop::start(folder, &["--scene", "circuit", "--size", "160x120"]);

    let with_panels = desktop.screenshot(folder);
    desktop.xdotool("key F2");
    let upscaled = desktop.screenshot(folder);
    assert_eq!(upscaled.dimensions(), (160, 120));
    assert!(difference(&with_panels, &upscaled, 0..160) > 0.3);
    assert!(
        desktop.screenshot(folder) == upscaled,
        "a pause holds still"
    );
    assert_eq!(fs::read_to_string(precious).unwrap(), "precious");

    desktop.expect("key u", &["bilinear", HELD]);
    let bilinear = desktop.screenshot(folder);
    assert!(difference(&bilinear, &upscaled, 0..160) > 0.3);
    desktop.expect("key q", &["Native AA", HELD]);
    let native = desktop.screenshot(folder);
    desktop.expect("key e v", &["Quality", "against native", HELD]);
    let split = desktop.screenshot(folder);
    // Clear of the dividing line and its labels.
    assert_eq!(difference(&split, &bilinear, 0..10), 0.0);
    assert_eq!(difference(&split, &native, 150..160), 0.0);
    assert!(difference(&split, &bilinear, 150..160) > 0.1);

    desktop.expect("key u windowsize WINDOW 1 1", &["1x1 to 1x1", HELD]);
    desktop.xdotool("windowunmap --sync WINDOW windowmap --sync WINDOW");
    desktop.expect("windowsize WINDOW 101 77", &["67x51 to 101x77", HELD]);
    desktop.xdotool("windowfocus --sync WINDOW");
    assert_eq!(desktop.screenshot(folder).dimensions(), (101, 77));

    desktop.expect_exit("key p Escape");
    assert_eq!(fs::read_dir(folder).unwrap().count(), 9);
}

#[test]
fn a_dump_and_a_capture_are_saved() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let desktop = Desktop::start(folder, &["--scene", "jitter", "--size", "120x90"]);
    desktop.expect("key F3", &["Saved ", "subtexel-0001.json"]);
    let dump = fs::read_to_string(folder.join("subtexel-0001.json")).unwrap();
    assert!(dump.contains(Method::default().name()), "{dump}");

    desktop.expect("key F4", &["Saved ", "subtexel-0001-capture"]);
    let sequence = Sequence::open(&folder.join("subtexel-0001-capture")).unwrap();
    assert_eq!(sequence.frame_count(), 16);
    assert_eq!(sequence.info().output_size, [120, 90]);
    desktop.expect_exit("key Escape");
}

#[test]
fn what_stops_the_viewer_is_named() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("notes.glb"), "not a model").unwrap();
    for (argument, cause) in [
        ("missing.glb", "missing.glb"),
        ("notes.glb", "notes.glb"),
        ("--model=notes.glb", "safetensors"),
        ("--model=missing.safetensors", "missing.safetensors"),
        ("--scene=harbor", "showcase"),
        ("--size=0x90", "empty"),
        ("--scene=jitter", "cannot open a window"),
    ] {
        let mut command = viewer_command();
        let output = command.arg(argument).current_dir(&folder).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(matches!(output.status.code(), Some(1 | 2)), "{output:?}");
        assert!(message.contains(cause), "{argument}: {message}");
    }
}
