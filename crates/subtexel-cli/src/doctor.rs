//! `subtexel doctor`: a sequence in, the mistakes of its integration out.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use subtexel_frames::{Sequence, doctor};

/// Find the mistakes of an integration in a sequence
///
/// Exits with 0 if there are none, 1 if there are, and 2 if the sequence cannot be read.
#[derive(clap::Args)]
pub struct Args {
    /// A folder with a sequence.json
    sequence: PathBuf,
    /// Print JSON in place of text
    #[arg(long)]
    json: bool,
}

/// Runs the command.
pub fn run(args: Args) -> Result<ExitCode> {
    let sequence = Sequence::open(&args.sequence)?;
    let diagnosis = doctor::examine(&sequence)?;
    let (examined, all) = (diagnosis.frames, sequence.frame_count());
    if examined < all {
        eprintln!("Examined the first {examined} of {all} frames");
    }
    let text = match args.json {
        true => diagnosis.to_json(),
        false => diagnosis.to_string(),
    };
    writeln!(std::io::stdout(), "{text}").context("cannot print the report")?;
    Ok(ExitCode::from(u8::from(!diagnosis.findings.is_empty())))
}
