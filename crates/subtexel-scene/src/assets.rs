//! A folder of models, textures and skies for random scenes to draw on.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, ensure};
use image::{ImageDecoder, ImageReader};

use crate::dice::{Dice, hash_name};
use crate::{Content, Material, Model, Sky, Texture};

/// The model of the `blender-ship` sequence, which is scored on.
const ALWAYS_HELD_OUT: &str = "dutch_ship";
const FOLIAGE_WORDS: [&str; 5] = ["leaf", "leaves", "conifer", "foliage", "branch"];

/// Which part of an asset folder to use. About a quarter of its models and textures, chosen by
/// name, are held out, so that scores are taken on things that nothing was fitted to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    /// The files that are not held out.
    Training,
    /// The files that are.
    HeldOut,
    /// Both.
    All,
}

impl Split {
    /// Whether this part holds the model or texture at `path`. Only the file's stem counts.
    pub fn includes(self, path: &Path) -> bool {
        let stem = lowercase(path.file_stem());
        let held_out = stem == ALWAYS_HELD_OUT || (hash_name(&stem) >> 16).is_multiple_of(4);
        self == Self::All || held_out == (self == Self::HeldOut)
    }
}

/// The files of an asset folder, each decoded when it is first used. The default has none.
#[derive(Default)]
pub struct Assets {
    models: Shelf<Arc<Model>>,
    surfaces: Shelf<Material>,
    leaves: Shelf<Arc<Texture>>,
    decals: Shelf<Arc<Texture>>,
    skies: Shelf<Arc<Sky>>,
}

impl Assets {
    /// Searches `folder` and those below it for glTF models, `.hdr` skies and PNG, JPEG and WebP
    /// textures. If it has a sub-folder `textures`, pictures elsewhere are left alone.
    pub fn open(folder: &Path, split: Split) -> Result<Self> {
        let mut files = Vec::new();
        list_files(folder, &mut files)?;
        files.sort();
        let textures = Some(folder.join("textures")).filter(|textures| textures.is_dir());
        let (mut assets, mut found_any) = (Self::default(), false);
        for path in files {
            let is_texture = path.starts_with(textures.as_deref().unwrap_or(folder));
            match lowercase(path.extension()).as_str() {
                "hdr" => assets.skies.add(path),
                "glb" | "gltf" => assets.models.add_if_in(split, path),
                "jpg" | "jpeg" if is_texture => assets.surfaces.add_if_in(split, path),
                "png" | "webp" if is_texture => assets.sort_picture(split, path)?,
                _ => continue,
            }
            found_any = true;
        }
        let name = folder.display();
        ensure!(found_any, "{name} holds no models, textures or skies");
        Ok(assets)
    }

    fn sort_picture(&mut self, split: Split, path: PathBuf) -> Result<()> {
        let has_alpha = || -> Result<bool> {
            let reader = ImageReader::open(&path)?.with_guessed_format()?;
            Ok(reader.into_decoder()?.color_type().has_alpha())
        };
        let stem = lowercase(path.file_stem());
        if !has_alpha().with_context(|| format!("cannot read {}", path.display()))? {
            self.surfaces.add_if_in(split, path);
        } else if FOLIAGE_WORDS.iter().any(|word| stem.contains(word)) {
            self.leaves.add_if_in(split, path);
        } else {
            self.decals.add_if_in(split, path);
        }
        Ok(())
    }

    pub(crate) fn model(&self, dice: &mut Dice) -> Result<Option<Arc<Model>>> {
        self.models.pick(dice, Model::load)
    }

    pub(crate) fn surface(&self, dice: &mut Dice) -> Result<Option<Material>> {
        self.surfaces.pick(dice, |path| {
            let color = load_texture(path, Content::Color)?;
            Ok(Material {
                normal_map: Some(color.bumps(4.0)),
                ..Material::default().textured(color)
            })
        })
    }

    pub(crate) fn leaves(&self, dice: &mut Dice) -> Result<Option<Arc<Texture>>> {
        (self.leaves).pick(dice, |path| load_texture(path, Content::Cutout))
    }

    pub(crate) fn decal(&self, dice: &mut Dice) -> Result<Option<Arc<Texture>>> {
        (self.decals).pick(dice, |path| load_texture(path, Content::Cutout))
    }

    pub(crate) fn sky(&self, dice: &mut Dice) -> Result<Option<Arc<Sky>>> {
        self.skies.pick(dice, Sky::load)
    }
}

/// Files of one kind, each with its decoded form or the reason that it has none.
struct Shelf<T>(Vec<(PathBuf, OnceLock<Result<T>>)>);

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone> Shelf<T> {
    fn add(&mut self, path: PathBuf) {
        self.0.push((path, OnceLock::new()));
    }

    fn add_if_in(&mut self, split: Split, path: PathBuf) {
        if split.includes(&path) {
            self.add(path);
        }
    }

    fn pick(&self, dice: &mut Dice, load: impl FnOnce(&Path) -> Result<T>) -> Result<Option<T>> {
        if self.0.is_empty() {
            return Ok(None);
        }
        let (path, loaded) = dice.pick(&self.0);
        match loaded.get_or_init(|| load(path)) {
            Ok(asset) => Ok(Some(asset.clone())),
            Err(error) => Err(anyhow!("{error:#}")),
        }
    }
}

fn load_texture(path: &Path, content: Content) -> Result<Arc<Texture>> {
    let read = || crate::texture::decode(&std::fs::read(path)?);
    let image = read().with_context(|| format!("cannot read {}", path.display()))?;
    Ok(Texture::new(image.into_rgba8(), content))
}

/// Skips hidden files, and links to folders, which may loop.
fn list_files(folder: &Path, files: &mut Vec<PathBuf>) -> Result<()> {
    let entries = std::fs::read_dir(folder);
    for entry in entries.with_context(|| format!("cannot list {}", folder.display()))? {
        let entry = entry?;
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        }
        if entry.file_type()?.is_dir() {
            list_files(&entry.path(), files)?;
        } else {
            files.push(entry.path());
        }
    }
    Ok(())
}

fn lowercase(name: Option<&std::ffi::OsStr>) -> String {
    name.unwrap_or_default().to_string_lossy().to_lowercase()
}
