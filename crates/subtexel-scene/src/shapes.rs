//! Building meshes from simple shapes. Lengths and, unless said otherwise, uvs are in metres.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{Vec2, Vec3, vec2, vec3};

use crate::{Mesh, Vertex};

/// A mesh being put together.
pub(crate) struct Shapes {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    color: Vec3,
}

impl Shapes {
    pub fn new() -> Self {
        Self {
            vertices: Vec::new(),
            indices: Vec::new(),
            color: Vec3::ONE,
        }
    }

    pub fn finish(&mut self) -> Arc<Mesh> {
        use std::mem::take;
        Mesh::new(take(&mut self.vertices), take(&mut self.indices))
    }

    /// Sets the vertex colour of the shapes that follow.
    pub fn color(&mut self, color: Vec3) -> &mut Self {
        self.color = color;
        self
    }

    /// A sheet of `cells`. `point` maps the unit square, y down, to position, normal and uv.
    pub fn sheet(
        &mut self,
        cells: [u32; 2],
        point: impl Fn(Vec2) -> (Vec3, Vec3, Vec2),
    ) -> &mut Self {
        let [columns, rows] = cells;
        for row in 0..=rows {
            for column in 0..=columns {
                let at = vec2(column as f32 / columns as f32, row as f32 / rows as f32);
                let (position, normal, uv) = point(at);
                let here = self.vertices.len() as u32;
                self.vertices.push(Vertex {
                    position,
                    normal,
                    uv,
                    occlusion_uv: uv,
                    color: self.color.extend(1.0).into(),
                });
                if row < rows && column < columns {
                    let below = here + columns + 1;
                    self.indices
                        .extend([here, below, here + 1, here + 1, below, below + 1]);
                }
            }
        }
        self
    }

    /// A rectangle with sides `right` and `up` that shows its texture once.
    pub fn card(&mut self, center: Vec3, right: Vec3, up: Vec3) -> &mut Self {
        self.rectangle(center, right, up, Vec2::ONE)
    }

    /// A rectangle with sides `right` and `up`.
    pub fn panel(&mut self, center: Vec3, right: Vec3, up: Vec3) -> &mut Self {
        self.rectangle(center, right, up, vec2(right.length(), up.length()))
    }

    fn rectangle(&mut self, center: Vec3, right: Vec3, up: Vec3, uv_size: Vec2) -> &mut Self {
        let normal = right.cross(up).normalize();
        self.sheet([1, 1], |at| {
            let position = center + right * (at.x - 0.5) + up * (0.5 - at.y);
            (position, normal, at * uv_size)
        })
    }

    /// A level square about the origin.
    pub fn floor(&mut self, side: f32) -> &mut Self {
        // Small triangles keep interpolation accurate near the camera.
        self.sheet([16, 16], |at| {
            let point = (at - 0.5) * side;
            (vec3(point.x, 0.0, point.y), Vec3::Y, point)
        })
    }

    /// A triangle with its base along `right`.
    pub fn spike(&mut self, base: Vec3, right: Vec3, tip: Vec3) -> &mut Self {
        let normal = right.cross(tip - base).normalize();
        self.sheet([1, 1], |at| {
            let across = (at.x - 0.5) * at.y;
            let uv = vec2(across * right.length(), at.y * tip.distance(base));
            (tip.lerp(base, at.y) + right * across, normal, uv)
        })
    }

    pub fn cuboid(&mut self, center: Vec3, size: Vec3) -> &mut Self {
        let (x, y, z) = (Vec3::X, Vec3::Y, Vec3::Z);
        for (right, up) in [(x, y), (-x, y), (z, y), (-z, y), (x, z), (x, -z)] {
            self.panel(
                center + right.cross(up) * size / 2.0,
                right * size,
                up * size,
            );
        }
        self
    }

    /// An open tube whose radius goes from `radii[0]` to `radii[1]`.
    pub fn cone(&mut self, from: Vec3, to: Vec3, radii: [f32; 2], sides: u32) -> &mut Self {
        let length = from.distance(to);
        let axis = (to - from) / length;
        let (first, second) = axis.any_orthonormal_pair();
        let slope = axis * (radii[0] - radii[1]) / length;
        let girth = TAU * radii[0].max(radii[1]);
        self.sheet([sides, 1], |at| {
            let outward = first * (at.x * TAU).cos() + second * (at.x * TAU).sin();
            let radius = radii[1] + (radii[0] - radii[1]) * at.y;
            let position = to.lerp(from, at.y) + outward * radius;
            (position, outward + slope, at * vec2(girth, length))
        })
    }

    /// A tube with no more sides than its thickness needs.
    pub fn rod(&mut self, from: Vec3, to: Vec3, radius: f32) -> &mut Self {
        let sides = (3.0 + radius * 70.0).min(16.0) as u32;
        self.cone(from, to, [radius; 2], sides)
    }

    /// Rods along `path`, which takes 0 to 1.
    pub fn curve(&mut self, pieces: u32, radius: f32, path: impl Fn(f32) -> Vec3) -> &mut Self {
        for piece in 0..pieces {
            let [from, to] = [piece, piece + 1].map(|end| path(end as f32 / pieces as f32));
            self.rod(from, to, radius);
        }
        self
    }

    /// Turns a `profile` of (radius, height) points, listed from the bottom, about the y axis.
    pub fn lathe(&mut self, base: Vec3, profile: &[(f32, f32)], sides: u32) -> &mut Self {
        for pair in profile.windows(2) {
            let (low, high) = (Vec2::from(pair[0]), Vec2::from(pair[1]));
            let facing = -(high - low).perp().normalize();
            self.sheet([sides, 1], |at| {
                let (outward, point) = (heading(at.x * TAU), high.lerp(low, at.y));
                let around = at.x * TAU * low.x.max(high.x);
                (
                    base + outward * point.x + Vec3::Y * point.y,
                    outward * facing.x + Vec3::Y * facing.y,
                    vec2(around, at.y * low.distance(high)),
                )
            });
        }
        self
    }

    pub fn ball(&mut self, center: Vec3, radius: f32) -> &mut Self {
        let rings = (3.0 + radius * 30.0).min(14.0) as u32;
        self.sheet([2 * rings, rings], |at| {
            let (ring, height) = (at.y * PI).sin_cos();
            let normal = heading(at.x * TAU) * ring + Vec3::Y * height;
            (
                center + normal * radius,
                normal,
                at * vec2(TAU, PI) * radius,
            )
        })
    }
}

/// The level direction that +z takes when turned by `angle` about y.
pub(crate) fn heading(angle: f32) -> Vec3 {
    vec3(angle.sin(), 0.0, angle.cos())
}
