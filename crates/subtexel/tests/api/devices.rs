//! The least that a device must offer, and what happens with less.

use std::process::Command;

use crate::support::*;

#[test]
fn this_adapter_runs_every_method() {
    assert_eq!(check_support(&gpu().adapter), Ok(()));
    assert_eq!(Method::available(&gpu().adapter), Method::ALL);
    assert!(
        gpu()
            .adapter
            .features()
            .contains(preferred_features(&gpu().adapter))
    );
}

#[test]
fn a_device_without_room_for_the_weights_falls_back_with_a_warning() {
    let Context { gpu, pipelines } = Context::limited_to(wgpu::Limits {
        max_uniform_buffer_binding_size: 1024,
        ..Default::default()
    });
    let expected = Rig::new(Method::Temporal, SIZE).play(&detail, 3).picture();
    for method in [Method::Full, Method::Lite] {
        let mut rig = Rig::on(&gpu, &pipelines, &config(method, SIZE));
        assert_eq!(rig.upscaler.method(), Method::Temporal);
        let words = [method.name(), "temporal", "max_uniform_buffer_binding_size"];
        assert!(
            warnings()
                .iter()
                .any(|text| words.iter().all(|word| text.contains(word)))
        );
        rig.play(&detail, 2).upscaler.set_method(method);
        assert_eq!(rig.upscaler.method(), Method::Temporal);
        assert!(rig.play(&detail, 1).picture() == expected);
    }
}

#[test]
fn a_device_that_can_run_nothing_is_told_why() {
    let Context { pipelines, .. } = Context::limited_to(wgpu::Limits {
        max_storage_textures_per_shader_stage: 0,
        ..Default::default()
    });
    let error = Upscaler::new(&pipelines, &Config::new(SIZE, SIZE))
        .err()
        .unwrap();
    assert_eq!((error.input, error.got.as_str()), ("device", "0"));
    assert!(
        error
            .needed
            .contains("max_storage_textures_per_shader_stage")
    );
}

/// Every method, with and without alpha, through every pass.
fn run_every_kernel_on_webgpu_defaults() {
    let Context { gpu, pipelines } = Context::limited_to(wgpu::Limits::default());
    for method in Method::TEMPORAL {
        for alpha in [false, true] {
            let mut rig = Rig::on(
                &gpu,
                &pipelines,
                &Config {
                    alpha,
                    ..config(method, SIZE)
                },
            );
            let first = rig.play(&detail, 1).error(&detail);
            for &usage in Role::Output.usages() {
                rig.retarget(Format::Rgba16Float, usage)
                    .play_with(&detail, 8, sharpened);
                rig.play_with(&detail, 1, reactive)
                    .play_with(&detail, 1, transparency);
            }
            assert_at_most!(rig.error(&detail), 0.8 * first, "{method}, alpha {alpha}");
        }
    }
}

/// The layer writes to standard output, so the test runs itself again to read that.
#[test]
fn webgpu_defaults_are_enough_and_the_validation_layer_is_silent() {
    const IS_CHILD: &str = "SUBTEXEL_TEST_CHILD";
    if std::env::var_os(IS_CHILD).is_some() {
        return run_every_kernel_on_webgpu_defaults();
    }
    let name = "devices::webgpu_defaults_are_enough_and_the_validation_layer_is_silent";
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", name])
        .envs([
            (IS_CHILD, "1"),
            ("WGPU_VALIDATION", "1"),
            ("WGPU_DEBUG", "0"),
            ("VK_LOADER_DEBUG", "layer"),
        ])
        .output()
        .unwrap();
    let [printed, loader_log] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(
        output.status.success() && printed.contains("1 passed"),
        "{printed}"
    );
    assert!(!printed.contains("Validation"), "{printed}");
    if gpu().adapter.get_info().backend == wgpu::Backend::Vulkan {
        let inserted =
            |line: &str| line.contains("Insert") && line.contains("VK_LAYER_KHRONOS_validation");
        assert!(
            loader_log.lines().any(inserted),
            "the validation layer is not installed"
        );
    }
}
