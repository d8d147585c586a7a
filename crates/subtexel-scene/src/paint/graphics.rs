//! Drawn textures: text, screens, circuits, leaves and nets.

use std::f32::consts::FRAC_PI_4;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4, vec2, vec3};

use super::canvas::Canvas;
use crate::dice::Dice;
use crate::{Content, Texture};

const WORDS: &str = "OPEN EXIT NORTH DOCK HOTEL MARKET FERRY QUAY ZONE BAKERY PIXEL JAZZ GATE \
                     TICKETS COFFEE WEST DANGER BOOKS TRAM LEVEL REPAIRS FISH CARGO SOUTH VOLTS";

fn phrase(dice: &mut Dice, words: u32) -> String {
    let vocabulary: Vec<&str> = WORDS.split(' ').collect();
    let word = |_| match dice.chance(0.2) {
        true => dice.count(2, 999).to_string(),
        false => dice.pick(&vocabulary).to_string(),
    };
    (0..words).map(word).collect::<Vec<_>>().join(" ")
}

/// A framed line of text, four times as wide as tall.
pub(crate) fn lettering(text: &str, ink: Vec3, paper: Vec3) -> Arc<Texture> {
    let mut canvas = Canvas::new([768, 192], paper.extend(1.0));
    canvas.border(12.0, 3.0, ink);
    canvas.text(text, vec2(384.0, 96.0), [660.0, 96.0], ink);
    canvas.finish(Content::Color)
}

/// A heading over ever smaller lines of text.
pub(crate) fn poster(dice: &mut Dice) -> Arc<Texture> {
    let (light, dark) = (dice.hue(0.2) * 0.95, dice.hue(0.8) * dice.range(0.05, 0.5));
    let (paper, ink) = if dice.chance(0.5) {
        (light, dark)
    } else {
        (dark, light)
    };
    let mut canvas = Canvas::new([384, 384], paper.extend(1.0));
    canvas.border(10.0, 3.0, ink);
    let (mut top, mut height) = (34.0, dice.range(45.0, 75.0));
    while top + height < 360.0 {
        let text = phrase(dice, (60.0 / height).max(1.0) as u32);
        canvas.text(&text, vec2(192.0, top + height / 2.0), [330.0, height], ink);
        top += height * 1.55;
        height = (height * 0.72).max(13.0);
    }
    canvas.finish(Content::Color)
}

/// Rows of bright text and bars that tile, for scrolling.
pub(crate) fn screen(dice: &mut Dice) -> Arc<Texture> {
    let mut canvas = Canvas::new([384, 384], (dice.hue(0.8) * 0.12).extend(1.0));
    let inks = [dice.hue(0.8), dice.hue(0.6), Vec3::ONE];
    let rows = dice.count(6, 12);
    let pitch = 384.0 / rows as f32;
    for row in 0..rows {
        let (y, ink) = ((row as f32 + 0.5) * pitch, *dice.pick(&inks));
        canvas.text(&phrase(dice, 2), vec2(140.0, y), [250.0, pitch * 0.55], ink);
        for bar in 0..8 {
            let foot = vec2(288.0 + 11.0 * bar as f32, y + pitch * 0.3);
            let top = foot - Vec2::Y * pitch * dice.range(0.05, 0.6);
            canvas.line(foot, top, 3.0, ink);
        }
    }
    canvas.finish(Content::Color)
}

/// A circuit board with traces about two texels wide.
pub(crate) fn circuit(dice: &mut Dice) -> Arc<Texture> {
    const PITCH: f32 = 8.0;
    let board = vec3(0.03, dice.range(0.15, 0.3), dice.range(0.1, 0.3));
    let mut canvas = Canvas::new([512, 512], board.extend(1.0));
    for _ in 0..150 {
        let mut at = vec2(dice.count(0, 63) as f32, dice.count(0, 63) as f32) * PITCH + 0.5;
        let mut eighth = 2.0 * dice.count(0, 3) as f32;
        let copper = vec3(0.9, 0.75, 0.35) * dice.range(0.6, 1.0);
        canvas.dot(at, 3.0, copper);
        for _ in 0..dice.count(2, 5) {
            let step = Vec2::from_angle(eighth * FRAC_PI_4).round() * PITCH;
            let next = at + step * dice.count(1, 6) as f32;
            canvas.line(at, next, 0.9, copper);
            (at, eighth) = (next, eighth + dice.sign());
        }
        canvas.dot(at, 3.5, Vec3::splat(0.9));
        canvas.dot(at, 1.5, board);
    }
    canvas.finish(Content::Color)
}

/// A spray of leaves that grows from the bottom edge.
pub(crate) fn leaves(dice: &mut Dice, green: Vec3) -> Arc<Texture> {
    let mut canvas = Canvas::new([256, 256], green.extend(0.0));
    let (root, width) = (vec2(128.0, 244.0), dice.log_range(2.0, 6.0));
    for twig in -2..=2 {
        let lean = twig as f32 * 0.3 + dice.spread(0.06);
        let along = Vec2::from_angle(lean).rotate(Vec2::NEG_Y);
        let length = 205.0 - 70.0 * lean.abs();
        canvas.taper(
            root,
            root + along * length,
            [1.8, 0.8],
            vec3(0.3, 0.22, 0.14),
        );
        for _ in 0..(70.0 / width) as u32 {
            let stem = root + along * length * dice.range(0.3, 1.0);
            let leaf = Vec2::from_angle(dice.spread(1.2)).rotate(along) * dice.range(16.0, 26.0);
            let color = green * dice.range(0.7, 1.25) + Vec3::X * dice.spread(0.05);
            for end in [stem, stem + leaf] {
                canvas.taper(stem + leaf * 0.4, end, [width, 0.4], color);
            }
        }
    }
    canvas.finish(Content::Cutout)
}

/// One diamond of a chain-link fence, with wires `radius` texels thick out of 64.
pub(crate) fn net(radius: f32) -> Arc<Texture> {
    let mut canvas = Canvas::new([64, 64], Vec4::ONE.with_w(0.0));
    canvas.line(Vec2::ZERO, Vec2::splat(64.0), radius, Vec3::ONE);
    canvas.line(vec2(0.0, 64.0), vec2(64.0, 0.0), radius, Vec3::ONE);
    canvas.finish(Content::Cutout)
}
