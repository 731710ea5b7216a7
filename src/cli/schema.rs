//! `simulate schema`

use super::console;
use super::session::{Command, Done};
use crate::outcome::pretty;
use crate::rules;
use crate::scenario::{locate_rules, schema};
use crate::source::{Files, Location, Result, Source, built_in_games};

/// Print a JSON Schema, from which an editor completes and checks a scenario
#[derive(clap::Args)]
#[command(after_help = "Example:\n  simulate schema --rules my_game.rules > scenario.schema.json")]
pub struct Schema {
    /// Also know the stats, settings and tables of these rules, spelt as the scenario spells them
    #[arg(long, value_name = "FILE")]
    rules: Vec<String>,
}

impl Command for Schema {
    fn execute(&self, files: &Files) -> Result<Done> {
        let names: Vec<String> = built_in_games()
            .into_iter()
            .map(str::to_owned)
            .chain(self.rules.iter().cloned())
            .collect();
        let load = |name: &String| {
            rules::load(
                files,
                &locate_rules(&Location::Disk("-".into()), &Source::line("--rules", name))?,
                &[],
            )
        };
        let programs: Vec<_> = names.iter().map(load).collect::<Result<_>>()?;
        console::print(&pretty(&schema(
            &names.into_iter().zip(&programs).collect::<Vec<_>>(),
        )))
        .map(|()| Done::quietly())
    }
}
