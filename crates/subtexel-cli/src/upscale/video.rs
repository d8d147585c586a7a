//! Y4M video, from and to files or pipes. Each plane is upscaled as a grey picture, so neither the
//! colour matrix nor the range has to be known, and both are kept.

use std::fs::File;
use std::io::{BufRead, BufReader, IsTerminal, Read, stdin};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use subtexel_frames::video::{Reader, SIGNATURE};
use subtexel_frames::{Grid, Raster, format_sizes};

use super::frames::FrameRange;
use super::pipeline::{Job, Pipeline};
use super::video_output::VideoOutput;
use super::{Task, counted, is_dash, say};
use crate::options;

/// Y4M, and the formats that ffmpeg has to turn into it.
const EXTENSIONS: [&str; 10] = [
    "y4m", "mp4", "m4v", "mov", "mkv", "webm", "avi", "mpg", "mts", "mxf",
];

/// Whether a file is named as video, or starts as Y4M does.
pub fn is_video(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    let mut start = [0; SIGNATURE.len()];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut start));
    (read.is_ok() && start == SIGNATURE.as_bytes())
        || (EXTENSIONS.iter()).any(|known| extension.eq_ignore_ascii_case(known))
}

type Input = Reader<Box<dyn BufRead + Send>>;

fn open(path: &Path) -> Result<Input> {
    if is_dash(path) {
        ensure!(!stdin().is_terminal(), "it is a terminal, not a video");
        Reader::new(Box::new(BufReader::new(stdin())))
    } else {
        Reader::new(Box::new(BufReader::new(File::open(path)?)))
    }
}

pub fn upscale(task: &Task) -> Result<()> {
    let args = &task.args;
    task.require_spatial("video")?;
    ensure!(args.format.is_none(), "--format is for pictures, not video");
    let name = match is_dash(&args.input) {
        true => "standard input".to_owned(),
        false => args.input.display().to_string(),
    };
    let input = open(&args.input).with_context(|| format!("cannot read {name}"))?;
    let (from, size) = (input.header.clone(), task.output_size(input.header.size()));
    let mut to = Grid::check_ratio(from.size(), size)
        .and(from.resized(size))
        .with_context(|| format!("cannot upscale {name}"))?;
    if args.size.is_some() {
        to.keep_shape_of(&from);
    }
    let mut output = VideoOutput::create(&args.output, &args.input, &to)?;
    task.stop.defer();

    let bytes = (from.planes().chain(to.planes()).map(|plane| plane.bytes())).sum();
    let jobs = frames(input, args.frames.unwrap_or_default(), name.clone())
        .map(move |frame| Ok(Job::new(bytes, || frame)));
    let (pipeline, grids) = (Pipeline::start(jobs), from.grids(&to));
    let result = task
        .tiler(format_sizes(from.size(), size))
        .and_then(|mut tiler| {
            let upscale = |planes: Vec<Raster>| -> Result<Vec<_>> {
                let upscale_plane = |(plane, grid)| tiler.upscale(plane, grid);
                planes.iter().zip(&grids).map(upscale_plane).collect()
            };
            let progress = options::progress_count();
            pipeline.run(&task.stop, upscale, Ok, |planes| {
                progress.inc(1);
                output.write_frame(&planes?)
            })?;
            let which = args.frames.map_or("", |_| " within --frames");
            ensure!(output.frames > 0, "{name} holds no frames{which}");
            Ok(())
        });
    let written = counted(output.frames, "frame");
    say(format!("Wrote {written} to {}", output.finish(result)?));
    Ok(())
}

/// The frames within `range`, up to and with the first failure.
fn frames(
    mut input: Input,
    range: FrameRange,
    name: String,
) -> impl Iterator<Item = Result<Vec<Raster>>> {
    let mut failed = false;
    let read = move |number| {
        let frame = (!failed).then(|| input.read_frame())?.transpose()?;
        failed = frame.is_err();
        let context = || format!("cannot read frame {number} of {name}");
        Some((number, frame.with_context(context)))
    };
    ((0..=range.last).map_while(read))
        .filter(move |(number, frame)| *number >= range.first || frame.is_err())
        .map(|(_, frame)| frame)
}
