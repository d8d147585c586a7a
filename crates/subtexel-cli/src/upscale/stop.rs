//! Ctrl-C, and a scheduler's request to end: finished frames are written first.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use super::say;

/// Signals closer than this are one request: `timeout`, for one, sends each twice.
const REPEAT_DELAY: Duration = Duration::from_millis(500);

/// Whether the user has asked to stop. Asking again ends the process at once.
#[derive(Clone, Default)]
pub struct Stop {
    requested: Arc<AtomicBool>,
    signal: Arc<AtomicUsize>,
    /// While this is set, a signal ends the process at once.
    impatient: Arc<AtomicBool>,
}

impl Stop {
    /// Signals keep their usual effect until [`Self::defer`], since opening a pipe may never end.
    pub fn on_signals() -> Result<Self> {
        let stop = Self::default();
        stop.impatient.store(true, Ordering::SeqCst);
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_default(signal, stop.impatient.clone())?;
            flag::register_usize(signal, stop.signal.clone(), signal as usize)?;
            flag::register(signal, stop.flag())?;
        }
        // With a handler, a file past the user's size limit is an error like a full disk.
        #[cfg(unix)]
        flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;

        let watched = stop.clone();
        thread::spawn(move || {
            while !watched.is_requested() {
                thread::sleep(REPEAT_DELAY / 5);
            }
            thread::sleep(REPEAT_DELAY);
            watched.impatient.store(true, Ordering::SeqCst);
            say("Stopping after the finished frames; interrupt again to stop at once");
        });
        Ok(stop)
    }

    /// From now on there is work to save, so a signal only asks.
    pub fn defer(&self) {
        self.impatient.store(false, Ordering::SeqCst);
    }

    pub fn flag(&self) -> Arc<AtomicBool> {
        self.requested.clone()
    }

    pub fn is_requested(&self) -> bool {
        self.requested.load(Ordering::SeqCst)
    }

    /// Reports `result` and dies of the signal, which is how a shell knows to end a loop too.
    pub fn exit_if_requested(&self, result: &Result<()>) {
        if self.is_requested() {
            if let Err(error) = result {
                say(format!("error: {error:#}"));
            }
            let signal = self.signal.load(Ordering::SeqCst) as i32;
            let _ = low_level::emulate_default_handler(signal);
            std::process::exit(128 + signal);
        }
    }
}
