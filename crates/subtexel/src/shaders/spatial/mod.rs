//! The generated WGSL of the `spatial` method.
