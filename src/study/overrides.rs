//! Reading the scenarios that a request names, with the changes that it makes to them.

use std::path::{Path, PathBuf};

use crate::scenario::{Assignment, Scenario};
use crate::source::{
    Diagnostic, Files, Location, Mistakes, Result, Source, Span, built_in_games, names,
};

/// Changes to a scenario that hold for one study, and are not saved.
#[derive(Clone, Default)]
pub struct Overrides {
    pub assignments: Vec<Assignment>,
    pub seed: Option<u64>,
}

impl Overrides {
    pub fn apply(&self, scenario: &mut Scenario) -> Result<()> {
        for assignment in &self.assignments {
            scenario.assign(assignment)?;
        }
        if let Some(seed) = self.seed {
            scenario.seed = seed;
        }
        Ok(())
    }

    pub fn load(&self, files: &Files, path: &Path) -> Result<Scenario> {
        if files.list(path).is_some() {
            let message = format!(
                "`{}` is a folder, and one scenario is wanted",
                path.display()
            );
            let first = scenario_paths(files, path)?.remove(0);
            return Err(
                Diagnostic::new(message).hint(format!("name one, such as `{}`", first.display()))
            );
        }
        let mut scenario = Scenario::read(files, &Location::Disk(path.to_owned()))?;
        self.apply(&mut scenario)?;
        Ok(scenario)
    }

    /// A scenario, or else a built-in game or a rules file, as a scenario with no units.
    pub fn load_game(&self, files: &Files, game: &Span) -> Result<Scenario> {
        let location = Location::Disk(game.text().into());
        let is_a_game = names::position(built_in_games(), game.text()).is_some();
        let is_folder = !is_a_game && files.list(location.path()).is_some();
        if location.extension() == "toml" || is_folder {
            return self.load(files, location.path());
        }
        let mut scenario = Scenario::blank(files, &Location::Disk(location.file_name().into()));
        let key = Source::line(&game.source.name, "rules");
        scenario.assign(&Assignment::new(&key, game.clone())?)?;
        self.apply(&mut scenario)?;
        Ok(scenario)
    }

    /// Each path is a scenario, or a folder with scenarios at its top.
    pub fn load_all(&self, files: &Files, paths: &[PathBuf]) -> Result<Vec<Scenario>> {
        let mut found = Vec::new();
        for path in paths {
            found.extend(scenario_paths(files, path)?);
        }
        let scenarios = Mistakes::collect(found.iter().map(|path| self.load(files, path)))?;
        refuse_shared_stems(&scenarios)?;
        Ok(scenarios)
    }
}

/// Whether a file of a folder is taken for one of its scenarios.
pub fn is_scenario(path: &Path) -> bool {
    let file = Location::Disk(path.to_owned());
    file.extension() == "toml" && !file.file_name().starts_with('.')
}

fn scenario_paths(files: &Files, path: &Path) -> Result<Vec<PathBuf>> {
    let Some(mut within) = files.list(path) else {
        return Ok(vec![path.to_owned()]);
    };
    within.retain(|file| is_scenario(file));
    if within.is_empty() {
        let message = format!("the folder `{}` has no scenario in it", path.display());
        return Err(Diagnostic::new(message).hint("a scenario is a `.toml` file"));
    }
    Ok(within)
}

/// Reports go into a folder named after the stem, which on some systems ignores case.
fn refuse_shared_stems(scenarios: &[Scenario]) -> Result<()> {
    let mut by_stem = std::collections::HashMap::new();
    for scenario in scenarios {
        let stem = scenario.stem();
        if let Some(earlier) = by_stem.insert(names::plain(&stem).to_lowercase(), scenario) {
            let error = Diagnostic::new(format!(
                "`{}` and `{}` have the same stem, `{stem}`",
                earlier.location, scenario.location
            ));
            return Err(error.hint(
                "their results could not be told apart: rename one, or run them one at a time",
            ));
        }
    }
    Ok(())
}
