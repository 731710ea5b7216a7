//! `simulate audit`

use std::path::PathBuf;

use super::console::{self, ProgressMeter};
use super::flags::{self, Changes, Display, Output, Work};
use super::session::{Command, Done};
use crate::report::story;
use crate::source::{Files, Result};
use crate::study::Prefer;
use crate::study::audit::audit;

/// Which cells are odd, out of reach or decisive?
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  simulate audit scenarios/sniper.toml\n  simulate audit scenarios/sniper.toml scenarios/rifles.toml --metric rounds"
)]
pub struct Audit {
    /// .toml files, or folders of them
    #[arg(required = true, value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    /// What a cell's effect is measured on [default: the first side's wins]
    #[arg(long, value_name = "M")]
    metric: Vec<String>,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    work: Work,
    #[command(flatten)]
    output: Output,
}

impl Command for Audit {
    fn flags(&self) -> (Option<&Work>, Display) {
        (Some(&self.work), self.output.display)
    }

    fn execute(&self, files: &Files) -> Result<Done> {
        let (effort, asked) = (
            self.work.effort(Prefer::Either)?,
            flags::metrics(&self.metric)?,
        );
        let scenarios = self.changes.load_all(files, &self.scenarios)?;
        let (mut cases, mut inputs) = (Vec::new(), Vec::new());
        for scenario in scenarios {
            let fight = effort.bind(&scenario)?;
            fight.know(&asked)?;
            console::warn(&fight.warnings);
            inputs.push((scenario.name.clone(), fight.inputs(&scenario)?));
            cases.push((scenario, fight));
        }
        let folder = self.output.folder(
            &if let [(only, _)] = &cases[..] {
                only.stem()
            } else {
                "audit".to_owned()
            },
            false,
        )?;
        let audit = audit(&cases, asked.first(), effort, &ProgressMeter::new())?;
        Ok(Done::of(story::audit(&audit, inputs), folder))
    }
}
