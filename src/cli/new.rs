//! `simulate new`

use std::path::PathBuf;

use super::command::Done;
use super::session::{Command, Session};
use super::{console, flags};
use crate::report::Folder;
use crate::source::{Diagnostic, Result, Source, names, printable};
use crate::study::starter::{Starter, StarterRequest, starter};

/// Make a folder with rules, tables and scenarios to edit
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  simulate new my_game\n  simulate new my_skirmish --from firefight --tables charts.xlsx"
)]
pub struct New {
    /// A folder that is empty or does not exist yet
    dir: PathBuf,
    /// The built-in game to start from
    #[arg(long, value_name = "GAME", default_value = "minimal")]
    from: String,
    /// Your own workbooks, CSV files or Markdown pages, to find the game's tables in. Or TABLE=FILE#Sheet
    #[arg(long, value_name = "FILE", num_args = 1..)]
    tables: Vec<String>,
}

impl Command for New {
    fn execute(&self, session: &Session) -> Result<Done> {
        let files = session.files;
        if self
            .dir
            .read_dir()
            .is_ok_and(|mut entries| entries.next().is_some())
        {
            return Err(Diagnostic::new(format!(
                "the folder `{}` is not empty",
                self.dir.display()
            ))
            .hint("name a new one, so that nothing is overwritten"));
        }
        let request = StarterRequest {
            game: Source::line("--from", &self.from),
            tables: flags::spans("--tables", &self.tables),
        };
        let starter = starter(&request, files)?;
        console::warn(&starter.warnings);
        Folder::open(&self.dir)?.write(&starter.files)?;
        let lines: String = self
            .lines(&starter)
            .iter()
            .map(|line| printable(line) + "\n")
            .collect();
        console::print(&lines).map(|()| Done::default())
    }
}

impl New {
    fn lines(&self, starter: &Starter) -> Vec<String> {
        let mut lines = vec![
            format!("Made {} from {}.", self.dir.display(), starter.game),
            format!(
                "  The rules are in {}, with their tables beside it.",
                starter.rules_file
            ),
        ];
        if !starter.matched.is_empty() {
            lines.push("  Your tables:".to_owned());
            let width = starter
                .matched
                .iter()
                .map(|(table, _)| table.len())
                .max()
                .unwrap_or(0);
            lines.extend(
                starter
                    .matched
                    .iter()
                    .map(|(table, sheet)| format!("    {table:width$}  {sheet}")),
            );
            if !starter.left_built_in.is_empty() {
                lines.push(format!(
                    "  Left built in: {}",
                    names::list(&starter.left_built_in)
                ));
            }
            if !starter.unused_sheets.is_empty() {
                lines.push(format!(
                    "  Not used: {}",
                    names::list(&starter.unused_sheets)
                ));
            }
        }
        match starter.scenarios.first() {
            Some(first) => {
                lines.push(format!("  Scenarios: {}", names::list(&starter.scenarios)));
                let first = self.dir.join(first);
                lines.push(format!(
                    "Run one with: simulate {}",
                    names::for_a_shell(&first.to_string_lossy())
                ));
            }
            None => lines.push(
                "No example scenario fits these tables, so write one of your own.".to_owned(),
            ),
        }
        lines
    }
}
