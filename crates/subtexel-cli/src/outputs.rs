//! Keeping results from landing on inputs, or on each other.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use subtexel_frames::{Sequence, create_folder};

/// Creates `folder`, and refuses it if one of the `outputs` in it is a file of the sequence.
pub fn prepare_folder(folder: &Path, outputs: &[PathBuf], sequence: &Sequence) -> Result<()> {
    prepare_results(folder, outputs, sequence.files())
}

/// Creates the folder of `output`, and refuses an `output` that is the `input`.
pub fn prepare_file(output: &Path, input: &Path) -> Result<()> {
    let folder = output.parent().unwrap_or(Path::new(""));
    prepare_results(folder, &[output.to_owned()], [input.to_owned()].into_iter())
}

/// Creates `folder`, and refuses it if one of the `outputs` in it is one of the `inputs`.
pub fn prepare_results(
    folder: &Path,
    outputs: &[PathBuf],
    inputs: impl Iterator<Item = PathBuf>,
) -> Result<()> {
    ensure!(
        folder != Path::new("-"),
        "only video goes to standard output; name a folder"
    );
    create_folder(folder)?;
    let protected: HashMap<_, _> = inputs.map(|file| (resolve(&file), file)).collect();
    for output in outputs {
        if let Some(file) = protected.get(&resolve(output)) {
            bail!(
                "writing {} would overwrite {}, which belongs to the input; choose another output",
                output.display(),
                file.display()
            );
        }
    }
    Ok(())
}

/// Refuses two `inputs` whose `outputs` are one file.
pub fn check_distinct(inputs: &[PathBuf], outputs: &[PathBuf]) -> Result<()> {
    let mut places = HashMap::new();
    for (index, output) in outputs.iter().enumerate() {
        // Names that differ only in case are one file on Windows and macOS.
        if let Some(earlier) = places.insert(output.to_string_lossy().to_lowercase(), index) {
            bail!(
                "frames {earlier} ({}) and {index} ({}) would both be written to {}; rename one",
                inputs[earlier].display(),
                inputs[index].display(),
                output.display()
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
