//! Raw Vulkan on wgpu's objects.

use ash::vk;
use subtexel::wgpu::{self, hal::api::Vulkan};
use subtexel_frames::Gpu;

pub fn image_of(texture: &wgpu::Texture) -> vk::Image {
    // SAFETY: wgpu still owns the image.
    unsafe { texture.as_hal::<Vulkan>().expect("Vulkan").raw_handle() }
}

pub fn view_of(view: &wgpu::TextureView) -> vk::ImageView {
    // SAFETY: wgpu still owns the view.
    unsafe { view.as_hal::<Vulkan>().expect("Vulkan").raw_handle() }
}

/// Lends `record` the command buffer of an encoder that holds no commands of wgpu's.
pub fn with_commands<T>(
    encoder: &mut wgpu::CommandEncoder,
    record: impl FnOnce(vk::CommandBuffer) -> T,
) -> T {
    // SAFETY: the command buffer is only recorded into.
    unsafe { encoder.as_hal_mut::<Vulkan, _, _>(|raw| record(raw.expect("Vulkan").raw_handle())) }
}

/// Takes a texture out of wgpu's care, by way of a layout that is known.
pub fn hand_over(gpu: &Gpu, texture: &wgpu::Texture, layout: vk::ImageLayout) {
    let (mut tracked, mut raw) = (gpu.encoder(), gpu.encoder());
    let transition = wgpu::TextureTransition {
        texture,
        selector: None,
        state: wgpu::TextureUses::COPY_SRC,
    };
    tracked.transition_resources([].into_iter(), [transition].into_iter());
    let aspect = match texture.format().has_depth_aspect() {
        true => vk::ImageAspectFlags::DEPTH,
        false => vk::ImageAspectFlags::COLOR,
    };
    let range = vk::ImageSubresourceRange::default().aspect_mask(aspect);
    let barrier = vk::ImageMemoryBarrier::default()
        .old_layout(vk::ImageLayout::TRANSFER_SRC_OPTIMAL)
        .new_layout(layout)
        .image(image_of(texture))
        .subresource_range(range.level_count(1).layer_count(1));
    let (all, flags) = (vk::PipelineStageFlags::ALL_COMMANDS, Default::default());
    // SAFETY: the image has just been given the old layout.
    with_commands(&mut raw, |commands| unsafe {
        let device = gpu.device.as_hal::<Vulkan>().expect("Vulkan");
        (device.raw_device()).cmd_pipeline_barrier(commands, all, all, flags, &[], &[], &[barrier]);
    });
    gpu.queue.submit([tracked.finish(), raw.finish()]);
}
