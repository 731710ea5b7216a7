//! `simulate new`

use std::path::PathBuf;

use super::console;
use super::session::{Command, Done};
use crate::outcome::pretty;
use crate::report::Folder;
use crate::rules;
use crate::scenario::{Scenario, schema};
use crate::source::{
    Diagnostic, Files, Location, Result, Source, built_in_games, built_in_scenarios, names, printable,
};

const SCHEMA: &str = "scenario.schema.json";

/// Make a folder with rules, tables and scenarios to edit
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  simulate new my_game\n  simulate new my_skirmish --from firefight")]
pub struct New {
    /// A folder that is empty or does not exist yet
    dir: PathBuf,
    /// The built-in game to start from
    #[arg(long, value_name = "GAME", default_value = "minimal")]
    from: String,
}

impl Command for New {
    fn execute(&self, files: &Files) -> Result<Done> {
        let (games, asked) = (built_in_games(), Source::line("--from", &self.from));
        let game = games[names::position(&games, &self.from)
            .ok_or_else(|| names::unknown("built-in game", &self.from, &games).at(&asked))?];
        if self.dir.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
            return Err(Diagnostic::new(format!("the folder `{}` is not empty", self.dir.display()))
                .hint("name a new one, so that nothing is overwritten"));
        }
        let (own, name) = (Location::of_game(game), format!("{game}.rules"));
        let program = rules::load(files, &own, &[])?;
        let mut made = Vec::new();
        for location in built_in_scenarios() {
            if let Some((_, span)) = Scenario::read(files, &location)?.rules.filter(|(rules, _)| *rules == own) {
                let mut text = span.source.text.clone();
                text.replace_range(span.range, &name);
                made.push((location.file_name(), format!("#:schema {SCHEMA}\n{text}").into_bytes()));
            }
        }
        let scenarios: Vec<String> = made.iter().map(|(file, _)| file.clone()).collect();
        for location in [&own].into_iter().chain(program.tables.iter().map(|table| &table.origin.location)) {
            made.push((location.file_name(), files.bytes(location)?.to_vec()));
        }
        made.push((SCHEMA.to_owned(), pretty(&schema(&[(name.clone(), &program)])).into_bytes()));
        made.push((".github/workflows/balance.yml".to_owned(), include_bytes!("balance.yml").to_vec()));
        Folder::open(&self.dir)?.write(&made)?;
        let first = self.dir.join(scenarios.first().map_or("", String::as_str));
        let lines = [
            format!("Made {} from {game}.", self.dir.display()),
            format!("  The rules are in {name}, with their tables beside it."),
            format!("  Scenarios: {}", names::list(&scenarios)),
            format!("Run one with: simulate {}", names::for_a_shell(&first.to_string_lossy())),
        ];
        console::print(&lines.map(|line| printable(&line) + "\n").concat()).map(|()| Done::quietly())
    }
}
