//! `subtexel upscale`: a sequence in, one EXR file per frame out.

use std::collections::HashMap;
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, sync_channel};

use anyhow::{Context, Result, bail, ensure};
use subtexel::Method;
use subtexel_frames::{
    Gpu, InputFrame, Player, Readback, Sequence, SequenceInfo, check_size, format_sizes, parse_size,
};

use crate::{options, outputs};

/// Frames that may wait between two stages, which bounds the memory used.
const QUEUED_FRAMES: usize = 1;

/// Upscale a sequence folder to one EXR file per frame
#[derive(clap::Args)]
pub struct Args {
    /// A folder with a sequence.json
    input: PathBuf,
    /// The folder to write to
    #[arg(short, long)]
    output: PathBuf,
    /// How to rebuild the picture [default: the model's, or full]
    #[arg(long, value_parser = options::method(), ignore_case = true)]
    method: Option<Method>,
    #[command(flatten)]
    model: options::ModelFile,
    /// The output size as 1 to 3 times the first frame's [default: the sequence's output_size]
    #[arg(long, value_parser = options::scale, conflicts_with = "size")]
    scale: Option<f64>,
    /// The output size in pixels
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<[u32; 2]>,
    /// Sharpen the result, from 0 (least) to 1 [default: off]
    #[arg(long, value_parser = options::sharpness)]
    sharpness: Option<f32>,
}

/// Runs the command.
pub fn run(args: Args) -> Result<()> {
    let is_manifest = args
        .input
        .extension()
        .is_some_and(|end| end.eq_ignore_ascii_case("json"));
    ensure!(
        is_manifest || !args.input.is_file(),
        "{} is not a sequence folder; single pictures and video cannot be upscaled yet",
        args.input.display()
    );
    let weights = args.model.read()?;
    let method = weights.method(args.method)?;
    let sequence = Sequence::open(&args.input)?;
    let paths = output_paths(&sequence, &args.output)?;
    let first = sequence.read_input(0)?;
    let scaled = args.scale.map(|scale| {
        first
            .size()
            .map(|side| (f64::from(side) * scale).round() as u32)
    });
    let output_size = args.size.or(scaled).unwrap_or(sequence.info().output_size);
    check_size(output_size).context("cannot make the output")?;

    let gpu = Gpu::new()?;
    outputs::prepare_folder(&args.output, &paths, &sequence)?;
    let sizes = format_sizes(first.size(), output_size);
    eprintln!("{sizes} with {method}, using {}", gpu.name());
    let pipelines = weights.pipelines(&gpu);
    let info = SequenceInfo {
        output_size,
        ..sequence.info()
    };
    let mut player = Player::new(&gpu, &pipelines, method, info);
    player.sharpness = args.sharpness;

    stream(&sequence, first, &mut player, &paths)?;
    eprintln!("Wrote {} frames to {}", paths.len(), args.output.display());
    Ok(())
}

fn output_paths(sequence: &Sequence, folder: &Path) -> Result<Vec<PathBuf>> {
    let mut frames_by_name = HashMap::new();
    let path = |index| {
        let input = sequence.input_path(index);
        let mut name = input.file_stem().unwrap_or_default().to_owned();
        name.push(".exr");
        // Names that differ only in case are one file on Windows and macOS.
        if let Some(earlier) = frames_by_name.insert(name.to_string_lossy().to_lowercase(), index) {
            bail!(
                "frames {earlier} ({}) and {index} ({}) would both be written to {}; rename one",
                sequence.input_path(earlier).display(),
                input.display(),
                name.display()
            );
        }
        Ok(folder.join(name))
    };
    (0..sequence.frame_count()).map(path).collect()
}

/// Decodes, upscales and encodes on three threads. Every frame before a failure is written.
fn stream(
    sequence: &Sequence,
    first: InputFrame,
    player: &mut Player,
    paths: &[PathBuf],
) -> Result<()> {
    let alpha = first.has_alpha;
    let (decoded, inputs) = sync_channel(QUEUED_FRAMES);
    let (upscaled, results) = sync_channel(QUEUED_FRAMES);
    std::thread::scope(|scope| {
        scope.spawn(move || {
            (1..sequence.frame_count())
                .try_for_each(|index| decoded.send(sequence.read_input(index)).ok())
        });
        let writer = scope.spawn(move || write_all(results, paths, alpha));
        for (index, frame) in [Ok(first)].into_iter().chain(inputs).enumerate() {
            let result = frame.and_then(|frame| {
                let context = || format!("cannot upscale {}", sequence.input_path(index).display());
                player.start(&frame).with_context(context)
            });
            // The writer hangs up at the first failure, its own or one that it was sent.
            if upscaled.send(result).is_err() {
                break;
            }
        }
        drop(upscaled);
        writer.join().unwrap_or_else(|panic| resume_unwind(panic))
    })
}

fn write_all(results: Receiver<Result<Readback>>, paths: &[PathBuf], alpha: bool) -> Result<()> {
    let progress = options::progress_bar(paths.len());
    for (result, path) in results.into_iter().zip(paths) {
        result?.picture()?.write_exr(path, alpha)?;
        progress.inc(1);
    }
    Ok(())
}
