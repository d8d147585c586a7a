//! What another executor is told to do, which needs no GPU.

use proptest::{prelude::*, sample::select};
use subtexel::backend::{self, Access, Arithmetic, Capabilities, Owned, Plan, Resource, Timeline};

use crate::support::*;

/// Checks a plan as a strict graphics API would.
fn assert_runnable(plan: &Plan, timeline: &Timeline, frame: &Frame<'_, Described>) {
    assert_eq!(plan.constants().len(), backend::CONSTANTS_BYTES);
    assert!(plan.passes.len() <= Plan::MAX_PASSES);
    let info = |role| {
        frame
            .image(role)
            .expect("a plan binds only what the frame has")
            .texture
            .info
    };
    let mut written = Vec::new();
    for pass in &plan.passes {
        let bindings = pass.kernel.bindings();
        assert_eq!(bindings.len(), pass.resources.len());
        assert!(!pass.workgroups().contains(&0));
        for (&resource, (name, access)) in pass.resources.iter().zip(bindings) {
            match (resource, access) {
                (Resource::Buffer, _) => {
                    assert!(access == Access::Buffer && timeline.buffer_bytes().is_some())
                }
                (Resource::Caller(role), Access::Store(format)) => {
                    assert!(role.is_output() && info(role).usage.contains(Usages::STORAGE_BINDING));
                    assert_eq!(info(role).format.remove_srgb_suffix(), format);
                }
                (Resource::Caller(role), _) => {
                    assert!(!role.is_output() && info(role).usage.contains(Usages::TEXTURE_BINDING))
                }
                (Resource::Owned(owned), Access::Store(format)) => {
                    assert_eq!(timeline.layout(owned).unwrap().format, format)
                }
                (Resource::Owned(owned), _) => {
                    let is_fresh =
                        !owned.is_scratch() || owned == Owned::Blank || written.contains(&resource);
                    assert!(
                        timeline.layout(owned).is_some() && is_fresh,
                        "{name} is stale"
                    );
                }
            }
            if matches!(access, Access::Store(_)) {
                assert_eq!(
                    pass.resources
                        .iter()
                        .filter(|&&other| other == resource)
                        .count(),
                    1
                );
                written.push(resource);
            }
        }
        if let Some((role, format)) = pass.kernel.attachment() {
            assert!(
                info(role).format == format && info(role).usage.contains(Usages::RENDER_ATTACHMENT)
            );
            written.push(Resource::Caller(role));
        }
    }
    for role in Role::ALL
        .into_iter()
        .filter(|&role| role.is_output() && frame.image(role).is_some())
    {
        assert_eq!(
            written
                .iter()
                .filter(|&&each| each == Resource::Caller(role))
                .count(),
            1,
            "{role:?}"
        );
    }
}

/// A frame with each optional part that has its bit set in `parts`.
fn frame_with<'a>(textures: &'a Descriptions, config: &Config, parts: u16) -> Frame<'a, Described> {
    let has = |bit: u16| parts >> bit & 1 == 1;
    let image = |role: Role| has(role as u16).then(|| textures.image(role));
    Frame {
        motion: image(Role::Motion).or((!has(0)).then(|| textures.image(Role::Motion))),
        camera: has(0).then_some(STILL_CAMERA),
        reactive: image(Role::Reactive),
        transparency: image(Role::Transparency),
        exposure: image(Role::Exposure).map_or(Exposure::Automatic, Exposure::Texture),
        opaque: image(Role::Opaque),
        output_depth: image(Role::OutputDepth),
        output_motion: image(Role::OutputMotion),
        sharpness: has(11).then_some(0.5),
        debug_view: has(12).then_some(DebugView::Masks),
        reset: has(13),
        ..textures.frame(config)
    }
}

fn formats_and_usages() -> impl Strategy<Value = Vec<(Format, Usages)>> {
    Role::ALL
        .map(|role| (select(role.formats()), select(role.usages())))
        .to_vec()
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn any_mix_of_features_formats_and_methods_gives_a_sound_plan(
        choices in formats_and_usages(),
        alpha in any::<bool>(),
        frames in proptest::collection::vec((select(&Method::ALL[..]), any::<u16>()), 1..6),
    ) {
        let config = Config { alpha, ..config(frames[0].0, [37, 21]) };
        let (mut timeline, mut textures) = (timeline(&config), Descriptions::new(SIZE));
        for (texture, (format, usage)) in textures.0.iter_mut().zip(choices) {
            let is_drawn = texture.role.is_output() && format.has_depth_aspect();
            (texture.info.format, texture.info.usage) = (format, if is_drawn { Usages::RENDER_ATTACHMENT } else { usage });
        }
        for (method, parts) in frames {
            let frame = frame_with(&textures, &config, parts);
            timeline.set_method(method);
            let previewed = timeline.preview(&frame).unwrap();
            let wants_dump = parts >> 14 == 3;
            if wants_dump {
                timeline.request_dump();
            }
            let plan = timeline.advance(&frame).unwrap();
            assert_runnable(&plan, &timeline, &frame);
            prop_assert!(plan.passes.starts_with(&previewed.passes));
            prop_assert_eq!(plan.diagnostics.is_some(), wants_dump);
        }
    }

    #[test]
    fn a_wrong_texture_in_any_role_is_named_and_changes_nothing(
        method in select(&Method::ALL[..]),
        role in select(&Role::ALL[..Role::OutputMask as usize]),
        fault in 0..7,
    ) {
        let config = config(method, SIZE);
        let (good, mut bad) = (Descriptions::new(SIZE), Descriptions::new(SIZE));
        let info = &mut bad.0[role as usize].info;
        let got = match fault {
            0 => { info.format = Format::Rgba8Sint; "Rgba8Sint" }
            1 => { info.usage = Usages::COPY_DST; "COPY_DST" }
            2 => { info.size[1] = 0; ", 0]" }
            3 => { info.samples = 2; "2 samples" }
            4 => { info.is_2d = false; "D3" }
            5 => { info.layers = 0; "layer 0" }
            _ => { info.mip_levels = 0; "level 0" }
        };
        let every_texture = (1 << Role::ALL.len()) - 1;
        let [good, bad] = [&good, &bad].map(|textures| frame_with(textures, &config, every_texture));
        let mut timeline = timeline(&config);
        timeline.advance(&good).unwrap();
        let expected = timeline.preview(&good).unwrap();
        let error = timeline.advance(&Frame { reset: true, ..bad }).unwrap_err();
        prop_assert!(error.input == role.name() && error.got.contains(got), "{}", error);
        let next = timeline.advance(&good).unwrap();
        prop_assert!(next.constants() == expected.constants() && next.passes == expected.passes);
    }

    #[test]
    fn no_numbers_make_a_frame_panic(
        method in select(&Method::ALL[..]),
        wrong in proptest::collection::vec((0..12, proptest::num::f32::ANY, prop_oneof![0..70u32, any::<u32>()]), 1..3),
    ) {
        let (config, textures) = (config(method, SIZE), Descriptions::new(SIZE));
        let (mut timeline, mut frame) = (timeline(&config), frame_with(&textures, &config, 0x7ff));
        let mut camera = STILL_CAMERA;
        for (field, number, whole) in wrong {
            let axis = whole as usize % 2;
            match field {
                0 => frame.render_size[axis] = whole,
                1 => frame.output_size[axis] = whole,
                2 => frame.color.origin[axis] = whole,
                3 => frame.output.mip_level = whole,
                4 => frame.jitter[axis] = number,
                5 => frame.motion_scale[axis] = number,
                6 => frame.pre_exposure = number,
                7 => frame.reactive_scale = number,
                8 => frame.reactive_options.scale = number,
                9 => frame.source = Some(SourceRect { origin: [number, 0.0], size: [whole as f32, 32.0] }),
                10 => camera.view[whole as usize % 4][whole as usize / 4 % 4] = number,
                _ => camera.projection[whole as usize % 4][whole as usize / 4 % 4] = number,
            }
        }
        frame.camera = Some(camera);
        timeline.request_dump();
        match timeline.advance(&frame) {
            Ok(plan) => {
                assert_runnable(&plan, &timeline, &frame);
                let dump = plan.diagnostics.unwrap();
                prop_assert!(dump.to_json().contains(method.name()) && dump.to_string().contains(method.name()));
            }
            Err(error) => prop_assert!(!error.needed.is_empty() && !error.got.is_empty()),
        }
    }

    #[test]
    fn new_sizes_need_no_new_shader_or_texture_and_keep_the_history(
        method in select(&Method::ALL[..]),
        parts in 0..1u16 << 13,
        sizes in proptest::collection::vec(([22..=44u32, 22..=44], [44..=64u32, 44..=64]), 8),
    ) {
        let config = Config { max_render_size: SIZE, ..config(method, SIZE) };
        let (mut timeline, textures) = (timeline(&config), Descriptions::new(SIZE));
        let mut needs = Vec::new();
        for (index, (render_size, output_size)) in (1..).zip(sizes) {
            timeline.request_dump();
            let plan = timeline.advance(&Frame { render_size, output_size, ..frame_with(&textures, &config, parts) }).unwrap();
            let kernels: Vec<_> = plan.passes.iter().map(|pass| pass.kernel).collect();
            needs.push((kernels, Owned::ALL.map(|owned| timeline.layout(owned)), timeline.buffer_bytes()));
            prop_assert_eq!(plan.diagnostics.unwrap().frames_since_reset, if method.is_temporal() { index } else { 1 });
        }
        needs.dedup();
        prop_assert_eq!(needs.len(), 1);
    }
}

#[test]
fn matrices_are_chosen_only_where_the_shader_can_use_them() {
    let choice = |max_subgroup_size, sides: &[u32]| {
        Capabilities {
            max_subgroup_size,
            half_matrix_sides: sides.to_vec(),
            ..webgpu_defaults()
        }
        .arithmetic()
    };
    assert_eq!(choice(32, &[8, 16, 32]), Arithmetic::Matrices(16));
    assert_eq!(choice(16, &[8]), Arithmetic::Matrices(8));
    assert_eq!(
        [choice(64, &[16]), choice(32, &[32]), choice(32, &[])],
        [Arithmetic::Int8; 3]
    );
}

#[test]
fn a_device_with_room_for_only_the_smaller_network_runs_that() {
    let lite = backend::built_in_model(Method::Lite).unwrap();
    let max_uniform_bytes = backend::weights(Arithmetic::Int8, &lite).len() as u64;
    let capabilities = Capabilities {
        max_uniform_bytes,
        ..webgpu_defaults()
    };
    let mut timeline = Timeline::new(&capabilities, &config(Method::Full, SIZE)).unwrap();
    assert_eq!(timeline.config().method, Method::Lite);
    let warnings = timeline.take_warnings();
    assert!(matches!(
        warnings[..],
        [Warning::Fallback {
            asked: Method::Full,
            running: Method::Lite,
            ..
        }]
    ));
}

#[test]
fn a_history_too_large_for_its_buffer_is_refused() {
    let capabilities = Capabilities {
        max_texture_size: 1 << 15,
        ..webgpu_defaults()
    };
    let new = |method| Timeline::new(&capabilities, &config(method, [1 << 15; 2]));
    assert_eq!(new(Method::Temporal).unwrap_err().input, "max_output_size");
    let mut timeline = new(Method::Spatial).unwrap();
    timeline.set_method(Method::Full);
    assert_eq!(
        (timeline.config().method, timeline.take_warnings().len()),
        (Method::Spatial, 1)
    );
}
