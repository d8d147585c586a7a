//! Gains over FSR 3.1, by sequence and by group of sequences.

use anyhow::Result;
use serde::Serialize;
use serde_json::json;
use subtexel_frames::{format_table, mean};

use super::Outcome;
use crate::peers::PeerKind;
use crate::report::Report;

/// A contender's scores minus FSR 3.1's.
#[derive(Clone, Copy, Serialize)]
pub struct Gain {
    psnr: f64,
    stability: Option<f64>,
    flip: f64,
}

impl Gain {
    pub const HEADER: [&str; 3] = ["ΔPSNR", "ΔStability", "ΔFLIP"];

    pub fn cells(self) -> [String; 3] {
        let stability = self
            .stability
            .map_or("-".to_owned(), |db| format!("{db:+.2}"));
        [
            format!("{:+.2}", self.psnr),
            stability,
            format!("{:+.4}", self.flip),
        ]
    }

    fn mean(gains: &[Self]) -> Option<Self> {
        Some(Self {
            psnr: mean(gains.iter().map(|gain| gain.psnr))?,
            stability: mean(gains.iter().filter_map(|gain| gain.stability)),
            flip: mean(gains.iter().map(|gain| gain.flip))?,
        })
    }

    fn worst(gains: &[Self]) -> Option<Self> {
        Some(Self {
            psnr: gains.iter().map(|gain| gain.psnr).reduce(f64::min)?,
            stability: gains
                .iter()
                .filter_map(|gain| gain.stability)
                .reduce(f64::min),
            flip: gains.iter().map(|gain| gain.flip).reduce(f64::max)?,
        })
    }
}

impl Outcome {
    /// The named contender's gain, if it and FSR 3.1 both ran.
    pub(super) fn gain(&self, name: &str) -> Option<Gain> {
        let scores = |name| {
            self.results
                .iter()
                .find(|(other, _)| *other == name)?
                .1
                .as_ref()
                .ok()
        };
        let baseline = PeerKind::Fsr3.name();
        let (ours, theirs) = (
            scores(name).filter(|_| name != baseline)?,
            scores(baseline)?,
        );
        Some(Gain {
            psnr: ours.psnr - theirs.psnr,
            stability: ours
                .stability
                .zip(theirs.stability)
                .map(|(ours, theirs)| ours - theirs),
            flip: ours.flip - theirs.flip,
        })
    }
}

/// Prints and reports each contender's gains over the moving and the still sequences, by mode,
/// and at its worst.
pub(super) fn summarise(outcomes: &[Outcome], report: &mut Report) -> Result<()> {
    let select = |keep: &dyn Fn(&Outcome) -> bool| {
        outcomes
            .iter()
            .filter(|outcome| keep(outcome))
            .collect::<Vec<_>>()
    };
    let mut groups = vec![
        (
            "mean of moving".to_owned(),
            select(&|outcome| outcome.moving),
        ),
        (
            "mean of still".to_owned(),
            select(&|outcome| !outcome.moving),
        ),
    ];
    for Outcome { mode, .. } in outcomes {
        let label = format!("mean of moving, {mode}");
        if groups.iter().all(|(other, _)| *other != label) {
            groups.push((
                label,
                select(&|outcome| outcome.moving && outcome.mode == *mode),
            ));
        }
    }

    for (name, _) in outcomes.iter().take(1).flat_map(|outcome| &outcome.results) {
        let gains = |group: &[&Outcome]| {
            group
                .iter()
                .filter_map(|outcome| outcome.gain(name))
                .collect::<Vec<_>>()
        };
        let means = groups.iter().map(|(label, group)| {
            (
                label.as_str(),
                gains(group).len(),
                Gain::mean(&gains(group)),
            )
        });
        let all = gains(&select(&|_| true));
        let title = format!("{name} over {}", PeerKind::Fsr3.name());
        let mut rows = vec![
            [&title, "Sequences"]
                .into_iter()
                .chain(Gain::HEADER)
                .map(String::from)
                .collect::<Vec<_>>(),
        ];
        for (group, count, gain) in means.chain([("worst of all", all.len(), Gain::worst(&all))]) {
            let Some(gain) = gain else {
                continue;
            };
            report.push(
                "gains",
                json!({ "name": name, "group": group, "sequences": count, "gain": gain }),
            )?;
            rows.push(
                [group.to_owned(), count.to_string()]
                    .into_iter()
                    .chain(gain.cells())
                    .collect(),
            );
        }
        if !all.is_empty() {
            println!("\n{}", format_table(&rows).trim_end());
        }
    }
    Ok(())
}
