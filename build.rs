//! Lists the built-in games and their scenarios, so that the binary carries them.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let mut list = String::new();
    for file in built_in_files(&root)? {
        let within_project = file.strip_prefix(&root)?;
        let name = within_project.to_string_lossy().replace('\\', "/");
        writeln!(list, "({name:?}, include_bytes!({file:?})),")?;
    }
    let output = Path::new(&env::var("OUT_DIR")?).join("built_in.rs");
    fs::write(output, format!("&[{list}]"))?;
    println!("cargo::rerun-if-changed=rules");
    println!("cargo::rerun-if-changed=scenarios");
    Ok(())
}

/// Each scenario, and then every file of each game.
fn built_in_files(root: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = entries(&root.join("scenarios"))?;
    files.retain(|file| file.extension() == Some("toml".as_ref()));
    for game in entries(&root.join("rules"))? {
        if game.is_dir() {
            files.extend(entries(&game)?);
        }
    }
    Ok(files)
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
