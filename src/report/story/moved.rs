//! What moved between two runs of `--watch`.

use indexmap::IndexMap;

use crate::report::{Block, Report, TextTable, number};
use crate::stats::{are_real, difference};
use crate::study::edits;

const MOST_ROWS: usize = 10;

pub fn moved(before: &[Report], after: &[Report]) -> Report {
    let (mut edited, mut rows) = (Vec::new(), Vec::new());
    for (old, new) in before.iter().zip(after) {
        edited.extend(
            old.inputs
                .iter()
                .zip(&new.inputs)
                .flat_map(|((_, old), (_, new))| edits(old, new))
                .map(|edit| edit.to_string()),
        );
        let earlier: IndexMap<_, _> = old.readings.iter().cloned().collect();
        let pairs: Vec<_> = new
            .readings
            .iter()
            .filter_map(|(name, now)| Some((name, *earlier.get(name)?, *now)))
            .collect();
        let shifts: Vec<_> = pairs
            .iter()
            .map(|(_, then, now)| difference(&then.estimate, &now.estimate))
            .collect();
        let real = are_real(shifts.iter().copied());
        for (((name, then, now), shift), _) in pairs
            .into_iter()
            .zip(shifts)
            .zip(real)
            .filter(|(_, is_real)| *is_real)
        {
            let name = if after.len() > 1 {
                format!("{}: {name}", new.title)
            } else {
                name.clone()
            };
            rows.push(vec![
                name,
                then.value(),
                now.value(),
                number::shift(shift, now.is_event),
            ]);
        }
    }
    let finding = match rows.len() {
        0 => "Nothing moved by more than luck would explain.".to_owned(),
        count => format!("{} moved.", crate::source::names::counted(count, "number")),
    };
    let mut report = Report {
        title: "Since the last run".to_owned(),
        finding,
        ..Report::default()
    };
    report.add_list(
        "Edited",
        edited
            .into_iter()
            .collect::<indexmap::IndexSet<_>>()
            .into_iter()
            .collect(),
    );
    if !rows.is_empty() {
        report.add(Block::Grid(TextTable::new(
            ["", "before", "now", "change"],
            rows.into_iter().take(MOST_ROWS),
        )));
    }
    report
}
