//! Embeds `schemas/` minified, so that `tools/list` only joins ready text.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=schemas");
    let mut definitions = Vec::new();
    for entry in fs::read_dir("schemas")? {
        let path = entry?.path();
        if let Some(name) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".json")) {
            let definition: serde_json::Value = serde_json::from_slice(&fs::read(&path)?)?;
            definitions.push((name.to_owned(), definition.to_string()));
        }
    }
    definitions.sort();
    let mut code = String::from("&[");
    for definition in definitions {
        write!(code, "{definition:?},")?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("schemas.rs"), code + "]")?)
}
