//! Seeing inside: debug views, warnings about per-frame values, and the dump.

mod checker;
mod debug_view;
mod warning;

pub(crate) use checker::{Checker, REMEMBERED_JITTERS};
pub use debug_view::DebugView;
pub use warning::Warning;
