//! What the tests share: a device, analytic scenes, a rig that plays them, and measures.

mod convert;
mod device;
mod measure;
mod rig;
mod scene;

pub use convert::*;
pub use device::*;
pub use measure::*;
pub use rig::*;
pub use scene::*;
pub use subtexel::*;
pub use subtexel_frames::{Gpu, Picture};
pub use wgpu::{TextureFormat as Format, TextureUsages as Usages};
