//! Weights that the user names on a command line.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use subtexel::{Method, Model, Pipelines};

use crate::files::read_at_most;
use crate::gpu::Gpu;
use crate::warnings::say;

const MAX_MODEL_BYTES: u64 = 1 << 20;

/// The weights to run with: the built-in ones by default, or a file's in place of one method's.
#[derive(Clone, Debug, Default)]
pub struct Weights(Option<(PathBuf, Model)>);

impl Weights {
    /// Reads the `.safetensors` file at `path`, if there is one.
    pub fn read(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path else {
            return Ok(Self::default());
        };
        let model = read_at_most(path, MAX_MODEL_BYTES)
            .and_then(|bytes| Ok(Model::from_safetensors(&bytes)?))
            .with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self(Some((path.to_owned(), model))))
    }

    /// The method to run: the file's, which `asked` may not contradict, or else the one asked for.
    pub fn method(&self, asked: Option<Method>) -> Result<Method> {
        let Some((path, model)) = &self.0 else {
            return Ok(asked.unwrap_or_default());
        };
        let (method, asked) = (model.method(), asked.unwrap_or(model.method()));
        ensure!(
            asked == method,
            "{} holds weights for {method}, but --method is {asked}",
            path.display()
        );
        Ok(method)
    }

    /// Pipelines with these weights. A file's are announced on standard error.
    pub fn pipelines(&self, gpu: &Gpu) -> Pipelines {
        let built_in = Pipelines::new(&gpu.adapter, &gpu.device, &gpu.queue);
        let Some((path, model)) = &self.0 else {
            return built_in;
        };
        say(format!("Weights of {}: {}", model.method(), path.display()));
        built_in.with_model(model)
    }
}
