//! Drives the C program in `tests/c`, which loads the built library as an engine would.

#![cfg(target_os = "linux")]

mod fidelityfx;
mod job;
mod native;
mod packaging;
mod texels;
mod twin;

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
};

fn crate_folder() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Cargo leaves the libraries beside this test.
fn library_folder() -> PathBuf {
    env::current_exe().unwrap().parent().unwrap().to_owned()
}

/// Runs a program that must succeed, and returns what it printed.
fn run(command: &mut Command) -> String {
    let output = command.output();
    let output = output.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    let complaints = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success(),
        "{command:?}: {}\n{printed}{complaints}",
        output.status
    );
    printed
}

/// The C program, with the library as its first argument.
fn client() -> Command {
    static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
        let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("subtexel-c-client");
        let files = fs::read_dir(crate_folder().join("tests/c")).unwrap();
        let files = files.map(|entry| entry.unwrap().path());
        run(Command::new("cc")
            .args(["-std=gnu11", "-Wall", "-Wextra", "-Werror", "-I"])
            .arg(crate_folder().join("include"))
            .args(files.filter(|path| path.extension().is_some_and(|it| it == "c")))
            .args(["-lvulkan", "-ldl", "-lm", "-o"])
            .arg(&program));
        program
    });
    let mut command = Command::new(&*PROGRAM);
    command.arg(library_folder().join("libsubtexel_c.so"));
    command
}
