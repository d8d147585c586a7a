use std::path::Path;

use subtexel_frames::folder::{FrameName, Listing};

#[test]
fn pictures_are_listed_series_by_series_in_numeric_order() {
    let ordered = [
        "-0001.exr",
        "0000.exr",
        "9.EXR",
        "10.exr",
        "v2_9_L.png",
        "v2_10_L.png",
        "v2_9_R.png",
    ];
    let folder = tempfile::tempdir().unwrap();
    for name in ordered.iter().chain(&["notes.txt", "._10.exr"]) {
        std::fs::write(folder.path().join(name), "").unwrap();
    }
    let listing = Listing::read(folder.path()).unwrap();
    assert_eq!(
        listing.pictures,
        ordered.map(|name| folder.path().join(name))
    );
    assert_eq!(listing.others, [folder.path().join("notes.txt")]);
}

#[test]
fn a_frame_follows_only_the_one_before_it_in_its_series() {
    let follows = |a, b| FrameName::of(Path::new(b)).follows(&FrameName::of(Path::new(a)));
    assert!(follows("shot.0999.exr", "shot.1000.exr"));
    assert!(follows("shot-1.exr", "shot-2.exr"));
    assert!(follows("shot_-0001.exr", "shot_0000.exr"));
    assert!(!follows("1.exr", "3.exr"));
    assert!(!follows("a1.exr", "b2.exr"));
    assert!(!follows("a.exr", "a.exr"));
}
