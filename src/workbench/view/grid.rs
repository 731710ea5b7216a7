//! A table in its printed layout, with all that is known of each cell.

use serde::Serialize;

use crate::report::{Colour, story};
use crate::source::{Location, Result, Source, limits};
use crate::study::audit::AuditAnswer;
use crate::study::order::{OddityKind, TableOrder};
use crate::study::tabulate::Tabulation;
use crate::table::{Frame, Table};
use crate::workbench::drafts::Drafts;
use crate::workbench::edit::PatchedCells;

#[derive(Serialize)]
pub struct TableGrid {
    name: String,
    /// What the small figure in each cell is.
    meaning: String,
    file: String,
    is_built_in: bool,
    left_names: Vec<String>,
    top_names: Vec<String>,
    rows: Vec<Vec<String>>,
    columns: Vec<Vec<String>>,
    /// By row, and then by column.
    cells: Vec<Vec<GridCell>>,
}

#[derive(Clone, Serialize)]
struct GridCell {
    labels: Vec<String>,
    title: String,
    address: String,
    text: String,
    /// What its file has, if that differs.
    saved: Option<String>,
    /// Its chance or its mean, if that is not simply its text.
    meaning: Option<String>,
    fill: Colour,
    ink: Colour,
    disorder: Vec<String>,
    /// What the scenario itself puts in its place.
    overruled: Option<String>,
    /// What one step up does, for one of the cells in which that does most.
    matters: Option<String>,
}

/// `audit` is that of the scenario as it stands, once there is one.
pub fn grid(
    drafts: &Drafts,
    scenario: &str,
    table: &str,
    audit: Option<&AuditAnswer>,
) -> Result<TableGrid> {
    let rules = drafts.scenario(scenario)?.rules()?;
    let id = rules.table(&Source::line("the table", table))?;
    let table = &rules.program.tables[id];
    let size = limits::GRID_CELLS.check(table.cells.len());
    size.map_err(|error| {
        error.hint("edit it in your spreadsheet: the results here follow each save")
    })?;
    let tabulation = Tabulation::of_table(table);

    let mut cells = plain_cells(table, &tabulation, edits_to(drafts, table));
    for (number, cell) in cells.iter_mut().enumerate() {
        cell.overruled = Some(rules.tables[id].text(number)).filter(|text| *text != cell.text);
    }
    let oddities = TableOrder::of(&rules.program, id).oddities(table);
    for oddity in oddities
        .iter()
        .filter(|it| it.kind == OddityKind::OutOfOrder)
    {
        for cell in [oddity.cells.before, oddity.cells.after] {
            cells[cell].disorder.push(oddity.message.clone());
        }
    }
    let decisive = audit.map(|audit| audit.decisive(&audit.effects));
    for audited in decisive
        .iter()
        .flatten()
        .filter(|it| it.table().name == table.name)
    {
        if let Some(cell) = cells.get_mut(audited.cell) {
            cell.matters = Some(story::effect_of_a_step(audited));
        }
    }
    Ok(laid_out(table, tabulation.title, &cells))
}

fn edits_to<'a>(drafts: &'a Drafts, table: &Table) -> Option<&'a PatchedCells> {
    let Location::Disk(path) = &table.origin.location else {
        return None;
    };
    drafts
        .get(&drafts.folder.place_of(path).ok()?)?
        .cells
        .as_ref()
}

fn plain_cells(
    table: &Table,
    tabulation: &Tabulation,
    edits: Option<&PatchedCells>,
) -> Vec<GridCell> {
    let cell = |(cell, fill): (usize, Colour)| {
        let address = table.address(cell).to_string();
        let text = table.text(cell);
        GridCell {
            labels: table
                .frame
                .labels(cell)
                .into_iter()
                .map(str::to_owned)
                .collect(),
            title: table.cell_title(cell),
            saved: edits
                .and_then(|edits| edits.first_text(&address))
                .map(str::to_owned),
            meaning: Some(tabulation.shown(cell)).filter(|meaning| *meaning != text),
            address,
            text,
            fill,
            ink: fill.ink(),
            disorder: Vec::new(),
            overruled: None,
            matters: None,
        }
    };
    story::shades(tabulation)
        .into_iter()
        .enumerate()
        .map(cell)
        .collect()
}

fn laid_out(table: &Table, meaning: String, cells: &[GridCell]) -> TableGrid {
    let frame = &table.frame;
    let names = |axes: &[usize]| {
        axes.iter()
            .map(|axis| frame.axes[*axis].name.clone())
            .collect()
    };
    let row = |row: usize| {
        let columns = 0..frame.columns.len();
        columns
            .map(|column| cells[frame.cell_at(row, column)].clone())
            .collect()
    };
    TableGrid {
        name: table.name.clone(),
        meaning,
        file: table.origin.short(),
        is_built_in: matches!(table.origin.location, Location::BuiltIn(_)),
        left_names: names(&frame.left),
        top_names: names(&frame.top),
        rows: headings(frame, &frame.left, &frame.rows),
        columns: headings(frame, &frame.top, &frame.columns),
        cells: (0..frame.rows.len()).map(row).collect(),
    }
}

/// For each row or column, its label on each of these axes, as it was written.
fn headings(frame: &Frame, axes: &[usize], lines: &[Vec<usize>]) -> Vec<Vec<String>> {
    let label = |(axis, key): (&usize, &usize)| frame.axes[*axis].written[*key].clone();
    let labels = |keys: &Vec<usize>| axes.iter().zip(keys).map(label).collect();
    lines.iter().map(labels).collect()
}
