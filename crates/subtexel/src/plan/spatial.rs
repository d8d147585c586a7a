//! The `spatial` method: its shader variants, and its pass.

use super::{Job, Pass, Resource, Target};
use crate::{
    ColorSpace, Config, Role,
    backend::Format,
    shaders::{Access, Arithmetic, Kernel, ShaderFile, Stage},
};

/// What the stored colour is, which decides the space that it is filtered in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ColorMode {
    /// Encoded with a curve, and ready to filter as it is.
    Perceptual,
    /// Linear light from 0 to 1.
    Linear,
    /// Linear light with no bound.
    Hdr,
}

impl ColorMode {
    fn new(color_space: ColorSpace, format: Format) -> Self {
        let is_float = matches!(
            format,
            Format::Rgba16Float | Format::Rgba32Float | Format::Rg11b10Ufloat
        );
        match color_space {
            ColorSpace::Linear if is_float => Self::Hdr,
            // The GPU has decoded an sRGB format by the time that the shader sees it.
            ColorSpace::Srgb | ColorSpace::Pq if !format.is_srgb() => Self::Perceptual,
            _ => Self::Linear,
        }
    }
}

/// What is compiled into a spatial kernel, besides alpha and the output's format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    mode: ColorMode,
}

impl Variant {
    /// Every variant, for the tests and for checking a device's limits.
    pub fn all() -> Vec<Self> {
        [ColorMode::Perceptual, ColorMode::Linear, ColorMode::Hdr]
            .map(|mode| Self { mode })
            .to_vec()
    }

    /// Also the name of the entry point.
    pub fn name(self) -> &'static str {
        "spatial"
    }

    pub fn workgroup_size(self) -> [u32; 2] {
        [16, 8]
    }

    /// The textures that it reads. `output` is bound after them.
    pub fn inputs(self) -> Vec<(&'static str, Access)> {
        vec![("color_input", Access::Load)]
    }

    /// WGSL that opens the module.
    pub fn declarations(self, _: Arithmetic) -> String {
        format!(
            "const PERCEPTUAL = {};\n",
            self.mode == ColorMode::Perceptual
        )
    }

    /// The files that follow `color.wgsl`.
    pub fn files(self) -> Vec<ShaderFile> {
        vec![(
            "spatial/spatial.wgsl",
            include_str!("../shaders/spatial/spatial.wgsl"),
        )]
    }
}

/// With `WRITE_OUTPUT` set, `output` is the caller's. Otherwise it takes linear light at the
/// origin, for a later pass to sharpen or draw.
pub(super) fn passes(
    config: &Config,
    job: &Job,
    (output, target): (Resource, Target),
) -> Vec<Pass> {
    let format = job.placement(Role::Color).map(|placed| placed.format);
    let mode = ColorMode::new(config.color_space, format.expect("every frame has colour"));
    vec![Pass {
        kernel: Kernel {
            alpha: config.alpha,
            target,
            ..Kernel::new(Stage::Spatial(Variant { mode }))
        },
        resources: vec![Resource::Caller(Role::Color), output],
        threads: job.output_size,
    }]
}
