//! What went into a new folder, and what to do next.

use indexmap::IndexMap;

use crate::source::{names, printable};
use crate::study::starter::StarterAnswer;

pub fn starter(answer: &StarterAnswer) -> String {
    let mut lines = vec![
        format!("Made {} from {}.", answer.folder.display(), answer.game),
        format!(
            "  The rules are in {}, with their tables beside it.",
            answer.rules_file
        ),
    ];
    if !answer.own_tables.is_empty() {
        lines.extend(tables(answer));
    }
    lines.extend(guessed_labels(answer));
    lines.extend(scenarios(answer));
    lines.iter().map(|line| printable(line) + "\n").collect()
}

fn tables(answer: &StarterAnswer) -> Vec<String> {
    let widths = answer.own_tables.iter().map(|own| own.table.len());
    let width = widths.max().unwrap_or(0);
    let mut lines = vec!["  Your tables:".to_owned()];
    for own in &answer.own_tables {
        lines.push(format!("    {:width$}  {}", own.table, own.sheet));
    }
    if !answer.left_built_in.is_empty() {
        let tables = names::list(&answer.left_built_in);
        lines.push(format!("  Left built in: {tables}"));
    }
    if !answer.unused_sheets.is_empty() {
        let sheets = names::list(&answer.unused_sheets);
        lines.push(format!("  Not used: {sheets}"));
    }
    lines
}

/// A line for each stat or setting.
fn guessed_labels(answer: &StarterAnswer) -> Vec<String> {
    let mut by_input: IndexMap<&str, Vec<String>> = IndexMap::new();
    for guess in &answer.guessed_labels {
        let pair = format!("{} for {}", guess.own, names::spaced(&guess.built_in));
        by_input.entry(&guess.input).or_default().push(pair);
    }
    let Some(width) = by_input.keys().map(|input| input.len()).max() else {
        return Vec::new();
    };
    let mut lines = vec!["  Guessed in the scenarios, where you can correct them:".to_owned()];
    for (input, pairs) in by_input {
        lines.push(format!("    {input:width$}  {}", pairs.join("; ")));
    }
    lines
}

fn scenarios(answer: &StarterAnswer) -> Vec<String> {
    let Some(first) = answer.scenarios.first() else {
        let advice = "No example scenario fits these tables, so write one of your own.";
        return vec![advice.to_owned()];
    };
    let first = names::for_a_shell(&answer.folder.join(first).to_string_lossy());
    vec![
        format!("  Scenarios: {}", names::list(&answer.scenarios)),
        format!("Run one with: simulate {first}"),
    ]
}
