//! Writes the C headers into the folder given, or else into `../include`.

use std::{env, error::Error, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    let here = PathBuf::from(env!("CARGO_MANIFEST_DIR"));
    let folder = env::args_os().nth(1).map_or(here.join("../include"), PathBuf::from);
    for (name, sources) in [
        ("subtexel", &["native/mod.rs", "vulkan/mod.rs"][..]),
        ("subtexel_fidelityfx", &["ffx/mod.rs"]),
    ] {
        let config = cbindgen::Config::from_file(here.join(format!("{name}.toml")))?;
        let builder = cbindgen::Builder::new().with_config(config);
        let sources = sources.iter().map(|source| here.join("../src").join(source));
        let bindings = sources.fold(builder, cbindgen::Builder::with_src).generate()?;
        bindings.write_to_file(folder.join(format!("{name}.h")));
    }
    Ok(())
}
