//! Keeping results from landing on a sequence's own files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use subtexel_frames::{Sequence, create_folder};

/// Creates `folder`, and refuses it if one of the `outputs` in it is a file of the sequence.
pub fn prepare_folder(folder: &Path, outputs: &[PathBuf], sequence: &Sequence) -> Result<()> {
    create_folder(folder)?;
    let protected: HashMap<_, _> = sequence
        .files()
        .map(|file| (resolve(&file), file))
        .collect();
    for output in outputs {
        if let Some(file) = protected.get(&resolve(output)) {
            bail!(
                "writing {} would overwrite {}, which belongs to the sequence; choose another output folder",
                output.display(),
                file.display()
            );
        }
    }
    Ok(())
}

/// Where a path leads through every link, whether or not the file is there yet.
fn resolve(path: &Path) -> PathBuf {
    let in_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize()
        .ok()
        .or_else(in_folder)
        .unwrap_or_else(|| path.to_owned())
}
