//! `sequence.json`, version 1.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::de::{Error, IgnoredAny, Unexpected};
use serde::{Deserialize, Deserializer, Serialize};

use crate::files::read_at_most;
use crate::picture::check_size;

/// The manifest's file name within a sequence folder.
pub const MANIFEST_NAME: &str = "sequence.json";
/// The largest manifest that is read; enough for several hours of frames.
pub const MAX_MANIFEST_BYTES: u64 = 64 << 20;
const VERSION: u32 = 1;

/// What a sequence's depth values mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DepthKind {
    /// Device depth, 0 at the near plane.
    Standard,
    /// Device depth, 1 at the near plane.
    Reversed,
    /// Distance from the camera.
    Linear,
}

/// The perspective camera of a sequence.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    /// Distance of the near plane.
    pub near: f32,
    /// Distance of the far plane, or `None` for infinity.
    pub far: Option<f32>,
    /// Vertical field of view in radians.
    pub fov_y: f32,
}

/// What holds for every frame of a sequence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SequenceInfo {
    /// The size to upscale to, and that of the references.
    pub output_size: [u32; 2],
    /// What the depth values mean.
    pub depth: DepthKind,
    /// The camera, where it is known.
    pub camera: Option<Camera>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    #[serde(deserialize_with = "whole_number")]
    version: u32,
    #[serde(deserialize_with = "whole_numbers")]
    pub output_size: [u32; 2],
    pub depth: DepthKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub camera: Option<Camera>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub motion_scale: Option<[f32; 2]>,
    pub frames: Vec<FrameEntry>,
    #[serde(flatten, skip_serializing)]
    unknown: UnknownFields,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct FrameEntry {
    pub input: String,
    pub jitter: [f32; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reset: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pre_exposure: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exposure: Option<f32>,
    #[serde(flatten, skip_serializing)]
    pub unknown: UnknownFields,
}

type UnknownFields = BTreeMap<String, IgnoredAny>;

/// Scripts that compute a size often write it as `1920.0`.
fn whole_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    let number = f64::deserialize(deserializer)?;
    let whole = Some(number as u32).filter(|&whole| f64::from(whole) == number);
    whole.ok_or_else(|| D::Error::invalid_value(Unexpected::Float(number), &"a whole number"))
}

fn whole_numbers<'de, D: Deserializer<'de>>(deserializer: D) -> Result<[u32; 2], D::Error> {
    #[derive(Deserialize)]
    struct Whole(#[serde(deserialize_with = "whole_number")] u32);
    Ok(<[Whole; 2]>::deserialize(deserializer)?.map(|side| side.0))
}

/// Unknown fields are allowed, but ignoring a `motionScale` would give a wrong picture.
fn check_spelling(unknown: &UnknownFields, optional: &[&str]) -> Result<()> {
    let letters = |name: &str| name.replace(['_', '-', ' '], "").to_lowercase();
    for name in unknown.keys() {
        if let Some(meant) = optional
            .iter()
            .find(|known| letters(known) == letters(name))
        {
            bail!("the field `{name}` must be spelled `{meant}`");
        }
    }
    Ok(())
}

impl Manifest {
    pub fn new(
        SequenceInfo {
            output_size,
            depth,
            camera,
        }: SequenceInfo,
    ) -> Self {
        Self {
            version: VERSION,
            output_size,
            depth,
            camera,
            motion_scale: None,
            frames: Vec::new(),
            unknown: UnknownFields::new(),
        }
    }

    pub fn read(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            #[serde(deserialize_with = "whole_number")]
            version: u32,
        }

        let text = String::from_utf8(read_at_most(path, MAX_MANIFEST_BYTES)?)?;
        let text = text.trim_start_matches('\u{feff}');
        // A later version may change any other field, so it is named before those are judged.
        let Versioned { version } = serde_json::from_str(text)?;
        ensure!(
            version == VERSION,
            "it has version {version}; this program reads version {VERSION}"
        );
        let manifest: Self = serde_json::from_str(text)?;
        manifest.check()?;
        Ok(manifest)
    }

    pub fn check(&self) -> Result<()> {
        check_spelling(&self.unknown, &["camera", "motion_scale"])?;
        check_size(self.output_size).context("output_size")?;
        ensure!(!self.frames.is_empty(), "it lists no frames");
        let scale = self.motion_scale.unwrap_or_default();
        ensure!(
            scale.iter().all(|x| x.is_finite()),
            "motion_scale must be finite, not {scale:?}"
        );
        for (index, frame) in self.frames.iter().enumerate() {
            frame
                .check()
                .with_context(|| format!("frame {index} ({})", frame.input))?;
        }
        Ok(())
    }
}

impl FrameEntry {
    fn check(&self) -> Result<()> {
        check_spelling(
            &self.unknown,
            &["reference", "reset", "pre_exposure", "exposure"],
        )?;
        ensure!(
            Path::new(&self.input).file_stem().is_some(),
            "input must name a file"
        );
        let jitter = self.jitter;
        ensure!(
            jitter.iter().all(|x| x.is_finite()),
            "jitter must be finite, not {jitter:?}"
        );
        for (name, value) in [
            ("pre_exposure", self.pre_exposure),
            ("exposure", self.exposure),
        ] {
            let value = value.unwrap_or(1.0);
            ensure!(
                value.is_finite() && value > 0.0,
                "{name} must be above 0 and finite, not {value}"
            );
        }
        Ok(())
    }
}
