//! Wraps Bevy's extraction: plans the cameras, lends them what they need, and hands the plans on.

use bevy::{
    camera::{Hdr, MainPassResolutionOverride},
    core_pipeline::prepass::{DepthPrepass, MotionVectorPrepass},
    post_process::dof::DepthOfField,
    prelude::*,
    render::{
        RenderApp,
        sync_world::{MainEntity, RenderEntity},
    },
};

use crate::{
    SubtexelStatus,
    camera_motion::Reprojection,
    gizmos,
    loans::Loans,
    plan::{Plan, plan_cameras},
    scene_target::SceneTextures,
    upscale::History,
};

/// What a camera's render entity keeps from frame to frame.
pub(crate) type ViewMemory = (History, SceneTextures, Reprojection);

pub(crate) fn install(app: &mut App) {
    let render_app = app.sub_app_mut(RenderApp);
    let Some(mut extract) = render_app.take_extract() else {
        return;
    };
    render_app.set_extract(move |main, render| {
        let plans = main
            .run_system_cached_with(plan_cameras, taken_by_others(render))
            .expect("the renderer's resources exist");
        let mut loans = Loans::default();
        for (camera, plan) in &plans {
            equip(main, &mut loans, *camera, plan);
        }
        gizmos::narrow_lines(main, &mut loans, &plans);
        extract(main, render);
        loans.take_back(main);

        release_unused(main, render);
        for (camera, plan) in plans {
            let view = main.get::<RenderEntity>(camera).map(RenderEntity::id);
            if let Some(mut view) = view.and_then(|view| render.get_entity_mut(view).ok()) {
                view.insert(plan).insert_if_new(ViewMemory::default());
                #[cfg(feature = "capture")]
                crate::capture::hand_over(main, camera, &mut view);
            }
        }
    });
}

/// The main-world cameras whose resolution something else overrides.
fn taken_by_others(render: &mut World) -> Vec<Entity> {
    let mut taken = render.query_filtered::<&MainEntity, With<MainPassResolutionOverride>>();
    taken.iter(render).map(MainEntity::id).collect()
}

fn equip(main: &mut World, loans: &mut Loans, camera: Entity, plan: &Plan) {
    if plan.setup.brings_hdr(plan.settings.method) {
        loans.insert::<Hdr>(main, camera);
    }
    if plan.is_temporal() {
        loans.insert::<DepthPrepass>(main, camera);
        loans.insert::<MotionVectorPrepass>(main, camera);
        loans.change(main, camera, |msaa| *msaa = Msaa::Off);
    } else {
        // Here depth of field runs at the render size, and this limit is in pixels.
        loans.change(main, camera, |focus: &mut DepthOfField| {
            focus.max_circle_of_confusion_diameter *= plan.pixel_scale();
        });
    }
}

/// Frees the GPU memory of cameras that are no longer upscaled. An inactive one keeps its history.
fn release_unused(main: &World, render: &mut World) {
    let unused: Vec<Entity> = render
        .query_filtered::<(Entity, &MainEntity), With<History>>()
        .iter(render)
        .filter(|(_, camera)| {
            !matches!(
                main.get(camera.id()),
                Some(SubtexelStatus::Upscaling { .. })
            )
        })
        .map(|(view, _)| view)
        .collect();
    for view in unused {
        render.entity_mut(view).remove::<ViewMemory>();
    }
}
