//! Tests that run Bevy itself, without a window.

#[cfg(feature = "capture")]
mod capture;
mod effects;
#[path = "../../examples/courtyard/headless.rs"]
mod headless;
mod landmarks;
mod layouts;
mod memory;
mod quality;
#[path = "../../examples/courtyard/scene.rs"]
mod scene;
mod settings;
mod stage;
#[path = "../../examples/courtyard/textures.rs"]
mod textures;
mod unsupported;
mod warnings;
