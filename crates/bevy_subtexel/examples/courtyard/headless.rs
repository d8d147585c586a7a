//! A Bevy app with no window, stepped by hand. The tests use it too.

use bevy::{
    app::TerminalCtrlCHandlerPlugin,
    asset::RenderAssetUsages,
    log::LogPlugin,
    prelude::*,
    render::{
        RenderApp, RenderPlugin,
        error_handler::RenderErrorHandler,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_asset::RenderAssets,
        render_resource::*,
        renderer::{RenderDevice, RenderQueue},
        texture::GpuImage,
    },
    window::ExitCondition,
    winit::WinitPlugin,
};
use bevy_subtexel::SubtexelPlugin;

/// An app that is ready to update, and that panics on any error from wgpu.
pub fn app(renderer: RenderPlugin, configure: impl FnOnce(&mut App)) -> App {
    let plugins = DefaultPlugins
        .set(renderer)
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        })
        .disable::<LogPlugin>()
        .disable::<WinitPlugin>()
        .disable::<TerminalCtrlCHandlerPlugin>()
        .disable::<PipelinedRenderingPlugin>();
    let mut app = App::new();
    app.add_plugins((plugins, SubtexelPlugin))
        .insert_resource(RenderErrorHandler(|error, _, _| {
            panic!("{}", error.description)
        }));
    configure(&mut app);
    app.finish();
    app.cleanup();
    app
}

/// An image that cameras can draw to and [`read`] can read.
pub fn target(app: &mut App, size: UVec2, format: TextureFormat) -> Handle<Image> {
    let mut image = Image::new_target_texture(size.x, size.y, format, None);
    image.texture_descriptor.usage |= TextureUsages::COPY_SRC;
    app.world_mut().add_asset(image)
}

/// Runs one frame, and waits for the GPU to finish it.
pub fn step(app: &mut App) {
    app.update();
    wait(app.world().resource());
}

/// Runs frames until every shader that the scene needs has been compiled.
pub fn warm_up(app: &mut App) {
    // One pipeline's arrival can make Bevy ask for another a frame or two later.
    const QUIET_FRAMES: u32 = 3;
    let mut quiet = 0;
    while quiet < QUIET_FRAMES {
        step(app);
        let cache = app.sub_app(RenderApp).world().resource::<PipelineCache>();
        let is_compiling = cache.waiting_pipelines().next().is_some();
        quiet = if is_compiling { 0 } else { quiet + 1 };
    }
}

/// What the last frame left in a target.
pub fn read(app: &App, target: &Handle<Image>) -> Image {
    let world = app.sub_app(RenderApp).world();
    let images = world.resource::<RenderAssets<GpuImage>>();
    let texture = &images.get(target).expect("a frame has run").texture;
    let device = world.resource::<RenderDevice>();
    let texel_bytes = texture.format().block_copy_size(None).unwrap();
    let row_bytes = (texture.width() * texel_bytes) as usize;
    let stride = RenderDevice::align_copy_bytes_per_row(row_bytes);
    let buffer = device.create_buffer(&BufferDescriptor {
        label: Some("read-back"),
        size: stride as u64 * u64::from(texture.height()),
        usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let rows = TexelCopyBufferInfo {
        buffer: &buffer,
        layout: TexelCopyBufferLayout {
            bytes_per_row: Some(stride as u32),
            ..default()
        },
    };
    let mut encoder = device.create_command_encoder(&default());
    encoder.copy_texture_to_buffer(texture.as_image_copy(), rows, texture.size());
    encoder.map_buffer_on_submit(&buffer, MapMode::Read, .., Result::unwrap);
    world.resource::<RenderQueue>().submit([encoder.finish()]);
    wait(device);

    let padded = buffer.get_mapped_range(..);
    let rows: Vec<_> = padded.chunks(stride).map(|row| &row[..row_bytes]).collect();
    Image::new(
        texture.size(),
        TextureDimension::D2,
        rows.concat(),
        texture.format(),
        RenderAssetUsages::MAIN_WORLD,
    )
}

fn wait(device: &RenderDevice) {
    device.poll(PollType::wait_indefinitely()).unwrap();
}
