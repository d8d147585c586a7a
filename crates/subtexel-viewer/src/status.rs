//! What is on the screen, as one line of text.

use subtexel_frames::format_sizes;

use crate::{
    render::Rendered,
    session::{Playback, Session},
    settings::{doublings_name, technique_name},
};

/// The scene, technique and sizes, then whatever else is in force.
pub fn line(session: &Session, rendered: &Rendered) -> String {
    let (settings, world) = (&session.settings, &session.world);
    let spot = settings.spot * 100.0;
    let parts = [
        Some(world.source.to_string()),
        Some(technique_name(settings.technique()).into()),
        Some(settings.sizing_name()),
        Some(format_sizes(
            rendered.view.size,
            rendered.recipe.output_size,
        )),
        (settings.sharpening).then(|| format!("sharpness {:.1}", settings.sharpness)),
        Some(match settings.particles {
            true => format!("particles {}", doublings_name(settings.particle_doublings)),
            false => "no particles".into(),
        }),
        (settings.split).then(|| {
            let (rival, divider) = (technique_name(settings.rival), settings.divider * 100.0);
            format!("against {rival} from {divider:.0}%")
        }),
        (settings.magnifier).then(|| format!("magnifier at {:.0}% {:.0}%", spot.x, spot.y)),
        (settings
            .debug_view
            .filter(|_| settings.technique().is_temporal()))
        .map(|view| format!("{view} view")),
        settings.hdr.then(|| "HDR".into()),
        Some(match world.is_steered() {
            true => "steered camera".into(),
            false => "scripted camera".into(),
        }),
        Some(match session.playback {
            Playback::Running if settings.animation => "running".into(),
            Playback::Running => "still".into(),
            Playback::Settling { .. } => "settling".into(),
            Playback::Paused | Playback::Stepping => format!("paused at {:.3} s", world.time()),
        }),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
