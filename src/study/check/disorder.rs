//! The cells that have left their order since the baseline.

use crate::outcome::Inputs;
use crate::scenario::Rules;
use crate::study::order::TableOrder;

/// Two neighbouring cells that are the wrong way round.
#[derive(serde::Serialize)]
pub struct DisorderedPair {
    pub table: String,
    pub cells: [Vec<String>; 2],
    pub message: String,
}

pub fn since(baseline: &Inputs, rules: &Rules) -> Vec<DisorderedPair> {
    let mut pairs = Vec::new();
    for (id, table) in rules.tables.iter_enumerated() {
        let old_text = |cell: usize| baseline.cells.get(&table.cell_name(cell));
        if (0..table.cells.len()).all(|cell| old_text(cell) == Some(&table.text(cell))) {
            continue;
        }
        let old_rank = |cell: usize| {
            let kind = table.kind(cell);
            kind.rank(&kind.parse(old_text(cell)?).ok()?)
        };
        let labels = |cell: usize| {
            table
                .frame
                .labels(cell)
                .into_iter()
                .map(str::to_owned)
                .collect()
        };
        for oddity in TableOrder::of(&rules.program, id).newly_broken(table, old_rank) {
            pairs.push(DisorderedPair {
                table: table.name.clone(),
                cells: [oddity.cells.before, oddity.cells.after].map(labels),
                message: oddity.message,
            });
        }
    }
    pairs
}
