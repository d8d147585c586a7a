//! The upscale itself, in the `Core3d` schedule.

use bevy::{
    anti_alias::{contrast_adaptive_sharpening::cas, fxaa::fxaa, smaa::smaa},
    camera::Exposure,
    core_pipeline::{
        Core3d, Core3dSystems,
        core_3d::CORE_3D_DEPTH_FORMAT,
        prepass::{MOTION_VECTOR_PREPASS_FORMAT, ViewPrepassTextures},
        tonemapping::tonemapping,
    },
    ecs::{query::QueryData, system::SystemParam},
    image::ToExtents,
    prelude::*,
    render::{
        RenderApp, RenderStartup,
        diagnostic::RecordDiagnostics,
        render_resource::*,
        renderer::{RenderAdapter, RenderContext, RenderDevice, RenderQueue, ViewQuery},
        sync_world::MainEntity,
        texture::{CachedTexture, ColorAttachment, TextureCache},
        view::ViewDepthTexture,
    },
};
use subtexel::{Config, Frame, MotionUnit, Pipelines, Upscaler, backend::Capabilities};

use crate::{
    extract::ViewMemory,
    main_texture::{self, Blitter},
    plan::Plan,
    view::ShrunkView,
};

/// The places in `Core3d` where a view goes from its render size to its output size.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SubtexelSystems {
    /// The temporal methods: between `EarlyPostProcess` and `PostProcess`.
    Temporal,
    /// `Method::Spatial`: in `PostProcess`, after tone mapping, FXAA and SMAA.
    Spatial,
}

pub(crate) fn install(app: &mut App) {
    app.sub_app_mut(RenderApp)
        .add_systems(RenderStartup, create_pipelines)
        .configure_sets(
            Core3d,
            (
                SubtexelSystems::Temporal
                    .after(Core3dSystems::EarlyPostProcess)
                    .before(Core3dSystems::PostProcess),
                SubtexelSystems::Spatial
                    .in_set(Core3dSystems::PostProcess)
                    .after(tonemapping)
                    .after(fxaa)
                    .after(smaa)
                    .before(cas),
            ),
        )
        .add_systems(
            Core3d,
            (
                upscale::<true>.in_set(SubtexelSystems::Temporal),
                upscale::<false>.in_set(SubtexelSystems::Spatial),
            ),
        );
}

#[derive(Resource)]
struct SharedPipelines(Pipelines);

/// Also runs when Bevy recovers from a lost device, whose resources are then of no use.
fn create_pipelines(
    mut commands: Commands,
    views: Query<Entity, With<History>>,
    adapter: Res<RenderAdapter>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    for view in &views {
        commands.entity(view).remove::<ViewMemory>();
    }
    if Capabilities::from_limits(&device.limits())
        .runnable(default())
        .is_ok()
    {
        let pipelines = Pipelines::new(&adapter, device.wgpu_device(), &queue);
        commands.insert_resource(SharedPipelines(pipelines));
    }
}

/// One camera's upscaler.
#[derive(Component, Default)]
pub(crate) struct History {
    upscaler: Option<Upscaler>,
    has_failed: bool,
    #[cfg(feature = "capture")]
    pub capture: Option<crate::capture::Request>,
}

impl History {
    fn encode(
        &mut self,
        pipelines: &Pipelines,
        plan: &Plan,
        encoder: &mut CommandEncoder,
        frame: &Frame,
    ) -> Result<(), subtexel::Error> {
        // Allowing for any render size costs nothing, and keeps the picture when the scale changes.
        let config = Config {
            method: plan.settings.method,
            alpha: plan.setup.alpha,
            ..Config::new(frame.output_size, frame.output_size)
        };
        let still_fits = |upscaler: &Upscaler| {
            let old = upscaler.config();
            (old.max_output_size, old.alpha) == (config.max_output_size, config.alpha)
        };
        let upscaler = match self.upscaler.take().filter(still_fits) {
            Some(upscaler) => upscaler,
            None => Upscaler::new(pipelines, &config)?,
        };
        let upscaler = self.upscaler.insert(upscaler);
        if upscaler.method() != config.method {
            upscaler.set_method(config.method);
        }
        #[cfg(feature = "capture")]
        if let Some(request) = self.capture.take() {
            request.start(upscaler);
        }
        upscaler.encode(encoder, frame)
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
struct UpscaledView {
    camera_entity: &'static MainEntity,
    shrunk: ShrunkView,
    history: &'static mut History,
    depth: &'static mut ViewDepthTexture,
    prepass: Option<&'static mut ViewPrepassTextures>,
}

/// Textures that last for one frame.
#[derive(SystemParam)]
struct Scratch<'w> {
    cache: ResMut<'w, TextureCache>,
    device: Res<'w, RenderDevice>,
}

impl Scratch<'_> {
    fn get(
        &mut self,
        size: Extent3d,
        format: TextureFormat,
        usage: TextureUsages,
    ) -> CachedTexture {
        let descriptor = TextureDescriptor {
            label: Some("subtexel output"),
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension: TextureDimension::D2,
            format,
            usage: usage | TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        self.cache.get(&self.device, descriptor)
    }
}

fn in_viewport<'a>(plan: &Plan, texture: &'a Texture) -> subtexel::Image<'a> {
    subtexel::Image::at(&**texture, plan.output.min.into())
}

fn upscale<const TEMPORAL: bool>(
    view: ViewQuery<UpscaledView>,
    pipelines: If<Res<SharedPipelines>>,
    mut scratch: Scratch,
    mut blitter: Blitter,
    mut context: RenderContext,
) {
    let mut view = view.into_inner();
    let plan = view.shrunk.plan;
    if plan.is_temporal() != TEMPORAL {
        return;
    }
    let scene = view.shrunk.leave_scene();
    let target = &*view.shrunk.color;
    main_texture::begin(&mut context, plan, target);

    let layer = plan.setup.overlay.then(|| {
        let size = plan.output.size().to_extents();
        scratch.get(
            size,
            TextureFormat::Rgba16Float,
            TextureUsages::STORAGE_BINDING,
        )
    });
    let depth_and_motion = (TEMPORAL && plan.settings.upscale_depth_and_motion).then(|| {
        let size = target.main_texture().size();
        [CORE_3D_DEPTH_FORMAT, MOTION_VECTOR_PREPASS_FORMAT]
            .map(|format| scratch.get(size, format, TextureUsages::RENDER_ATTACHMENT))
    });

    let mut frame = Frame {
        output: match &layer {
            Some(layer) => (&*layer.texture).into(),
            None => in_viewport(plan, target.main_texture()),
        },
        output_size: plan.output.size().into(),
        sharpness: plan.settings.sharpness,
        ..Frame::spatial(scene.main_texture(), target.main_texture())
    };
    if TEMPORAL {
        let motion = (view.prepass.as_ref()).and_then(|prepass| prepass.motion_vectors.as_ref());
        let outputs = depth_and_motion.as_ref();
        frame = Frame {
            depth: Some((&*view.depth.texture).into()),
            motion: motion.map(|motion| (&*motion.texture.texture).into()),
            // Bevy stores current minus previous.
            motion_scale: MotionUnit::Uv.scale(frame.render_size).map(|scale| -scale),
            jitter: plan.jitter.into(),
            reset: plan.settings.reset,
            // Tone-mapped colour is no multiple of the exposure.
            pre_exposure: match view.shrunk.camera.hdr {
                true => view.shrunk.camera.exposure / Exposure::default().exposure(),
                false => 1.0,
            },
            output_depth: outputs.map(|[depth, _]| in_viewport(plan, &depth.texture)),
            output_motion: outputs.map(|[_, motion]| in_viewport(plan, &motion.texture)),
            debug_view: plan.settings.debug_view,
            ..frame
        };
    }

    let diagnostics = context.diagnostic_recorder();
    let diagnostics = diagnostics.as_deref();
    let encoder = context.command_encoder();
    let span = diagnostics.time_span(encoder, "subtexel");
    let result = view.history.encode(&pipelines.0.0, plan, encoder, &frame);
    span.end(encoder);

    if let Err(error) = &result {
        if !view.history.has_failed {
            let camera = view.camera_entity.id();
            warn!("Subtexel on {camera}: the picture is stretched, not upscaled ({error})");
        }
        blitter.draw(&mut context, plan, scene.main_texture_view(), target);
    } else if let Some(layer) = &layer {
        blitter.draw(&mut context, plan, &layer.default_view, target);
    }
    view.history.has_failed = result.is_err();

    if let (Some([depth, motion]), Some(prepass)) = (depth_and_motion, &mut view.prepass) {
        *view.depth = ViewDepthTexture::new(depth.clone(), None);
        prepass.depth = Some(ColorAttachment::new(depth, None, None, None));
        prepass.motion_vectors = Some(ColorAttachment::new(motion, None, None, None));
    }
    if TEMPORAL && plan.settings.debug_view.is_some() {
        // Keeps bloom and tone mapping off the view's colours.
        view.shrunk.camera.hdr = false;
    }
}
