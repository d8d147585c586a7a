//! Subtexel's time, memory and scores beside FSR 2.2 and FSR 3.1.

mod ours;
mod peers;
mod pictures;
mod report;
mod score;
mod time;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use subtexel::Method;
use subtexel_frames::Gpu;

use crate::peers::PeerKind;
use crate::report::Report;

/// Subtexel's time, memory and scores beside FSR 2.2 and FSR 3.1.
#[derive(Parser)]
#[command(name = "subtexel-bench", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Also write the results to this file
    #[arg(long, global = true, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Run only these methods of ours
    #[arg(long, global = true, value_name = "NAME", value_delimiter = ',', default_values_t = Method::ALL)]
    methods: Vec<Method>,
    /// Leave these peers out
    #[arg(long, global = true, value_name = "PEER", value_delimiter = ',')]
    skip: Vec<PeerKind>,
}

#[derive(clap::Subcommand)]
enum Command {
    Time(time::Args),
    Score(score::Args),
    Pictures(pictures::Args),
    /// Time, then score
    All {
        #[command(flatten)]
        time: time::Args,
        #[command(flatten)]
        score: score::Args,
    },
}

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(cli: Cli) -> Result<()> {
    let gpu = Gpu::open_with(Gpu::find_adapter(&Gpu::instance(), None)?, peers::FEATURES)?;
    let mut peers = PeerKind::value_variants().to_vec();
    peers.retain(|peer| !cli.skip.contains(peer));
    let mut report = Report::new(&gpu, cli.json)?;
    match &cli.command {
        Command::Time(time) => time::run(&gpu, &cli.methods, &peers, time, &mut report),
        Command::Score(score) => score::run(&gpu, &cli.methods, &peers, score, &mut report),
        Command::Pictures(pictures) => pictures::run(&gpu, pictures, &mut report),
        Command::All { time, score } => {
            time::run(&gpu, &cli.methods, &peers, time, &mut report)?;
            score::run(&gpu, &cli.methods, &peers, score, &mut report)
        }
    }
}
