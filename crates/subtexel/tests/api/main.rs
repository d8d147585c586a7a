//! The library as an engine uses it: through the public API, on every method.

mod cameras;
mod controls;
mod conventions;
mod debug_views;
mod devices;
mod dumps;
mod formats;
mod guarantees;
mod helpers;
mod lifetime;
mod misuse;
mod models;
mod placement;
mod plans;
mod reactive_masks;
mod recording;
mod sharpening;
mod spatial;
mod support;
mod surfaces;
mod warnings;
