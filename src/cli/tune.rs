//! `simulate tune`

use std::path::{Path, PathBuf};

use super::command::{Done, SharedFlags, Status};
use super::console;
use super::flags::{self, Changes, Output, Work};
use super::session::{Command, Session};
use crate::outcome::MetricName;
use crate::report::{Folder, story};
use crate::source::{Result, Source, names};
use crate::study::Prefer;
use crate::study::tune::{Direction, EditedCopies, Objective, Target, TuneRequest};

const EXAMPLES: &str = "Examples:
  simulate tune my_game --vary tables.regular_hit --write tuned
  simulate tune scenarios/sniper.toml --vary tables.regular_hit --target blue.wins=0.45..0.55
  simulate tune scenarios/sniper.toml --vary units.patrol.count=1..8 --target blue.wins=0.4..0.6
  simulate tune scenarios/sniper.toml --vary units.patrol.weapon=all --minimise blue.wins";

/// Which values give the balance that I want? Find the smallest change that does
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct TuneCommand {
    /// .toml files, or folders of them
    #[arg(required = true, value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    /// tables.NAME, or a pattern of its cells, to have cells and values chosen for you. Or an input and its values:
    /// 1..8, 0..100:10, a,b,c or all. Also PATH+=-3..3. Several form a grid
    #[arg(long, required = true, value_name = "PATH[=VALUES]")]
    vary: Vec<String>,
    /// A metric and the range that it should be in, such as blue.wins=0.45..0.55 [default: every [[expect]]]
    #[arg(long, value_name = "METRIC=LOW..HIGH")]
    target: Vec<String>,
    /// Of the values that reach the targets, take those that give the most of this metric
    #[arg(long, value_name = "M", alias = "maximize")]
    maximise: Option<String>,
    /// Or those that give the least of it
    #[arg(
        long,
        value_name = "M",
        alias = "minimize",
        conflicts_with = "maximise"
    )]
    minimise: Option<String>,
    /// Save edited copies of the scenarios, their tables and workbooks here. The originals are never touched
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
            scenarios: self.scenarios.clone(),
            effort: self.work.effort(Prefer::Either)?,
            overrides: self.changes.overrides()?,
            targets: targets.iter().map(Target::parse).collect::<Result<_>>()?,
            objective: self.objective(),
            vary: flags::spans("--vary", &self.vary),
            copies_in: self.write.clone(),
        })?;
        match (&self.write, &answer.copies) {
            (Some(folder), Some(copies)) => save(folder, copies)?,
            (Some(_), None) => {
                console::note("No copies were saved, since the targets were not reached.")
            }
            (None, _) => {}
        }
        let status = if answer.is_reached {
            Status::Success
        } else {
            Status::Failed
        };
        Ok(Done::of(&answer, [story::tune(&answer)]).with_status(status))
    }
}

impl TuneCommand {
    fn objective(&self) -> Option<Objective> {
        let objective = |flag: &str, metric: &Option<String>, direction| {
            let metric = MetricName::new(&Source::line(flag, metric.as_ref()?));
            Some(Objective { metric, direction })
        };
        objective("--maximise", &self.maximise, Direction::Maximise)
            .or_else(|| objective("--minimise", &self.minimise, Direction::Minimise))
    }
}

fn save(folder: &Path, copies: &EditedCopies) -> Result<()> {
    Folder::open(folder)?.write(&copies.files)?;
    let word = |path: &Path| names::for_a_shell(&path.to_string_lossy());
    let next = match &copies.scenarios[..] {
        [only] => format!("Run them with: simulate {}", word(&folder.join(only))),
        _ => format!("Check them with: simulate check {}", word(folder)),
    };
    console::note(&format!("Saved the edited copies. {next}"));
    Ok(())
}
