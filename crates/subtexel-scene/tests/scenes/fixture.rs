//! glTF files made in code.

use std::path::PathBuf;
use std::sync::Arc;

use base64::Engine;
use serde_json::{Value, json};
use subtexel_scene::Model;
use tempfile::TempDir;

/// The corners of a square, in strip order, facing +z.
pub const SQUARE: [[f32; 3]; 4] = [
    [-0.6, 0.6, 0.0],
    [-0.6, -0.6, 0.0],
    [0.6, 0.6, 0.0],
    [0.6, -0.6, 0.0],
];

#[derive(Clone, Copy)]
pub enum Packing {
    Glb,
    ExternalBuffer,
    DataUri,
}

pub struct Fixture {
    pub json: Value,
    pub folder: TempDir,
    bytes: Vec<u8>,
}

impl Fixture {
    /// One node with an unlit square: a strip with vertex colours and no indices, normals or uvs.
    pub fn square() -> Self {
        let mut file = Self {
            json: json!({
                "asset": {"version": "2.0"},
                "scenes": [{"nodes": [0]}],
                "nodes": [{"mesh": 0}],
                "materials": [{"extensions": {"KHR_materials_unlit": {}}}],
                "accessors": [],
                "bufferViews": [],
            }),
            folder: TempDir::new().unwrap(),
            bytes: Vec::new(),
        };
        let positions = file.floats(&SQUARE);
        file.json["accessors"][positions]["min"] = json!([-0.6, -0.6, 0.0]);
        file.json["accessors"][positions]["max"] = json!([0.6, 0.6, 0.0]);
        let colors = file.floats(&[[0., 0., 1.], [0., 1., 1.], [1., 0., 1.], [1., 1., 1.]]);
        let attributes = json!({"POSITION": positions, "COLOR_0": colors});
        let primitive = json!({"attributes": attributes, "mode": 5, "material": 0});
        file.json["meshes"] = json!([{"primitives": [primitive]}]);
        file
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// Adds an accessor and returns its index, which is also its buffer view's.
    pub fn floats<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        self.accessor(
            bytemuck::cast_slice(values.as_flattened()),
            5126,
            N,
            values.len(),
        )
    }

    pub fn bytes<const N: usize>(&mut self, values: &[[u8; N]]) -> usize {
        self.accessor(values.as_flattened(), 5121, N, values.len())
    }

    fn accessor(&mut self, bytes: &[u8], component: u32, width: usize, count: usize) -> usize {
        let views = self.json["bufferViews"].as_array_mut().unwrap();
        let index = views.len();
        views.push(json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len()}));
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        let shape = match width {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{width}"),
        };
        let accessors = self.json["accessors"].as_array_mut().unwrap();
        accessors.push(json!({
            "bufferView": index, "componentType": component, "type": shape, "count": count,
        }));
        index
    }

    /// Animates a node with keys at 0 s and 2 s.
    pub fn animate<const N: usize>(
        &mut self,
        node: u32,
        path: &str,
        mode: &str,
        keys: &[[f32; N]],
    ) {
        let (input, output) = (self.floats(&[[0.0], [2.0]]), self.floats(keys));
        self.json["animations"] = json!([{
            "samplers": [{"input": input, "output": output, "interpolation": mode}],
            "channels": [{"sampler": 0, "target": {"node": node, "path": path}}],
        }]);
    }

    pub fn save(&self, packing: Packing) -> PathBuf {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.bytes.len()}]);
        let write = |name: &str, bytes: &[u8]| {
            let path = self.folder.path().join(name);
            std::fs::write(&path, bytes).unwrap();
            path
        };
        json["buffers"][0]["uri"] = match packing {
            Packing::Glb => return write("model.glb", &self.glb(&json)),
            Packing::ExternalBuffer => {
                write("my data.bin", &self.bytes);
                json!("my%20data.bin")
            }
            Packing::DataUri => {
                let encoded = base64::prelude::BASE64_STANDARD.encode(&self.bytes);
                json!(format!("data:application/octet-stream;base64,{encoded}"))
            }
        };
        write("model.gltf", json.to_string().as_bytes())
    }

    fn glb(&self, json: &Value) -> Vec<u8> {
        let mut text = json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let chunk =
            |kind: &[u8], body: &[u8]| [&(body.len() as u32).to_le_bytes(), kind, body].concat();
        let chunks = [chunk(b"JSON", &text), chunk(b"BIN\0", &self.bytes)].concat();
        let length = (chunks.len() as u32 + 12).to_le_bytes();
        [b"glTF\x02\0\0\0", &length[..], &chunks].concat()
    }

    pub fn load(&self) -> anyhow::Result<Arc<Model>> {
        Model::load(&self.save(Packing::Glb))
    }
}
