//! Seeing inside: debug views, warnings about per-frame values, and the dump with its parts.

mod checker;
mod debug_view;
mod dump;
mod text;
mod warning;

pub(crate) use checker::{Checker, REMEMBERED_JITTERS};
pub use debug_view::DebugView;
pub use dump::{CameraDump, Diagnostics, GridPoint, Jitter, JitterRecord, TextureDump, Velocity};
pub use warning::Warning;
