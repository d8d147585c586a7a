//! Faults that upscalers are known for. Run with `--nocapture` to see every figure.
//!
//! A figure given to `hold` is tested. One given to `aim` is a goal, and is only printed.

mod bad_values;
mod light;
mod movement;
mod small_things;

use crate::support::*;

/// The figures of one kind of fault, for one method.
struct Report {
    title: String,
    broken: Vec<String>,
}

impl Report {
    /// Fails the test if the figure is past its limit.
    fn hold(&mut self, name: &str, value: f32, limit: f32) {
        if !self.aim(name, value, limit) {
            let title = &self.title;
            self.broken
                .push(format!("{title}: {name} is {value}, over {limit}"));
        }
    }

    /// Prints a figure that not every method meets with room to spare.
    fn aim(&self, name: &str, value: f32, limit: f32) -> bool {
        let met = value <= limit;
        let verdict = if met { "met " } else { "MISS" };
        println!(
            "{verdict} {}: {name} = {value:.4} (limit {limit})",
            self.title
        );
        met
    }
}

fn check(kind: &str, measure: impl Fn(Method, &mut Report)) {
    let mut broken = Vec::new();
    for method in Method::TEMPORAL {
        let mut report = Report {
            title: format!("{kind}, {method}"),
            broken: Vec::new(),
        };
        measure(method, &mut report);
        broken.extend(report.broken);
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

/// The largest difference that a display shows, in 8-bit codes.
fn codes_apart(a: &Picture, b: &Picture) -> f32 {
    largest_gap(&shown(a), &shown(b)) / CODE
}
