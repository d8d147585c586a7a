//! Shrinks a camera's view in the render world, until the upscale gives it its size back.
//!
//! Bevy's `MainPassResolutionOverride` would draw into a corner of full-size textures, which the
//! skybox, light clusters and screen-space effects do not allow for. Here the view and all its
//! textures really are smaller, and have no viewport, so those effects have nothing to allow for.

use std::mem::swap;

use bevy::{
    anti_alias::{
        fxaa::Fxaa,
        smaa::{Smaa, ViewSmaaPipelines},
        taa::{TemporalAntiAliasPipelineId, TemporalAntiAliasing},
    },
    camera::{CameraMainTextureUsages, MsaaWriteback, NormalizedRenderTarget, Viewport},
    core_pipeline::prepass::{
        NoBackgroundMotionVectors, PreviousViewData,
        background_motion_vectors::BackgroundMotionVectorsPipelineId,
    },
    ecs::query::QueryData,
    post_process::{bloom::Bloom, dof::prepare_auxiliary_depth_of_field_textures},
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        camera::{ExtractedCamera, MipBias, TemporalJitter},
        extract_component::ExtractComponent,
        render_resource::TextureUsages,
        view::{ExtractedView, ViewTarget, prepare_view_targets},
    },
};

use crate::{
    plan::Plan,
    scene_target::{SceneTextures, TargetResources},
};

pub(crate) fn install(app: &mut App) {
    app.sub_app_mut(RenderApp).add_systems(
        Render,
        (
            (shrink_views, equip_temporal_views, fit_bloom)
                .chain()
                .after(RenderSystems::ExtractCommands)
                .before(RenderSystems::PrepareAssets),
            (
                describe_outputs.before(prepare_view_targets),
                shrink_cameras
                    .after(prepare_view_targets)
                    .before(prepare_auxiliary_depth_of_field_textures),
            )
                .in_set(RenderSystems::PrepareViews),
            enter_scenes
                .after(RenderSystems::Prepare)
                .before(RenderSystems::Render),
            end_frame.in_set(RenderSystems::Cleanup),
        ),
    );
}

/// The side of a camera that is not in use: its output's until the upscale, then its scene's.
#[derive(Component)]
pub(crate) struct SetAside {
    color: ViewTarget,
    target: Option<NormalizedRenderTarget>,
    target_size: Option<UVec2>,
    viewport: Option<Viewport>,
}

/// A view while it is shrunk.
#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct ShrunkView {
    pub plan: &'static Plan,
    pub camera: &'static mut ExtractedCamera,
    pub view: &'static mut ExtractedView,
    pub color: &'static mut ViewTarget,
    aside: &'static mut SetAside,
}

impl ShrunkViewItem<'_, '_> {
    /// Gives the view its own size and target back, and returns the scene's target.
    pub fn leave_scene(&mut self) -> ViewTarget {
        let output = self.plan.output;
        swap(&mut *self.color, &mut self.aside.color);
        self.camera.physical_target_size = self.aside.target_size;
        self.camera.physical_viewport_size = Some(output.size());
        self.camera.viewport = self.aside.viewport.take();
        self.view.viewport = UVec4::from((output.min, output.size()));
        self.aside.color.clone()
    }
}

fn shrink_views(mut commands: Commands, mut views: Query<(Entity, &Plan, &mut ExtractedView)>) {
    for (entity, plan, mut view) in &mut views {
        view.viewport = UVec4::from((UVec2::ZERO, plan.render_size));
        let settings = &plan.settings;
        let bias = (settings.method).mip_bias(plan.render_size.into(), plan.output.size().into());
        commands
            .entity(entity)
            .insert(MipBias(bias + settings.extra_mip_bias));
    }
}

/// Jitters the view, and takes off what the upscaler replaces. Extraction undoes all of it.
fn equip_temporal_views(
    mut commands: Commands,
    mut views: Query<(Entity, &Plan, &mut ExtractedView, &mut Camera3d)>,
    mut previous_views: Query<&mut PreviousViewData>,
) {
    for (entity, plan, mut view, mut camera) in &mut views {
        if !plan.is_temporal() {
            continue;
        }
        let usages = TextureUsages::from(camera.depth_texture_usages);
        camera.depth_texture_usages = (usages | TextureUsages::TEXTURE_BINDING).into();

        let is_perspective = view.clip_from_view.row(3) == Vec4::NEG_Z;
        let offset = if is_perspective {
            -plan.jitter
        } else {
            // Bevy's jitter would shear this projection, so the shift goes into the projection
            // itself. The previous one gets the same shift, which keeps it out of the motion.
            let shift = |matrix: &mut Mat4| {
                let (columns, size) = (matrix.to_cols_array_2d(), plan.render_size.into());
                let shifted = subtexel::jitter_projection(columns, plan.jitter.into(), size);
                *matrix = Mat4::from_cols_array_2d(&shifted);
            };
            shift(&mut view.clip_from_view);
            if let Ok(mut previous) = previous_views.get_mut(entity) {
                shift(&mut previous.clip_from_view);
                shift(&mut previous.clip_from_world);
                previous.view_from_clip = previous.clip_from_view.inverse();
                previous.world_from_clip = previous.clip_from_world.inverse();
            }
            Vec2::ZERO
        };
        commands
            .entity(entity)
            .insert((TemporalJitter { offset }, NoBackgroundMotionVectors))
            .remove::<(
                BackgroundMotionVectorsPipelineId,
                (TemporalAntiAliasing, TemporalAntiAliasPipelineId),
                (Smaa, ViewSmaaPipelines),
                Fxaa,
            )>();
    }
}

trait Pair {
    type Second;
}

impl<A, B> Pair for (A, B) {
    type Second = B;
}

/// Bevy does not export this by name.
type BloomUniforms = <<Bloom as ExtractComponent>::Out as Pair>::Second;

/// Bloom that runs before the upscale has the whole of its texture, not a viewport in it.
fn fit_bloom(mut views: Query<(&Plan, &mut BloomUniforms)>) {
    for (plan, mut bloom) in &mut views {
        if !plan.is_temporal() {
            bloom.viewport = Vec4::new(0.0, 0.0, 1.0, 1.0);
        }
    }
}

/// Bevy shares a main texture among the cameras that describe it alike, so one that has company
/// asks for what it would without the upscaler.
fn describe_outputs(mut views: Query<(&Plan, &ExtractedCamera, &mut Msaa, MainUsages)>) {
    for (plan, camera, mut msaa, mut usages) in &mut views {
        if plan.setup.alone {
            *msaa = Msaa::Off;
            // Saves the upscaler a pass.
            if camera.hdr {
                usages.0 |= TextureUsages::STORAGE_BINDING;
            }
        } else {
            *msaa = plan.setup.msaa;
        }
    }
}

type MainUsages = &'static mut CameraMainTextureUsages;

#[derive(QueryData)]
#[query_data(mutable)]
struct FullSizeCamera {
    entity: Entity,
    plan: &'static Plan,
    camera: &'static mut ExtractedCamera,
    view: &'static ExtractedView,
    msaa: &'static mut Msaa,
    usages: &'static CameraMainTextureUsages,
    color: Option<&'static mut ViewTarget>,
    textures: &'static mut SceneTextures,
}

fn shrink_cameras(
    mut commands: Commands,
    mut cameras: Query<FullSizeCamera>,
    resources: TargetResources,
) {
    for mut this in &mut cameras {
        let (plan, camera) = (this.plan, &mut *this.camera);
        *this.msaa = if plan.is_temporal() {
            Msaa::Off
        } else {
            plan.setup.msaa
        };
        let (target_size, viewport) = (camera.physical_target_size, camera.viewport.clone());
        camera.physical_target_size = Some(plan.render_size);
        camera.physical_viewport_size = Some(plan.render_size);
        if let Some(viewport) = &mut camera.viewport {
            viewport.physical_position = UVec2::ZERO;
            viewport.physical_size = plan.render_size;
        }
        camera.msaa_writeback = MsaaWriteback::Off;
        if plan.setup.overlay {
            camera.clear_color = ClearColorConfig::Custom(Color::NONE);
        }
        // Captures copy the colour.
        let usages = this.usages.with(TextureUsages::COPY_SRC);
        let scene = (this.textures).target(&resources, camera, this.view, usages, *this.msaa);

        // Bevy shares depth and prepass textures by target, whatever their size.
        let target = camera.target.replace(NormalizedRenderTarget::None {
            width: this.entity.index_u32(),
            height: u32::MAX,
        });
        let (Some(mut other), Some(mut color)) = (scene, this.color) else {
            commands.entity(this.entity).remove::<ViewTarget>();
            continue;
        };
        // Post-processing prepares for the target that it finds, so that is the one it runs on.
        if !plan.is_temporal() {
            swap(&mut *color, &mut other);
        }
        commands.entity(this.entity).insert(SetAside {
            color: other,
            target,
            target_size,
            viewport,
        });
    }
}

fn enter_scenes(mut views: Query<ShrunkView>) {
    for mut shrunk in &mut views {
        shrunk.camera.target = shrunk.aside.target.take();
        if shrunk.plan.is_temporal() {
            swap(&mut *shrunk.color, &mut shrunk.aside.color);
        }
    }
}

fn end_frame(mut commands: Commands, views: Query<Entity, With<Plan>>) {
    for entity in &views {
        commands
            .entity(entity)
            .remove::<(Plan, SetAside, NoBackgroundMotionVectors)>();
    }
}
