//! Names for the files of charts. Every command may write to one folder, and its disk may ignore case.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

/// The chart of a run with encounters. A tally may have this name, so it is named [`beside_tallies`].
pub const OF_ENCOUNTERS: &str = "encounters";
/// The charts that `run` draws whatever the game.
const OF_A_RUN: [&str; 2] = ["outcomes", "rounds"];
/// The other commands' charts have these names. `sweep` and `matchups` also number their charts, as in `sweep_2`.
const OF_OTHER_COMMANDS: [&str; 10] = [
    "audit",
    "compare",
    "matchups",
    "matchups_first",
    "odds",
    "price",
    "price_pairs",
    "price_stats",
    "sweep",
    "tune",
];
/// Their charts of a tally or a table have its name after one of these.
const PREFIXES_OF_OTHER_COMMANDS: [&str; 4] = ["audit_", "compare_", "table_", "tune_"];

/// The tally's own name, unless a chart of something else could have that.
pub fn of_tally(tally: &str) -> String {
    let folded = folded(tally);
    if OF_A_RUN.contains(&folded.as_str()) {
        format!("{tally}_tally")
    } else if belongs_to_another_command(&folded) || is_a_device(&folded) {
        format!("tally_{tally}")
    } else {
        tally.to_owned()
    }
}

/// For another chart of a run, which gives way to a tally that has its name.
pub fn beside_tallies(chart: &str, tallies: &[&str]) -> String {
    if tallies.iter().any(|tally| folded(tally) == folded(chart)) {
        format!("{chart}_chart")
    } else {
        chart.to_owned()
    }
}

/// The same names, with a number after each that would be the same file as an earlier one.
pub fn distinct(wanted: &[&str]) -> Vec<String> {
    let mut counts: HashMap<String, usize> = HashMap::new();
    let mut names = Vec::new();
    for name in wanted {
        let count = counts.entry(folded(name)).or_default();
        *count += 1;
        // No chart's own name has a hyphen, so a numbered one is the file of no other chart.
        names.push(match count {
            1 => (*name).to_owned(),
            _ => format!("{name}-{count}"),
        });
    }
    names
}

fn belongs_to_another_command(name: &str) -> bool {
    let is_numbered = name
        .strip_prefix("sweep_")
        .or(name.strip_prefix("matchups_"))
        .is_some_and(|rest| rest.parse::<u32>().is_ok());
    let has_a_prefix = PREFIXES_OF_OTHER_COMMANDS
        .iter()
        .any(|prefix| name.starts_with(prefix));
    OF_OTHER_COMMANDS.contains(&name) || is_numbered || has_a_prefix
}

/// Windows takes these for devices, whatever their extension.
fn is_a_device(name: &str) -> bool {
    let is_port = matches!(
        name.as_bytes(),
        [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
    );
    cfg!(windows) && (is_port || ["aux", "con", "nul", "prn"].contains(&name))
}

/// What is left of a name on a disk that ignores case, and how accents are encoded.
fn folded(name: &str) -> String {
    name.to_uppercase().to_lowercase().nfc().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_differ_only_in_case_get_files_of_their_own() {
        assert_eq!(
            distinct(&["Hits", "kills", "hits", "HITS", "straße", "STRASSE"]),
            ["Hits", "kills", "hits-2", "HITS-3", "straße", "STRASSE-2"]
        );
    }
}
