//! `subtexel doctor`: a sequence in, the mistakes of its integration out.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};

/// Find the mistakes of an integration in a sequence
#[derive(clap::Args)]
pub struct Args {
    /// A folder with a sequence.json
    sequence: PathBuf,
}

/// Runs the command.
pub fn run(args: Args) -> Result<ExitCode> {
    bail!("{} cannot be examined yet", args.sequence.display())
}
