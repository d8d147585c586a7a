//! Reading files within a limit, and writing them whole or not at all.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempPath;

/// Reads a regular file, unless its size is past `max_bytes`, a whole number of MiB.
pub(crate) fn read_at_most(path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
    let metadata = path.metadata()?;
    ensure!(metadata.is_file(), "it is not a file");
    ensure!(
        metadata.len() <= max_bytes,
        "it is past the limit of {} MiB",
        max_bytes >> 20
    );
    Ok(std::fs::read(path)?)
}

/// Lets `write` fill a temporary file beside `path`, and moves it into place if that succeeds.
///
/// A link at `path` is replaced, not followed.
pub fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> Result<()>,
) -> Result<()> {
    StagedFile::write(path, write)?.publish()
}

/// A finished file under a hidden name. Unless it is published, it is removed on drop.
pub struct StagedFile {
    temporary: TempPath,
    path: PathBuf,
}

impl StagedFile {
    /// Lets `write` fill a temporary file beside `path`.
    pub fn write(
        path: &Path,
        write: impl FnOnce(&mut BufWriter<&File>) -> Result<()>,
    ) -> Result<Self> {
        let attempt = || -> Result<Self> {
            let folder = path.parent().context("it is not a file name")?;
            // Unlike `tempfile_in`, this gives the permissions of any other new file.
            let temporary = tempfile::Builder::new()
                .prefix(".subtexel-")
                .make_in(folder, |path| File::create_new(path))?;
            let mut writer = BufWriter::with_capacity(1 << 16, temporary.as_file());
            write(&mut writer)?;
            writer.flush()?;
            drop(writer);
            // A network drive reports that it is full only now.
            temporary.as_file().sync_data()?;
            Ok(Self {
                temporary: temporary.into_temp_path(),
                path: path.to_owned(),
            })
        };
        attempt().with_context(|| cannot_write(path))
    }

    /// A temporary file beside `path` that holds `bytes`.
    pub fn with_bytes(path: &Path, bytes: &[u8]) -> Result<Self> {
        Self::write(path, |file| Ok(file.write_all(bytes)?))
    }

    /// Moves the file into place.
    pub fn publish(self) -> Result<()> {
        let moved = self.temporary.persist(&self.path);
        (moved.map_err(|failure| failure.error)).with_context(|| cannot_write(&self.path))
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Creates a folder and its parents, unless they exist.
pub fn create_folder(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)
        .with_context(|| format!("cannot create the folder {}", folder.display()))
}
