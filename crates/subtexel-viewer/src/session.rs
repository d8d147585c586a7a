//! What the user is doing: the state that input changes and that each frame is planned from.

use std::time::{Duration, Instant};

use glam::{UVec2, Vec2, Vec3};
use subtexel::{Method, ResolutionController};
use subtexel_scene::{Scene, Upscaling};

use crate::{
    input::{Action, Input},
    render::Recipe,
    settings::{Change, Settings, Sizing, cycle},
    world::{Source, Tick, World},
};

const STEP_SECONDS: f32 = 1.0 / 60.0;
const TURN_RADIANS_PER_SECOND: f32 = 1.5;
const FLIGHT_SCENE_RADII_PER_SECOND: f32 = 0.3;
const MAGNIFIER_HEIGHTS_PER_SECOND: f32 = 0.6;
const NOTICE_TIME: Duration = Duration::from_secs(2);
const ERROR_TIME: Duration = Duration::from_secs(10);

/// What this GPU and display can do.
#[derive(Clone, Debug, Default)]
pub struct Offers {
    /// Best picture first.
    pub methods: Vec<Method>,
    pub hdr: bool,
    pub timestamps: bool,
}

/// What the user has asked of the window, and is yet to be done.
#[derive(Debug, Default)]
pub struct Requests {
    pub exit: bool,
    pub screenshot: bool,
    /// These two wait for the next frame that is rendered.
    pub dump: bool,
    pub capture: bool,
    pub toggle_fullscreen: bool,
}

/// A short message on the screen.
pub struct Notice {
    pub text: String,
    pub until: Instant,
}

/// Whether new frames are rendered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Playback {
    Running,
    /// The last frame is held, with whatever its motion did to it.
    Paused,
    /// One more frame is due.
    Stepping,
    /// Paused, but something changed: the still scene is rendered until the upscaler has seen
    /// every jitter phase.
    Settling {
        frames_left: u32,
    },
}

/// The viewer's state, apart from the window and the GPU.
pub struct Session {
    pub settings: Settings,
    pub world: World,
    /// The scenes in the picker.
    pub sources: Vec<Source>,
    pub playback: Playback,
    pub offers: Offers,
    pub requests: Requests,
    pub notice: Option<Notice>,
    pub shows_panels: bool,
    pub shows_help: bool,
    controller: ResolutionController,
    rendered: Option<Recipe>,
}

impl Session {
    /// Starts playing `world`.
    pub fn new(world: World, settings: Settings) -> Self {
        let built_in = Scene::names().map(|name| Source::BuiltIn(name.into()));
        let mut session = Self {
            settings,
            world,
            sources: built_in.collect(),
            playback: Playback::Running,
            offers: Offers::default(),
            requests: Requests::default(),
            notice: None,
            shows_panels: true,
            shows_help: false,
            controller: ResolutionController::new(Duration::MAX, 1.0..=3.0),
            rendered: None,
        };
        session.list_open_scene();
        session
    }

    /// Acts on a device's input, whose directions were held for `seconds`.
    pub fn take_input(&mut self, input: Input, seconds: f32, output_size: [u32; 2]) {
        for action in input.actions {
            self.act(action);
        }
        if input.turn != Vec2::ZERO || input.fly != Vec3::ZERO {
            let speed = FLIGHT_SCENE_RADII_PER_SECOND * self.world.scene.radius;
            let camera = self.world.steer();
            camera.orbit(input.turn * TURN_RADIANS_PER_SECOND * seconds);
            camera.fly(input.fly * speed * seconds);
        }
        if self.settings.magnifier {
            let window = UVec2::from(output_size).as_vec2();
            let pixels = input.magnifier * MAGNIFIER_HEIGHTS_PER_SECOND * seconds * window.y;
            self.settings.move_spot(pixels / window);
        }
    }

    /// Does what a key or button asks.
    pub fn act(&mut self, action: Action) {
        if let Some(refusal) = self.refusal(action) {
            return self.notify(Ok(refusal.into()));
        }
        match action {
            Action::Change(change) => {
                let text = self.settings.apply(change);
                self.notify(Ok(text));
            }
            Action::Exit => self.requests.exit = true,
            Action::ResetCamera => self.world.reset_camera(),
            Action::PreviousScene => self.step_scene(-1),
            Action::NextScene => self.step_scene(1),
            Action::TogglePause if self.is_paused() => self.playback = Playback::Running,
            Action::TogglePause => self.playback = Playback::Paused,
            Action::Step => self.playback = Playback::Stepping,
            Action::Screenshot => self.requests.screenshot = true,
            Action::Dump => {
                self.requests.dump = true;
                if self.is_paused() {
                    self.playback = Playback::Stepping;
                }
            }
            Action::Capture => (self.requests.capture, self.playback) = (true, Playback::Running),
            Action::ToggleFullscreen => self.requests.toggle_fullscreen ^= true,
            Action::TogglePanels => self.shows_panels ^= true,
            Action::ToggleHelp => self.shows_help ^= true,
        }
    }

    /// Why something cannot be done on this machine, or with these settings.
    pub fn refusal(&self, action: Action) -> Option<&'static str> {
        match action {
            Action::Dump if !self.settings.upscaling => Some("A dump needs upscaling on"),
            Action::Capture | Action::Change(Change::NextDebugView)
                if !self.settings.technique().is_temporal() =>
            {
                Some("That needs a temporal method")
            }
            Action::Change(Change::ToggleHdr) if !self.offers.hdr => {
                Some("This display offers no HDR output")
            }
            Action::Change(Change::ToggleDynamicResolution) if !self.offers.timestamps => {
                Some("Dynamic resolution needs GPU timestamps, which this adapter lacks")
            }
            _ => None,
        }
    }

    /// Whether the scene's time waits for the user.
    pub fn is_paused(&self) -> bool {
        self.playback != Playback::Running
    }

    /// Switches scene, or says why not and keeps the one that is open.
    pub fn open(&mut self, source: Source) {
        let opened = World::load(source, self.world.seed).map(|world| {
            self.world = world;
            self.list_open_scene();
            format!("Scene: {}", self.world.source)
        });
        self.notify(opened);
    }

    /// Shows how something went. An error stays longer, and goes to the terminal too.
    pub fn notify(&mut self, outcome: anyhow::Result<String>) {
        let (text, time) = match outcome {
            Ok(text) => (text, NOTICE_TIME),
            Err(error) => {
                eprintln!("error: {error:#}");
                (format!("{error:#}"), ERROR_TIME)
            }
        };
        let until = Instant::now() + time;
        self.notice = Some(Notice { text, until });
    }

    /// Takes in the GPU time of a finished frame.
    pub fn measured(&mut self, frame_time: Duration) {
        if self.settings.sizing == Sizing::Dynamic && !self.is_paused() {
            self.controller.target = Duration::from_secs_f32(self.settings.target_ms / 1000.0);
            self.controller.update(frame_time);
        }
    }

    /// What to render `seconds` after the last frame, or `None` to keep showing that one.
    pub fn plan(&mut self, seconds: f32, output_size: [u32; 2]) -> Option<(Recipe, Tick)> {
        self.pass_over_missing_methods();
        let recipe = self.recipe(output_size);
        let changed = self.rendered.replace(recipe) != Some(recipe) || !self.world.is_shown();
        let settling = |frames_left| match frames_left {
            0 => Playback::Paused,
            _ => Playback::Settling { frames_left },
        };
        let (elapsed, next) = match self.playback {
            Playback::Running if self.settings.animation => (seconds, Playback::Running),
            Playback::Running => (0.0, Playback::Running),
            Playback::Stepping => (STEP_SECONDS, Playback::Paused),
            _ if changed => (0.0, settling(recipe.frames_to_settle() - 1)),
            Playback::Settling { frames_left } => (0.0, settling(frames_left - 1)),
            Playback::Paused => return None,
        };
        self.playback = next;
        Some((recipe, self.world.advance(elapsed)))
    }

    /// The library would fall back by itself, but then the labels would name the wrong method.
    fn pass_over_missing_methods(&mut self) {
        let offered = |wanted: Method| {
            let mut candidates = Method::ALL.into_iter().skip_while(|&m| m != wanted);
            let found = candidates.find(|method| self.offers.methods.contains(method));
            found.unwrap_or(wanted)
        };
        let before = self.settings;
        self.settings.method = offered(before.method);
        if let Upscaling::Subtexel(rival) = before.rival {
            self.settings.rival = Upscaling::Subtexel(offered(rival));
        }
        if self.settings != before {
            self.notify(Ok(
                "This GPU cannot run that method, so the next one runs".into()
            ));
        }
    }

    fn recipe(&mut self, output_size: [u32; 2]) -> Recipe {
        let settings = &mut self.settings;
        let share = |side| ((side as f32 * settings.percent / 100.0).round() as u32).max(1);
        let (render_size, percent) = match settings.sizing {
            Sizing::Free => (output_size.map(share), settings.percent),
            Sizing::Mode => (
                settings.mode.render_size(output_size),
                100.0 / settings.mode.ratio(),
            ),
            Sizing::Dynamic => (
                self.controller.render_size(output_size),
                100.0 / self.controller.ratio(),
            ),
        };
        settings.percent = percent;
        Recipe {
            main: subtexel_scene::Settings {
                upscaling: settings.technique(),
                render_size,
                sharpness: settings.sharpening.then_some(settings.sharpness),
                particles: settings.particle_factor(),
                reactive_mask: settings.reactive_mask,
                debug_view: settings.debug_view,
            },
            rival: settings.split.then_some(settings.rival),
            output_size,
        }
    }

    fn step_scene(&mut self, step: isize) {
        self.open(cycle(&self.sources, self.world.source.clone(), step));
    }

    fn list_open_scene(&mut self) {
        if !self.sources.contains(&self.world.source) {
            self.sources.insert(0, self.world.source.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OUTPUT: [u32; 2] = [300, 150];

    fn session() -> Session {
        let world = World::load(Source::BuiltIn("jitter".into()), 0).unwrap();
        Session::new(world, Settings::default())
    }

    fn frames_until_held(session: &mut Session) -> usize {
        let frames = std::iter::from_fn(|| session.plan(0.1, OUTPUT));
        frames.take(1000).count()
    }

    #[test]
    fn a_pause_holds_the_frame_until_a_step_or_a_change() {
        let mut session = session();
        session.plan(0.0, OUTPUT);
        session.act(Action::TogglePause);
        session.act(Action::Change(Change::ToggleMagnifier));
        assert_eq!(frames_until_held(&mut session), 0);
        session.act(Action::Step);
        assert_eq!(frames_until_held(&mut session), 1);
        session.act(Action::Change(Change::ToggleSharpening));
        assert_eq!(frames_until_held(&mut session), 18);
        assert_eq!(session.world.time(), STEP_SECONDS);
    }

    #[test]
    fn dynamic_resolution_meets_its_target() {
        let mut session = session();
        let toggle = Action::Change(Change::ToggleDynamicResolution);
        session.act(toggle);
        assert_eq!(session.settings.sizing, Sizing::Mode, "no timestamps");
        session.offers.timestamps = true;
        session.act(toggle);
        let mut frame_time = Duration::ZERO;
        for _ in 0..200 {
            let [width, height] = session.plan(0.0, OUTPUT).unwrap().0.main.render_size;
            frame_time = Duration::from_micros((width * height).into());
            session.measured(frame_time);
        }
        assert!(
            (14..=16).contains(&frame_time.as_millis()),
            "{frame_time:?}"
        );
    }

    #[test]
    fn a_method_that_the_gpu_cannot_run_gives_way_to_the_next() {
        let mut session = session();
        session.offers.methods = vec![Method::Temporal];
        session.settings.method = Method::TEMPORAL[0];
        let (recipe, _) = session.plan(0.0, OUTPUT).unwrap();
        assert_eq!(recipe.main.upscaling, Upscaling::Subtexel(Method::Temporal));
        assert_eq!(session.settings.method, Method::Temporal);
    }

    #[test]
    fn a_scene_that_cannot_be_read_leaves_the_old_one_open() {
        let mut session = session();
        session.open(Source::File("missing.glb".into()));
        assert_eq!(session.world.source.to_string(), "jitter");
        assert!(session.notice.unwrap().text.contains("missing.glb"));
    }
}
