//! What the tests share: a device, analytic scenes, a rig that plays them, and measures.

mod atlas;
mod convert;
mod described;
mod device;
mod measure;
mod rig;
mod scene;
mod spy;

pub use atlas::*;
pub use convert::*;
pub use described::*;
pub use device::*;
pub use measure::*;
pub use rig::*;
pub use scene::*;
pub use spy::*;
pub use subtexel::*;
pub use subtexel_frames::{Gpu, Picture};
pub use wgpu::{TextureFormat as Format, TextureUsages as Usages};
