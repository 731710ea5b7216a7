//! Baselines for a folder of copies, so that a check of it passes and guards the new balance.

use std::path::Path;

use super::copies::{EditedCopies, name_of};
use crate::scenario::Scenario;
use crate::source::{Files, Result};
use crate::study::check::{CheckMode, CheckRequest, has_baseline};
use crate::study::{Context, Effort, Overrides, Study};

/// One for each scenario that had one, or that would have nothing to be checked against. `folder` is where the copies will be.
pub fn add(
    copies: &mut EditedCopies,
    scenarios: &[Scenario],
    folder: &Path,
    context: &Context,
) -> Result<()> {
    let wanting = scenarios
        .iter()
        .filter(|it| it.expectations.is_empty() || has_baseline(it));
    let check = CheckRequest {
        scenarios: wanting
            .map(|scenario| folder.join(name_of(scenario)))
            .collect(),
        overrides: Overrides::default(),
        mode: CheckMode::Update,
        effort: Effort::default(),
        among: None,
    };
    let unsaved = copies
        .files
        .iter()
        .map(|(name, bytes)| (folder.join(name), bytes.clone()));
    let context = Context {
        files: &Files::with_unsaved(unsaved),
        ..context.quiet()
    };
    for (path, text) in check.run(&context)?.new_baselines() {
        let name = path.strip_prefix(folder).unwrap_or(&path);
        copies.files.push((name.to_owned(), text.into_bytes()));
    }
    Ok(())
}
