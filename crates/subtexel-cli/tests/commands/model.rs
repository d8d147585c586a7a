use std::fs;

use crate::Desk;

const LITE: &[u8] = include_bytes!("../../../subtexel/models/lite.safetensors");

/// A sequence, and a lite model whose last layer differs from the built-in one.
fn desk() -> Desk {
    let desk = Desk::with_sequence("rings");
    let mut bytes = LITE.to_vec();
    bytes[LITE.len() - 512..].reverse();
    fs::write(desk.path("mine.safetensors"), bytes).unwrap();
    desk
}

#[test]
fn the_method_follows_the_model_and_its_weights_are_used() {
    let desk = desk();
    fs::write(desk.path("same.safetensors"), LITE).unwrap();
    let last_frame = |options: [&str; 2]| {
        desk.succeed(&[&["upscale", "rings", "-o", "out"], &options[..]].concat());
        let names = crate::file_names(&desk.path("out"));
        fs::read(desk.path("out").join(names.last().unwrap())).unwrap()
    };
    let built_in = last_frame(["--method", "lite"]);
    assert!(last_frame(["--model", "same.safetensors"]) == built_in);
    assert!(last_frame(["--model", "mine.safetensors"]) != built_in);
}

#[test]
fn a_comparison_changes_only_in_the_models_row() {
    let desk = desk();
    let built_in = desk.succeed(&["compare", "rings", "-o", "a"]);
    let mine = desk.succeed(&["compare", "rings", "-o", "b", "--model", "mine.safetensors"]);
    assert_eq!(built_in.lines().count(), mine.lines().count());
    for (before, after) in built_in.lines().zip(mine.lines()) {
        let same = before.split_whitespace().eq(after.split_whitespace());
        assert_eq!(same, !before.starts_with("lite"), "{built_in}{mine}");
    }
}

#[test]
fn a_bad_model_is_named_before_anything_is_written() {
    let desk = desk();
    fs::write(desk.path("short"), &LITE[..1000]).unwrap();
    let huge = fs::File::create(desk.path("huge")).unwrap();
    huge.set_len(64 << 20).unwrap();
    let upscale = &["upscale", "rings", "-o", "out"][..];
    for command in [upscale, &["compare", "rings", "-o", "out"], &["bench"]] {
        for (file, cause) in [
            ("missing", "cannot read"),
            ("rings", "not a file"),
            ("short", "cut short"),
            ("huge", "limit of 1 MiB"),
        ] {
            desk.fail(&[command, &["--model", file]].concat(), &[file, cause]);
        }
    }
    let contradiction = ["--model", "mine.safetensors", "--method", "full"];
    desk.fail(
        &[upscale, &contradiction].concat(),
        &["mine.safetensors", "lite", "full"],
    );
    assert!(!desk.path("out").exists());
}
