//! The event loop, and the order of things within a frame.

use std::{
    mem,
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use subtexel_frames::Weights;
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    window::{WindowAttributes, WindowId},
};

use crate::{
    input::Gamepads,
    recordings::Recordings,
    render::{Graphics, Timer},
    screenshots::Screenshots,
    session::{Offers, Session},
    settings::Settings,
    status,
    surface::Surface,
    ui::{Gui, Readings},
};

/// Gamepads and finished screenshots do not wake the event loop, so it looks this often.
const POLL_INTERVAL: Duration = Duration::from_millis(15);
/// A stall moves the scene and the camera no further than a frame of this length.
const LONGEST_FRAME_SECONDS: f32 = 0.1;
/// The share of the displayed frame interval that each new frame replaces.
const INTERVAL_SMOOTHING: f32 = 0.1;

/// What the command line decides besides the [`Session`].
pub struct Options {
    pub window: WindowAttributes,
    pub weights: Weights,
    pub screenshot_folder: PathBuf,
    pub verbose: bool,
}

/// Opens the window, and returns when it is closed.
pub fn run(session: Session, options: Options) -> Result<()> {
    let event_loop =
        EventLoop::new().context("cannot open a window; the viewer needs a desktop")?;
    let mut app = App::Starting(Box::new((session, options)));
    event_loop.run_app(&mut app)?;
    match app {
        App::Failed(error) => Err(error),
        _ => Ok(()),
    }
}

enum App {
    Starting(Box<(Session, Options)>),
    Open(Box<Viewer>),
    Closed,
    Failed(anyhow::Error),
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        *self = match mem::replace(self, Self::Closed) {
            Self::Starting(start) => Viewer::open(event_loop, start.0, start.1)
                .map_or_else(Self::Failed, |viewer| Self::Open(Box::new(viewer))),
            other => other,
        };
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Self::Open(viewer) = self
            && let Err(error) = viewer.handle(&event)
        {
            *self = Self::Failed(error);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        match self {
            Self::Open(viewer) if viewer.session.requests.exit => *self = Self::Closed,
            Self::Open(viewer) => viewer.poll(),
            _ => {}
        }
        if let Self::Closed | Self::Failed(_) = self {
            event_loop.exit();
        }
        event_loop.set_control_flow(ControlFlow::wait_duration(POLL_INTERVAL));
    }
}

struct Viewer {
    session: Session,
    gamepads: Gamepads,
    screenshots: Screenshots,
    recordings: Recordings,
    gui: Gui,
    graphics: Graphics,
    surface: Surface,
    last_frame: Instant,
    interval_seconds: Option<f32>,
    /// Something may look different, so another frame is due even if the viewer is paused.
    stale: bool,
    /// A covered window may refuse frames at once, and asking again at once would spin.
    not_before: Instant,
    /// The status last printed, with `--verbose`.
    printed: Option<String>,
}

impl Viewer {
    fn open(event_loop: &ActiveEventLoop, mut session: Session, options: Options) -> Result<Self> {
        let window = event_loop.create_window(options.window);
        let surface = Surface::new(window.context("cannot open a window")?)?;
        let gpu = &surface.gpu;
        session.offers = Offers {
            methods: subtexel::Method::available(&gpu.adapter),
            hdr: surface.offers_hdr,
            timestamps: Timer::is_supported(gpu),
        };
        Ok(Self {
            session,
            gamepads: Gamepads::open(),
            recordings: Recordings::new(options.screenshot_folder.clone()),
            screenshots: Screenshots::new(options.screenshot_folder),
            gui: Gui::new(gpu, &surface.window),
            graphics: gpu.checked(|| Graphics::new(gpu, options.weights.pipelines(gpu)))?,
            surface,
            last_frame: Instant::now(),
            interval_seconds: None,
            stale: true,
            not_before: Instant::now(),
            printed: options.verbose.then(String::new),
        })
    }

    fn handle(&mut self, event: &WindowEvent) -> Result<()> {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => {
                self.session.requests.exit = true;
            }
            WindowEvent::RedrawRequested if self.session.requests.exit => {}
            WindowEvent::RedrawRequested => {
                if let Some(size) = self.surface.size() {
                    self.surface.gpu.clone().checked(|| self.frame(size))?;
                }
            }
            _ => self.stale |= self.gui.handle(&self.surface.window, event),
        }
        Ok(())
    }

    /// Looks for what does not come as a window event, and asks for a frame if one is due.
    fn poll(&mut self) {
        self.report_files(false);
        let has_input = self.gamepads.poll();
        if let Some(frame_time) = self.graphics.timer.collect() {
            self.session.measured(frame_time);
            self.stale = true;
        }
        if self.surface.size().is_none() || Instant::now() < self.not_before {
            // Buttons pressed meanwhile were meant for some other window.
            self.gamepads.take();
        } else if self.stale || has_input || self.gui.is_due() {
            return self.surface.window.request_redraw();
        }
        // Time spent idle is not part of the next frame.
        self.last_frame = Instant::now();
    }

    fn frame(&mut self, size: [u32; 2]) -> Result<()> {
        let seconds = self.measure_interval().min(LONGEST_FRAME_SECONDS);
        let (session, graphics) = (&mut self.session, &mut self.graphics);
        session.take_input(self.gamepads.take(), seconds, size);
        let readings = Readings {
            rendered: graphics.rendered,
            times: &graphics.timer.times,
            interval_seconds: self.interval_seconds,
        };
        (self.gui).run(&self.surface.window, session, &readings, seconds, size);
        if mem::take(&mut session.requests.toggle_fullscreen) {
            self.surface.toggle_fullscreen();
        }

        self.stale = true;
        let Some(target) = self.surface.acquire(size, &session.settings)? else {
            self.not_before = Instant::now() + POLL_INTERVAL;
            return Ok(());
        };
        let gpu = &self.surface.gpu;
        let mut encoder = gpu.encoder();
        match session.plan(seconds, size) {
            Some((recipe, tick)) => {
                let (requests, recordings) = (&mut session.requests, &mut self.recordings);
                let mut started = None;
                let watch = |upscaler: &mut _| {
                    if mem::take(&mut requests.dump) {
                        recordings.dump(upscaler);
                    }
                    started =
                        mem::take(&mut requests.capture).then(|| recordings.capture(upscaler));
                };
                graphics.render(&mut encoder, &session.world.scene, recipe, tick, watch)?;
                if let Some(outcome) = started {
                    session.notify(outcome);
                }
            }
            None => self.stale = false,
        }
        let ui = self.gui.draw(&mut encoder, size);
        graphics.show(&mut encoder, &session.settings, ui, &target.texture);
        gpu.queue.submit([encoder.finish()]);
        self.surface.window.pre_present_notify();
        target.present();

        if mem::take(&mut session.requests.screenshot) {
            let standard_range = Settings {
                hdr: false,
                ..session.settings
            };
            self.screenshots.take(gpu, ui, |encoder, texture| {
                graphics.show(encoder, &standard_range, ui, texture);
            })?;
        }
        self.print_status();
        Ok(())
    }

    fn measure_interval(&mut self) -> f32 {
        let before = mem::replace(&mut self.last_frame, Instant::now());
        let seconds = (self.last_frame - before).as_secs_f32();
        let shown = self.interval_seconds.unwrap_or(seconds);
        let smoothed = shown + (seconds - shown) * INTERVAL_SMOOTHING;
        self.interval_seconds = (!self.session.is_paused()).then_some(smoothed);
        seconds
    }

    fn print_status(&mut self) {
        if let (Some(printed), Some(rendered)) = (&mut self.printed, &self.graphics.rendered) {
            let status = status::line(&self.session, rendered);
            if *printed != status {
                eprintln!("{status}");
                *printed = status;
            }
        }
    }

    fn report_files(&mut self, is_closing: bool) {
        // A capture would wait for as long as no temporal method runs.
        let stop = is_closing || !self.session.settings.technique().is_temporal();
        let screenshots = self.screenshots.finished(is_closing).into_iter();
        for outcome in screenshots.chain(self.recordings.finished(stop)) {
            let outcome = outcome.map(|path| format!("Saved {}", path.display()));
            (self.session).notify(outcome.inspect(|saved| eprintln!("{saved}")));
            self.stale = true;
        }
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        self.report_files(true);
    }
}
