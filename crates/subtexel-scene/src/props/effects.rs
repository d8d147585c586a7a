//! Things that bend, flicker or change without moving.

use glam::{Affine2, Mat4, Vec2, Vec3, vec3, vec4};

use super::street;
use crate::shapes::Shapes;
use crate::{Emitter, Lamp, Material, Part, Scene};

/// A glowing board whose picture scrolls by `velocity` uv a second, with no motion vectors.
pub(crate) fn add_screen(
    scene: &mut Scene,
    at: Mat4,
    face: Material,
    size: [f32; 2],
    velocity: Vec2,
) {
    let face = Material {
        reactive: 0.8,
        ..face
    };
    let [legs, screen] = street::board(face, size, 0.8).map(|part| part.moved(at));
    scene.objects.push(Box::new(move |time| {
        let mut screen = screen.clone();
        screen.material.uv_transform = Affine2::from_translation((velocity * time).fract());
        vec![legs.clone(), screen]
    }));
}

/// A waving flag on a pole.
pub(crate) fn add_flag(scene: &mut Scene, at: Mat4, height: f32, cloth: Material) {
    let top = Vec3::Y * height;
    let mut pole = Shapes::new();
    pole.rod(Vec3::ZERO, top, 0.025).ball(top, 0.06);
    let steel = Material::metal(Vec3::splat(0.8), 0.25);
    scene.add(at, [Part::new(pole.finish(), steel)]);
    let mut sheet = Shapes::new();
    sheet.sheet([16, 6], |uv| {
        (top + vec3(uv.x * 1.4, -0.1 - uv.y * 0.9, 0.0), Vec3::Z, uv)
    });
    let cloth = Material {
        double_sided: true,
        ..cloth
    };
    let flag = Part::new(sheet.finish(), cloth).moved(at);
    scene.objects.push(Box::new(move |time| {
        let mut vertices = flag.vertices().to_vec();
        for vertex in &mut vertices {
            let Vec3 { x, y, .. } = vertex.position;
            let phase = x * 6.0 + y * 2.0 - time * 5.0 + at.w_axis.x;
            vertex.position += vec3(0.0, 0.03 * phase.cos() - 0.1 * x, 0.12 * phase.sin()) * x;
            vertex.normal = vec3(-0.7 * x * phase.cos(), 0.0, 1.0);
        }
        let mut flag = flag.clone();
        flag.deformed = Some(vertices);
        vec![flag]
    }));
}

/// A fire in an iron basket, with sparks, smoke and a flickering light.
pub(crate) fn add_brazier(scene: &mut Scene, position: Vec3) {
    let mut basket = Shapes::new();
    for bar in 0..14 {
        let outward = crate::shapes::heading(bar as f32 * std::f32::consts::TAU / 14.0);
        basket.curve(5, 0.011, |t| {
            outward * (0.1 + (t - 0.42).powi(2) * 0.75) + Vec3::Y * t * 0.95
        });
    }
    let coals = Shapes::new().ball(Vec3::Y * 0.68, 0.13).finish();
    let parts = [
        Part::new(basket.finish(), street::iron()),
        Part::new(coals, Material::glowing(vec3(4.0, 0.7, 0.08))),
    ];
    scene.add(Mat4::from_translation(position), parts);
    let mouth = position + Vec3::Y * 0.8;
    let flames = Emitter {
        reach: vec3(0.11, 0.03, 0.11),
        velocity: Vec3::Y * 0.6,
        scatter: 0.12,
        lifetime: 0.7,
        radius: [0.13, 0.02],
        color: vec4(2.6, 0.7, 0.1, 0.6),
        count: 36,
        ..sparks(mouth)
    };
    (scene.emitters).extend([smoke(mouth + Vec3::Y * 0.5), flames, sparks(mouth)]);
    scene.lamps.push(Box::new(move |time| Lamp {
        position: mouth + Vec3::Y * 0.4,
        color: vec3(2.4, 0.9, 0.22) * (1.0 + 0.25 * (time * 11.0).sin() * (time * 4.7).cos()),
    }));
}

pub(crate) fn sparks(origin: Vec3) -> Emitter {
    Emitter {
        origin,
        reach: Vec3::splat(0.08),
        velocity: Vec3::Y * 1.1,
        scatter: 0.45,
        lift: 0.2,
        lifetime: 1.8,
        radius: [0.018, 0.008],
        color: vec4(16.0, 5.0, 0.9, 1.0),
        additive: true,
        count: 50,
    }
}

pub(crate) fn smoke(origin: Vec3) -> Emitter {
    Emitter {
        velocity: vec3(0.15, 0.55, 0.0),
        scatter: 0.14,
        lift: 0.0,
        lifetime: 3.5,
        radius: [0.15, 0.6],
        color: vec4(0.2, 0.2, 0.22, 0.16),
        additive: false,
        count: 14,
        ..sparks(origin)
    }
}

/// Drops that rise from `origin` and fall back past it.
pub(crate) fn spray(origin: Vec3, brightness: f32) -> Emitter {
    Emitter {
        reach: Vec3::splat(0.02),
        velocity: Vec3::Y * 3.0,
        scatter: 0.65,
        lift: -7.0,
        lifetime: 1.25,
        radius: [0.014, 0.02],
        color: (vec3(0.75, 0.9, 1.0) * brightness).extend(0.7),
        additive: false,
        count: 700,
        ..sparks(origin)
    }
}
