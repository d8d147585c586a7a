//! The picture itself: what the mouse does on it, and the marks drawn over it.

use std::time::Instant;

use egui::{
    Align2, Color32, CursorIcon, FontId, Id, PointerButton, Pos2, Rect, Response, Sense, Stroke,
    StrokeKind, Ui, pos2, vec2,
};
use glam::Vec2;

use super::style::{self, MARGIN};
use crate::{
    lens::Lens,
    session::Session,
    settings::{Settings, technique_name},
};

const TURN_RADIANS_PER_POINT: f32 = 0.005;
const PAN_SCENE_RADII_PER_POINT: f32 = 0.001;
const ZOOM_PER_SCROLLED_POINT: f32 = 0.003;
const DIVIDER_GRIP_POINTS: f32 = 14.0;
/// Lifts notices above the names of the split's sides.
const NOTICE_LIFT_POINTS: f32 = 44.0;
const LINE: Stroke = Stroke {
    width: 1.0,
    color: Color32::WHITE,
};

/// Handles the mouse wherever no panel is in the way, and draws the marks.
pub fn show(ui: &mut Ui, session: &mut Session, output_size: [u32; 2]) {
    let window = ui.ctx().content_rect();
    let pixels_per_point = ui.ctx().pixels_per_point();
    let lens_rect = |settings: &Settings| {
        let lens = Lens::new(settings, output_size);
        let [corner, size] = [lens.corner, lens.size].map(|v| vec2(v.x, v.y) / pixels_per_point);
        Rect::from_min_size(corner.to_pos2(), size)
    };
    // Later ones lie on top. None takes the keyboard's focus.
    let grab = |name, rect| ui.interact(rect, Id::new(name), Sense::CLICK | Sense::DRAG);

    let picture = grab("picture", window);
    steer(ui, &picture, session);
    let settings = &mut session.settings;
    if settings.split {
        let center = window.lerp_inside([settings.divider, 0.5]);
        let grip = Rect::from_center_size(center, vec2(DIVIDER_GRIP_POINTS, window.height()));
        let grip = grab("divider", grip).on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        if let Some(pointer) = grip.interact_pointer_pos() {
            settings.divider = share_of(window, pointer).x;
        }
    }
    if settings.magnifier {
        let lens = grab("lens", lens_rect(settings)).on_hover_and_drag_cursor(CursorIcon::Move);
        let step = lens.drag_delta() / window.size();
        settings.move_spot(Vec2::new(step.x, step.y));
        settings.magnifier = !lens.secondary_clicked();
    }
    if let Some(pointer) = picture.interact_pointer_pos()
        && picture.secondary_clicked()
    {
        (settings.magnifier, settings.spot) = (true, share_of(window, pointer));
    }

    draw_marks(
        ui,
        settings,
        settings.magnifier.then(|| lens_rect(settings)),
    );
    show_notice(ui, session);
}

fn share_of(window: Rect, point: Pos2) -> Vec2 {
    let share = (window.clamp(point) - window.min) / window.size();
    Vec2::new(share.x, share.y)
}

fn steer(ui: &Ui, picture: &Response, session: &mut Session) {
    let world = &mut session.world;
    let drag = Vec2::new(picture.drag_delta().x, picture.drag_delta().y);
    if picture.double_clicked() || picture.triple_clicked() {
        world.reset_camera();
    } else if picture.dragged_by(PointerButton::Primary) {
        world.steer().orbit(drag * TURN_RADIANS_PER_POINT);
    } else if picture.dragged_by(PointerButton::Middle) {
        let step = drag * PAN_SCENE_RADII_PER_POINT * world.scene.radius;
        world.steer().fly(glam::vec3(-step.x, step.y, 0.0));
    }
    let scrolled = ui.input(|state| state.smooth_scroll_delta.y);
    if picture.hovered() && scrolled != 0.0 {
        let factor = (-scrolled * ZOOM_PER_SCROLLED_POINT).exp();
        world.steer().zoom(factor);
    }
}

fn draw_marks(ui: &Ui, settings: &Settings, lens: Option<Rect>) {
    let (painter, window) = (ui.painter(), ui.ctx().content_rect());
    if let Some(lens) = lens {
        painter.rect_stroke(
            lens.expand(1.0),
            0,
            (1.0, Color32::BLACK),
            StrokeKind::Outside,
        );
        painter.rect_stroke(lens, 0, LINE, StrokeKind::Outside);
    }
    if !settings.split {
        return;
    }
    let x = settings.divider * window.width();
    match lens {
        Some(lens) if lens.x_range().contains(x) => {
            painter.vline(x, window.top()..=lens.top(), LINE);
            painter.vline(x, lens.bottom()..=window.bottom(), LINE);
        }
        _ => drop(painter.vline(x, window.y_range(), LINE)),
    }
    name_sides(ui, settings, pos2(x, window.bottom()));
    if let Some(lens) = lens {
        painter.vline(lens.center().x, lens.y_range(), LINE);
        name_sides(ui, settings, lens.center_bottom());
    }
}

/// Labels the two sides of the line that ends at `foot`.
fn name_sides(ui: &Ui, settings: &Settings, foot: Pos2) {
    const PADDING: egui::Vec2 = vec2(6.0, 3.0);
    let painter = ui.painter();
    for (technique, corner) in [
        (settings.technique(), Align2::RIGHT_BOTTOM),
        (settings.rival, Align2::LEFT_BOTTOM),
    ] {
        let name = technique_name(technique).into();
        let text = painter.layout_no_wrap(name, FontId::proportional(13.0), Color32::WHITE);
        let at = foot - corner.to_sign() * MARGIN / 2.0;
        let plate = corner.anchor_size(at, text.size() + 2.0 * PADDING);
        painter.rect_filled(plate, 4, ui.visuals().window_fill);
        painter.galley(plate.min + PADDING, text, Color32::WHITE);
    }
}

fn show_notice(ui: &Ui, session: &mut Session) {
    let now = Instant::now();
    session.notice.take_if(|notice| notice.until <= now);
    // "Saved" from one screenshot has no place in the next.
    let wanted = !session.requests.screenshot;
    let Some(notice) = session.notice.as_ref().filter(|_| wanted) else {
        return;
    };
    ui.ctx().request_repaint_after(notice.until - now);
    let area = style::pinned("notice", Align2::CENTER_BOTTOM)
        .anchor(Align2::CENTER_BOTTOM, [0.0, -NOTICE_LIFT_POINTS])
        .order(egui::Order::Tooltip)
        .interactable(false);
    style::card(ui, area, |ui| {
        ui.set_max_width(0.8 * ui.ctx().content_rect().width());
        ui.label(egui::RichText::new(&notice.text).size(15.0).strong());
    });
}
