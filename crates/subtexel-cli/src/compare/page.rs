//! The report as one HTML file that needs no other.

use anyhow::Result;
use serde_json::{Value, json};

use super::pictures::{data_url, window};
use super::{Candidate, Shown, score_rows};

/// Longer sequences are thinned to this many frames in the plot.
const MAX_PLOTTED_FRAMES: usize = 2000;

pub(super) fn render(
    name: &str,
    adapter: &str,
    candidates: &[Candidate],
    shown: &Shown,
) -> Result<String> {
    let mut described = Vec::new();
    for (candidate, (picture, map)) in candidates.iter().zip(&shown.results) {
        described.push(json!({
            "name": candidate.name,
            "picture": data_url(&picture.to_display())?,
            "errors": map.as_ref().map(|map| data_url(&map.to_heat_map())).transpose()?,
            "frames": plotted_frames(candidate),
        }));
    }
    let reference = shown
        .reference
        .as_ref()
        .map(|picture| data_url(&picture.to_display()));
    // Only numbers, method names and base64 go in here, so none of it can end the script element.
    let data = json!({ "candidates": described, "reference": reference.transpose()? });

    let output_size = shown.results[0].0.size;
    let [render, output, cropped] = [shown.input.size, output_size, window(output_size).1]
        .map(|[width, height]| format!("{width}×{height}"));
    let crop_note = if cropped == output {
        String::new()
    } else {
        format!(", its middle {cropped}")
    };
    Ok(format!(
        include_str!("page.html"),
        name = escape(name),
        summary = escape(&format!("{render} to {output}, using {adapter}")),
        shown = format_args!("frame {}{crop_note}", shown.index),
        scores = score_table(candidates),
        style = include_str!("page.css"),
        data = data,
        script = include_str!("page.js"),
    ))
}

fn plotted_frames(candidate: &Candidate) -> Value {
    let frames = candidate.scorer.frames();
    let step = frames.len().div_ceil(MAX_PLOTTED_FRAMES).max(1);
    json!(frames.iter().step_by(step).collect::<Vec<_>>())
}

fn score_table(candidates: &[Candidate]) -> String {
    let Some(rows) = score_rows(candidates) else {
        return "<p>This sequence has no references, so there are no scores.</p>".to_owned();
    };
    let row = |(index, cells): (usize, &Vec<String>)| {
        let tag = if index == 0 { "th" } else { "td" };
        let cells: String = cells
            .iter()
            .map(|cell| format!("<{tag}>{cell}</{tag}>"))
            .collect();
        format!("<tr>{cells}</tr>\n")
    };
    format!(
        "<table>\n{}</table>",
        rows.iter().enumerate().map(row).collect::<String>()
    )
}

/// Makes text safe between tags.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}
