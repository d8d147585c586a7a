//! The `subtexel` command.

mod bench;
mod capture;
mod compare;
mod doctor;
mod options;
mod outputs;
mod upscale;

use std::process::ExitCode;

use clap::Parser;
use subtexel_frames::say;

/// An open upscaler for real-time graphics.
#[derive(Parser)]
#[command(name = "subtexel", version)]
enum Command {
    Upscale(upscale::Args),
    Capture(capture::Args),
    Compare(compare::Args),
    Doctor(doctor::Args),
    Bench(bench::Args),
}

fn main() -> ExitCode {
    subtexel_frames::print_warnings();
    let succeeded = |()| ExitCode::SUCCESS;
    let command = Command::parse();
    // The doctor's status 1 means that it has findings.
    let failed = if matches!(command, Command::Doctor(_)) {
        2
    } else {
        1
    };
    let result = match command {
        Command::Upscale(args) => upscale::run(args).map(succeeded),
        Command::Capture(args) => capture::run(args).map(succeeded),
        Command::Compare(args) => compare::run(args).map(succeeded),
        Command::Doctor(args) => doctor::run(args),
        Command::Bench(args) => bench::run(args).map(succeeded),
    };
    result.unwrap_or_else(|error| {
        say(format!("error: {error:#}"));
        ExitCode::from(failed)
    })
}
