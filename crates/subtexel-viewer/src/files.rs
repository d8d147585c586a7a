//! Saving under names that no file has yet.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

/// The first numbered name with this `ending` that `create` finds free.
///
/// Creating is what claims a name, so not even another viewer can be overwritten.
pub fn claim_name<T>(
    folder: &Path,
    ending: &str,
    create: impl Fn(&Path) -> io::Result<T>,
) -> Result<(PathBuf, T)> {
    subtexel_frames::create_folder(folder)?;
    let mut number = 0_u64;
    loop {
        number += 1;
        let path = folder.join(format!("subtexel-{number:04}{ending}"));
        let created = match create(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => continue,
            created => created.with_context(|| cannot_write(&path))?,
        };
        return Ok((path, created));
    }
}

/// Writes a new file, whole or not at all.
pub fn write_new(folder: &Path, ending: &str, contents: &[u8]) -> Result<PathBuf> {
    let (path, mut file) = claim_name(folder, ending, |path| File::create_new(path))?;
    let written = (file.write_all(contents)).inspect_err(|_| drop(fs::remove_file(&path)));
    written.with_context(|| cannot_write(&path))?;
    Ok(path)
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
