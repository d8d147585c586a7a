//! The look that all parts of the UI share.

use egui::{Align2, Area, Color32, Frame, Id, RichText, Ui, Vec2};

/// Between a card and the edge of the window, in points.
pub const MARGIN: f32 = 8.0;
/// Headings, and the upscaler's own figures.
pub const ACCENT: Color32 = Color32::from_rgb(120, 195, 255);
const DOUBLE_CLICK_SECONDS: f64 = 0.5;

/// Sets egui up.
pub fn install(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.options_mut(|options| {
        // egui times input by frames, so on a slow GPU a quick click would count as a long press.
        options.input_options.max_click_duration = f64::INFINITY;
        options.input_options.max_double_click_delay = DOUBLE_CLICK_SECONDS;
    });
    context.global_style_mut(|style| {
        // Animations would keep a paused viewer drawing, and get into screenshots.
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        style.spacing.slider_width = 130.0;
        let visuals = &mut style.visuals;
        visuals.window_fill = Color32::from_rgba_unmultiplied(22, 24, 29, 242);
        visuals.window_shadow = egui::Shadow::NONE;
        visuals.slider_trailing_fill = true;
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(190);
        visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(220);
    });
}

/// An area in a corner of the window, or at the middle of an edge.
pub fn pinned(name: &str, place: Align2) -> Area {
    let offset: Vec2 = -place.to_sign() * MARGIN;
    let area = Area::new(Id::new(name)).anchor(place, offset);
    area.fade_in(false)
        .sense(egui::Sense::CLICK | egui::Sense::DRAG)
}

/// Shows `contents` on a dark card.
pub fn card(ui: &Ui, area: Area, contents: impl FnOnce(&mut Ui)) {
    area.show(ui.ctx(), |ui| {
        Frame::window(ui.style()).inner_margin(8).show(ui, contents);
    });
}

/// The heading of a group of rows.
pub fn heading(text: &str) -> RichText {
    RichText::new(text).color(ACCENT)
}
