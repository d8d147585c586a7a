//! The interactive Subtexel sample: fly round a scene, and flip the upscaler on and off.

mod app;
mod files;
mod input;
mod lens;
mod recordings;
mod render;
mod screenshots;
mod session;
mod settings;
mod status;
mod surface;
mod ui;
mod world;

use std::{path::PathBuf, process::ExitCode};

use anyhow::Result;
use clap::{
    Parser,
    builder::{PossibleValuesParser, TypedValueParser},
};
use subtexel::Method;
use subtexel_frames::Weights;
use subtexel_scene::Scene;
use winit::{
    dpi::{LogicalSize, PhysicalSize, Size},
    window::Window,
};

use session::{Playback, Session};
use settings::Settings;
use world::{Source, World};

const DEFAULT_SIZE: LogicalSize<u32> = LogicalSize::new(1280, 720);

/// Look at a scene through the Subtexel upscaler. F1 lists the controls.
#[derive(Parser)]
#[command(name = "subtexel-viewer", version)]
struct Args {
    /// A .glb or .gltf file to show, in place of a built-in scene
    #[arg(value_name = "SCENE.glb", conflicts_with = "scene")]
    file: Option<PathBuf>,
    /// The built-in scene to start with
    #[arg(long, default_value = "showcase", value_name = "NAME")]
    #[arg(value_parser = PossibleValuesParser::new(Scene::names()))]
    scene: String,
    /// Chooses the random scene, or where the camera starts in other scenes
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    /// The method to start with [default: the model's, or full]
    #[arg(long, value_name = "M")]
    #[arg(value_parser = PossibleValuesParser::new(Method::ALL.map(Method::name))
        .try_map(|name| name.parse::<Method>()))]
    method: Option<Method>,
    /// A .safetensors file with your own weights for lite or full
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// The window's size in pixels [default: 1280x720, times the desktop's scale]
    #[arg(long, value_name = "WxH", value_parser = subtexel_frames::parse_size)]
    size: Option<[u32; 2]>,
    /// Start paused
    #[arg(long)]
    paused: bool,
    /// Where screenshots, dumps and captures go
    #[arg(long, default_value = ".", value_name = "FOLDER")]
    screenshots: PathBuf,
    /// Print a line whenever the settings on the screen change
    #[arg(short, long)]
    verbose: bool,
}

fn run(args: Args) -> Result<()> {
    let weights = Weights::read(args.model.as_deref())?;
    let source = args.file.map_or(Source::BuiltIn(args.scene), Source::File);
    let settings = Settings {
        method: weights.method(args.method)?,
        ..Settings::default()
    };
    let mut session = Session::new(World::load(source, args.seed)?, settings);
    if args.paused {
        session.playback = Playback::Paused;
    }
    let in_pixels = |size: [u32; 2]| Size::from(PhysicalSize::<u32>::from(size));
    let window = Window::default_attributes()
        .with_title("Subtexel viewer")
        .with_inner_size(args.size.map_or(DEFAULT_SIZE.into(), in_pixels));
    let options = app::Options {
        window,
        weights,
        screenshot_folder: args.screenshots,
        verbose: args.verbose,
    };
    app::run(session, options)
}

fn main() -> ExitCode {
    subtexel_frames::print_warnings();
    match run(Args::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
