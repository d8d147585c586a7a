//! A still picture is held as final. Nothing that does change may be mistaken for one.

use super::*;

const FRAMES_TO_FINAL: u32 = 72;

#[test]
fn an_animation_with_the_jitters_period_keeps_playing() {
    let lamp = Area::new([20.0; 2], [8.0; 2]);
    let blinking = |at, frame| Surface::grey(0.1 + f32::from(lamp.contains(at) && frame % 32 < 16));
    check("blinking lamp", |method, report| {
        let mut rig = Rig::new(method, SIZE);
        rig.play(&blinking, 96 + 4);
        let lag = |_| {
            let picture = rig.play(&blinking, 8).picture();
            (picture.pixel(24, 24)[0] - rig.reference(&blinking).pixel(24, 24)[0]).abs()
        };
        report.hold("gap from its light", largest((0..4).map(lag)), 0.1);
    });
}

#[test]
fn a_final_picture_follows_slow_and_small_changes() {
    let spot = Area::new([38.0, 22.0], [4.0; 2]);
    let since = |frame: u32| frame.saturating_sub(FRAMES_TO_FINAL) as f32;
    let dusk = |at, frame| waves(at, frame).map(|level| level * 0.999f32.powf(since(frame)));
    let marked = |at, frame| {
        let is_marked = frame >= FRAMES_TO_FINAL && spot.contains(at);
        waves(at, frame).map(|level| level * if is_marked { 0.5 } else { 1.0 })
    };
    check("after stillness", |method, report| {
        let mut rig = Rig::new(method, SIZE);
        let film = rig
            .play(&dusk, FRAMES_TO_FINAL - 2)
            .film(&dusk, 2, unchanged);
        report.hold(
            "change in a final picture",
            largest_gap(&film[0], &film[1]),
            0.0,
        );
        let level = mean(colors(&rig.play(&dusk, 150).picture()));
        let lag = level / mean(colors(&rig.reference(&dusk))) - 1.0;
        report.hold("lag behind a fade of 14%", lag.abs(), 0.05);

        let mut rig = Rig::new(method, SIZE);
        let picture = rig.play(&marked, FRAMES_TO_FINAL + 8).picture();
        let light = |picture| mean(colors(&crop(picture, spot.grown(-1.0))));
        let left = light(&picture) / light(&rig.reference(&marked)) - 1.0;
        report.hold("fall left in a small spot", left, 0.4);
    });
}
