//! The Subtexel sample renderer: glTF and procedural scenes, with references.
//!
//! A [`Scene`] is a function of time. A [`Renderer`] draws it with motion vectors, and a
//! [`Recorder`] turns a [`Clip`] of it into upscaler inputs and supersampled references. A
//! [`Viewport`] is the worked integration: scene, upscale, tone map.

#![warn(missing_docs)]

mod assets;
mod camera;
mod clip;
mod dice;
mod habits;
mod material;
mod mesh;
mod model;
mod paint;
mod present;
mod props;
mod render;
mod scene;
mod scenes;
mod shapes;
mod sky;
pub mod suite;
mod texture;

pub use assets::{Assets, Split};
pub use camera::{Camera, OrbitCamera};
pub use clip::{Clip, ClipSettings, MAX_SAMPLES, PendingFrame, Recorder};
pub use habits::{Habits, JitterSequence, varied_render_size};
pub use material::{AlphaMode, Material, Sampling};
pub use mesh::{Bounds, Mesh, Vertex};
pub use model::Model;
pub use present::{Drawn, DynamicRange, Screen, Settings, Upscaling, Viewport};
pub use render::{FrameOptions, Prepared, Renderer, Supersampler, Targets, View};
pub use scene::{Atmosphere, Emitter, FRAME_SECONDS, Lamp, Moment, Part, Scene, Shot, Sun, Track};
pub use scenes::random::Pace;
pub use sky::Sky;
pub use texture::{Content, Texture};
