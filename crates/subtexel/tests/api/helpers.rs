//! The helpers that need no GPU.

use std::{collections::VecDeque, time::Duration};

use proptest::prelude::*;

use crate::support::*;

const UHD: [u32; 2] = [3840, 2160];

#[test]
fn quality_modes_have_the_usual_names_sizes_and_phases() {
    let row = |mode: QualityMode| {
        let size = mode.render_size(UHD);
        (
            mode.name(),
            mode.ratio(),
            size,
            jitter_phase_count(size, UHD),
        )
    };
    assert_eq!(
        QualityMode::ALL.map(row),
        [
            ("Native AA", 1.0, [3840, 2160], 8),
            ("Quality", 1.5, [2560, 1440], 18),
            ("Balanced", 1.7, [2258, 1270], 24),
            ("Performance", 2.0, [1920, 1080], 32),
            ("Ultra Performance", 3.0, [1280, 720], 72),
        ]
    );
    assert_eq!(QualityMode::Balanced.render_size([170, 17]), [100, 10]);
    assert_eq!(QualityMode::UltraPerformance.render_size([1, 2]), [1, 1]);
    assert_eq!(jitter_phase_count([853, 480], [2560, 1440]), 72);
}

#[test]
fn jitter_is_halton_from_index_one_and_repeats() {
    let halton = [
        [0.5, 3.0],
        [0.25, 6.0],
        [0.75, 1.0],
        [0.125, 4.0],
        [0.625, 7.0],
    ];
    for (index, [x, ninths]) in (0..).zip(halton) {
        let jitter = halton_jitter(index, 32);
        assert_eq!(jitter[0], x - 0.5);
        assert!((jitter[1] - (ninths / 9.0 - 0.5)).abs() < 1e-6);
        assert_eq!(halton_jitter(index + 32, 32), jitter);
    }
}

#[test]
fn mip_bias_is_one_under_the_log_of_the_ratio() {
    assert_eq!(mip_bias(UHD, UHD), -1.0);
    assert_eq!(mip_bias([1920, 1080], UHD), -2.0);
    assert_eq!(mip_bias([1920, 2160], UHD), -1.5);
    let by_method = Method::ALL.map(|method| method.mip_bias([1920, 1080], UHD));
    assert_eq!(by_method, [-2.0, -2.0, -2.0, -1.0]);
}

#[test]
fn motion_units_scale_to_render_pixels() {
    assert_eq!(MotionUnit::Pixels.scale([200, 100]), [1.0, 1.0]);
    assert_eq!(MotionUnit::Uv.scale([200, 100]), [200.0, 100.0]);
    assert_eq!(MotionUnit::Ndc.scale([200, 100]), [100.0, -50.0]);
}

#[test]
fn methods_go_by_their_names() {
    assert_eq!(
        Method::ALL.map(Method::name),
        ["full", "lite", "temporal", "spatial"]
    );
    assert_eq!(Method::default(), Method::Full);
    for method in Method::ALL {
        assert_eq!(method.to_string().to_uppercase().parse(), Ok(method));
        assert!(method.version() >= 1);
    }
    let message = "fast".parse::<Method>().unwrap_err().to_string();
    assert!(
        message.contains("temporal") && message.contains("fast"),
        "{message}"
    );
}

type Matrix = [[f32; 4]; 4];

const PERSPECTIVE: Matrix = [
    [1.2, 0.0, 0.0, 0.0],
    [0.0, 2.1, 0.0, 0.0],
    [0.0, 0.0, 0.0, -1.0],
    [0.0, 0.0, 0.1, 0.0],
];
const OFF_AXIS: Matrix = [
    [0.9, 0.0, 0.0, 0.0],
    [0.0, 1.1, 0.0, 0.0],
    [0.3, -0.2, -1.0, -1.0],
    [0.0, 0.0, -0.1, 0.0],
];
const ORTHOGRAPHIC: Matrix = [
    [0.001, 0.0, 0.0, 0.0],
    [0.0, 0.002, 0.0, 0.0],
    [0.0, 0.0, -0.001, 0.0],
    [0.1, 0.2, 0.0, 1.0],
];

/// A point's place in pixels, y down, and its depth.
fn project(matrix: Matrix, point: [f32; 4], [width, height]: [u32; 2]) -> [f32; 3] {
    let [x, y, z, w] =
        [0, 1, 2, 3].map(|row| (0..4).map(|i| matrix[i][row] * point[i]).sum::<f32>());
    [
        (0.5 + 0.5 * x / w) * width as f32,
        (0.5 - 0.5 * y / w) * height as f32,
        z / w,
    ]
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn jitter_shifts_every_depth_of_every_projection_alike(
        jitter in [-0.5f32..0.5, -0.5f32..0.5],
        size in [1u32..2000, 1u32..2000],
        [x, y] in [-0.4f32..0.4, -0.4f32..0.4],
        decades in -3f32..3.0,
    ) {
        let distance = 10f32.powf(decades);
        let point = [x * distance, y * distance, -distance, 1.0];
        for matrix in [PERSPECTIVE, OFF_AXIS, ORTHOGRAPHIC] {
            let before = project(matrix, point, size);
            let after = project(jitter_projection(matrix, jitter, size), point, size);
            for axis in 0..2 {
                prop_assert!((after[axis] - before[axis] - jitter[axis]).abs() < 0.002);
            }
            prop_assert_eq!(after[2], before[2]);
        }
    }

    #[test]
    fn jitter_stays_inside_the_pixel(index: u32, phases: u32) {
        prop_assert!(halton_jitter(index, phases).iter().all(|shift| shift.abs() <= 0.5));
    }
}

const TARGET: Duration = Duration::from_millis(10);

/// The load of each frame of a GPU that takes `native_load` at ratio 1, and reports 3 frames late.
fn steer(controller: &mut ResolutionController, native_load: f32) -> Vec<f32> {
    let mut in_flight = VecDeque::new();
    let frame = |_| {
        let [width, height] = controller.render_size(UHD);
        let share = (width * height) as f32 / (UHD[0] * UHD[1]) as f32;
        let load = native_load * (0.1 + 0.9 * share);
        in_flight.push_back(TARGET.mul_f32(load));
        if in_flight.len() > 3 {
            controller.update(in_flight.pop_front().unwrap());
        }
        load
    };
    (0..300).map(frame).collect()
}

#[test]
fn the_controller_settles_just_under_its_target_with_late_timings() {
    let mut controller = ResolutionController::new(TARGET, 1.0..=3.0);
    for native_load in [2.5, 4.0, 1.3] {
        let loads = steer(&mut controller, native_load);
        assert!(loads[60..].iter().all(|&load| load <= 1.0), "{loads:?}");
        assert!(loads[200] >= 0.89, "{loads:?}");
        assert!(
            loads[200..].iter().all(|&load| load == loads[200]),
            "{loads:?}"
        );
    }
}

#[test]
fn the_controller_keeps_to_its_range_and_shrugs_off_a_hitch() {
    let mut controller = ResolutionController::new(TARGET, 1.5..=9.0);
    controller.update(Duration::from_secs(5));
    assert!(controller.ratio() < 1.65);
    steer(&mut controller, 100.0);
    assert_eq!(controller.render_size(UHD), [1280, 720]);
    steer(&mut controller, 0.1);
    assert_eq!(controller.render_size(UHD), [2560, 1440]);
}
