//! The table of controls.

use egui::{Grid, Id, Modal, ScrollArea, Ui};

use super::style;
use crate::{input::help_rows, session::Session};

/// Left free round the table for its frame, in points.
const CLEARANCE: f32 = 40.0;

/// Shows the help if it is open. Escape or a click beside it closes it.
pub fn show(ui: &Ui, session: &mut Session) {
    if !session.shows_help {
        return;
    }
    let room = ui.ctx().content_rect().size() - egui::Vec2::splat(CLEARANCE);
    let help = Modal::new(Id::new("help")).show(ui.ctx(), |ui| {
        let scroll = ScrollArea::both().max_width(room.x).max_height(room.y);
        let scroll = scroll
            .min_scrolled_width(room.x)
            .min_scrolled_height(room.y);
        scroll.show(ui, |ui| {
            let grid = Grid::new("controls").striped(true).spacing([18.0, 3.0]);
            grid.min_row_height(15.0).show(ui, |ui| {
                for column in ["Action", "Keyboard", "Mouse", "Gamepad"] {
                    ui.label(style::heading(column));
                }
                ui.end_row();
                for [action, controls @ ..] in help_rows() {
                    ui.strong(action);
                    for control in controls {
                        ui.label(control);
                    }
                    ui.end_row();
                }
            });
        });
    });
    session.shows_help = !help.should_close();
}
