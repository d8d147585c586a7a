//! Views and bind groups, kept while the caller keeps passing the same textures.

use super::pipelines::Layout;
use crate::{Image, shaders::Access};

/// Covers three rotating sets of the caller's textures against our two histories. An entry keeps
/// its textures alive, so it goes soon after its last use.
const KEEP_FRAMES: u64 = 8;

/// One layer and mip level of a texture.
pub(super) struct Subresource {
    texture: wgpu::Texture,
    layer: u32,
    mip_level: u32,
}

impl Subresource {
    pub fn of(image: Image<'_>) -> Self {
        Self {
            texture: image.texture.clone(),
            layer: image.layer,
            mip_level: image.mip_level,
        }
    }

    fn is(&self, image: Image<'_>) -> bool {
        self.texture == *image.texture
            && (self.layer, self.mip_level) == (image.layer, image.mip_level)
    }

    pub fn view(&self, usage: wgpu::TextureUsages) -> wgpu::TextureView {
        let is_attachment = usage == wgpu::TextureUsages::RENDER_ATTACHMENT;
        let reads_depth = self.texture.format().has_depth_aspect() && !is_attachment;
        self.texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(wgpu::TextureViewDimension::D2),
            usage: Some(usage),
            aspect: if reads_depth {
                wgpu::TextureAspect::DepthOnly
            } else {
                wgpu::TextureAspect::All
            },
            base_mip_level: self.mip_level,
            mip_level_count: Some(1),
            base_array_layer: self.layer,
            array_layer_count: Some(1),
            ..Default::default()
        })
    }
}

struct Entry {
    layout: wgpu::BindGroupLayout,
    textures: Vec<Subresource>,
    group: wgpu::BindGroup,
    last_frame: u64,
}

#[derive(Default)]
pub(super) struct BindGroups {
    entries: Vec<Entry>,
    frame: u64,
}

impl BindGroups {
    pub fn next_frame(&mut self) {
        self.frame += 1;
        self.entries
            .retain(|entry| self.frame - entry.last_frame <= KEEP_FRAMES);
    }

    /// `buffer` is no part of the key, so the cache must be dropped with it.
    pub fn get<'a>(
        &mut self,
        device: &wgpu::Device,
        layout: &Layout,
        images: impl Iterator<Item = Image<'a>> + Clone,
        buffer: Option<&wgpu::Buffer>,
    ) -> &wgpu::BindGroup {
        let found = self.entries.iter().position(|entry| {
            entry.layout == layout.group
                && entry
                    .textures
                    .iter()
                    .zip(images.clone())
                    .all(|(held, image)| held.is(image))
        });
        let index = found.unwrap_or_else(|| {
            let textures: Vec<_> = images.map(Subresource::of).collect();
            let group = create(device, layout, &textures, buffer);
            self.entries.push(Entry {
                layout: layout.group.clone(),
                textures,
                group,
                last_frame: 0,
            });
            self.entries.len() - 1
        });
        self.entries[index].last_frame = self.frame;
        &self.entries[index].group
    }
}

fn create(
    device: &wgpu::Device,
    layout: &Layout,
    textures: &[Subresource],
    buffer: Option<&wgpu::Buffer>,
) -> wgpu::BindGroup {
    let mut textures = textures.iter();
    let view = |access: &Access| match access {
        Access::Buffer => None,
        Access::Store(_) => Some(textures.next()?.view(wgpu::TextureUsages::STORAGE_BINDING)),
        _ => Some(textures.next()?.view(wgpu::TextureUsages::TEXTURE_BINDING)),
    };
    let views: Vec<_> = layout.accesses.iter().map(view).collect();
    let resources = views.iter().filter_map(|view| match view {
        Some(view) => Some(wgpu::BindingResource::TextureView(view)),
        None => buffer.map(wgpu::Buffer::as_entire_binding),
    });
    let entry = |(resource, binding)| wgpu::BindGroupEntry { binding, resource };
    device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("subtexel textures"),
        layout: &layout.group,
        entries: &resources.zip(0..).map(entry).collect::<Vec<_>>(),
    })
}
