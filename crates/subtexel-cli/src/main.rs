//! The `subtexel` command.

mod bench;
mod capture;
mod compare;
mod options;
mod outputs;
mod upscale;

use std::process::ExitCode;

use clap::Parser;

/// An open upscaler for real-time graphics.
#[derive(Parser)]
#[command(name = "subtexel", version)]
enum Command {
    Upscale(upscale::Args),
    Capture(capture::Args),
    Compare(compare::Args),
    Bench(bench::Args),
}

fn main() -> ExitCode {
    subtexel_frames::print_warnings();
    let result = match Command::parse() {
        Command::Upscale(args) => upscale::run(args),
        Command::Capture(args) => capture::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Bench(args) => bench::run(args),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
