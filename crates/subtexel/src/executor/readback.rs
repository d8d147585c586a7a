//! Brings a dump's velocity grid back from the GPU, without waiting for it.

use crate::Diagnostics;

/// Calls `deliver` once the encoder has run, with the grid filled in if there is a `probe`.
pub(crate) fn deliver_dump(
    device: &wgpu::Device,
    encoder: &mut wgpu::CommandEncoder,
    probe: Option<&wgpu::Texture>,
    mut diagnostics: Diagnostics,
    deliver: impl FnOnce(Diagnostics) + wgpu::WasmNotSend + 'static,
) {
    // One probe's row is just as long as a copy's rows must be.
    let row_bytes = wgpu::COPY_BYTES_PER_ROW_ALIGNMENT;
    // With no probe the buffer stays blank, and its mapping only tells when the frame has run.
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("subtexel dump"),
        size: (row_bytes * probe.map_or(1, wgpu::Texture::height)).into(),
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    match probe {
        Some(probe) => {
            let layout = wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(row_bytes),
                ..Default::default()
            };
            let target = wgpu::TexelCopyBufferInfo {
                buffer: &buffer,
                layout,
            };
            encoder.copy_texture_to_buffer(probe.as_image_copy(), target, probe.size());
        }
        None => encoder.clear_buffer(&buffer, 0, None),
    }
    let filled = probe.map(|_| buffer.clone());
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |mapped| {
        if let Some(buffer) = filled.filter(|_| mapped.is_ok()) {
            diagnostics.read_probe(bytemuck::cast_slice(&buffer.get_mapped_range(..)));
        }
        deliver(diagnostics);
    });
}
