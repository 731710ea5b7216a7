//! `simulate new`

use std::path::PathBuf;

use super::command::Done;
use super::session::{Command, Session};
use super::{console, flags};
use crate::report::{Folder, story};
use crate::source::{Result, Source};
use crate::study::starter::StarterRequest;

/// Make a folder with rules, tables and scenarios to edit
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  simulate new my_game\n  simulate new my_skirmish --from firefight --tables charts.xlsx"
)]
pub struct NewCommand {
    /// A folder that is empty or does not exist yet
    dir: PathBuf,
    /// The built-in game to start from
    #[arg(long, value_name = "GAME", default_value = "minimal")]
    from: String,
    /// Your own workbooks, CSV files or Markdown pages, to find the game's tables in. Or TABLE=FILE#Sheet
    #[arg(long, value_name = "FILE", num_args = 1..)]
    tables: Vec<String>,
}

impl Command for NewCommand {
    fn execute(&self, session: &Session) -> Result<Done> {
        let answer = session.ask(&StarterRequest {
            folder: self.dir.clone(),
            game: Source::line("--from", &self.from),
            tables: flags::spans("--tables", &self.tables),
        })?;
        Folder::open(&answer.folder)?.write(&answer.files)?;
        console::print(&story::starter(&answer))?;
        Ok(Done::default())
    }
}
