//! Everything that the user can choose, and the stepwise changes that keys and buttons make.

use std::ops::RangeInclusive;

use glam::Vec2;
use subtexel::{DebugView, Method, QualityMode};
use subtexel_scene::{DynamicRange, Upscaling};

/// The render size's share of the output size, per axis: ratios 3 to 1.
pub const PERCENT_RANGE: RangeInclusive<f32> = 100.0 / 3.0..=100.0;
/// From a sixteenth of a scene's particles to 256 times as many.
pub const PARTICLE_DOUBLINGS: RangeInclusive<i32> = -4..=8;
const PERCENT_STEP: f32 = 5.0;
const SHARPNESS_STEPS: f32 = 10.0;

/// Every way to the output size, the plain ones first.
pub fn techniques() -> Vec<Upscaling> {
    let plain = [Upscaling::Native, Upscaling::Bilinear].into_iter();
    plain.chain(Method::ALL.map(Upscaling::Subtexel)).collect()
}

/// The name of a way to the output size.
pub fn technique_name(technique: Upscaling) -> &'static str {
    match technique {
        Upscaling::Native => "native",
        Upscaling::Bilinear => "bilinear",
        Upscaling::Subtexel(method) => method.name(),
    }
}

/// No debug view, and then each of them.
pub fn debug_views() -> Vec<Option<DebugView>> {
    [None].into_iter().chain(DebugView::ALL.map(Some)).collect()
}

/// The name of a debug view, or of having none.
pub fn debug_view_name(view: Option<DebugView>) -> &'static str {
    view.map_or("off", DebugView::name)
}

/// What decides the render size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sizing {
    /// The quality mode.
    Mode,
    /// The slider.
    Free,
    /// The frame-time target.
    Dynamic,
}

/// What one press changes in the [`Settings`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    NextMode,
    PreviousMode,
    LowerResolution,
    HigherResolution,
    ToggleDynamicResolution,
    ToggleUpscaling,
    NextMethod,
    ToggleSharpening,
    LessSharp,
    MoreSharp,
    ToggleParticles,
    HalveParticles,
    DoubleParticles,
    ToggleSplit,
    NextRival,
    ToggleMagnifier,
    ToggleAnimation,
    ToggleHdr,
    NextDebugView,
}

/// The user's choices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub upscaling: bool,
    pub method: Method,
    pub sizing: Sizing,
    pub mode: QualityMode,
    /// Chosen under [`Sizing::Free`]; otherwise it follows the render size.
    pub percent: f32,
    pub target_ms: f32,
    pub sharpening: bool,
    pub sharpness: f32,
    pub particles: bool,
    pub particle_doublings: i32,
    pub reactive_mask: bool,
    pub split: bool,
    /// What the right side of the split shows.
    pub rival: Upscaling,
    /// From 0 at the left edge to 1 at the right.
    pub divider: f32,
    pub magnifier: bool,
    /// The magnified spot, from 0 to 1 on each axis.
    pub spot: Vec2,
    pub magnification: u32,
    /// Whether the scene's time runs. The upscaler runs either way.
    pub animation: bool,
    pub hdr: bool,
    pub white_nits: f32,
    pub peak_nits: f32,
    pub vsync: bool,
    /// Shown in place of a temporal method's result.
    pub debug_view: Option<DebugView>,
}

impl Default for Settings {
    fn default() -> Self {
        let mode = QualityMode::default();
        Self {
            upscaling: true,
            method: Method::default(),
            sizing: Sizing::Mode,
            mode,
            percent: 100.0 / mode.ratio(),
            target_ms: 16.0,
            sharpening: false,
            sharpness: 0.5,
            particles: true,
            particle_doublings: 0,
            reactive_mask: true,
            split: false,
            rival: Upscaling::Native,
            divider: 0.5,
            magnifier: false,
            spot: Vec2::splat(0.5),
            magnification: 4,
            animation: true,
            // Many systems offer an HDR surface on an SDR display too, where it clips.
            hdr: false,
            white_nits: 200.0,
            peak_nits: 1000.0,
            vsync: true,
            debug_view: None,
        }
    }
}

impl Settings {
    /// Makes a change, and returns a few words on its result.
    pub fn apply(&mut self, change: Change) -> String {
        match change {
            Change::NextMode => self.step_mode(1),
            Change::PreviousMode => self.step_mode(-1),
            Change::LowerResolution => self.step_percent(-1.0),
            Change::HigherResolution => self.step_percent(1.0),
            Change::ToggleDynamicResolution => {
                self.sizing = match self.sizing {
                    Sizing::Dynamic => Sizing::Mode,
                    Sizing::Mode | Sizing::Free => Sizing::Dynamic,
                };
                self.sizing_name()
            }
            Change::ToggleUpscaling => toggle("Upscaling", &mut self.upscaling),
            Change::NextMethod => {
                (self.upscaling, self.method) = (true, cycle(&Method::ALL, self.method, 1));
                format!("Method: {}", self.method)
            }
            Change::ToggleSharpening => toggle("Sharpening", &mut self.sharpening),
            Change::LessSharp => self.step_sharpness(-1.0),
            Change::MoreSharp => self.step_sharpness(1.0),
            Change::ToggleParticles => toggle("Particles", &mut self.particles),
            Change::HalveParticles => self.step_particles(-1),
            Change::DoubleParticles => self.step_particles(1),
            Change::ToggleSplit => toggle("Split view", &mut self.split),
            Change::NextRival => {
                (self.split, self.rival) = (true, cycle(&techniques(), self.rival, 1));
                format!("Split against {}", technique_name(self.rival))
            }
            Change::ToggleMagnifier => toggle("Magnifier", &mut self.magnifier),
            Change::ToggleAnimation => toggle("Animation", &mut self.animation),
            Change::ToggleHdr => toggle("HDR output", &mut self.hdr),
            Change::NextDebugView => {
                self.debug_view = cycle(&debug_views(), self.debug_view, 1);
                format!("Debug view: {}", debug_view_name(self.debug_view))
            }
        }
    }

    /// How the main picture is made. Turning upscaling off leaves the render size alone.
    pub fn technique(&self) -> Upscaling {
        match self.upscaling {
            true => Upscaling::Subtexel(self.method),
            false => Upscaling::Bilinear,
        }
    }

    /// What the picture is tone mapped for.
    pub fn range(&self) -> DynamicRange {
        match self.hdr {
            true => DynamicRange::High {
                white_nits: self.white_nits,
                peak_nits: self.peak_nits,
            },
            false => DynamicRange::Standard,
        }
    }

    /// Multiplies the scene's particle counts.
    pub fn particle_factor(&self) -> f32 {
        match self.particles {
            true => 2f32.powi(self.particle_doublings),
            false => 0.0,
        }
    }

    /// The quality mode's name, or that of what has taken its place.
    pub fn sizing_name(&self) -> String {
        match self.sizing {
            Sizing::Mode => self.mode.to_string(),
            Sizing::Free => format!("{:.0}% resolution", self.percent),
            Sizing::Dynamic => "Dynamic resolution".into(),
        }
    }

    /// Moves the magnified spot, no farther than the edge of the window.
    pub fn move_spot(&mut self, step: Vec2) {
        self.spot = (self.spot + step).clamp(Vec2::ZERO, Vec2::ONE);
    }

    fn step_mode(&mut self, step: isize) -> String {
        (self.sizing, self.mode) = (Sizing::Mode, cycle(&QualityMode::ALL, self.mode, step));
        self.sizing_name()
    }

    fn step_percent(&mut self, steps: f32) -> String {
        let percent = ((self.percent / PERCENT_STEP).round() + steps) * PERCENT_STEP;
        self.percent = percent.clamp(*PERCENT_RANGE.start(), *PERCENT_RANGE.end());
        self.sizing = Sizing::Free;
        self.sizing_name()
    }

    fn step_sharpness(&mut self, steps: f32) -> String {
        let steps = (self.sharpness * SHARPNESS_STEPS).round() + steps;
        (self.sharpening, self.sharpness) = (true, (steps / SHARPNESS_STEPS).clamp(0.0, 1.0));
        format!("Sharpness {:.1}", self.sharpness)
    }

    fn step_particles(&mut self, step: i32) -> String {
        let (fewest, most) = PARTICLE_DOUBLINGS.into_inner();
        self.particle_doublings = (self.particle_doublings + step).clamp(fewest, most);
        self.particles = true;
        format!("Particles {}", doublings_name(self.particle_doublings))
    }
}

/// A power of two as a factor, such as `×4` or `×1/4`.
pub fn doublings_name(doublings: i32) -> String {
    let fraction = if doublings < 0 { "1/" } else { "" };
    format!("×{fraction}{}", 1 << doublings.abs())
}

/// The item `step` places after `current`, wrapping round.
pub fn cycle<T: Clone + PartialEq>(items: &[T], current: T, step: isize) -> T {
    let index = items.iter().position(|item| *item == current).unwrap_or(0);
    items[(index as isize + step).rem_euclid(items.len() as isize) as usize].clone()
}

fn toggle(name: &str, switch: &mut bool) -> String {
    *switch = !*switch;
    format!("{name} {}", if *switch { "on" } else { "off" })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(presses: usize, change: Change) -> Settings {
        let mut settings = Settings::default();
        (0..presses).for_each(|_| drop(settings.apply(change)));
        settings
    }

    #[test]
    fn modes_and_methods_wrap_round() {
        assert_eq!(after(1, Change::NextMode).mode, QualityMode::Balanced);
        assert_eq!(after(4, Change::NextMode).mode, QualityMode::NativeAa);
        let last = QualityMode::UltraPerformance;
        assert_eq!(after(2, Change::PreviousMode).mode, last);
        for method in Method::ALL {
            let mut presses = 1..=Method::ALL.len();
            assert!(presses.any(|n| after(n, Change::NextMethod).method == method));
        }
    }

    #[test]
    fn amounts_stop_at_their_limits() {
        assert_eq!(after(1, Change::MoreSharp).sharpness, 0.6);
        assert_eq!(after(99, Change::MoreSharp).sharpness, 1.0);
        assert_eq!(after(99, Change::LessSharp).sharpness, 0.0);
        assert_eq!(after(1, Change::DoubleParticles).particle_factor(), 2.0);
        assert_eq!(after(99, Change::DoubleParticles).particle_factor(), 256.0);
        assert_eq!(after(99, Change::HalveParticles).particle_factor(), 0.0625);
        assert_eq!(after(1, Change::ToggleParticles).particle_factor(), 0.0);
        assert_eq!(after(99, Change::HigherResolution).percent, 100.0);
        assert_eq!(after(99, Change::LowerResolution).percent, 100.0 / 3.0);
    }
}
