//! `simulate tune`

use std::path::PathBuf;

use super::command::{Done, SharedFlags, Status};
use super::console;
use super::flags::{self, Changes, Output, Work};
use super::session::{Command, Session};
use crate::report::{Folder, story};
use crate::source::Result;
use crate::study::Prefer;
use crate::study::tune::{Target, TuneRequest};

/// Which values give the balance that I want? Find the smallest change that does
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  simulate tune scenarios/sniper.toml --vary 'tables.sniper_hit[*,expert,*]+=-6..6' \\\n      --target blue.wins=0.45..0.55 --write tuned"
)]
pub struct TuneCommand {
    /// A .toml file
    scenario: PathBuf,
    /// An input and its values: 1..8, 0..100:10, a,b,c or all. Also PATH+=-3..3. Several form a grid
    #[arg(long, required = true, value_name = "PATH=VALUES")]
    vary: Vec<String>,
    /// A metric and the range that it should be in, such as blue.wins=0.45..0.55
    #[arg(long, required = true, value_name = "METRIC=LOW..HIGH")]
    target: Vec<String>,
    /// Save edited copies of the scenario and its tables here. The originals are never touched
    #[arg(long, value_name = "DIR")]
    write: Option<PathBuf>,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    work: Work,
    #[command(flatten)]
    output: Output,
}

impl Command for TuneCommand {
    fn flags(&self) -> SharedFlags<'_> {
        SharedFlags::new(&self.work, &self.output)
    }

    fn execute(&self, session: &Session) -> Result<Done> {
        let targets = flags::spans("--target", &self.target);
        let answer = session.ask(&TuneRequest {
            scenario: self.scenario.clone(),
            effort: self.work.effort(Prefer::Either)?,
            overrides: self.changes.overrides()?,
            targets: targets.iter().map(Target::parse).collect::<Result<_>>()?,
            vary: flags::spans("--vary", &self.vary),
            copies_in: self.write.clone(),
        })?;
        if let Some(folder) = &self.write
            && let Some(copies) = &answer.copies
        {
            Folder::open(folder)?.write(&copies.files)?;
            console::note(&format!(
                "Saved the edited copies. Run them with: simulate {}",
                folder.join(&copies.scenario).display()
            ));
        }
        let status = if answer.chosen.is_reached {
            Status::Success
        } else {
            Status::Failed
        };
        Ok(Done::of(&answer, [story::tune(&answer)]).with_status(status))
    }
}
