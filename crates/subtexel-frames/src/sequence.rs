//! Sequence folders, read and written one frame at a time.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::exr_channels::{read_input, write_input};
use crate::exr_file::{self, Compression};
use crate::files::{create_folder, write_whole};
use crate::input_frame::InputFrame;
use crate::manifest::{FrameEntry, MANIFEST_NAME, Manifest, SequenceInfo};
use crate::picture::{Picture, check_size};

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

    /// Every file that belongs to the sequence: its manifest, inputs and references.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let frames = (0..self.frame_count())
            .flat_map(|index| [Some(self.input_path(index)), self.reference_path(index)]);
        frames.flatten().chain([self.manifest_path.clone()])
    }

    /// Reads a frame's input, with its motion scaled to render pixels.
    pub fn read_input(&self, index: usize) -> Result<InputFrame> {
        let (entry, path) = (&self.manifest.frames[index], self.input_path(index));
        let buffers = read_input(&path, self.manifest.motion_scale.unwrap_or([1.0; 2]))
            .with_context(|| format!("cannot read {}", path.display()))?;
        Ok(InputFrame {
            jitter: entry.jitter,
            reset: entry.reset.unwrap_or(false),
            pre_exposure: entry.pre_exposure.unwrap_or(1.0),
            exposure: entry.exposure,
            ..buffers
        })
    }

    /// Reads a frame's reference, if it has one.
    pub fn read_reference(&self, index: usize) -> Result<Option<Picture>> {
        let Some(path) = self.reference_path(index) else {
            return Ok(None);
        };
        let reference = Picture::read_exr(&path)?;
        check_reference(&reference, &self.manifest).with_context(|| path.display().to_string())?;
        Ok(Some(reference))
    }

    /// Reads the frames in order, each with its reference if it has one.
    pub fn frames(&self) -> impl Iterator<Item = Result<(InputFrame, Option<Picture>)>> {
        (0..self.frame_count())
            .map(|index| Ok((self.read_input(index)?, self.read_reference(index)?)))
    }

    fn resolve(&self, path: &str) -> PathBuf {
        let folder = self.manifest_path.parent().unwrap_or(Path::new(""));
        // Captures made on Windows travel with their backslashes.
        folder.join(path.replace('\\', "/"))
    }
}

fn check_reference(reference: &Picture, manifest: &Manifest) -> Result<()> {
    let ([width, height], [output_width, output_height]) = (reference.size, manifest.output_size);
    ensure!(
        reference.size == manifest.output_size,
        "the reference is {width}x{height}, but output_size is {output_width}x{output_height}"
    );
    Ok(())
}

/// Writes a sequence folder. It has a manifest only after [`Self::finish`].
#[derive(Debug)]
pub struct SequenceWriter {
    folder: PathBuf,
    manifest: Manifest,
}

impl SequenceWriter {
    /// Creates the folder. One that already holds a sequence is refused, so none is lost.
    pub fn create(folder: &Path, info: SequenceInfo) -> Result<Self> {
        check_size(info.output_size)?;
        let taken = [MANIFEST_NAME, "input", "reference"].map(|name| folder.join(name));
        if let Some(path) = taken.iter().find(|path| path.symlink_metadata().is_ok()) {
            anyhow::bail!(
                "{} already exists; remove it or choose another folder",
                path.display()
            );
        }
        create_folder(folder)?;
        Ok(Self {
            folder: folder.to_owned(),
            manifest: Manifest::new(info),
        })
    }

    /// Writes the next frame: half-float colour, motion and mask, and full-float depth.
    pub fn push(&mut self, frame: &InputFrame, reference: Option<&Picture>) -> Result<()> {
        frame.check()?;
        let index = self.manifest.frames.len();
        let [input_name, reference_name] =
            ["input", "reference"].map(|kind| format!("{kind}/{index:04}.exr"));
        let write_reference = |reference: &Picture| {
            check_reference(reference, &self.manifest)?;
            create_folder(&self.folder.join("reference"))?;
            let channels = exr_file::color_channels(reference, frame.has_alpha);
            let path = self.folder.join(&reference_name);
            exr_file::write(&path, reference.size, channels, Compression::RLE)
        };
        create_folder(&self.folder.join("input"))?;
        let (input_written, reference_written) = rayon::join(
            || write_input(&self.folder.join(&input_name), frame),
            || reference.map_or(Ok(()), write_reference),
        );
        input_written.and(reference_written)?;
        self.manifest.frames.push(FrameEntry {
            input: input_name,
            jitter: frame.jitter,
            reference: reference.map(|_| reference_name),
            reset: frame.reset.then_some(true),
            pre_exposure: (frame.pre_exposure != 1.0).then_some(frame.pre_exposure),
            exposure: frame.exposure,
            unknown: Default::default(),
        });
        Ok(())
    }

    /// Writes the manifest.
    pub fn finish(self) -> Result<()> {
        write_whole(&self.folder.join(MANIFEST_NAME), |file| {
            self.manifest.check()?;
            Ok(serde_json::to_writer_pretty(file, &self.manifest)?)
        })
    }
}
