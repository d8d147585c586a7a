//! Keeps gizmo lines at their width in output pixels, though Bevy draws them in render pixels.

use bevy::{camera::visibility::RenderLayers, prelude::*};

use crate::{loans::Loans, plan::Plan};

/// A line has one width for all cameras, so it follows the least upscaled one that sees it.
pub(crate) fn narrow_lines(main: &mut World, loans: &mut Loans, plans: &[(Entity, Plan)]) {
    if plans.is_empty() {
        return;
    }
    let viewers: Vec<(RenderLayers, f32)> = main
        .query_filtered::<(Entity, &Camera, Option<&RenderLayers>), With<Camera3d>>()
        .iter(main)
        .filter(|(_, camera, _)| camera.is_active)
        .map(|(entity, _, layers)| {
            let plan = plans.iter().find(|(planned, _)| *planned == entity);
            let scale = plan.map_or(1.0, |(_, plan)| plan.pixel_scale());
            (layers.cloned().unwrap_or_default(), scale)
        })
        .collect();
    let width_scale = |layers: &RenderLayers| {
        let scales = viewers.iter().filter(|(seen, _)| seen.intersects(layers));
        let largest = scales.map(|&(_, scale)| scale).reduce(f32::max);
        largest.unwrap_or(1.0)
    };

    let retained: Vec<(Entity, f32)> = main
        .query_filtered::<(Entity, Option<&RenderLayers>), With<Gizmo>>()
        .iter(main)
        .map(|(entity, layers)| (entity, width_scale(layers.unwrap_or_default())))
        .collect();
    for (entity, scale) in retained {
        loans.change(main, entity, |gizmo: &mut Gizmo| {
            gizmo.line_config.width *= scale;
        });
    }

    let Some(mut store) = main.get_resource_mut::<GizmoConfigStore>() else {
        return;
    };
    for (&group, config, _) in store.bypass_change_detection().iter_mut() {
        let width = config.line.width;
        config.line.width *= width_scale(&config.render_layers);
        loans.on_return(move |main| {
            let mut store = main.resource_mut::<GizmoConfigStore>();
            if let Some((config, _)) = store.bypass_change_detection().get_config_mut_dyn(&group) {
                config.line.width = width;
            }
        });
    }
}
