//! The colour target that a camera's scene is drawn into, at the render size.

use bevy::{
    camera::CameraMainTextureUsages,
    ecs::system::SystemParam,
    prelude::*,
    render::{
        camera::ExtractedCamera,
        renderer::RenderDevice,
        texture::TextureCache,
        view::{ExtractedView, ViewTarget, ViewTargetAttachments, prepare_view_targets},
    },
};

/// Owns one camera's render-size colour textures.
///
/// Only Bevy's `prepare_view_targets` can make a `ViewTarget`, and it makes one for each camera.
/// So the second comes from running it on a stand-in, in a world where nothing else sees that.
#[derive(Component, Default)]
pub(crate) struct SceneTextures(World);

/// What `prepare_view_targets` reads.
#[derive(SystemParam)]
pub(crate) struct TargetResources<'w> {
    device: Res<'w, RenderDevice>,
    clear_color: Res<'w, ClearColor>,
    attachments: Res<'w, ViewTargetAttachments>,
}

impl SceneTextures {
    /// This frame's target for a camera like this one, or `None` if Bevy would not render it.
    pub fn target(
        &mut self,
        resources: &TargetResources,
        camera: &ExtractedCamera,
        view: &ExtractedView,
        usages: CameraMainTextureUsages,
        msaa: Msaa,
    ) -> Option<ViewTarget> {
        let world = &mut self.0;
        let mut attachments = ViewTargetAttachments::default();
        attachments.clone_from(&resources.attachments);
        world.insert_resource(attachments);
        world.insert_resource(resources.device.clone());
        world.insert_resource(resources.clear_color.clone());
        world.get_resource_or_init::<TextureCache>().update();

        let camera = ExtractedCamera {
            target: camera.target.clone(),
            viewport: None,
            ..*camera
        };
        let view = ExtractedView {
            color_grading: default(),
            ..*view
        };
        let stand_in = world.spawn((camera, view, usages, msaa)).id();
        world
            .run_system_cached(prepare_view_targets)
            .expect("the system's resources were just inserted");
        let target = world.entity_mut(stand_in).take();
        world.despawn(stand_in);
        // A window's texture must not outlive its frame.
        world.remove_resource::<ViewTargetAttachments>();
        world.clear_trackers();
        target
    }
}
