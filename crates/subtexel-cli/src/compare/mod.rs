//! `subtexel compare`: every method on one sequence, as a report.

mod page;
mod pictures;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use subtexel::Method;
use subtexel_frames::{FlipMap, Gpu, Picture, Player, Scorer, Sequence, format_table, write_whole};

use crate::{options, outputs};

/// The baseline's name: each frame on its own, with its jitter undone.
const BASELINE: &str = "bilinear";

/// Score every method on a sequence, and write a page to inspect the results
#[derive(clap::Args)]
pub struct Args {
    /// A folder with a sequence.json
    sequence: PathBuf,
    /// The folder to write index.html and comparison.png to
    #[arg(short, long)]
    output: PathBuf,
    /// The frame to show, from 0 [default: the last one with a reference]
    #[arg(long)]
    frame: Option<usize>,
    #[command(flatten)]
    model: options::ModelFile,
}

/// A method, or the baseline, with its results.
struct Candidate {
    name: &'static str,
    /// `None` for the baseline.
    player: Option<Player>,
    scorer: Scorer,
}

/// The frame that the report shows.
struct Shown {
    index: usize,
    input: Picture,
    reference: Option<Picture>,
    /// By candidate: its picture, and its error map if there is a reference.
    results: Vec<(Picture, Option<FlipMap>)>,
}

/// Runs the command.
pub fn run(args: Args) -> Result<()> {
    let weights = args.model.read()?;
    let featured = weights.method(None)?;
    let sequence = Sequence::open(&args.sequence)?;
    let last = sequence.frame_count() - 1;
    let last_referenced = (0..=last).rfind(|&index| sequence.reference_path(index).is_some());
    let shown_index = args.frame.or(last_referenced).unwrap_or(last);
    ensure!(
        shown_index <= last,
        "there is no frame {shown_index}; the last one is {last}"
    );

    let gpu = Gpu::new()?;
    let paths = ["index.html", "comparison.png"].map(|name| args.output.join(name));
    outputs::prepare_folder(&args.output, &paths, &sequence)?;
    eprintln!(
        "Comparing {} frames using {}",
        sequence.frame_count(),
        gpu.name()
    );
    let pipelines = weights.pipelines(&gpu);
    let methods = Method::ALL.map(|method| {
        (
            method.name(),
            Some(Player::new(&gpu, &pipelines, method, sequence.info())),
        )
    });
    let candidates = methods.into_iter().chain([(BASELINE, None)]);
    let mut candidates: Vec<_> = candidates
        .map(|(name, player)| Candidate {
            name,
            player,
            scorer: Scorer::default(),
        })
        .collect();
    let shown = play(&sequence, &mut candidates, shown_index)?;

    let [page_path, strip_path] = &paths;
    let html = page::render(&sequence.name(), &gpu.name(), &candidates, &shown)?;
    write_whole(page_path, |file| Ok(file.write_all(html.as_bytes())?))?;
    let position = candidates
        .iter()
        .position(|candidate| candidate.name == featured.name());
    let result = &shown.results[position.unwrap_or(0)].0;
    pictures::side_by_side(&shown.input, result, shown.reference.as_ref()).write_png(strip_path)?;
    match score_rows(&candidates) {
        Some(rows) => print!("{}", format_table(&rows)),
        None => eprintln!("The sequence has no references, so the report has no scores."),
    }
    eprintln!("Wrote {} and {}", page_path.display(), strip_path.display());
    Ok(())
}

fn play(sequence: &Sequence, candidates: &mut [Candidate], shown_index: usize) -> Result<Shown> {
    let output_size = sequence.info().output_size;
    let mut shown = None;
    let progress = options::progress_bar(sequence.frame_count());
    for (index, frame) in sequence.frames().enumerate() {
        let (input, reference) = frame?;
        let wanted = reference.is_some() || index == shown_index;
        let step = |candidate: &mut Candidate| {
            let picture = match (&mut candidate.player, wanted) {
                (Some(player), true) => player.play(&input)?,
                (Some(player), false) => return player.advance(&input).map(|()| None),
                (None, true) => input.color.bilinear(output_size, input.jitter),
                (None, false) => return Ok(None),
            };
            Ok(Some(picture))
        };
        let pictures = candidates.iter_mut().map(step).collect::<Result<Vec<_>>>();
        let pictures = pictures
            .with_context(|| format!("cannot upscale {}", sequence.input_path(index).display()))?;
        let score = |(candidate, picture): (&mut Candidate, Option<Picture>)| {
            let picture = picture?;
            let map = reference
                .as_ref()
                .map(|reference| candidate.scorer.add(index, &picture, reference));
            Some((picture, map))
        };
        let results = candidates
            .par_iter_mut()
            .zip(pictures)
            .filter_map(score)
            .collect();
        if index == shown_index {
            shown = Some(Shown {
                index,
                input: input.color,
                reference,
                results,
            });
        }
        progress.inc(1);
    }
    Ok(shown.expect("the frame to show is in the sequence"))
}

/// The header and a row for each candidate, unless nothing was scored.
fn score_rows(candidates: &[Candidate]) -> Option<Vec<Vec<String>>> {
    let mut rows = vec![
        ["Method", "PSNR, dB", "Stability, dB", "FLIP"]
            .map(String::from)
            .to_vec(),
    ];
    for candidate in candidates {
        let mut row = vec![candidate.name.to_owned()];
        row.extend(candidate.scorer.mean()?.cells());
        rows.push(row);
    }
    Some(rows)
}
