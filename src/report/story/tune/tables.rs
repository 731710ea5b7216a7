//! The cells that were changed: where each is in its file, and each table before and after in its own layout.

use crate::report::chart::{Chart, Colour, Heat, Panel, Patch, Plot};
use crate::report::csv::CsvTable;
use crate::report::{Block, Report, Shown, TextTable};
use crate::study::tune::{EditedTable, TableEdit, TuneAnswer};
use crate::table::Table;

/// The terminal lists so many cells.
const FEW_EDITS: usize = 40;
/// It shows the parts of a table that change, if they have so many cells before and after.
const FEW_CELLS: usize = 800;
const MANY_EDITS: usize = 500;

/// `shown` is where the tables themselves are wanted.
pub fn add(report: &mut Report, answer: &TuneAnswer, shown: Shown) {
    let count = answer.edits().count();
    if count == 0 {
        return;
    }
    let heading = if answer.is_reached {
        "The cells to change"
    } else {
        "The cells that the nearest changes"
    };
    report.add(Block::Heading(heading.to_owned()));
    for (shown, most) in [(Shown::OnPage, MANY_EDITS), (Shown::InTerminal, FEW_EDITS)] {
        report.add_to(shown, Block::Grid(listing(answer, most)));
        if count > most {
            let rest = format!("The other {} are in tune_edits.csv.", count - most);
            report.add_to(shown, Block::Text(rest));
        }
    }
    for table in &answer.tables {
        let whole = chart(table);
        if shown != Shown::OnPage {
            add_changed_parts(report, &whole);
        }
        report.add_to(Shown::OnPage, Block::Chart(whole));
    }
}

/// A whole table, twice over, would push the finding off the screen.
fn add_changed_parts(report: &mut Report, whole: &Chart) {
    let mut panels = Vec::new();
    let mut cells = 0;
    for panel in &whole.panels {
        let Plot::Heat(heat) = &panel.plot else {
            continue;
        };
        if let Some(part) = heat.marked_part() {
            cells += part.cells.iter().flatten().count();
            panels.push(Panel {
                title: panel.title.clone(),
                plot: Plot::Heat(part),
            });
        }
    }
    if cells <= FEW_CELLS {
        let chart = Chart::new("", whole.title.clone(), panels);
        report.add_to(Shown::InTerminal, Block::Chart(chart));
    }
}

fn listing(answer: &TuneAnswer, most: usize) -> TextTable {
    let row = |(table, edit): (&EditedTable, &TableEdit)| {
        vec![
            table.after.cell_title(edit.cell),
            edit.from.clone(),
            edit.to.clone(),
            table.file(),
            edit.address.to_string(),
        ]
    };
    let rows = answer.edits().take(most).map(row);
    TextTable::new(["cell", "from", "to", "file", "at"], rows).with_words_in([0, 3, 4])
}

pub fn sheet(answer: &TuneAnswer) -> CsvTable {
    let cells = answer
        .edits()
        .map(|(table, edit)| table.after.frame.labels(edit.cell).join(", "));
    CsvTable::new("tune_edits")
        .text("table", answer.edits().map(|(table, _)| &table.after.name))
        .text("cell", cells)
        .text("from", answer.edits().map(|(_, edit)| &edit.from))
        .text("to", answer.edits().map(|(_, edit)| &edit.to))
        .text("file", answer.edits().map(|(table, _)| table.file()))
        .text(
            "address",
            answer.edits().map(|(_, edit)| edit.address.to_string()),
        )
}

fn chart(edited: &EditedTable) -> Chart {
    let name = &edited.after.name;
    let panels = [("before", &edited.before), ("after", &edited.after)].map(|(when, table)| {
        let panels = Heat::panels(&table.frame, |cell| patch(edited, table, cell));
        panels.into_iter().map(move |panel| Panel {
            title: format!("{name}, {when}"),
            ..panel
        })
    });
    let title = format!("{name}, before and after tuning");
    Chart {
        note: format!(
            "A frame marks each cell that changes.{}",
            Heat::caveat(&edited.after.frame)
        ),
        ..Chart::new(
            &format!("tune_{name}"),
            title,
            panels.into_iter().flatten().collect(),
        )
    }
}

fn patch(edited: &EditedTable, table: &Table, cell: usize) -> Patch {
    let title = table.cell_title(cell);
    let Ok(place) = edited.edits.binary_search_by_key(&cell, |edit| edit.cell) else {
        return Patch::new(table.text(cell), String::new(), title, Colour::shade(0.0));
    };
    let TableEdit {
        from, to, address, ..
    } = &edited.edits[place];
    let tip = format!("{title}, at {address}: {from} → {to}");
    Patch {
        is_marked: true,
        ..Patch::new(table.text(cell), String::new(), tip, Colour::shade(0.3))
    }
}
