//! glTF primitives, and their skinning and morphing.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::{Mat4, Vec3};
use gltf::mesh::{Mode, Semantic};

use super::accessor::Buffers;
use super::materials::Surface;
use crate::{Material, Mesh, Vertex};

/// One array with a value for every vertex.
type Attribute<const N: usize> = Vec<[f32; N]>;

pub(super) struct Primitive {
    pub mesh: Arc<Mesh>,
    pub material: Material,
    /// Joints and their weights, four to a set.
    influences: Vec<(Attribute<4>, Attribute<4>)>,
    /// Offsets of positions and normals.
    targets: Vec<[Option<Attribute<3>>; 2]>,
}

/// Reads attributes in the order of the mesh's vertices.
struct Attributes<'a> {
    buffers: &'a Buffers,
    /// For each of our vertices, the file's.
    sources: Vec<u32>,
}

impl Attributes<'_> {
    fn read<const N: usize>(&self, from: Option<gltf::Accessor>) -> Result<Option<Attribute<N>>> {
        let Some(accessor) = from else {
            return Ok(None);
        };
        let values = self.buffers.vectors(&accessor)?;
        let picked = self
            .sources
            .iter()
            .map(|&i| values.get(i as usize).copied());
        let picked = picked.collect::<Option<_>>();
        let short = || format!("accessor {} has too few vertices", accessor.index());
        Ok(Some(picked.with_context(short)?))
    }
}

impl Primitive {
    /// Gives `None` for points and lines.
    pub fn read(
        primitive: &gltf::Primitive,
        surface: &Surface,
        buffers: &Buffers,
    ) -> Result<Option<Self>> {
        let get = |semantic| primitive.get(&semantic);
        let positions = get(Semantic::Positions).context("it has no positions")?;
        let positions = buffers.vectors::<3>(&positions)?;
        let finite = positions.as_flattened().iter().all(|v| v.is_finite());
        ensure!(finite, "a position is not a finite number");
        let mut indices = triangles(primitive, positions.len() as u32, buffers)?;
        if indices.is_empty() {
            return Ok(None);
        }
        // Without normals the faces are flat, so they cannot share vertices.
        let flat = get(Semantic::Normals).is_none();
        let sources = if flat {
            let unshared = (0..indices.len() as u32).collect();
            std::mem::replace(&mut indices, unshared)
        } else {
            (0..positions.len() as u32).collect()
        };
        let attributes = Attributes { buffers, sources };
        let position = |vertex: usize| Vec3::from(positions[attributes.sources[vertex] as usize]);
        let face_normal = |vertex: usize| {
            let [a, b, c] = [0, 1, 2].map(|corner| position(vertex / 3 * 3 + corner));
            (b - a).cross(c - a).normalize_or(Vec3::Y)
        };
        let normals = attributes.read::<3>(get(Semantic::Normals))?;
        let uvs = attributes.read::<2>(get(Semantic::TexCoords(surface.uv_set)))?;
        let occlusion_uvs = attributes.read(get(Semantic::TexCoords(surface.occlusion_uv_set)))?;
        let colors = attributes.read::<4>(get(Semantic::Colors(0)))?;
        let vertices = (0..attributes.sources.len()).map(|i| Vertex {
            position: position(i),
            normal: (normals.as_ref()).map_or_else(|| face_normal(i), |all| all[i].into()),
            uv: uvs.as_ref().map_or([0.0; 2], |all| all[i]).into(),
            occlusion_uv: occlusion_uvs.as_ref().map_or([0.0; 2], |all| all[i]).into(),
            color: colors.as_ref().map_or([1.0; 4], |all| all[i]),
        });

        let mut influences = Vec::new();
        for set in 0.. {
            let joints = attributes.read(get(Semantic::Joints(set)))?;
            let weights = attributes.read(get(Semantic::Weights(set)))?;
            match joints.zip(weights) {
                Some(influence) => influences.push(influence),
                None => break,
            }
        }
        let targets = primitive.morph_targets().map(|target| {
            let positions = attributes.read(target.positions())?;
            Ok([positions, attributes.read(target.normals())?])
        });
        Ok(Some(Self {
            mesh: Mesh::new(vertices.collect(), indices),
            material: surface.material.clone(),
            influences,
            targets: targets.collect::<Result<_>>()?,
        }))
    }

    pub fn is_skinned(&self) -> bool {
        !self.influences.is_empty()
    }

    /// The vertices after morphing and skinning, or `None` if neither applies.
    pub fn deform(&self, morph_weights: &[f32], joints: Option<&[Mat4]>) -> Option<Vec<Vertex>> {
        if self.targets.is_empty() && joints.is_none() {
            return None;
        }
        let mut vertices = self.mesh.vertices.clone();
        let targets = self.targets.iter().zip(morph_weights);
        for ([positions, normals], &weight) in targets.filter(|(_, weight)| **weight != 0.0) {
            for (vertex, &offset) in vertices.iter_mut().zip(positions.iter().flatten()) {
                vertex.position += Vec3::from(offset) * weight;
            }
            for (vertex, &offset) in vertices.iter_mut().zip(normals.iter().flatten()) {
                vertex.normal += Vec3::from(offset) * weight;
            }
        }
        if let Some(joints) = joints {
            for (index, vertex) in vertices.iter_mut().enumerate() {
                let skin = self.blend_joints(index, joints);
                vertex.position = skin.transform_point3(vertex.position);
                vertex.normal = skin.transform_vector3(vertex.normal);
            }
        }
        Some(vertices)
    }

    fn blend_joints(&self, vertex: usize, joints: &[Mat4]) -> Mat4 {
        let (mut sum, mut total) = (Mat4::ZERO, 0.0);
        for (indices, weights) in &self.influences {
            for (&index, &weight) in indices[vertex].iter().zip(&weights[vertex]) {
                if let Some(&joint) = joints.get(index as usize).filter(|_| weight > 0.0) {
                    sum += joint * weight;
                    total += weight;
                }
            }
        }
        // Exporters round weights, so they seldom sum to exactly 1.
        if total > 0.0 { sum / total } else { joints[0] }
    }
}

fn triangles(primitive: &gltf::Primitive, vertices: u32, buffers: &Buffers) -> Result<Vec<u32>> {
    let order: Vec<u32> = match primitive.indices() {
        Some(accessor) => (buffers.numbers(&accessor)?.iter().map(|&i| i as u32)).collect(),
        None => (0..vertices).collect(),
    };
    let in_range = order.iter().all(|&index| index < vertices);
    ensure!(in_range, "an index is past its {vertices} vertices");
    let runs = order.windows(3);
    Ok(match primitive.mode() {
        Mode::Triangles => order[..order.len() / 3 * 3].to_vec(),
        Mode::TriangleStrip => runs
            .enumerate()
            .flat_map(|(i, run)| [run[0], run[1 + i % 2], run[2 - i % 2]])
            .collect(),
        Mode::TriangleFan => runs.flat_map(|r| [r[1], r[2], order[0]]).collect(),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => Vec::new(),
    })
}
