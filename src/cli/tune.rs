//! `simulate tune`

use std::path::{Path, PathBuf};

use super::command::Status;
use super::command::{Done, SharedFlags};
use super::console;
use super::flags::{self, Changes, Output, Work};
use super::session::{Command, Session};
use crate::report::{EditableFolder, story};
use crate::source::{Diagnostic, Files, Result};
use crate::study::tune::{Target, edited_copies, tune};
use crate::study::{Grid, Prefer};
use crate::study::{Plan, Progress};

/// Which values give the balance that I want? Find the smallest change that does
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  simulate tune scenarios/sniper.toml --vary 'tables.sniper_hit[*,expert,*]+=-6..6' \\\n      --target blue.wins=0.45..0.55 --write tuned"
)]
pub struct Tune {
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

impl Command for Tune {
    fn flags(&self) -> SharedFlags<'_> {
        SharedFlags::new(&self.work, &self.output)
    }

    fn execute(&self, session: &Session) -> Result<Done> {
        let files = session.files;
        let (effort, scenario) = (
            self.work.effort(Prefer::Either)?,
            self.changes.overrides()?.load(files, &self.scenario)?,
        );
        let targets: Vec<Target> = flags::spans("--target", &self.target)
            .iter()
            .map(Target::parse)
            .collect::<Result<_>>()?;
        let grid = Grid::parse(&flags::spans("--vary", &self.vary), &scenario)?;
        let rehearsal = grid.preview(&scenario, effort)?;
        rehearsal.fight.keys_of(
            &targets
                .iter()
                .map(|target| target.metric.clone())
                .collect::<Vec<_>>(),
        )?;
        let odd = targets.iter().filter_map(|it| {
            rehearsal
                .fight
                .doubt_about_range(&it.metric, [it.low, it.high])
        });
        console::warn(&odd.chain(rehearsal.warnings).collect::<Vec<_>>());
        let copies = self
            .write
            .as_deref()
            .map(EditableFolder::open)
            .transpose()?;
        if let Some(copies) = &copies {
            let name = PathBuf::from(format!("{}.toml", scenario.stem()));
            refuse_originals(files, copies.path(), [&name])
                .and_then(|()| copies.may_replace(&name))?;
        }
        session.ready(&Plan::of(&scenario))?;
        let tuning = tune(&scenario, grid, targets, effort, &session.context())?;
        if let Some(copies) = copies.filter(|_| tuning.is_reached) {
            let point = tuning.candidates[tuning.best].point;
            let assignments = [
                self.changes.overrides()?.assignments,
                tuning.grid.assignments(point),
            ]
            .concat();
            let edited = edited_copies(&tuning.grid.scenario(&scenario, point)?, &assignments)?;
            refuse_originals(files, copies.path(), edited.iter().map(|(name, _)| name))?;
            copies.write(&edited)?;
            console::note(&format!(
                "Saved the edited copies. Run them with: simulate {}",
                copies.path().join(&edited[0].0).display()
            ));
        }
        let status = if tuning.is_reached {
            Status::Success
        } else {
            Status::Failed
        };
        Ok(Done {
            status,
            ..Done::of_report(story::tune(&scenario.name, &tuning, rehearsal.inputs))
        })
    }
}

fn refuse_originals<'a>(
    files: &Files,
    folder: &Path,
    names: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let originals: Vec<PathBuf> = files
        .on_disk()
        .iter()
        .filter_map(|path| path.canonicalize().ok())
        .collect();
    let is_original = |path: &PathBuf| {
        path.canonicalize()
            .is_ok_and(|real| originals.contains(&real))
    };
    names
        .into_iter()
        .map(|name| folder.join(name))
        .find(is_original)
        .map_or(Ok(()), |path| {
            Err(Diagnostic::new(format!(
                "`--write` would replace `{}`, which is one of the originals",
                path.display()
            ))
            .hint("choose another folder"))
        })
}
