//! glTF 2.0 models.

mod accessor;
mod animation;
mod materials;
mod primitive;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use glam::{Mat4, Vec3};
use gltf::buffer::{Data, Source};
use gltf::json::validation::Checked;

use crate::{Bounds, Part};
use accessor::Buffers;
use animation::{Animation, Pose};
use materials::MaterialReader;
use primitive::Primitive;

const SUPPORTED_EXTENSIONS: [&str; 4] = [
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

/// The default scene of a glTF file, with its animations.
pub struct Model {
    nodes: Vec<Node>,
    /// Every node with its parent, parents first.
    hierarchy: Vec<(usize, Option<usize>)>,
    /// The nodes of the scene, and the mesh of each.
    instances: Vec<(usize, usize)>,
    meshes: Vec<Vec<Primitive>>,
    /// Joint nodes with their inverse bind matrices.
    skins: Vec<Vec<(usize, Mat4)>>,
    animations: Vec<Animation>,
}

struct Node {
    rest: Pose,
    /// Nodes given as a matrix are never animated.
    matrix: Option<Mat4>,
    skin: Option<usize>,
}

impl Model {
    /// Reads a `.glb` or `.gltf` file and the files that it refers to.
    pub fn load(path: &Path) -> Result<Arc<Self>> {
        let model = Self::read(path);
        let model = model.with_context(|| format!("cannot load {}", path.display()))?;
        Ok(Arc::new(model))
    }

    fn read(path: &Path) -> Result<Self> {
        let folder = path.parent().unwrap_or(Path::new(""));
        let (document, mut blob) = parse(&std::fs::read(path)?)?;
        let buffers = document.buffers().map(|buffer| match buffer.source() {
            Source::Uri(uri) => read_uri(uri, folder),
            Source::Bin => blob.take().map(Data).context("its binary chunk is missing"),
        });
        let buffers = Buffers(buffers.collect::<Result<_>>()?);
        let animations = document.animations().map(|animation| {
            Animation::read(&animation, &buffers)
                .with_context(|| format!("animation {} is damaged", animation.index()))
        });
        let roots: Vec<_> = match document.default_scene().or(document.scenes().next()) {
            Some(scene) => scene.nodes().collect(),
            None => root_nodes(&document),
        };
        let instances = descend(&document, roots)?.into_iter();
        let instances =
            instances.filter_map(|(node, _)| Some((node.index(), node.mesh()?.index())));
        let hierarchy = descend(&document, root_nodes(&document))?.into_iter();
        let skins = document.skins().map(|skin| read_skin(&skin, &buffers));
        let model = Self {
            nodes: document.nodes().map(|node| read_node(&node)).collect(),
            hierarchy: hierarchy
                .map(|(node, above)| (node.index(), above))
                .collect(),
            instances: instances.collect(),
            meshes: read_meshes(&document, &buffers, folder)?,
            skins: skins.collect::<Result<_>>()?,
            animations: animations.collect::<Result<_>>()?,
        };
        ensure!(model.triangle_count() > 0, "its scene has no triangles");
        let extent = model.bounds(None).size().max_element();
        ensure!(extent.is_normal(), "its scene has no finite size");
        Ok(model)
    }

    /// How many animations the file has.
    pub fn animation_count(&self) -> usize {
        self.animations.len()
    }

    /// How many triangles the scene has.
    pub fn triangle_count(&self) -> usize {
        let primitives = self.instances.iter().flat_map(|&(_, m)| &self.meshes[m]);
        primitives.map(|p| p.mesh.indices.len() / 3).sum()
    }

    /// The box about the model at the start of `animation`, or at rest.
    pub fn bounds(&self, animation: Option<usize>) -> Bounds {
        let parts = self.pose(animation, 0.0);
        Bounds::around(parts.iter().flat_map(|part| {
            let vertices = part.vertices().iter();
            vertices.map(|vertex| part.transform.transform_point3(vertex.position))
        }))
    }

    /// Stands the model on the origin with its longest side `size` long, whatever its own
    /// units and origin.
    pub fn fit(&self, animation: Option<usize>, size: f32) -> Mat4 {
        let bounds = self.bounds(animation);
        Mat4::from_scale(Vec3::splat(size / bounds.size().max_element()))
            * Mat4::from_translation(-bounds.center().with_y(bounds.min.y))
    }

    /// The model `time` seconds into the looping `animation`; at rest if it has no such one.
    pub fn pose(&self, animation: Option<usize>, time: f32) -> Vec<Part> {
        let mut poses: Vec<Pose> = self.nodes.iter().map(|node| node.rest.clone()).collect();
        if let Some(animation) = animation.and_then(|index| self.animations.get(index)) {
            animation.apply(time, &mut poses);
        }
        let mut world = vec![Mat4::IDENTITY; self.nodes.len()];
        for &(node, parent) in &self.hierarchy {
            let local = (self.nodes[node].matrix).unwrap_or_else(|| poses[node].matrix());
            world[node] = parent.map_or(local, |parent| world[parent] * local);
        }
        let mut parts = Vec::new();
        for &(node, mesh) in &self.instances {
            let joints: Option<Vec<Mat4>> = self.nodes[node].skin.map(|skin| {
                let joints = self.skins[skin].iter();
                joints.map(|&(joint, bind)| world[joint] * bind).collect()
            });
            for primitive in &self.meshes[mesh] {
                let joints = joints.as_deref().filter(|_| primitive.is_skinned());
                parts.push(Part {
                    // Joints alone place a skinned mesh.
                    transform: joints.map_or(world[node], |_| Mat4::IDENTITY),
                    deformed: primitive.deform(&poses[node].weights, joints),
                    ..Part::new(primitive.mesh.clone(), primitive.material.clone())
                });
            }
        }
        parts
    }
}

fn parse(bytes: &[u8]) -> Result<(gltf::Document, Option<Vec<u8>>)> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let file = gltf::Gltf::from_slice_without_validation(bytes);
    let file = file.context("it is not a whole glTF 2.0 file")?;
    let mut json = file.document.into_json();
    for extension in json.extensions_required.drain(..) {
        let supported = SUPPORTED_EXTENSIONS.contains(&extension.as_str());
        ensure!(supported, "it needs the unsupported extension {extension}");
    }
    // The `gltf` crate follows these references without checking them.
    let primitives = json.meshes.iter().flat_map(|mesh| &mesh.primitives);
    for accessor in primitives.flat_map(|primitive| primitive.attributes.values()) {
        let exists = accessor.value() < json.accessors.len();
        ensure!(exists, "a mesh uses the missing accessor {accessor}");
    }
    for channel in json.animations.iter().flat_map(|a| &a.channels) {
        let target = &channel.target;
        let exists = target.node.value() < json.nodes.len() && target.path != Checked::Invalid;
        ensure!(exists, "an animation drives a missing node or property");
    }
    Ok((gltf::Document::from_json(json)?, file.blob))
}

fn read_uri(uri: &str, folder: &Path) -> Result<Data> {
    let name = if uri.starts_with("data:") {
        "a data URI"
    } else {
        uri
    };
    // The `gltf` crate would panic on this.
    urlencoding::decode(name).with_context(|| format!("the name {name} is not UTF-8"))?;
    Data::from_source(Source::Uri(uri), Some(folder)).with_context(|| format!("cannot read {name}"))
}

fn root_nodes(document: &gltf::Document) -> Vec<gltf::Node<'_>> {
    let mut is_child = vec![false; document.nodes().len()];
    for child in document.nodes().flat_map(|node| node.children()) {
        is_child[child.index()] = true;
    }
    document.nodes().filter(|n| !is_child[n.index()]).collect()
}

/// `roots` and all below them, each with its parent, parents first.
fn descend<'a>(
    document: &gltf::Document,
    roots: Vec<gltf::Node<'a>>,
) -> Result<Vec<(gltf::Node<'a>, Option<usize>)>> {
    let mut seen = vec![false; document.nodes().len()];
    let mut pending: Vec<_> = roots.into_iter().map(|root| (root, None)).collect();
    let mut found = Vec::new();
    while let Some((node, parent)) = pending.pop() {
        if std::mem::replace(&mut seen[node.index()], true) {
            bail!("node {} is in the hierarchy twice", node.index());
        }
        pending.extend(node.children().map(|child| (child, Some(node.index()))));
        found.push((node, parent));
    }
    Ok(found)
}

fn read_node(node: &gltf::Node) -> Node {
    let (translation, rotation, scale) = node.transform().decomposed();
    let weights = node.weights().or(node.mesh().and_then(|m| m.weights()));
    Node {
        rest: Pose {
            translation: translation.into(),
            rotation: animation::rotation(&rotation),
            scale: scale.into(),
            weights: weights.unwrap_or_default().to_vec(),
        },
        matrix: match node.transform() {
            gltf::scene::Transform::Matrix { matrix } => Some(Mat4::from_cols_array_2d(&matrix)),
            gltf::scene::Transform::Decomposed { .. } => None,
        },
        skin: node.skin().map(|skin| skin.index()),
    }
}

fn read_skin(skin: &gltf::Skin, buffers: &Buffers) -> Result<Vec<(usize, Mat4)>> {
    let joints: Vec<usize> = skin.joints().map(|joint| joint.index()).collect();
    let binds = match skin.inverse_bind_matrices() {
        Some(accessor) => buffers.vectors(&accessor)?,
        None => vec![Mat4::IDENTITY.to_cols_array(); joints.len()],
    };
    let whole = (1..=binds.len()).contains(&joints.len());
    ensure!(whole, "skin {} lacks joints or matrices", skin.index());
    let binds = binds.iter().map(Mat4::from_cols_array);
    Ok(joints.into_iter().zip(binds).collect())
}

fn read_meshes(
    document: &gltf::Document,
    buffers: &Buffers,
    folder: &Path,
) -> Result<Vec<Vec<Primitive>>> {
    let mut materials = MaterialReader {
        document,
        buffers,
        folder,
        textures: Default::default(),
    };
    let read = |mesh: gltf::Mesh| {
        let mut primitives = Vec::new();
        for primitive in mesh.primitives() {
            let surface = materials.read(&primitive.material())?;
            let primitive = Primitive::read(&primitive, &surface, buffers);
            primitives
                .extend(primitive.with_context(|| format!("mesh {} is damaged", mesh.index()))?);
        }
        Ok(primitives)
    };
    document.meshes().map(read).collect()
}
