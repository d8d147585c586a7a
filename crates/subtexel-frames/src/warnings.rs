//! The library's warnings, for programs with a terminal.

use std::fmt::Display;
use std::io::Write;

use log::{Level, Log, Metadata, Record};

struct StandardError;

impl Log for StandardError {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        // wgpu also warns, of things that a user can do nothing about.
        metadata.level() <= Level::Warn && metadata.target().starts_with("subtexel")
    }

    fn log(&self, record: &Record<'_>) {
        if self.enabled(record.metadata()) {
            say(format!("warning: {}", record.args()));
        }
    }

    fn flush(&self) {}
}

/// Prints Subtexel's warnings to standard error from now on, unless the program has a logger.
pub fn print_warnings() {
    if log::set_logger(&StandardError).is_ok() {
        log::set_max_level(Level::Warn.to_level_filter());
    }
}

/// Prints a line to standard error. If nobody is listening there, the work goes on.
pub fn say(line: impl Display) {
    let _ = writeln!(std::io::stderr(), "{line}");
}
