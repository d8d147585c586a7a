//! `time`: GPU time, CPU time and memory on the built-in scene.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde_json::json;
use subtexel::{ColorSpace, Config, Method, Role};
use subtexel_frames::timing::{self, Bilinear, Entry, FRAMES_IN_ROTATION, TimedUpscaler};
use subtexel_frames::{Formats, Gpu, GpuFrame, InputFrame, SequenceInfo, format_sizes, parse_size};
use subtexel_scene::{Clip, ClipSettings, Recorder, Scene};

use crate::ours::{self, Variant};
use crate::peers::{PeerKind, Setup};
use crate::report::{Report, named};

const DEFAULT_SIZES: [&str; 4] = [
    "960x540:1920x1080",
    "1280x720:2560x1440",
    "1920x1080:3840x2160",
    "2560x1440:3840x2160",
];

/// Time every method and peer on the built-in scene, with automatic exposure.
#[derive(clap::Args)]
#[group(id = "time")]
pub struct Args {
    /// Pairs of render and output size
    #[arg(long, value_name = "WxH:WxH", value_delimiter = ',', value_parser = parse_pair, default_values = DEFAULT_SIZES)]
    sizes: Vec<[[u32; 2]; 2]>,
    /// How long to measure each pair of sizes for
    #[arg(long, value_parser = parse_seconds, default_value = "0.6")]
    seconds: Duration,

    /// Sharpen, from 0 to 1
    #[arg(long)]
    sharpness: Option<f32>,
    /// Have our methods upscale alpha too
    #[arg(long)]
    alpha: bool,
    /// Have our methods take the colour as sRGB-encoded, which is `spatial`'s perceptual mode
    #[arg(long)]
    srgb: bool,
    /// Give every contender a reactive mask
    #[arg(long)]
    masks: bool,
    /// The output format of our methods; the peers always write Rgba16Float
    #[arg(long, value_name = "FORMAT", value_parser = parse_format, default_value = "Rgba16Float")]
    output_format: wgpu::TextureFormat,
    /// Time our methods again for each folder, with its WGSL files in place of the built-in ones.
    /// A folder named after a contender, such as `full-int8.idea`, applies to that one alone
    #[arg(long, value_name = "FOLDER", num_args = 1..)]
    shaders: Vec<PathBuf>,
}

fn parse_pair(text: &str) -> Result<[[u32; 2]; 2]> {
    let (render, output) = text
        .split_once(':')
        .context("a pair is written as 960x540:1920x1080")?;
    Ok([parse_size(render)?, parse_size(output)?])
}

fn parse_seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

fn parse_format(text: &str) -> Result<wgpu::TextureFormat> {
    let formats = Role::Output.formats();
    let found = formats
        .iter()
        .find(|format| format!("{format:?}").eq_ignore_ascii_case(text));
    found
        .copied()
        .with_context(|| format!("it must be one of {formats:?}"))
}

/// Runs the subcommand.
pub fn run(
    gpu: &Gpu,
    methods: &[Method],
    peers: &[PeerKind],
    args: &Args,
    report: &mut Report,
) -> Result<()> {
    let mut variants = ours::contenders(gpu, methods, HashMap::new());
    for folder in &args.shaders {
        let files =
            read_shaders(folder).with_context(|| format!("cannot read {}", folder.display()))?;
        let mut tuned = ours::contenders(gpu, methods, files);
        let is_named = |variant: &Variant| folder.file_stem() == Some(variant.name.as_ref());
        if tuned.iter().any(is_named) {
            tuned.retain(is_named);
        }
        let label = folder.file_name().unwrap_or_default().display();
        variants.extend(tuned.into_iter().map(|variant| Variant {
            name: format!("{} ({label})", variant.name),
            ..variant
        }));
    }
    let mut recorder = Recorder::new(gpu);
    for &sizes @ [render_size, output_size] in &args.sizes {
        let (info, inputs) = gpu.checked(|| content(&mut recorder, sizes, args.masks))?;
        let (names, entries): (Vec<_>, _) = entries(gpu, peers, &variants, args, info, &inputs)
            .into_iter()
            .unzip();
        let timings = timing::time(gpu, entries, args.seconds)?;

        let baselines = [PeerKind::Fsr2.name(), Bilinear::NAME];
        println!("\n{}", format_sizes(render_size, output_size));
        print!("{}", timing::table(&names, &timings, &baselines));
        let results = names.iter().zip(&timings).map(|(name, timing)| {
            let mut json = named(name, timing);
            for (key, baseline) in ["ratio_to_fsr2", "ratio_to_bilinear"].iter().zip(baselines) {
                let pair =
                    (timing.as_ref().ok()).zip(timing::gpu_ms_of(&names, &timings, baseline));
                json[key] = json!(pair.map(|(timing, ms)| timing.gpu_ms / ms));
            }
            json
        });
        report.push(
            "times",
            json!({
                "render_size": render_size,
                "output_size": output_size,
                "sharpness": args.sharpness,
                "alpha": args.alpha,
                "srgb": args.srgb,
                "masks": args.masks,
                "output_format": format!("{:?}", args.output_format),
                "results": results.collect::<Vec<_>>(),
            }),
        )?;
    }
    Ok(())
}

fn read_shaders(folder: &Path) -> Result<HashMap<String, String>> {
    let mut files = HashMap::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.ends_with(".wgsl") {
            files.insert(name, std::fs::read_to_string(entry.path())?);
        } else if entry.path().is_dir() {
            let inner = read_shaders(&entry.path())?.into_iter();
            files.extend(inner.map(|(file, text)| (format!("{name}/{file}"), text)));
        }
    }
    ensure!(!files.is_empty(), "it holds no .wgsl file");
    Ok(files)
}

/// Every contender by name, each with its frames on the GPU.
fn entries(
    gpu: &Gpu,
    peers: &[PeerKind],
    variants: &[Variant],
    args: &Args,
    info: SequenceInfo,
    inputs: &[InputFrame],
) -> Vec<(String, Result<Entry>)> {
    let (render_size, output_size) = (inputs[0].size(), info.output_size);
    let frames: Vec<_> = inputs
        .par_iter()
        .map(|input| GpuFrame::upload(gpu, input, Formats::Engine))
        .collect();
    let mut entries = Vec::new();
    for Variant {
        name,
        method,
        pipelines,
    } in variants
    {
        let config = Config {
            method: *method,
            alpha: args.alpha,
            color_space: if args.srgb {
                ColorSpace::Srgb
            } else {
                ColorSpace::Linear
            },
            ..Config::new(render_size, output_size)
        };
        let entry =
            TimedUpscaler::new(gpu, pipelines, &config, args.output_format).map(|mut upscaler| {
                upscaler.sharpness = args.sharpness;
                Entry {
                    contender: Box::new(upscaler),
                    frames: frames.clone(),
                }
            });
        entries.push((name.clone(), entry));
    }
    if variants.iter().any(|variant| !variant.method.is_temporal()) {
        let entry = Bilinear::entry(gpu, output_size, frames);
        entries.push((Bilinear::NAME.to_owned(), entry));
    }
    for &kind in peers {
        let entry = kind
            .create(
                gpu,
                Setup {
                    info,
                    render_size,
                    sharpness: args.sharpness,
                },
            )
            .map(|peer| Entry {
                contender: peer,
                frames: inputs
                    .par_iter()
                    .map(|input| kind.upload(gpu, input, &info))
                    .collect(),
            });
        entries.push((kind.name().to_owned(), entry));
    }
    entries
}

/// Consecutive frames of the built-in scene, which is detailed and always in motion.
fn content(
    recorder: &mut Recorder,
    [render_size, output_size]: [[u32; 2]; 2],
    masks: bool,
) -> Result<(SequenceInfo, Vec<InputFrame>)> {
    let mut settings = ClipSettings {
        references: 0,
        ..ClipSettings::new(render_size, output_size)
    };
    settings.habits.reactive_mask = masks;
    let clip = Clip::new(Scene::showcase(0), settings);
    let pending = (0..FRAMES_IN_ROTATION)
        .map(|index| recorder.start(&clip, index))
        .collect::<Result<Vec<_>>>()?;
    let inputs = pending.into_par_iter().map(|frame| Ok(frame.finish()?.0));
    Ok((clip.info(), inputs.collect::<Result<_>>()?))
}
