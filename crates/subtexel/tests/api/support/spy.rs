//! An observer that keeps the textures which the method read.

use std::{
    collections::HashMap,
    ops::ControlFlow,
    sync::{Arc, Mutex},
};

use super::*;

#[derive(Clone, Default)]
pub struct Spy(Arc<Mutex<HashMap<Role, wgpu::Texture>>>);

impl Spy {
    pub fn on(upscaler: &mut Upscaler) -> Self {
        let spy = Self::default();
        upscaler.observe(spy.clone());
        spy
    }

    pub fn texture(&self, role: Role) -> wgpu::Texture {
        self.0.lock().unwrap()[&role].clone()
    }

    /// The whole texture of a role in the last frame.
    pub fn last(&self, role: Role) -> Picture {
        read_any(&self.texture(role))
    }
}

impl Observer for Spy {
    fn observe(&mut self, seen: Observation<'_>) -> ControlFlow<()> {
        let texture = |role| Some((role, seen.frame.image(role)?.texture.clone()));
        *self.0.lock().unwrap() = Role::ALL.into_iter().filter_map(texture).collect();
        ControlFlow::Continue(())
    }
}
