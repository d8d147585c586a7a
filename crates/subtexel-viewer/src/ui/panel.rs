//! The panel of settings, through which the mouse does all that keys and buttons do.

use egui::{Align2, Checkbox, CollapsingHeader, ComboBox, Grid, ScrollArea, Slider, Ui, Widget};
use subtexel::{Method, QualityMode};

use super::style::{self, MARGIN};
use crate::{
    input::Action,
    session::Session,
    settings::{
        Change, PARTICLE_DOUBLINGS, PERCENT_RANGE, Settings, Sizing, debug_view_name, debug_views,
        doublings_name, technique_name, techniques,
    },
};

const LIST_WIDTH: f32 = 195.0;
/// The height of the card's border and title, in points.
const CHROME_HEIGHT: f32 = 40.0;

/// Shows the panel in the top left corner.
pub fn show(ui: &Ui, session: &mut Session) {
    let height = ui.ctx().content_rect().height() - 2.0 * MARGIN - CHROME_HEIGHT;
    style::card(ui, style::pinned("panel", Align2::LEFT_TOP), |ui| {
        let title = CollapsingHeader::new(style::heading("Subtexel")).default_open(true);
        title.show_unindented(ui, |ui| {
            let scroll = ScrollArea::vertical().min_scrolled_height(height);
            scroll.max_height(height).show(ui, |ui| {
                buttons(ui, session);
                ui.add_space(4.0);
                Grid::new("settings").num_columns(2).show(ui, |ui| {
                    upscaling(ui, session);
                    comparing(ui, &mut session.settings);
                    scene(ui, session);
                    display(ui, session);
                    debugging(ui, session);
                });
            });
        });
    });
}

fn buttons(ui: &mut Ui, session: &mut Session) {
    let pause = if session.is_paused() { "Play" } else { "Pause" };
    ui.horizontal(|ui| {
        for (label, action) in [
            (pause, Action::TogglePause),
            ("Step", Action::Step),
            ("Screenshot", Action::Screenshot),
            ("Help (F1)", Action::ToggleHelp),
            ("Exit", Action::Exit),
        ] {
            let button = egui::Button::new(label).min_size(egui::vec2(42.0, 0.0));
            if ui.add(button).clicked() {
                session.act(action);
            }
        }
    });
}

fn upscaling(ui: &mut Ui, session: &mut Session) {
    let settings = &mut session.settings;
    let methods = Method::ALL.map(|method| (method, method.name()));
    switched_row(ui, "Upscaling", &mut settings.upscaling, |ui: &mut Ui| {
        list(ui, "method", &mut settings.method, methods)
    });

    ui.label("Quality mode");
    let mut mode = (settings.sizing == Sizing::Mode).then_some(settings.mode);
    let modes = QualityMode::ALL.map(|mode| (Some(mode), mode.name()));
    list(ui, "mode", &mut mode, modes);
    if let Some(mode) = mode {
        (settings.sizing, settings.mode) = (Sizing::Mode, mode);
    }
    ui.end_row();

    ui.label("Resolution");
    let slider = Slider::new(&mut settings.percent, PERCENT_RANGE)
        .clamping(egui::SliderClamping::Edits)
        .custom_formatter(|percent, _| format!("{percent:.0}"));
    if ui.add(slider.suffix("%")).changed() {
        settings.sizing = Sizing::Free;
    }
    ui.end_row();

    let dynamic = settings.sizing == Sizing::Dynamic;
    let change = Change::ToggleDynamicResolution;
    offered_switch(ui, session, "Dynamic", dynamic, change);
    let settings = &mut session.settings;
    let target = Slider::new(&mut settings.target_ms, 0.5..=500.0).logarithmic(true);
    ui.add_enabled(dynamic, target.max_decimals(1).suffix(" ms"))
        .on_hover_text("The GPU time that a frame should stay under");
    ui.end_row();

    let sharpness = Slider::new(&mut settings.sharpness, 0.0..=1.0).fixed_decimals(2);
    switched_row(ui, "Sharpening", &mut settings.sharpening, sharpness);
}

fn comparing(ui: &mut Ui, settings: &mut Settings) {
    section(ui, "Compare");
    let rivals = techniques().into_iter().map(|t| (t, technique_name(t)));
    switched_row(ui, "Split against", &mut settings.split, |ui: &mut Ui| {
        list(ui, "rival", &mut settings.rival, rivals)
    });
    let magnification = Slider::new(&mut settings.magnification, 2..=16).prefix("×");
    switched_row(ui, "Magnifier", &mut settings.magnifier, magnification);
}

fn scene(ui: &mut Ui, session: &mut Session) {
    ui.label(style::heading("Scene"));
    let mut source = &session.world.source;
    let sources = session.sources.iter().map(|s| (s, s.to_string()));
    if list(ui, "scene", &mut source, sources).changed() {
        session.open(source.clone());
    }
    ui.end_row();

    let settings = &mut session.settings;
    let doublings = Slider::new(&mut settings.particle_doublings, PARTICLE_DOUBLINGS)
        .custom_formatter(|doublings, _| doublings_name(doublings as i32))
        .custom_parser(|text| {
            Some(
                text.trim_matches(['×', ' '])
                    .parse::<f64>()
                    .ok()?
                    .log2()
                    .round(),
            )
        });
    switched_row(ui, "Particles", &mut settings.particles, doublings);
    ui.checkbox(&mut settings.animation, "Animation")
        .on_hover_text("Off, the scene stands still while the upscaler keeps running");
    ui.checkbox(&mut settings.reactive_mask, "Reactive mask")
        .on_hover_text("Tells the upscaler where particles, glass and screens are");
    ui.end_row();
}

fn display(ui: &mut Ui, session: &mut Session) {
    section(ui, "Display");
    offered_switch(ui, session, "HDR", session.settings.hdr, Change::ToggleHdr);
    let settings = &mut session.settings;
    ui.checkbox(&mut settings.vsync, "Vertical sync");
    ui.end_row();
    if settings.hdr {
        for (label, nits, range) in [
            ("White", &mut settings.white_nits, 80.0..=400.0),
            ("Peak", &mut settings.peak_nits, 400.0..=4000.0),
        ] {
            ui.label(label);
            ui.add(Slider::new(nits, range).max_decimals(0).suffix(" nits"));
            ui.end_row();
        }
    }
}

fn debugging(ui: &mut Ui, session: &mut Session) {
    section(ui, "Debugging");
    ui.label("View");
    let refusal = session.refusal(Action::Change(Change::NextDebugView));
    let views = debug_views().into_iter().map(|v| (v, debug_view_name(v)));
    let view = |ui: &mut Ui| list(ui, "view", &mut session.settings.debug_view, views);
    ui.add_enabled(refusal.is_none(), view)
        .on_disabled_hover_text(refusal.unwrap_or_default());
    ui.end_row();
    for (label, action) in [("Dump", Action::Dump), ("Capture", Action::Capture)] {
        if ui.button(label).clicked() {
            session.act(action);
        }
    }
    ui.end_row();
}

fn section(ui: &mut Ui, name: &str) {
    ui.label(style::heading(name));
    ui.end_row();
}

/// A checkbox and its setting. Touching the setting turns the checkbox on.
fn switched_row(ui: &mut Ui, label: &str, on: &mut bool, setting: impl Widget) {
    ui.checkbox(on, label);
    *on |= ui.add(setting).changed();
    ui.end_row();
}

/// A checkbox for what not every machine offers.
fn offered_switch(ui: &mut Ui, session: &mut Session, label: &str, mut on: bool, change: Change) {
    let refusal = session.refusal(Action::Change(change));
    let response = ui.add_enabled(refusal.is_none(), Checkbox::new(&mut on, label));
    if (response.on_disabled_hover_text(refusal.unwrap_or_default())).changed() {
        session.settings.apply(change);
    }
}

/// A drop-down list of values and their names. It reads "custom" if `value` is none of them.
fn list<T: PartialEq, N: AsRef<str>>(
    ui: &mut Ui,
    id: &str,
    value: &mut T,
    choices: impl IntoIterator<Item = (T, N)>,
) -> egui::Response {
    let choices: Vec<_> = choices.into_iter().collect();
    let current = choices.iter().find(|(choice, _)| choice == value);
    let combo = (ComboBox::from_id_salt(id).width(LIST_WIDTH).truncate())
        .height(f32::INFINITY)
        .selected_text(current.map_or("custom", |(_, name)| name.as_ref()));
    let mut changed = false;
    let mut shown = combo.show_ui(ui, |ui| {
        for (choice, name) in choices {
            changed |= ui.selectable_value(value, choice, name.as_ref()).changed();
        }
    });
    if changed {
        shown.response.mark_changed();
    }
    shown.response
}
