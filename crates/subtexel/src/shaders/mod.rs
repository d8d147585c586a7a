//! The shader variants, their bindings, and the WGSL that each is put together from.

mod network;
#[cfg(test)]
mod network_tests;
#[cfg(test)]
mod tests;

use std::{collections::HashMap, fmt::Write};

pub(crate) use network::Arithmetic;

use crate::{
    Method, model,
    plan::{Constants, TexelFormat},
};

pub(crate) const MAX_WORKGROUP_THREADS: u32 = 256;

/// A step of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stage {
    Exposure,
    Accumulate(Method),
    Sharpen,
    /// `Sharpen` as a fragment shader, for outputs that cannot be storage textures.
    Draw,
}

/// One compiled variant of a stage. Everything else is decided by the frame's constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Kernel {
    pub stage: Stage,
    pub alpha: bool,
    /// Has the code for masks and transfer curves, which costs registers even when it is not run.
    pub extras: bool,
    pub output: TexelFormat,
}

/// How a shader uses a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Load,
    LoadUint,
    Filter,
    Store(TexelFormat),
}

macro_rules! files {
    ($($name:literal),*) => { vec![$(($name, include_str!($name))),*] };
}

impl Kernel {
    pub fn new(stage: Stage) -> Self {
        Self {
            stage,
            alpha: false,
            extras: true,
            output: TexelFormat::Rgba16Float,
        }
    }

    /// The method whose weights go in group 2, if this kernel runs a network.
    pub fn network(self) -> Option<Method> {
        match self.stage {
            Stage::Accumulate(method) => model::widths(method).map(|_| method),
            _ => None,
        }
    }

    /// Also the name of the entry point.
    pub fn name(self) -> &'static str {
        match self.stage {
            Stage::Exposure => "exposure",
            Stage::Accumulate(_) => "accumulate",
            Stage::Sharpen => "sharpen",
            Stage::Draw => "draw",
        }
    }

    pub fn workgroup_size(self) -> [u32; 2] {
        match self.stage {
            Stage::Exposure => [16, 16],
            Stage::Accumulate(_) => [8, 8],
            Stage::Sharpen | Stage::Draw => [16, 8],
        }
    }

    /// The textures of group 1, by their names in WGSL. Group 0 holds the constants and a sampler.
    pub fn bindings(self) -> Vec<(&'static str, Access)> {
        use Access::{Filter, Load, LoadUint, Store};
        let output = ("output", Store(self.output));
        match self.stage {
            Stage::Exposure => vec![
                ("color_input", Load),
                ("new_exposure", Store(TexelFormat::R32Float)),
            ],
            Stage::Accumulate(method) => vec![
                ("color_input", Load),
                ("depth_input", Load),
                ("motion_input", Load),
                ("reactive_input", Load),
                ("transparency_input", Load),
                ("exposure_input", Load),
                ("old_history", Filter),
                ("old_cells", LoadUint),
                ("old_confidence", Load),
                ("new_history", Store(TexelFormat::Rgba16Float)),
                ("new_cells", Store(TexelFormat::of_cells(method))),
                ("new_confidence", Store(TexelFormat::R32Float)),
                output,
            ],
            Stage::Sharpen => vec![("source", Load), output],
            Stage::Draw => vec![("source", Load)],
        }
    }

    fn files(self, arithmetic: Arithmetic) -> Vec<(&'static str, &'static str)> {
        match self.stage {
            Stage::Exposure => files!["color.wgsl", "exposure.wgsl"],
            Stage::Accumulate(_) => {
                let mut files = files![
                    "color.wgsl",
                    "cell.wgsl",
                    "samples.wgsl",
                    "layers.wgsl",
                    "history.wgsl",
                    "accumulate.wgsl"
                ];
                files.extend(match self.network() {
                    None => files!["temporal_constants.wgsl", "temporal.wgsl"],
                    Some(_) => [
                        files!["features.wgsl", "neural.wgsl", "network.wgsl"],
                        vec![arithmetic.file()],
                    ]
                    .concat(),
                });
                files
            }
            Stage::Sharpen => files!["color.wgsl", "sharpen_filter.wgsl", "sharpen.wgsl"],
            Stage::Draw => files!["color.wgsl", "sharpen_filter.wgsl", "draw.wgsl"],
        }
    }

    /// The whole module: declarations made from the Rust side, then the stage's files.
    pub fn source(self, arithmetic: Arithmetic, overrides: &HashMap<String, String>) -> String {
        let [width, height] = self.workgroup_size();
        let widths = self.network().and_then(model::widths);
        let network = widths.map_or(String::new(), |widths| arithmetic.generate(widths));
        let mut source = format!(
            "{network}{}@group(0) @binding(0) var<uniform> frame: Constants;\n\
             @group(0) @binding(1) var bilinear: sampler;\n\
             const WORKGROUP = vec2u({width}, {height});\n\
             const ALPHA = {};\n\
             const EXTRAS = {};\n\
             fn flag(bit: u32) -> bool {{ return (frame.flags & bit) != 0u; }}\n",
            Constants::WGSL,
            self.alpha,
            self.extras,
        );
        for (name, bit) in Constants::FLAGS {
            let _ = writeln!(source, "const {name} = {bit}u;");
        }
        for (index, (name, access)) in self.bindings().into_iter().enumerate() {
            let texture = match access {
                Access::Load | Access::Filter => "texture_2d<f32>".to_owned(),
                Access::LoadUint => "texture_2d<u32>".to_owned(),
                Access::Store(format) => {
                    format!("texture_storage_2d<{}, write>", format.wgsl_name())
                }
            };
            let _ = writeln!(source, "@group(1) @binding({index}) var {name}: {texture};");
        }
        for (name, text) in self.files(arithmetic) {
            source.push_str(overrides.get(name).map_or(text, String::as_str));
        }
        source
    }
}
