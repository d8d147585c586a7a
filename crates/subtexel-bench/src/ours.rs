//! Our own contenders.

use std::collections::HashMap;

use subtexel::{Method, Pipelines, Tuning};
use subtexel_frames::Gpu;

/// A method, and the shaders that it runs on.
pub struct Variant {
    pub name: String,
    pub method: Method,
    pub pipelines: Pipelines,
}

/// Each method on its fastest path and, where that is cooperative matrices, on the plain one too.
pub fn contenders(
    gpu: &Gpu,
    methods: &[Method],
    shader_files: HashMap<String, String>,
) -> Vec<Variant> {
    let [fastest, int8] = [false, true].map(|int8_only| {
        let tuning = Tuning {
            shader_files: shader_files.clone(),
            int8_only,
        };
        Pipelines::tuned(&gpu.adapter, &gpu.device, &gpu.queue, tuning)
    });
    let mut variants = Vec::new();
    for &method in methods {
        variants.push(Variant {
            name: method.to_string(),
            method,
            pipelines: fastest.clone(),
        });
        if fastest.uses_matrices() && method != Method::Temporal {
            let arithmetic = if method.is_temporal() { "int8" } else { "f32" };
            variants.push(Variant {
                name: format!("{method}-{arithmetic}"),
                method,
                pipelines: int8.clone(),
            });
        }
    }
    variants
}
