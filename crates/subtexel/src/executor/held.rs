//! The textures and the buffer that a timeline asks its executor to hold.

use crate::backend::{Layout, Owned, Plan, Resource, Timeline, Usages};

#[derive(Default)]
pub(crate) struct Held {
    /// In the order of [`Owned::ALL`].
    textures: [Option<(Layout, wgpu::Texture)>; Owned::ALL.len()],
    pub buffer: Option<wgpu::Buffer>,
}

impl Held {
    pub fn texture(&self, owned: Owned) -> Option<&wgpu::Texture> {
        self.textures[owned.index()]
            .as_ref()
            .map(|(_, texture)| texture)
    }

    /// A scratch texture, if `plan` has filled it.
    pub fn written_by(&self, plan: &Plan, owned: Owned) -> Option<&wgpu::Texture> {
        self.texture(owned)
            .filter(|_| plan.binds(Resource::Owned(owned)))
    }

    /// Creates and drops things to match the timeline, and says whether any was dropped.
    pub fn follow(&mut self, device: &wgpu::Device, timeline: &Timeline) -> bool {
        let mut dropped = false;
        for (held, owned) in self.textures.iter_mut().zip(Owned::ALL) {
            let wanted = timeline.layout(owned);
            if held.as_ref().map(|(layout, _)| *layout) != wanted {
                dropped |= held.is_some();
                *held = wanted.map(|layout| (layout, create_texture(device, owned, layout)));
            }
        }
        let wanted = timeline.buffer_bytes();
        if self.buffer.as_ref().map(wgpu::Buffer::size) != wanted {
            dropped |= self.buffer.is_some();
            self.buffer = wanted.map(|size| create_buffer(device, size));
        }
        dropped
    }
}

fn create_buffer(device: &wgpu::Device, size: u64) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("subtexel watch"),
        size,
        usage: wgpu::BufferUsages::STORAGE,
        mapped_at_creation: false,
    })
}

fn create_texture(device: &wgpu::Device, owned: Owned, layout: Layout) -> wgpu::Texture {
    let mut usage = Usages::TEXTURE_BINDING | Usages::STORAGE_BINDING;
    usage.set(Usages::COPY_SRC, owned == Owned::Probe);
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
        usage,
        view_formats: &[],
    })
}
