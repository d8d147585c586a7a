use subtexel::Method;

use crate::{Desk, OUTPUT_SIZE, file_names};

#[test]
fn the_report_scores_every_method_and_stands_alone() {
    let name = if cfg!(windows) {
        "a&b {data}"
    } else {
        "<img src=x> a&b {data}"
    };
    let desk = Desk::with_sequence(name);
    let table = desk.succeed(&["compare", name, "-o", "report"]);
    assert_eq!(
        file_names(&desk.path("report")),
        ["comparison.png", "index.html"]
    );

    let page = std::fs::read_to_string(desk.path("report/index.html")).unwrap();
    for name in Method::ALL
        .map(Method::name)
        .into_iter()
        .chain(["bilinear"])
    {
        let row = table.lines().find(|line| line.starts_with(name)).unwrap();
        let cells: String = row
            .split_whitespace()
            .map(|cell| format!("<td>{cell}</td>"))
            .collect();
        assert!(page.contains(&cells), "the page lacks {cells}");
    }
    assert!(page.contains("a&amp;b {data}</h1>") && !page.contains("<img src=x>"));
    assert!(page.contains("frame 7") && !page.contains("href=") && !page.contains("http"));
    let (width, height) = image::image_dimensions(desk.path("report/comparison.png")).unwrap();
    assert_eq!([width / OUTPUT_SIZE[0], height], [3, OUTPUT_SIZE[1]]);
}

#[test]
fn without_references_there_are_pictures_but_no_scores() {
    let desk = Desk::with_sequence("rings");
    desk.edit_manifest("rings", r#""reference":"#, r#""unused":"#);
    assert_eq!(
        desk.succeed(&["compare", "rings", "-o", "report", "--frame", "2"]),
        ""
    );
    let page = std::fs::read_to_string(desk.path("report/index.html")).unwrap();
    assert!(
        page.contains("no references")
            && page.contains("frame 2")
            && page.contains("data:image/png")
    );
}

#[test]
fn a_wrong_reference_or_frame_is_named() {
    let desk = Desk::with_sequence("rings");
    desk.fail(
        &["compare", "rings", "-o", "report", "--frame", "8"],
        &["no frame 8"],
    );
    desk.edit_manifest("rings", "reference/0006.exr", "input/0006.exr");
    desk.fail(
        &["compare", "rings", "-o", "report"],
        &["0006.exr", "24x16", "48x32"],
    );
}
