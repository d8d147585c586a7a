//! The three-pass frame.

use glam::{Mat4, Vec3};
use subtexel::{Method, Pipelines, QualityMode};
use subtexel_frames::Picture;
use subtexel_scene::{
    Assets, DynamicRange, OrbitCamera, Renderer, Scene, Screen, Settings, Sky, Upscaling, Viewport,
};
use wgpu::{TextureFormat, TextureUsages};

use crate::support::{GPU, flat_stage, ramp};

const SIZE: [u32; 2] = [96, 54];
const SPATIAL: Upscaling = Upscaling::Subtexel(Method::Spatial);

struct Display {
    renderer: Renderer,
    viewport: Viewport,
    format: TextureFormat,
    range: DynamicRange,
    columns: std::ops::Range<u32>,
}

impl Display {
    fn new(format: TextureFormat) -> Self {
        let pipelines = Pipelines::new(&GPU.adapter, &GPU.device, &GPU.queue);
        Self {
            renderer: Renderer::new(&GPU.device, &GPU.queue),
            viewport: Viewport::new(&GPU.device, &pipelines, SIZE, format).unwrap(),
            format,
            range: DynamicRange::Standard,
            columns: 0..u32::MAX,
        }
    }

    /// Shows the scene's first moment `frames` times, in one submission.
    fn show(&mut self, scene: &Scene, settings: Settings, frames: u32) -> Picture {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let texture = GPU.texture("screen", self.viewport.size(), self.format, usage);
        let screen = Screen {
            texture: &texture,
            range: self.range,
            columns: self.columns.clone(),
        };
        let (mut encoder, [_, now]) = (GPU.encoder(), scene.moments(0));
        for _ in 0..frames {
            let drawn =
                (self.viewport).draw_scene(&mut encoder, &mut self.renderer, scene, now, settings);
            self.viewport.upscale(&mut encoder, &drawn, None).unwrap();
            self.viewport.present(&mut encoder, &drawn, &screen);
        }
        GPU.queue.submit([encoder.finish()]);
        GPU.read_picture(&texture).unwrap()
    }
}

fn settings(upscaling: Upscaling) -> Settings {
    Settings {
        upscaling,
        ..Settings::new(QualityMode::Performance, SIZE)
    }
}

fn flat(radiance: f32) -> Scene {
    let mut scene = flat_stage();
    scene.atmosphere.sky = Sky::uniform(Vec3::splat(radiance));
    scene
}

fn difference(a: &Picture, b: &Picture) -> f32 {
    let pairs = a.pixels.iter().zip(&b.pixels);
    pairs.map(|(a, b)| (a[1] - b[1]).powi(2)).sum()
}

#[test]
fn upscaling_comes_closer_to_native_than_bilinear_does() {
    let scene = Scene::named("scrolling", 0, &Assets::default()).unwrap();
    let mut display = Display::new(TextureFormat::Rgba8Unorm);
    let native = display.show(&scene, settings(Upscaling::Native), 1);
    assert!(
        native == display.show(&scene, settings(Upscaling::Native), 1),
        "no jitter"
    );
    let bilinear = display.show(&scene, settings(Upscaling::Bilinear), 1);
    let upscaled = display.show(&scene, settings(Upscaling::Subtexel(Method::default())), 24);
    let [bilinear, upscaled] = [bilinear, upscaled].map(|picture| difference(&picture, &native));
    assert!(upscaled < bilinear, "{upscaled} against {bilinear}");
}

#[test]
fn the_spatial_path_makes_a_shallow_edge_straighter_and_crisper_than_bilinear() {
    let mut scene = flat(0.02);
    let below = Mat4::from_rotation_z(0.15) * Mat4::from_translation(Vec3::NEG_Y * 4.0);
    scene.add(below, [ramp(4.0)]);
    let mut display = Display::new(TextureFormat::Rgba8Unorm);
    let [bilinear, spatial] = [Upscaling::Bilinear, SPATIAL].map(|upscaling| {
        let picture = display.show(&scene, settings(upscaling), 1);
        assert!(picture == display.show(&scene, settings(upscaling), 2));
        let column = |x| (0..SIZE[1]).map(|y| picture.pixel(x, y)[2]).collect();
        let columns: Vec<Vec<f32>> = (16..SIZE[0] - 16).map(column).collect();
        let heights: Vec<f32> = columns.iter().map(|column| column.iter().sum()).collect();
        let bends = heights.windows(3).map(|h| (h[0] - 2.0 * h[1] + h[2]).abs());
        let steps = columns.iter().flat_map(|column| column.windows(2));
        let crispness: f32 = steps.map(|pair| (pair[1] - pair[0]).powi(2)).sum();
        (bends.sum::<f32>(), crispness)
    });
    assert!(
        spatial.0 < 0.5 * bilinear.0 && spatial.1 > bilinear.1,
        "{spatial:?} against {bilinear:?}"
    );
}

#[test]
fn every_pixel_is_right_after_resizing_with_a_stale_render_size() {
    const MIDDLE_GREY_IN_SRGB: f32 = 0.485;
    let mut display = Display::new(TextureFormat::Rgba8Unorm);
    for size in [[31, 17], [1, 1], [400, 9]] {
        display.viewport.resize(size).unwrap();
        assert!(display.viewport.resize([0, 5]).is_err());
        let methods = Method::ALL.map(Upscaling::Subtexel);
        for upscaling in [Upscaling::Native, Upscaling::Bilinear]
            .into_iter()
            .chain(methods)
        {
            let picture = display.show(&flat(0.18), settings(upscaling), 2);
            assert_eq!(picture.size, size);
            let right = |pixel: &[f32; 4]| (pixel[0] - MIDDLE_GREY_IN_SRGB).abs() < 0.01;
            assert!(
                picture.pixels.iter().all(right),
                "{upscaling:?} at {size:?}"
            );
        }
    }
}

#[test]
fn hdr_keeps_middle_grey_and_reaches_the_peak_in_its_columns_only() {
    let mut display = Display::new(TextureFormat::Rgba16Float);
    display.range = DynamicRange::High {
        white_nits: 160.0,
        peak_nits: 800.0,
    };
    display.columns = 10..20;
    let lights = [(0.18, 0.4), (400.0, 10.0)];
    let ways = [Upscaling::Native, SPATIAL].into_iter();
    for (upscaling, (radiance, scrgb)) in ways.flat_map(|way| lights.map(|light| (way, light))) {
        let picture = display.show(&flat(radiance), settings(upscaling), 1);
        assert!((picture.pixel(10, 5)[0] / scrgb - 1.0).abs() < 0.01);
        assert_eq!([picture.pixel(9, 5)[0], picture.pixel(20, 5)[0]], [0.0; 2]);
    }
}

#[test]
fn the_particle_count_follows_the_setting() {
    let scene = Scene::named("particles", 0, &Assets::default()).unwrap();
    let mut display = Display::new(TextureFormat::Rgba8Unorm);
    let [none, usual, many] = [0.0, 1.0, 4.0].map(|particles| {
        display.show(
            &scene,
            Settings {
                particles,
                ..settings(Upscaling::Native)
            },
            1,
        )
    });
    assert!(difference(&none, &usual) > 0.0);
    assert!(difference(&none, &many) > difference(&none, &usual));
}

#[test]
fn a_steered_camera_starts_where_the_scripted_one_was() {
    let scene = Scene::showcase(0);
    let scripted = scene.moments(0)[1].camera;
    let mut steered = OrbitCamera::new(scripted, scene.focus);
    assert!(steered.camera().view().abs_diff_eq(scripted.view(), 1e-4));
    steered.look(glam::vec2(0.3, 0.0));
    assert!(
        steered
            .camera()
            .position
            .abs_diff_eq(scripted.position, 1e-4)
    );
    let ahead = steered.camera().rotation * Vec3::NEG_Z;
    assert!(
        ahead.dot(scripted.rotation * Vec3::X) > 0.25,
        "it turned right"
    );
    steered.orbit(glam::vec2(0.3, 0.0));
    assert!(steered.camera().position.distance(scripted.position) > 1.0);
}
