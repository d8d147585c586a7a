//! The library as an engine uses it: through the public API, on every method.

mod controls;
mod conventions;
mod devices;
mod formats;
mod guarantees;
mod helpers;
mod misuse;
mod models;
mod placement;
mod recording;
mod sharpening;
mod support;
