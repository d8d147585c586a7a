//! The overlay of facts and figures.

use egui::{Align, Align2, CollapsingHeader, Layout, RichText, Ui, WidgetText};
use subtexel_frames::Gpu;
use subtexel_scene::Upscaling;

use super::{Readings, style};
use crate::{
    render::{Rendered, Span, Timer},
    session::Session,
    settings::technique_name,
};

const WIDTH: f32 = 205.0;
/// A narrower window has no room for the overlay beside the panel.
const SIDE_BY_SIDE_WIDTH: f32 = 560.0;
const MIB: f64 = 1024.0 * 1024.0;

/// Shows the overlay at the right edge.
pub fn show(ui: &Ui, session: &Session, readings: &Readings, gpu: &Gpu) {
    let Some(rendered) = &readings.rendered else {
        return;
    };
    let title = match rendered.recipe.main.upscaling {
        Upscaling::Subtexel(method) => format!("{method}, version {}", method.version()),
        plain => format!("Upscaling off: {}", technique_name(plain)),
    };
    let corner = match ui.ctx().content_rect().width() < SIDE_BY_SIDE_WIDTH {
        true => Align2::RIGHT_BOTTOM,
        false => Align2::RIGHT_TOP,
    };
    style::card(ui, style::pinned("overlay", corner), |ui| {
        ui.set_width(WIDTH);
        ui.spacing_mut().interact_size.y = 14.0;
        ui.spacing_mut().item_spacing.y = 2.0;
        let header = CollapsingHeader::new(style::heading(&title)).id_salt("figures");
        header.default_open(true).show_unindented(ui, |ui| {
            facts(ui, rendered);
            ui.separator();
            match session.offers.timestamps {
                true => times(ui, readings.times),
                false => row(ui, "GPU time", "not offered".into()),
            }
            let rate = readings.interval_seconds.map(f32::recip);
            let rate = rate.map_or("paused".into(), |rate| format!("{rate:.0} fps"));
            row(ui, "Frame rate", rate);
            ui.separator();
            ui.label(RichText::new(gpu.name()).small());
        });
    });
}

fn facts(ui: &mut Ui, rendered: &Rendered) {
    let size = |[width, height]: [u32; 2]| format!("{width}×{height}");
    let (view, output_size) = (rendered.view, rendered.recipe.output_size);
    let [x, y] = view.jitter;
    row(ui, "Render size", size(view.size));
    row(ui, "Output size", size(output_size));
    row(ui, "Jitter", format!("{x:+.3} {y:+.3}"));
    row(ui, "Mip bias", format!("{:.2}", view.mip_bias));
    let memory = rendered.upscaler_bytes as f64 / MIB;
    row(ui, "Upscaler memory", format!("{memory:.1} MiB"));
}

fn times(ui: &mut Ui, times: &[(Span, f32)]) {
    let text = |ms: f32| format!("{ms:.3} ms");
    for &(span, ms) in times {
        let name = match span {
            Span::Scene => "Scene".into(),
            Span::Upscaler(pass) => style::heading(&format!("Upscale: {pass}")),
            Span::ToneMap => "Tone map".into(),
            Span::Composite => "Composite".into(),
            Span::Rival => continue,
        };
        row(ui, name, text(ms));
    }
    let total = text(Timer::frame_ms(times));
    row(ui, RichText::new("GPU total").strong(), total);
    if let Some(&(_, ms)) = times.iter().find(|(span, _)| *span == Span::Rival) {
        row(ui, "Right side (extra)", text(ms));
    }
}

fn row(ui: &mut Ui, name: impl Into<WidgetText>, value: String) {
    ui.horizontal(|ui| {
        ui.label(name);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(RichText::new(value).monospace().size(11.0).strong());
        });
    });
}
