//! Indexed triangle meshes.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Mat4, Vec2, Vec3};

/// A vertex as the GPU reads it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Vertex {
    /// In the mesh's own space.
    pub position: Vec3,
    /// Of any length.
    pub normal: Vec3,
    /// For every map but occlusion.
    pub uv: Vec2,
    /// For the occlusion map.
    pub occlusion_uv: Vec2,
    /// Linear RGBA.
    pub color: [f32; 4],
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// The smallest box that holds `points`.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let (mut min, mut max) = (Vec3::MAX, Vec3::MIN);
        for point in points {
            (min, max) = (min.min(point), max.max(point));
        }
        Self { min, max }
    }

    /// The middle of the box.
    pub fn center(&self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    /// The lengths of its sides.
    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    pub(crate) fn transformed(&self, transform: Mat4) -> Self {
        let center = transform.transform_point3(self.center());
        let reach = Mat3::from_mat4(transform).abs() * self.size() / 2.0;
        Self {
            min: center - reach,
            max: center + reach,
        }
    }
}

/// Triangles, counter-clockwise from the front.
pub struct Mesh {
    pub(crate) vertices: Vec<Vertex>,
    pub(crate) indices: Vec<u32>,
    pub(crate) bounds: Bounds,
}

impl Mesh {
    /// Makes a mesh with three `indices` to a triangle.
    pub fn new(vertices: Vec<Vertex>, indices: Vec<u32>) -> Arc<Self> {
        Arc::new(Self {
            bounds: Bounds::around(vertices.iter().map(|vertex| vertex.position)),
            vertices,
            indices,
        })
    }
}
