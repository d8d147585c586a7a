//! The textures that a timeline asks its executor to hold.

use crate::backend::{Layout, Owned, Timeline, Usages};

/// In the order of [`Owned::ALL`].
#[derive(Default)]
pub(crate) struct OwnedTextures([Option<(Layout, wgpu::Texture)>; Owned::ALL.len()]);

impl OwnedTextures {
    pub fn get(&self, owned: Owned) -> Option<&wgpu::Texture> {
        self.0[owned.index()].as_ref().map(|(_, texture)| texture)
    }

    /// Creates and drops textures to match the timeline, and says whether any was dropped.
    pub fn follow(&mut self, device: &wgpu::Device, timeline: &Timeline) -> bool {
        let mut dropped = false;
        for (held, owned) in self.0.iter_mut().zip(Owned::ALL) {
            let wanted = timeline.layout(owned);
            if held.as_ref().map(|(layout, _)| *layout) != wanted {
                dropped |= held.is_some();
                *held = wanted.map(|layout| (layout, create(device, owned, layout)));
            }
        }
        dropped
    }
}

fn create(device: &wgpu::Device, owned: Owned, layout: Layout) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some(&format!("subtexel {owned:?}")),
        size: wgpu::Extent3d {
            width: layout.size[0],
            height: layout.size[1],
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: layout.format,
        usage: Usages::TEXTURE_BINDING | Usages::STORAGE_BINDING,
        view_formats: &[],
    })
}
