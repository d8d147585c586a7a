//! Where video goes: a pipe, or a file that gets its name only when it is whole.

use std::fs::File;
use std::io::{ErrorKind, IsTerminal, Write, stdout};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use subtexel_frames::Raster;
use subtexel_frames::video::{FRAME_MARK, Header};

use super::{counted, is_dash};
use crate::outputs;

pub struct VideoOutput {
    /// How many frames are written in full.
    pub frames: usize,
    /// The bytes up to the end of the last of them.
    length: u64,
    header: String,
    path: PathBuf,
    file: File,
    /// The file's name until it is whole. A pipe or device has none.
    partial: Option<PathBuf>,
}

impl VideoOutput {
    pub fn create(path: &Path, input: &Path, header: &Header) -> Result<Self> {
        let is_stream = (path.metadata()).is_ok_and(|kind| !kind.is_file() && !kind.is_dir());
        let context = || format!("cannot write {}", path.display());
        let (file, partial) = if is_dash(path) || path == Path::new("/dev/stdout") {
            ensure!(
                !stdout().is_terminal(),
                "standard output is a terminal; pipe it to a program, or name a file"
            );
            (unbuffered_stdout()?, None)
        } else if is_stream {
            (File::create(path).with_context(context)?, None)
        } else {
            ensure!(
                !path.is_dir()
                    && (path.extension()).is_none_or(|end| end.eq_ignore_ascii_case("y4m")),
                "video is written as Y4M, so {} must be a .y4m file; for another format, pipe \
                 `-o -` into `ffmpeg -i - FILE`",
                path.display()
            );
            // This leads to the file that the shell has redirected, if there is one.
            let input = if is_dash(input) {
                Path::new("/dev/stdin")
            } else {
                input
            };
            outputs::prepare_file(path, input)?;
            let (file, partial) = create_partial(path).with_context(context)?;
            (file, Some(partial))
        };
        Ok(Self {
            frames: 0,
            length: 0,
            header: header.to_string(),
            path: path.to_owned(),
            file,
            partial,
        })
    }

    fn name(&self) -> String {
        match is_dash(&self.path) {
            true => "standard output".to_owned(),
            false => self.path.display().to_string(),
        }
    }

    pub fn write_frame(&mut self, planes: &[Raster]) -> Result<()> {
        let header = (self.frames == 0).then_some(self.header.as_bytes());
        let planes = planes.iter().map(|plane| &plane.bytes[..]);
        let mut length = self.length;
        for part in header.into_iter().chain([FRAME_MARK]).chain(planes) {
            (self.file.write_all(part)).with_context(|| {
                format!("cannot write frame {} to {}", self.frames, self.name())
            })?;
            length += part.len() as u64;
        }
        (self.length, self.frames) = (length, self.frames + 1);
        Ok(())
    }

    /// Gives the file its name and returns that, or after a failure says where its frames are.
    pub fn finish(self, result: Result<()>) -> Result<String> {
        let name = self.name();
        let Some(partial) = self.partial else {
            return result.map(|()| name);
        };
        let publish = || {
            self.file.sync_data()?;
            std::fs::rename(&partial, &self.path)
        };
        match result.and_then(|()| publish().with_context(|| format!("cannot write {name}"))) {
            Ok(()) => Ok(name),
            // Neither way of tidying up may hide the failure.
            Err(error) if self.frames == 0 => {
                let _ = std::fs::remove_file(&partial);
                Err(error)
            }
            Err(error) => {
                let _ = self.file.set_len(self.length);
                let kept = counted(self.frames, "finished frame");
                Err(anyhow!("{error:#}; {} holds {kept}", partial.display()))
            }
        }
    }
}

/// A new `NAME.partial.y4m`, numbered if an earlier run has left one.
fn create_partial(path: &Path) -> std::io::Result<(File, PathBuf)> {
    let mut partial = path.with_extension("partial.y4m");
    let mut number = 1;
    loop {
        match File::create_new(&partial) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            created => return Ok((created?, partial)),
        }
        partial = path.with_extension(format!("partial-{number}.y4m"));
    }
}

/// The standard library's own handle holds back whatever follows the last line feed.
fn unbuffered_stdout() -> std::io::Result<File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&stdout()).try_clone_to_owned();
    handle.map(File::from)
}
