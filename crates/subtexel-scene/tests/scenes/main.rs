//! The renderer's conventions, glTF loading and built-in scenes.

mod built_in;
mod conventions;
mod fixture;
mod gltf_files;
mod support;
mod viewport;
