//! `simulate sweep`

use std::path::PathBuf;

use super::console::{self, ProgressMeter};
use super::flags::{self, Changes, Display, Output, Work};
use super::session::{Command, Done};
use crate::report::story;
use crate::source::{Files, Result};
use crate::study::sweep::{rehearse, sweep};
use crate::study::{Grid, Prefer};

/// How does it vary? Play the fight for each value of some inputs
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  simulate sweep scenarios/sniper.toml --vary units.patrol.count=1..8\n  simulate sweep scenarios/sniper.toml --vary units.patrol.state=all --vary units.sniper.handling=all"
)]
pub struct Sweep {
    /// A .toml file
    scenario: PathBuf,
    /// An input and its values: 1..8, 0..100:10, a,b,c or all. Also PATH+=-3..3. Several form a grid
    #[arg(long, required = true, value_name = "PATH=VALUES")]
    vary: Vec<String>,
    /// What to show, such as rounds or 'rounds<=3' [default: the first side's wins]
    #[arg(long, value_name = "M")]
    metric: Vec<String>,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    work: Work,
    #[command(flatten)]
    output: Output,
}

impl Command for Sweep {
    fn flags(&self) -> (Option<&Work>, Display) {
        (Some(&self.work), self.output.display)
    }

    fn execute(&self, files: &Files) -> Result<Done> {
        let (effort, asked) = (
            self.work.effort(Prefer::Either)?,
            flags::metrics(&self.metric)?,
        );
        let scenario = self.changes.load(files, &self.scenario)?;
        let grid = Grid::parse(&flags::spans("--vary", &self.vary), &scenario)?;
        let rehearsal = rehearse(&scenario, &grid, effort)?;
        rehearsal.fight.know(&asked)?;
        console::warn(&rehearsal.warnings);
        let folder = self.output.folder(&scenario.stem(), false)?;
        let sweep = sweep(
            &scenario,
            (grid, &rehearsal.fight),
            &asked,
            effort,
            &ProgressMeter::new(),
        )?;
        let metrics = sweep.points.iter().flat_map(|point| point.metrics.values());
        console::warn(
            effort
                .shortfall(metrics.map(|metric| metric.estimate()))
                .as_slice(),
        );
        Ok(Done::of(
            story::sweep(&scenario.name, &sweep, rehearsal.inputs),
            folder,
        ))
    }
}
