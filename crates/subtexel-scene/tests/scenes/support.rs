use std::sync::{LazyLock, Mutex};

use glam::{Quat, Vec3, vec2, vec3};
use subtexel_frames::{Gpu, InputFrame, Picture};
use subtexel_scene::{
    Camera, Clip, ClipSettings, Material, Mesh, Part, Recorder, Scene, Sky, Vertex,
};

pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().unwrap());
/// Shared, because compiling pipelines is most of what a test costs.
static RECORDER: LazyLock<Mutex<Recorder>> = LazyLock::new(|| Mutex::new(Recorder::new(&GPU)));

pub type Frames = Vec<(InputFrame, Option<Picture>)>;

/// Frames at native size with no references.
pub fn settings(size: [u32; 2], frames: u32) -> ClipSettings {
    ClipSettings {
        frames,
        references: 0,
        ..ClipSettings::new(size, size)
    }
}

pub fn record(scene: Scene, settings: ClipSettings) -> Frames {
    let clip = Clip::new(scene, settings);
    let frames: anyhow::Result<Frames> = RECORDER.lock().unwrap().frames(&clip).collect();
    frames.unwrap()
}

/// A black world whose plane z = 0 fills a square picture from -1 to 1.
pub fn flat_stage() -> Scene {
    Scene::new(Sky::uniform(Vec3::ZERO), |_| Camera {
        position: Vec3::Z,
        rotation: Quat::IDENTITY,
        fov_y: std::f32::consts::FRAC_PI_2,
    })
}

/// An unlit square whose red and green run from 0 at its top left to 1.
pub fn ramp(half_side: f32) -> Part {
    let corners = [
        vec2(0.0, 0.0),
        vec2(0.0, 1.0),
        vec2(1.0, 0.0),
        vec2(1.0, 1.0),
    ];
    let vertices = corners.map(|uv| Vertex {
        position: vec3(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0) * half_side,
        normal: Vec3::Z,
        uv,
        occlusion_uv: uv,
        color: [uv.x, uv.y, 1.0, 1.0],
    });
    let mesh = Mesh::new(vertices.into(), vec![0, 1, 2, 2, 1, 3]);
    Part::new(mesh, Material::glowing(Vec3::ONE))
}

/// The median difference between `current`'s reference and the `previous` one warped by `gain`
/// times the motion, over the pixels that move and come from inside the picture.
pub fn warp_error(
    previous: &Picture,
    current: &(InputFrame, Option<Picture>),
    gain: [f32; 2],
) -> f32 {
    let (input, reference) = (&current.0, current.1.as_ref().unwrap());
    let [width, height] = previous.size;
    let mut errors = Vec::new();
    for (index, motion) in (0..).zip(&input.motion).filter(|(_, m)| **m != [0.0; 2]) {
        let (x, y) = (index % width, index / width);
        let (u, v) = (
            x as f32 + motion[0] * gain[0],
            y as f32 + motion[1] * gain[1],
        );
        if u < 0.0 || v < 0.0 || u >= (width - 1) as f32 || v >= (height - 1) as f32 {
            continue;
        }
        let at = |dx, dy| Vec3::from_slice(&previous.pixel(u as u32 + dx, v as u32 + dy));
        let row = |dy| at(0, dy).lerp(at(1, dy), u.fract());
        let warped = row(0).lerp(row(1), v.fract());
        errors.push(warped.distance(Vec3::from_slice(&reference.pixel(x, y))));
    }
    assert!(errors.len() > 200, "only {} pixels move", errors.len());
    errors.sort_by(f32::total_cmp);
    errors[errors.len() / 2]
}

/// Checks that the motion of `frame` carries the reference before it to its own, with at most
/// `share` of the error of no motion, and better than a wrong scale or sign does.
pub fn assert_motion_is_true(scene: Scene, size: [u32; 2], frame: u32, share: f32) {
    let settings = ClipSettings {
        references: 2,
        samples: 8,
        ..settings(size, frame + 1)
    };
    let frames = record(scene, settings);
    let [.., (_, Some(previous)), current] = &frames[..] else {
        panic!("the last two frames have references");
    };
    let error = warp_error(previous, current, [1.0; 2]);
    let unwarped = warp_error(previous, current, [0.0; 2]);
    assert!(error < unwarped * share, "{error} against {unwarped}");
    for gain in [[0.7; 2], [1.3; 2], [-1.0, 1.0], [1.0, -1.0]] {
        let wrong = warp_error(previous, current, gain);
        assert!(error < wrong, "{error} against {wrong} at {gain:?}");
    }
}
