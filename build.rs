//! Lists the built-in games and their scenarios, so that the binary carries them.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let mut files = entries(&root.join("scenarios"))?;
    files.retain(|file| {
        file.extension()
            .is_some_and(|extension| extension == "toml")
    });
    for game in entries(&root.join("rules"))?
        .iter()
        .filter(|entry| entry.is_dir())
    {
        files.extend(entries(game)?);
    }
    let mut list = String::from("&[");
    for file in files {
        let name = file
            .strip_prefix(&root)?
            .to_string_lossy()
            .replace('\\', "/");
        writeln!(list, "({name:?}, include_bytes!({file:?})),")?;
    }
    fs::write(
        Path::new(&env::var("OUT_DIR")?).join("built_in.rs"),
        list + "]",
    )?;
    println!("cargo::rerun-if-changed=rules");
    println!("cargo::rerun-if-changed=scenarios");
    Ok(())
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
