//! What moved between two runs of `--watch`.

use indexmap::{IndexMap, IndexSet};

use crate::report::{Block, Reading, Report, TextTable, number};
use crate::source::names;
use crate::stats::{Shift, are_real, difference};
use crate::study::edits;

const MOST_ROWS: usize = 10;

struct MovedReading<'a> {
    name: &'a str,
    before: Reading,
    now: Reading,
    shift: Shift,
}

pub fn moved(before: &[Report], after: &[Report]) -> Report {
    let mut edited = IndexSet::new();
    let mut rows = Vec::new();
    for (old, new) in before.iter().zip(after) {
        for ((_, old_inputs), (_, new_inputs)) in old.inputs.iter().zip(&new.inputs) {
            edited.extend(
                edits(old_inputs, new_inputs)
                    .iter()
                    .map(ToString::to_string),
            );
        }
        let prefix = match after {
            [_] => String::new(),
            _ => format!("{}: ", new.title),
        };
        rows.extend(
            real_changes(old, new)
                .iter()
                .map(|moved| row(&prefix, moved)),
        );
    }
    let finding = match rows.len() {
        0 => "Nothing moved by more than luck would explain.".to_owned(),
        count => format!("{} moved.", names::counted(count, "number")),
    };
    let mut report = Report {
        title: "Since the last run".to_owned(),
        finding,
        ..Report::default()
    };
    report.add_list("Edited", edited.into_iter().collect());
    if !rows.is_empty() {
        rows.truncate(MOST_ROWS);
        report.add(Block::Grid(TextTable::new(
            ["", "before", "now", "change"],
            rows,
        )));
    }
    report
}

fn real_changes<'a>(old: &Report, new: &'a Report) -> Vec<MovedReading<'a>> {
    let earlier: IndexMap<String, Reading> = old.readings.iter().cloned().collect();
    let mut all = Vec::new();
    for (name, now) in &new.readings {
        if let Some(before) = earlier.get(name) {
            all.push(MovedReading {
                name,
                before: *before,
                now: *now,
                shift: difference(&before.estimate, &now.estimate),
            });
        }
    }
    let verdicts = are_real(all.iter().map(|moved| moved.shift));
    let judged = all.into_iter().zip(verdicts);
    judged
        .filter_map(|(moved, is_real)| is_real.then_some(moved))
        .collect()
}

fn row(prefix: &str, moved: &MovedReading) -> Vec<String> {
    vec![
        format!("{prefix}{}", moved.name),
        moved.before.value(),
        moved.now.value(),
        number::shift(moved.shift, moved.now.is_event),
    ]
}
