//! `npm run schemas`: writes `schemas/` and the tool reference.

use std::path::Path;
use std::{fs, io};

fn main() -> io::Result<()> {
    let files = daybook::generated_files();
    for entry in fs::read_dir("schemas")? {
        let path = entry?.path();
        if !files.iter().any(|(name, _)| Path::new(name) == path) {
            fs::remove_file(path)?;
        }
    }
    // Touching an unchanged file would rebuild the crate.
    for (name, content) in files {
        if fs::read_to_string(&name).ok().as_ref() != Some(&content) {
            fs::write(&name, content)?;
            println!("wrote {name}");
        }
    }
    Ok(())
}
