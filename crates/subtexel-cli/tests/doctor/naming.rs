//! How often injected faults are named, and healthy captures left alone.

use subtexel_scene::{Assets, ClipSettings, Habits, Recorder, Scene, Split, varied_render_size};

use crate::renderers::{self, GPU, HARBOUR, OUTPUT_SIZE, plain_settings, record};
use crate::scoring::{Score, codes};

/// A number from the environment, with which a test is run at full length.
fn setting(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |text| text.parse().expect("a whole number"))
}

#[test]
#[ignore = "needs SUBTEXEL_DATA"]
fn faults_in_random_scenes_are_named() {
    let assets = Assets::open(&renderers::data_folder(), Split::All).unwrap();
    let (mut recorder, mut score) = (Recorder::new(&GPU), Score::default());
    let first = setting("DOCTOR_FIRST_SEED", 9000) as u64;
    let output_size = OUTPUT_SIZE.map(|side| side * setting("DOCTOR_ENLARGE", 1) as u32);
    for seed in (first..).take(setting("DOCTOR_SEEDS", 4)) {
        let settings = ClipSettings {
            habits: Habits::of_seed(seed),
            render_size: varied_render_size(seed, output_size),
            output_size,
            ..plain_settings()
        };
        let healthy = renderers::render(&mut recorder, "random", seed, &assets, settings);
        score.add(&healthy, setting("DOCTOR_PAIR_STRIDE", 13));
    }
    // A few scenes show each fault too seldom to give it a rate of its own.
    score.assert_good();
}

#[test]
fn faults_in_the_showcase_are_named() {
    let mut score = Score::default();
    score.add(&HARBOUR, 7);
    score.assert_good_for_each_code();
}

/// Among them are particles, scrolling screens and sweeping shadows, all with zero motion.
#[test]
fn no_built_in_scene_has_a_finding() {
    let mut recorder = Recorder::new(&GPU);
    for name in Scene::names() {
        let scene = Scene::named(name, 0, &Assets::default()).unwrap();
        let diagnosis = record(&mut recorder, scene, plain_settings()).diagnose();
        assert_eq!(codes(&diagnosis), [], "{name}: {diagnosis}");
    }
}

#[test]
#[ignore = "needs SUBTEXEL_DATA"]
fn faults_in_other_renderers_sequences_are_named() {
    let mut score = Score::default();
    for name in ["yard-moving", "yard-still", "blender-ship"] {
        for frames in [0..12, 8..24] {
            score.add(
                &renderers::read(name, frames),
                setting("DOCTOR_PAIR_STRIDE", 13),
            );
        }
    }
    score.assert_good_for_each_code();
}
