//! The command line as a report quotes it, so that a reader can make the report again.

use std::path::Path;

use crate::source::names;

/// This command, without what does not bear on its result: threads, where it is shown, and the folders above a file.
pub fn command_line() -> String {
    let mut words = std::env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned());
    let mut kept = vec!["simulate".to_owned()];
    while let Some(word) = words.next() {
        match word.split('=').next().unwrap_or_default() {
            "--threads" | "--out" | "--write" if !word.contains('=') => _ = words.next(),
            "--threads" | "--out" | "--write" | "--json" | "--watch" => {}
            _ => kept.push(names::for_a_shell(&without_folders(&word))),
        }
    }
    kept.join(" ")
}

/// A word that is an absolute path, or sets something to one, keeps only the name of the file.
fn without_folders(word: &str) -> String {
    let (key, value) = word.split_at(word.rfind('=').map_or(0, |at| at + 1));
    let path = Path::new(value);
    match path.file_name() {
        Some(name) if path.is_absolute() => format!("{key}{}", name.to_string_lossy()),
        _ => word.to_owned(),
    }
}
