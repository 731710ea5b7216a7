//! `simulate audit`

use std::path::PathBuf;

use super::command::{Done, SharedFlags};
use super::console;
use super::flags::{self, Changes, Output, Work};
use super::session::{Command, Session};
use crate::report::story;
use crate::source::Result;
use crate::study::Prefer;
use crate::study::audit::audit;
use crate::study::{Plan, Progress};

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
    fn flags(&self) -> SharedFlags<'_> {
        SharedFlags::new(&self.work, &self.output)
    }

    fn execute(&self, session: &Session) -> Result<Done> {
        let files = session.files;
        let (effort, asked) = (
            self.work.effort(Prefer::Either)?,
            flags::metrics(&self.metric)?,
        );
        let scenarios = self.changes.overrides()?.load_all(files, &self.scenarios)?;
        let (mut cases, mut inputs) = (Vec::new(), Vec::new());
        for scenario in scenarios {
            let fight = effort.bind(&scenario)?;
            fight.keys_of(&asked)?;
            console::warn(&fight.warnings);
            inputs.push((scenario.name.clone(), fight.inputs(&scenario)?));
            cases.push((scenario, fight));
        }
        session.ready(&Plan {
            saves: Vec::new(),
            stems: vec![if let [(only, _)] = &cases[..] {
                only.stem()
            } else {
                "audit".to_owned()
            }],
        })?;
        let audit = audit(&cases, asked.first(), effort, &session.context())?;
        Ok(Done::of_report(story::audit(&audit, inputs)))
    }
}
