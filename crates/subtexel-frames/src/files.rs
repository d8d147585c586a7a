//! Reading files within a limit, and writing them whole or not at all.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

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
    let attempt = || -> Result<()> {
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
        temporary.persist(path).map_err(|failure| failure.error)?;
        Ok(())
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

/// Creates a folder and its parents, unless they exist.
pub fn create_folder(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)
        .with_context(|| format!("cannot create the folder {}", folder.display()))
}
