//! The headers, and the files that build systems read.

use std::{fs, path::Path, process::Command};

use crate::{crate_folder, library_folder, run};

#[test]
fn the_committed_headers_are_what_the_source_generates() {
    let generated = tempfile::tempdir().unwrap();
    run(Command::new(env!("CARGO"))
        .args(["run", "--quiet", "--locked", "--manifest-path"])
        .arg(crate_folder().join("header/Cargo.toml"))
        .arg("--target-dir")
        .arg(Path::new(env!("CARGO_TARGET_TMPDIR")).join("header"))
        .arg(generated.path()));
    for name in ["subtexel.h", "subtexel_fidelityfx.h"] {
        let [committed, current] = [&crate_folder().join("include"), generated.path()]
            .map(|folder| fs::read_to_string(folder.join(name)).unwrap());
        assert!(
            committed == current,
            "{name} is stale; its opening lines say how to write it anew"
        );
    }
}

#[test]
fn an_installation_links_through_pkg_config_and_cmake_after_being_moved() {
    let folder = tempfile::tempdir().unwrap();
    let [first, prefix, build] =
        ["first place", "prefix", "build"].map(|it| folder.path().join(it));
    run(Command::new(crate_folder().join("install.sh")).args([&first, &library_folder()]));
    fs::rename(first, &prefix).unwrap();
    let (version, source) = (
        env!("CARGO_PKG_VERSION"),
        crate_folder().join("tests/installed"),
    );

    let flags = run(Command::new("pkg-config")
        .env("PKG_CONFIG_PATH", prefix.join("lib/pkgconfig"))
        .args(["--cflags", "--libs", &format!("subtexel = {version}")]));
    let program = folder.path().join("with_pkg_config");
    run(Command::new("cc")
        .args(["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-o"])
        .args([&program, &source.join("version.c")])
        .args(flags.split_whitespace()));
    let printed = run(Command::new(program).env("LD_LIBRARY_PATH", prefix.join("lib")));
    assert_eq!(printed.trim(), version);

    run(Command::new("cmake")
        .env("CMAKE_PREFIX_PATH", &prefix)
        .arg(format!("-DWANTED_VERSION={version}"))
        .args([Path::new("-S"), &source, Path::new("-B"), &build]));
    run(Command::new("cmake").arg("--build").arg(&build));
    for name in ["with_shared", "with_static"] {
        let printed = run(Command::new(build.join(name)).env_remove("LD_LIBRARY_PATH"));
        assert_eq!(printed.trim(), version);
    }
}
