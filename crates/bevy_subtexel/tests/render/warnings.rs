//! Collects what each test's thread warns of.

use std::{cell::RefCell, io::Write, sync::Once};

use bevy::log::{Level, tracing_subscriber};

thread_local! {
    static LOG: RefCell<String> = RefCell::default();
}

struct ThreadLog;

impl Write for ThreadLog {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        let text = String::from_utf8_lossy(bytes);
        eprint!("{text}");
        LOG.with_borrow_mut(|log| log.push_str(&text));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

pub fn listen() {
    static START: Once = Once::new();
    START.call_once(|| {
        let subscriber = tracing_subscriber::fmt().with_max_level(Level::WARN);
        subscriber.with_ansi(false).with_writer(|| ThreadLog).init();
    });
}

/// The plugin's warnings since the last call.
pub fn take() -> Vec<String> {
    let log = LOG.take();
    let ours = log.lines().filter(|line| line.contains("bevy_subtexel::"));
    ours.map(str::to_owned).collect()
}
