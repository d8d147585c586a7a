//! Tests that run `subtexel-bench` and read its JSON.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use subtexel::Method;
use tempfile::tempdir;

fn bench(args: &[&str]) -> Value {
    let folder = tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_subtexel-bench"));
    let output = command
        .args(args)
        .args(["--json", "out.json"])
        .current_dir(&folder)
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    println!("{}", String::from_utf8_lossy(&output.stdout));
    serde_json::from_slice(&std::fs::read(folder.path().join("out.json")).unwrap()).unwrap()
}

fn result<'a>(run: &'a Value, name: &str) -> &'a Value {
    let results = run["results"].as_array().unwrap();
    results
        .iter()
        .find(|result| result["name"] == name)
        .unwrap_or_else(|| panic!("{name} is not in {run}"))
}

#[test]
fn every_contender_is_timed_or_says_why_not() {
    let broken = tempdir().unwrap();
    std::fs::write(broken.path().join("accumulate.wgsl"), "not a shader").unwrap();
    let broken = broken.path().to_str().unwrap();
    let json = bench(&[
        "time",
        "--sizes",
        "96x64:144x96",
        "--seconds",
        "0",
        "--masks",
        "--shaders",
        broken,
    ]);

    let run = &json["times"][0];
    for name in Method::ALL.map(Method::name).into_iter().chain(["FSR 3.1"]) {
        let timing = result(run, name);
        assert!(
            timing["gpu_ms"].is_f64() && timing["memory_mib"].as_f64() > Some(0.0),
            "{timing}"
        );
    }
    let fsr2 = result(run, "FSR 2.2");
    assert!(
        fsr2["gpu_ms"].is_f64() != fsr2["error"].is_string(),
        "{fsr2}"
    );
    let label = std::path::Path::new(broken).file_name().unwrap().display();
    assert!(result(run, &format!("temporal ({label})"))["error"].is_string());
}

#[test]
#[ignore = "needs SUBTEXEL_DATA"]
fn fsr3_scores_as_it_is_known_to_and_every_method_beats_it() {
    let known = [
        ("yard-moving", 29.03, 27.53),
        ("yard-still", 28.18, 56.71),
        ("blender-ship", 29.60, 32.35),
    ];
    let data = PathBuf::from(std::env::var_os("SUBTEXEL_DATA").unwrap()).join("sequences");
    let folders = known.map(|(name, ..)| data.join(name).to_str().unwrap().to_owned());
    let json = bench(&["score", &folders[0], &folders[1], &folders[2]]);

    let runs = json["scores"].as_array().unwrap();
    assert_eq!(runs.len(), known.len());
    for (run, (name, psnr, stability)) in runs.iter().zip(known) {
        let fsr3 = result(run, "FSR 3.1");
        assert!(
            (fsr3["psnr"].as_f64().unwrap() - psnr).abs() < 0.2,
            "{name}: {fsr3}"
        );
        assert!(
            (fsr3["stability"].as_f64().unwrap() - stability).abs() < 0.5,
            "{name}: {fsr3}"
        );
        assert_eq!(run["moving"], name != "yard-still");
    }
    for (run, method) in runs
        .iter()
        .flat_map(|run| Method::ALL.map(|method| (run, method)))
    {
        let gain = &result(run, method.name())["gain"];
        assert!(
            gain["psnr"].as_f64().unwrap() > 0.0,
            "{method} on {}: {gain}",
            run["sequence"]
        );
    }
}
