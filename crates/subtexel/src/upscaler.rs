//! One camera's upscaler on wgpu.

use crate::{
    CameraMotion, Config, Diagnostics, Error, Frame, Image, Memory, Method, Observation, Observer,
    Pipelines, Warning,
    backend::{Owned, Plan, Timeline},
    executor::{Executor, Held, deliver_dump},
    validate,
};

trait WarningSink: FnMut(&Warning) + wgpu::WasmNotSendSync {}
impl<F: FnMut(&Warning) + wgpu::WasmNotSendSync> WarningSink for F {}

trait DumpSink: FnOnce(Diagnostics) + wgpu::WasmNotSendSync {}
impl<F: FnOnce(Diagnostics) + wgpu::WasmNotSendSync> DumpSink for F {}

/// Upscales the frames of one camera, and owns their history.
pub struct Upscaler {
    timeline: Timeline,
    executor: Executor,
    held: Held,
    pass_names: Vec<&'static str>,
    observers: Vec<Box<dyn Observer>>,
    dumps: Vec<Box<dyn DumpSink>>,
    warn: Box<dyn WarningSink>,
}

impl Upscaler {
    /// Allocates the history for the config's largest output size.
    ///
    /// If the device cannot run the method, the next that it can runs, with a warning in the log.
    pub fn new(pipelines: &Pipelines, config: &Config) -> Result<Self, Error> {
        let mut upscaler = Self {
            timeline: Timeline::new(pipelines.capabilities(), config)?,
            executor: Executor::new(pipelines),
            held: Held::default(),
            pass_names: Vec::new(),
            observers: Vec::new(),
            dumps: Vec::new(),
            warn: Box::new(|warning: &Warning| log::warn!("{warning}")),
        };
        upscaler.follow_timeline();
        Ok(upscaler)
    }

    /// Records one frame into `encoder`. Submit encoders in the order that they were recorded.
    ///
    /// On an error nothing is recorded and the history is kept.
    pub fn encode(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame<'_>,
    ) -> Result<(), Error> {
        validate::timestamps(self.executor.pipelines.device(), frame.timestamps)?;
        let frame = &Frame {
            reset: frame.reset || self.observers.iter().any(|observer| observer.wants_reset()),
            ..*frame
        };
        let plan = self.timeline.advance(frame);
        self.follow_timeline();
        let plan = plan?;

        let image_of = |role| frame.image(role);
        self.executor
            .record(encoder, &plan, image_of, &self.held, frame.timestamps);
        self.pass_names.clear();
        self.pass_names
            .extend(plan.passes.iter().map(|pass| pass.kernel.name()));
        if let Some(diagnostics) = &plan.diagnostics {
            let (device, probe) = (
                self.executor.pipelines.device(),
                self.held.written_by(&plan, Owned::Probe),
            );
            for deliver in self.dumps.drain(..) {
                deliver_dump(device, encoder, probe, (**diagnostics).clone(), deliver);
            }
        }
        if !self.observers.is_empty() {
            self.show_observers(encoder, frame, &plan);
        }
        Ok(())
    }

    /// Checks a frame and compiles what it needs, so that encoding one like it does not stall.
    pub fn prepare(&self, frame: &Frame<'_>) -> Result<(), Error> {
        let pipelines = &self.executor.pipelines;
        validate::timestamps(pipelines.device(), frame.timestamps)?;
        for pass in self.timeline.preview(frame)?.passes {
            pipelines.get(pass.kernel);
        }
        Ok(())
    }

    /// The method that is running. Take the jitter and the mip bias from it.
    pub fn method(&self) -> Method {
        self.config().method
    }

    /// Changes the method from the next frame on.
    ///
    /// The temporal methods hand on the picture accumulated so far. `spatial` frees it.
    pub fn set_method(&mut self, method: Method) {
        self.timeline.set_method(method);
        self.follow_timeline();
    }

    /// Makes the next frame forget the history, as [`Frame::reset`] does.
    pub fn reset(&mut self) {
        self.timeline.forget_history();
    }

    /// The settings in force.
    pub fn config(&self) -> &Config {
        self.timeline.config()
    }

    /// The GPU memory held now. [`Config::memory`] gives it before creation.
    pub fn memory(&self) -> Memory {
        let mut memory = self.timeline.memory();
        memory.total_bytes += self.executor.uniform_bytes();
        memory
    }

    /// The passes of the last frame recorded, in the order of their [`Timestamps`](crate::Timestamps).
    pub fn pass_names(&self) -> &[&'static str] {
        &self.pass_names
    }

    /// Sends each [`Warning`] from now on to `callback`, and no longer to the log.
    pub fn on_warning(&mut self, callback: impl FnMut(&Warning) + wgpu::WasmNotSendSync + 'static) {
        self.warn = Box::new(callback);
    }

    /// Dumps the next valid frame to `callback`, which wgpu calls once that frame has run and the
    /// device has been polled, as it is by a later submission. It works for any method.
    pub fn dump(&mut self, callback: impl FnOnce(Diagnostics) + wgpu::WasmNotSendSync + 'static) {
        self.timeline.request_dump();
        self.dumps.push(Box::new(callback));
    }

    /// Shows every valid frame to `observer`, until it breaks off or the upscaler is dropped.
    pub fn observe(&mut self, observer: impl Observer) {
        self.observers.push(Box::new(observer));
    }

    fn follow_timeline(&mut self) {
        let device = self.executor.pipelines.device();
        if self.held.follow(device, &self.timeline) {
            self.executor.forget_bind_groups();
        }
        for warning in self.timeline.take_warnings() {
            (self.warn)(&warning);
        }
    }

    fn show_observers(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame<'_>,
        plan: &Plan,
    ) {
        let made = |owned| self.held.written_by(plan, owned).map(Image::from);
        let frame = &Frame {
            motion: made(Owned::Motion).or(frame.motion),
            reactive: made(Owned::Reactive).or(frame.reactive),
            camera_motion: CameraMotion::Off,
            opaque: None,
            ..*frame
        };
        let pipelines = &self.executor.pipelines;
        self.observers.retain_mut(|observer| {
            let seen = Observation {
                device: pipelines.device(),
                queue: pipelines.queue(),
                encoder,
                config: self.timeline.config(),
                frame,
            };
            observer.observe(seen).is_continue()
        });
    }
}
