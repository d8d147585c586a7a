//! What a device can do, and so which methods it runs and how.

use crate::{
    Error, Method,
    error::require,
    model,
    shaders::{Access, Arithmetic, Kernel},
};

/// The limits and optional features of a device.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Capabilities {
    /// The longest side of a 2D texture.
    pub max_texture_size: u32,
    /// The largest binding of a uniform buffer.
    pub max_uniform_bytes: u64,
    /// The most threads in a workgroup.
    pub max_workgroup_threads: u32,
    /// The most storage textures in a shader.
    pub max_storage_textures: u32,
    /// The most sampled textures in a shader.
    pub max_sampled_textures: u32,
    /// The most threads in a subgroup.
    pub max_subgroup_size: u32,
    /// The sides of the square cooperative matrices that multiply and add in half floats. Empty
    /// unless those, half floats and subgroups are all enabled, and shaders become SPIR-V.
    pub half_matrix_sides: Vec<u32>,
}

/// The matrix shader gives each of two subgroups half of a workgroup's cells.
const MAX_MATRIX_SUBGROUP: u32 = 32;
const MATRIX_SIDES: [u32; 2] = [16, 8];

impl Capabilities {
    /// Those of a wgpu device with these limits and no optional feature.
    pub fn from_limits(limits: &wgpu::Limits) -> Self {
        Self {
            max_texture_size: limits.max_texture_dimension_2d,
            max_uniform_bytes: limits.max_uniform_buffer_binding_size,
            max_workgroup_threads: limits.max_compute_invocations_per_workgroup,
            max_storage_textures: limits.max_storage_textures_per_shader_stage,
            max_sampled_textures: limits.max_sampled_textures_per_shader_stage,
            max_subgroup_size: 0,
            half_matrix_sides: Vec::new(),
        }
    }

    /// The fastest way to run the networks.
    pub fn arithmetic(&self) -> Arithmetic {
        MATRIX_SIDES
            .into_iter()
            .find(|side| self.half_matrix_sides.contains(side))
            .filter(|_| self.max_subgroup_size <= MAX_MATRIX_SUBGROUP)
            .map_or(Arithmetic::Int8, |side| Arithmetic::Matrices(side as usize))
    }

    /// Says why the device cannot run a method. WebGPU's default limits run them all.
    pub fn check(&self, method: Method) -> Result<(), Error> {
        let kernels = Kernel::most_demanding(method);
        let most = |need: &dyn Fn(Kernel) -> usize| {
            kernels.iter().map(|&kernel| need(kernel) as u64).max()
        };
        let textures = |kernel: Kernel, stored: bool| {
            let counts = |(_, access): &(_, Access)| {
                *access != Access::Buffer && matches!(access, Access::Store(_)) == stored
            };
            kernel.bindings().into_iter().filter(counts).count()
        };
        let weights = model::widths(method).map(|widths| Arithmetic::Int8.weight_bytes(widths));
        for (name, got, needed) in [
            (
                "max_compute_invocations_per_workgroup",
                self.max_workgroup_threads.into(),
                most(&|kernel| kernel.workgroup_size().iter().product::<u32>() as usize),
            ),
            (
                "max_storage_textures_per_shader_stage",
                self.max_storage_textures.into(),
                most(&|kernel| textures(kernel, true)),
            ),
            (
                "max_sampled_textures_per_shader_stage",
                self.max_sampled_textures.into(),
                most(&|kernel| textures(kernel, false)),
            ),
            (
                "max_uniform_buffer_binding_size",
                self.max_uniform_bytes,
                Some(weights.unwrap_or(super::CONSTANTS_BYTES) as u64),
            ),
        ] {
            let needed = needed.unwrap_or(0);
            require!(
                got >= needed,
                "device",
                "a {name} of at least {needed}",
                "{got}"
            );
        }
        Ok(())
    }

    /// `method` or, failing that, the first after it in [`Method::ALL`] that the device can run.
    pub fn runnable(&self, method: Method) -> Result<Method, Error> {
        match method
            .and_fallbacks()
            .find(|&candidate| self.check(candidate).is_ok())
        {
            Some(found) => Ok(found),
            None => self.check(method).map(|()| method),
        }
    }
}
