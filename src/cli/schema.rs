//! `simulate schema`

use std::path::{Path, PathBuf};

use super::command::Done;
use super::session::{Command, Session};
use super::{console, flags};
use crate::outcome::{pretty, to_json};
use crate::report::replace;
use crate::source::{Diagnostic, Result};
use crate::study::schema::SchemaRequest;

/// Print a JSON Schema, from which an editor completes and checks a scenario
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  simulate schema --rules my_game.rules --write scenario.schema.json"
)]
pub struct SchemaCommand {
    /// Also know the stats, settings and tables of these rules, spelt as the scenario spells them
    #[arg(long, value_name = "FILE")]
    rules: Vec<String>,
    /// Save it as this file, in place of printing it
    #[arg(long, value_name = "FILE")]
    write: Option<PathBuf>,
}

impl Command for SchemaCommand {
    fn execute(&self, session: &Session) -> Result<Done> {
        let rules = flags::spans("--rules", &self.rules);
        let answer = session.ask(&SchemaRequest { rules })?;
        let text = pretty(&to_json(&answer));
        match &self.write {
            Some(file) => save(file, &text)?,
            None => console::print(&text)?,
        }
        Ok(Done::default())
    }
}

/// The ending keeps a slip from replacing the rules or a scenario.
fn save(file: &Path, text: &str) -> Result<()> {
    if file.extension() != Some("json".as_ref()) {
        let message = format!("`{}` is not a `.json` file", file.display());
        return Err(Diagnostic::new(message).hint("write `--write scenario.schema.json`"));
    }
    replace(&[(file.to_owned(), text)])?;
    console::note(&format!("Wrote {}.", file.display()));
    Ok(())
}
