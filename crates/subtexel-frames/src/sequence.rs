//! Sequence folders, read one frame at a time.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use subtexel::Method;

use crate::exr_channels::{read_input, read_motion};
use crate::input_frame::{InputFrame, Settings};
use crate::manifest::{FrameEntry, MANIFEST_NAME, Manifest, SequenceInfo};
use crate::picture::Picture;

/// A sequence on disk. Opening it reads only the manifest.
///
/// Methods that take a frame's index panic if it is not below [`Self::frame_count`].
#[derive(Debug)]
pub struct Sequence {
    manifest_path: PathBuf,
    manifest: Manifest,
}

impl Sequence {
    /// Opens a sequence by its folder or by its manifest.
    pub fn open(path: &Path) -> Result<Self> {
        let manifest_path = if path.is_dir() {
            path.join(MANIFEST_NAME)
        } else {
            path.to_owned()
        };
        let manifest = Manifest::read(&manifest_path)
            .with_context(|| format!("cannot read {}", manifest_path.display()))?;
        Ok(Self {
            manifest_path,
            manifest,
        })
    }

    /// What holds for every frame.
    pub fn info(&self) -> SequenceInfo {
        let Manifest {
            output_size,
            depth,
            camera,
            ..
        } = self.manifest;
        SequenceInfo {
            output_size,
            depth,
            camera,
        }
    }

    /// The name of the sequence's folder.
    pub fn name(&self) -> String {
        let folder = self.resolve(".");
        let folder = folder.canonicalize().unwrap_or(folder);
        folder
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    }

    /// The number of frames, which is at least 1.
    pub fn frame_count(&self) -> usize {
        self.manifest.frames.len()
    }

    /// The file of a frame's input.
    pub fn input_path(&self, index: usize) -> PathBuf {
        self.resolve(&self.manifest.frames[index].input)
    }

    /// The file of a frame's reference, if it has one.
    pub fn reference_path(&self, index: usize) -> Option<PathBuf> {
        let reference = self.manifest.frames[index].reference.as_ref();
        reference.map(|path| self.resolve(path))
    }

    /// The method that the sequence was captured with, if it says.
    pub fn method(&self) -> Option<Method> {
        self.manifest.frames[0].method.or(self.manifest.method)
    }

    /// A size that no frame's output exceeds: for a capture, the one that its upscaler was made for.
    pub fn max_output_size(&self) -> [u32; 2] {
        let manifest = &self.manifest;
        let sizes = (manifest.frames.iter()).map(|entry| manifest.output_size_of(entry));
        let larger = |a: [u32; 2], b: [u32; 2]| [a[0].max(b[0]), a[1].max(b[1])];
        sizes.fold(manifest.max_output_size.unwrap_or_default(), larger)
    }

    /// Every file that belongs to the sequence: its manifest, inputs and references.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let names = self.manifest.frames.iter().flat_map(FrameEntry::files);
        (names.map(|name| self.resolve(name))).chain([self.manifest_path.clone()])
    }

    /// Reads a frame's input as it is stored, which is how a [`Player`](crate::Player) wants it.
    pub fn read_input(&self, index: usize) -> Result<InputFrame> {
        let (manifest, path) = (&self.manifest, self.input_path(index));
        let entry = &manifest.frames[index];
        let buffers = read_input(&path, [1.0; 2])
            .with_context(|| format!("cannot read {}", path.display()))?;
        let output_motion = self.read_output_motion(entry)?;
        let motion_output_size = output_motion.as_ref().map(|_| manifest.output_size);
        Ok(InputFrame {
            color_space: manifest.color_space,
            output_motion,
            motion_scale: (entry.motion_scale.or(manifest.motion_scale)).unwrap_or([1.0; 2]),
            motion_has_jitter: manifest.motion_has_jitter,
            reactive_scale: entry.reactive_scale.unwrap_or(1.0),
            jitter: entry.jitter,
            reset: entry.reset.unwrap_or(false),
            pre_exposure: entry.pre_exposure.unwrap_or(1.0),
            exposure: entry.exposure,
            camera: entry.camera_matrices,
            settings: Settings {
                method: entry.method.or(manifest.method),
                output_size: entry.output_size.or(motion_output_size),
                sharpness: entry.sharpness,
            },
            ..buffers
        })
    }

    /// Reads a frame's reference, if it has one.
    pub fn read_reference(&self, index: usize) -> Result<Option<Picture>> {
        let Some(path) = self.reference_path(index) else {
            return Ok(None);
        };
        let reference = Picture::read_exr(&path)?;
        (self.manifest)
            .check_output_size(&self.manifest.frames[index], reference.size)
            .with_context(|| path.display().to_string())?;
        Ok(Some(reference))
    }

    /// Reads the frames in order, in [plain form](InputFrame::into_plain), each with its reference
    /// if it has one.
    pub fn frames(&self) -> impl Iterator<Item = Result<(InputFrame, Option<Picture>)>> {
        let mut previous = None;
        (0..self.frame_count()).map(move |index| {
            let input = self.read_input(index)?;
            let previous = previous.replace(input.sampling());
            Ok((input.into_plain(previous), self.read_reference(index)?))
        })
    }

    fn read_output_motion(&self, entry: &FrameEntry) -> Result<Option<Vec<[f32; 2]>>> {
        let Some(path) = entry.motion.as_ref().map(|name| self.resolve(name)) else {
            return Ok(None);
        };
        let read = || -> Result<_> {
            let (size, motion) = read_motion(&path)?;
            self.manifest.check_output_size(entry, size)?;
            Ok(Some(motion))
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    fn resolve(&self, path: &str) -> PathBuf {
        let folder = self.manifest_path.parent().unwrap_or(Path::new(""));
        // Captures made on Windows travel with their backslashes.
        folder.join(path.replace('\\', "/"))
    }
}
