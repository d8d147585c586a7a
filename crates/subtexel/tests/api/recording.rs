//! Encoders, submissions, and timestamps.

use crate::support::*;

#[test]
fn many_frames_of_two_cameras_may_share_one_submission() {
    const FRAMES: u32 = 20;
    let other_view = moving(noise(5, 3.0), [-0.8, 0.2]);
    for method in Method::ALL {
        let cameras = || [SIZE, [50, 30]].map(|size| Rig::new(method, size));
        let [mut main, mut half_rate] = cameras();
        let mut encoder = gpu().encoder();
        let mut record = |rig: &mut Rig, scene: &dyn Scene| {
            let inputs = rig.render(&scene);
            rig.upscaler
                .encode(&mut encoder, &inputs.frame(&rig.output))
                .unwrap();
        };
        for frame in 0..FRAMES {
            record(&mut main, &two_layers());
            if frame % 2 == 0 {
                record(&mut half_rate, &other_view);
            }
        }
        gpu().queue.submit([encoder.finish()]);

        let [mut main_alone, mut half_rate_alone] = cameras();
        assert!(
            main.picture() == main_alone.play(&two_layers(), FRAMES).picture(),
            "{method}"
        );
        assert!(
            half_rate.picture() == half_rate_alone.play(&other_view, FRAMES / 2).picture(),
            "{method}"
        );
    }
}

#[test]
fn two_eyes_may_share_array_textures_and_one_submission() {
    const FRAMES: usize = 4;
    let scenes: [&dyn Scene; 2] = [&two_layers(), &moving(noise(5, 3.0), [-0.8, 0.2])];
    let eye = |layer| Place {
        origin: [0, 0],
        layer,
        mip_level: 0,
    };
    for method in Method::ALL {
        let [mut eyes, mut alone] = [(); 2].map(|()| [(); 2].map(|()| Rig::new(method, SIZE)));
        let output = Atlas::new(&eyes[0].output, eye(0));
        let mut encoder = gpu().encoder();
        for _ in 0..FRAMES {
            let inputs = [0, 1].map(|i| alone[i].render(&scenes[i]));
            let [color, depth, motion] = [0, 1, 2].map(|role| {
                let [left, right] = inputs
                    .each_ref()
                    .map(|each| [&each.color, &each.depth, &each.motion][role]);
                Atlas::holding(left, eye(0)).also_holding(right, eye(1))
            });
            for (i, layer) in [(0, 0), (1, 1)] {
                alone[i].upscale(&inputs[i], unchanged);
                let [color, depth, motion, output] =
                    [&color, &depth, &motion, &output].map(|atlas| Image {
                        layer,
                        ..atlas.image()
                    });
                let frame = Frame {
                    color,
                    depth: Some(depth),
                    motion: Some(motion),
                    ..inputs[i].frame(output.texture)
                };
                eyes[i]
                    .upscaler
                    .encode(&mut encoder, &Frame { output, ..frame })
                    .unwrap();
            }
        }
        gpu().queue.submit([encoder.finish()]);
        for (rig, layer) in alone.iter().zip(0..) {
            assert!(output.read(eye(layer), SIZE) == rig.picture(), "{method}");
        }
    }
}

#[test]
fn dropped_encoders_leak_nothing_and_a_reset_recovers() {
    let mut rig = Rig::new(Method::Temporal, SIZE);
    let (memory, inputs) = (rig.upscaler.memory(), rig.render(&detail));
    for _ in 0..41 {
        let frame = inputs.frame(&rig.output);
        rig.upscaler.encode(&mut gpu().encoder(), &frame).unwrap();
    }
    assert_eq!(rig.upscaler.memory(), memory);
    rig.upscale(&inputs, |frame, _| frame.reset = true)
        .play(&detail, 3);
    assert!(rig.picture() == Rig::new(Method::Temporal, SIZE).play(&detail, 4).picture());
}

#[test]
fn preparing_records_nothing_and_keeps_the_history() {
    let mut rig = Rig::new(Method::Temporal, SIZE);
    let inputs = rig.play(&detail, 3).render(&detail);
    let frame = Frame {
        reset: true,
        ..inputs.frame(&rig.output)
    };
    rig.upscaler.prepare(&frame).unwrap();
    rig.upscale(&inputs, unchanged);
    assert!(rig.picture() == Rig::new(Method::Temporal, SIZE).play(&detail, 4).picture());
}

#[test]
fn every_pass_is_named_and_given_its_timestamps() {
    const FIRST: u32 = 3;
    let device = &gpu().device;
    let query_set = device.create_query_set(&wgpu::QuerySetDescriptor {
        label: None,
        ty: wgpu::QueryType::Timestamp,
        count: FIRST + Timestamps::MAX_QUERIES,
    });
    let timestamps = Some(Timestamps {
        query_set: &query_set,
        first: FIRST,
    });
    let (storage, attachment) = (Usages::STORAGE_BINDING, Usages::RENDER_ATTACHMENT);
    for (usage, exposure, sharpness, names) in [
        (storage, Exposure::Value(1.0), None, &["accumulate"][..]),
        (
            storage,
            Exposure::Automatic,
            Some(0.5),
            &["exposure", "accumulate", "sharpen"],
        ),
        (
            attachment,
            Exposure::Automatic,
            None,
            &["exposure", "accumulate", "draw"],
        ),
    ] {
        let play = |timestamps| {
            let mut rig = Rig::new(Method::Temporal, SIZE);
            let inputs = rig.retarget(Format::Rgba16Float, usage).render(&detail);
            let output = rig.output.clone();
            rig.submit(&Frame {
                exposure,
                sharpness,
                timestamps,
                ..inputs.frame(&output)
            });
            assert_eq!(rig.upscaler.pass_names(), names);
            rig.picture()
        };
        assert!(play(timestamps) == play(None));

        let queries = 2 * names.len() as u32;
        let ticks = resolve(&query_set, FIRST..FIRST + queries);
        assert!(ticks.iter().all(|&tick| tick > 0), "{names:?}: {ticks:?}");
    }
}

fn resolve(query_set: &wgpu::QuerySet, queries: std::ops::Range<u32>) -> Vec<u64> {
    use wgpu::BufferUsages as Usages;
    let size = queries.len() as u64 * u64::from(wgpu::QUERY_SIZE);
    let usages = [
        Usages::QUERY_RESOLVE | Usages::COPY_SRC,
        Usages::MAP_READ | Usages::COPY_DST,
    ];
    let [resolved, readable] = usages.map(|usage| {
        gpu().device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    });
    let mut encoder = gpu().encoder();
    encoder.resolve_query_set(query_set, queries, &resolved, 0);
    encoder.copy_buffer_to_buffer(&resolved, 0, &readable, 0, size);
    let (sender, mapped) = std::sync::mpsc::channel();
    encoder.map_buffer_on_submit(&readable, wgpu::MapMode::Read, .., move |result| {
        sender.send(result).unwrap()
    });
    gpu().queue.submit([encoder.finish()]);
    gpu().wait().unwrap();
    mapped.recv().unwrap().unwrap();
    bytemuck::cast_slice(&readable.get_mapped_range(..)).to_vec()
}
