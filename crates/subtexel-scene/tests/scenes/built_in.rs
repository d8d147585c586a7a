//! The built-in scenes, asset folders, varied habits and the suite.

use std::collections::HashSet;
use std::path::Path;

use subtexel::QualityMode;
use subtexel_scene::{
    Assets, Camera, ClipSettings, Habits, Pace, Scene, Split, suite, varied_render_size,
};
use tempfile::TempDir;

use crate::support::{GPU, record, settings};

fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values[values.len() / 2]
}

#[test]
fn every_named_scene_shows_something() {
    for name in Scene::names() {
        let scene = Scene::named(name, 0, &Assets::default()).unwrap();
        let (input, _) = record(scene, settings([64, 36], 1)).remove(0);
        let values = input.color.pixels.as_flattened();
        assert!(values.iter().all(|v| v.is_finite() && *v >= 0.0), "{name}");
        assert!(input.depth.iter().any(|&depth| depth > 0.0), "{name}");
        let shades: HashSet<u32> = values.iter().map(|value| value.to_bits()).collect();
        assert!(shades.len() > 30, "{name} has {} shades", shades.len());
    }
    let error = Scene::named("harbor", 0, &Assets::default()).err().unwrap();
    assert!(error.to_string().contains("showcase"));
}

#[test]
fn a_seed_always_gives_the_same_scene() {
    let render = |seed| {
        record(
            Scene::random(seed, &Assets::default()).unwrap(),
            settings([32, 18], 1),
        )
    };
    let first = render(3);
    assert!(first == render(3) && first != render(4));
}

#[test]
fn random_scenes_fill_the_frame_and_move_at_their_pace() {
    const NOMINAL_PIXELS_PER_PIXEL: f32 = 270.0 / 27.0;
    for seed in 0..12 {
        let scene = Scene::random(seed, &Assets::default()).unwrap();
        let (input, _) = record(scene, settings([48, 27], 1)).remove(0);
        let distance = median(input.depth.iter().map(|depth| Camera::NEAR / depth));
        let speed =
            median(input.motion.iter().map(|&[x, y]| x.hypot(y))) * NOMINAL_PIXELS_PER_PIXEL;

        assert!((0.5..60.0).contains(&distance), "seed {seed}: {distance} m");
        let fastest = match Pace::of_seed(seed) {
            Pace::Still => 0.0,
            Pace::FixedCamera | Pace::Drift => 2.0,
            Pace::Typical => 30.0,
            Pace::Fast => 150.0,
        };
        assert!(speed <= fastest, "seed {seed}: {speed} pixels a frame");
    }
}

#[test]
fn a_cut_is_announced_once_and_has_no_motion_across_it() {
    let scenes = (0..).map(|seed| Scene::random(seed, &Assets::default()).unwrap());
    let announced = |scene: &Scene| scene.shots.get(1).is_some_and(|shot| shot.reset);
    let scene = scenes.take(40).find(announced).unwrap();
    let cut = scene.shots[1].first_frame;
    let resets: Vec<u32> = (0..cut + 8).filter(|&f| scene.resets_on(f)).collect();
    assert_eq!(resets, [cut]);
    let [before, after] = scene.moments(cut).map(|moment| moment.camera.position);
    let last_shown = scene.moments(cut - 1)[1].camera.position;
    assert!(before.distance(after) < last_shown.distance(after));
}

#[test]
fn varied_seeds_cover_every_mode_and_stay_mostly_conventional() {
    const SIZE: [u32; 2] = [480, 270];
    let sizes: Vec<_> = (0..1000)
        .map(|seed| varied_render_size(seed, SIZE))
        .collect();
    for mode in QualityMode::ALL {
        let count = sizes
            .iter()
            .filter(|&&s| s == mode.render_size(SIZE))
            .count();
        assert!(count > 50, "{mode:?}");
    }
    assert!((sizes.iter()).all(|[w, h]| (160..=480).contains(w) && (90..=270).contains(h)));
    let conventional = (0..1000).map(Habits::of_seed).filter(|&habits| {
        Habits {
            first_phase: 0,
            reactive_mask: false,
            ..habits
        } == Habits::default()
    });
    assert!((400..550).contains(&conventional.count()));
    let still = (0..1000).filter(|&seed| Pace::of_seed(seed) == Pace::Still);
    assert!((160..240).contains(&still.count()));
}

#[test]
fn a_lower_mip_bias_shows_more_texture_unless_the_material_has_its_own() {
    let contrast = |mip_bias| {
        let habits = Habits {
            mip_bias,
            ..Habits::default()
        };
        let scene = Scene::named("circuit", 0, &Assets::default()).unwrap();
        let (input, _) = record(
            scene,
            ClipSettings {
                habits,
                ..settings([64, 36], 1)
            },
        )
        .remove(0);
        let step = |x| (input.color.pixel(x, 22)[0] - input.color.pixel(x + 1, 22)[0]).abs();
        [2..28, 36..62].map(|half| half.map(step).sum::<f32>())
    };
    let [usual, lowered] = [0.0, -3.0].map(|bias| contrast(Some(bias)));
    assert!(lowered[0] > 1.5 * usual[0], "{lowered:?} against {usual:?}");
    assert_eq!(lowered[1], usual[1]);
}

fn name_in(split: Split) -> String {
    let mut names = (0..).map(|index| format!("wall{index}.jpg"));
    names.find(|name| split.includes(Path::new(name))).unwrap()
}

#[test]
fn held_out_assets_are_a_quarter_and_never_in_training() {
    let paths = (0..1000).map(|index| format!("some/Folder/brick_{index}.jpg"));
    let held_out = paths.filter(|path| {
        let held_out = Split::HeldOut.includes(Path::new(path));
        assert_ne!(held_out, Split::Training.includes(Path::new(path)));
        held_out
    });
    assert!((200..300).contains(&held_out.count()));
    assert!(!Split::Training.includes(Path::new("models/dutch_ship.glb")));

    // A damaged file shows who reads it.
    for (holder, other) in [
        (Split::HeldOut, Split::Training),
        (Split::Training, Split::HeldOut),
    ] {
        let (folder, name) = (TempDir::new().unwrap(), name_in(holder));
        std::fs::write(folder.path().join(&name), "not a picture").unwrap();
        let build = |split| Scene::random(0, &Assets::open(folder.path(), split).unwrap());
        assert!(build(other).is_ok());
        assert!(format!("{:#}", build(holder).err().unwrap()).contains(&name));
        let for_suite = suite::assets(Some(folder.path())).unwrap();
        let suite_reads_it = suite::SEQUENCES[3].clip(&for_suite).is_err();
        assert_eq!(suite_reads_it, holder == Split::HeldOut);
    }
}

#[test]
fn textures_are_found_in_sub_folders_and_used() {
    let folder = TempDir::new().unwrap();
    assert!(Assets::open(folder.path(), Split::All).is_err());
    let deep = folder.path().join("textures/walls");
    std::fs::create_dir_all(&deep).unwrap();
    let stripes = image::RgbImage::from_fn(33, 17, |x, _| [255, x as u8 % 2 * 99, 0].into());
    stripes.save(deep.join("stripes.png")).unwrap();
    std::fs::write(folder.path().join("screenshot.png"), "not a texture").unwrap();
    let assets = Assets::open(folder.path(), Split::All).unwrap();
    let (input, _) = record(Scene::random(0, &assets).unwrap(), settings([48, 27], 1)).remove(0);
    let red = input
        .color
        .pixels
        .iter()
        .filter(|[r, _, b, _]| *r > 8.0 * b);
    assert!(red.count() > 50);
}

#[test]
fn the_suite_covers_every_mode_with_unique_names() {
    let names: HashSet<_> = suite::SEQUENCES.iter().map(|entry| entry.name).collect();
    assert!(names.len() == suite::SEQUENCES.len() && names.len() >= 12);
    for mode in QualityMode::ALL {
        assert!((suite::SEQUENCES.iter()).any(|entry| entry.mode == mode && !entry.is_still()));
    }
}

#[test]
fn showcase_frames_move_and_are_jittered() {
    let frames = suite::showcase_frames(&GPU, [32, 18], [64, 36], 2).unwrap();
    assert_eq!(frames[1].jitter, subtexel::halton_jitter(1, 32));
    assert_eq!(frames[1].size(), [32, 18]);
    let motion = GPU.start_read(&frames[1].motion).unwrap().values().unwrap();
    assert!(median(motion.iter().map(|value| value.abs())) > 0.0);
}
