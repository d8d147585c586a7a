//! Completes Bevy's motion vectors.
//!
//! Bevy gives none to gizmos, and its background's lack the perspective divide, so that they fall
//! short towards the edges when the camera turns.

use bevy::{
    asset::{embedded_asset, load_embedded_asset},
    core_pipeline::{
        Core3d, Core3dSystems, FullscreenShader,
        prepass::{MOTION_VECTOR_PREPASS_FORMAT, PreviousViewData, ViewPrepassTextures},
    },
    math::DMat4,
    prelude::*,
    render::{
        RenderApp, RenderStartup,
        render_resource::{
            binding_types::{texture_depth_2d, uniform_buffer},
            *,
        },
        renderer::{RenderContext, RenderQueue, ViewQuery},
        view::{ExtractedView, ViewDepthTexture},
    },
};

use crate::{SubtexelSystems, plan::Plan};

const LABEL: &str = "subtexel camera motion";

#[derive(Resource)]
struct MotionPipeline {
    layout: BindGroupLayoutDescriptor,
    id: CachedRenderPipelineId,
}

/// One view's `previous_clip_from_clip`: for surfaces, then for the background.
#[derive(Component, Default)]
pub(crate) struct Reprojection(UniformBuffer<[Mat4; 2]>);

pub(crate) fn install(app: &mut App) {
    embedded_asset!(app, "camera_motion.wgsl");
    app.sub_app_mut(RenderApp)
        .add_systems(RenderStartup, create_pipeline)
        .add_systems(
            Core3d,
            draw_camera_motion
                .after(Core3dSystems::EarlyPostProcess)
                .before(SubtexelSystems::Temporal),
        );
}

fn create_pipeline(
    mut commands: Commands,
    cache: Res<PipelineCache>,
    fullscreen: Res<FullscreenShader>,
    assets: Res<AssetServer>,
) {
    let bindings = (
        uniform_buffer::<[Mat4; 2]>(false),
        texture_depth_2d(),
        texture_depth_2d(),
    );
    let entries = BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, bindings);
    let layout = BindGroupLayoutDescriptor::new(LABEL, &entries);
    let id = cache.queue_render_pipeline(RenderPipelineDescriptor {
        label: Some(LABEL.into()),
        layout: vec![layout.clone()],
        vertex: fullscreen.to_vertex_state(),
        fragment: Some(FragmentState {
            shader: load_embedded_asset!(&*assets, "camera_motion.wgsl"),
            targets: vec![Some(MOTION_VECTOR_PREPASS_FORMAT.into())],
            ..default()
        }),
        ..default()
    });
    commands.insert_resource(MotionPipeline { layout, id });
}

fn draw_camera_motion(
    view: ViewQuery<(
        &Plan,
        &ExtractedView,
        &PreviousViewData,
        &ViewPrepassTextures,
        &ViewDepthTexture,
        &mut Reprojection,
    )>,
    motion_pipeline: Res<MotionPipeline>,
    cache: Res<PipelineCache>,
    queue: Res<RenderQueue>,
    mut context: RenderContext,
) {
    let (plan, view, previous, prepass, depth, mut reprojection) = view.into_inner();
    let (true, Some(pipeline), Some(prepass_depth), Some(motion)) = (
        plan.is_temporal(),
        cache.get_render_pipeline(motion_pipeline.id),
        prepass.depth_view(),
        &prepass.motion_vectors,
    ) else {
        return;
    };
    let matrix = previous.clip_from_view.as_dmat4()
        * previous.view_from_world.as_dmat4()
        * view.world_from_view.to_matrix().as_dmat4()
        * view.clip_from_view.as_dmat4().inverse();
    // An orthographic far plane sweeps past when the camera turns, but nothing is drawn on it.
    let is_orthographic = view.clip_from_view.row(3) == Vec4::W;
    let background = if is_orthographic {
        DMat4::IDENTITY
    } else {
        matrix
    };
    let uniform = &mut reprojection.0;
    uniform.set([matrix, background].map(|matrix| matrix.as_mat4()));
    uniform.write_buffer(context.render_device(), &queue);
    let bind_group = context.render_device().create_bind_group(
        LABEL,
        &cache.get_bind_group_layout(&motion_pipeline.layout),
        &BindGroupEntries::sequential((&*uniform, prepass_depth, depth.view())),
    );
    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some(LABEL),
        color_attachments: &[Some(motion.get_attachment())],
        ..default()
    });
    pass.set_render_pipeline(pipeline);
    pass.set_bind_group(0, &bind_group, &[]);
    pass.draw(0..3, 0..1);
}
