//! Series that need no replay, since the state implies their value.
//!
//! The damage that one side has done is what the other has lost, by whatever way the fight came there. The count of
//! rounds is as plain, where all of the flow passes from one round to the next together.

use super::flow::{Flow, TallyUses};
use super::graph::{END, Graph, NodeId, RoundLimit, START};
use crate::engine::budget::{Budget, Unsolved};
use crate::stats::Distribution;

/// How a trial can end, and what the series has come to by then.
struct LastEdge {
    from: NodeId,
    limit: RoundLimit,
    chance: f64,
    value: i64,
}

/// The distribution of a series, if it needs no replay. `steps` is what each of [`Graph::tallies`] adds to it.
pub fn distribution(
    graph: &Graph,
    flow: &Flow,
    uses: &TallyUses,
    steps: &[i64],
    budget: &mut Budget,
) -> Result<Option<Distribution>, Unsolved> {
    let mut in_play = steps.iter().zip(&uses.in_play);
    if !in_play.any(|(step, uses)| *step != 0 && *uses > 0.0) {
        let chances = uses.at_end.iter().copied();
        return Ok(Some(steps.iter().copied().zip(chances).collect()));
    }
    budget.spend(3 * (graph.opened().len() + graph.edge_count()))?;
    Ok(by_state(graph, flow, steps))
}

fn by_state(graph: &Graph, flow: &Flow, steps: &[i64]) -> Option<Distribution> {
    if let Some(ends) = last_edges(graph, graph.opened(), steps, 0) {
        let point = |end: LastEdge| (end.value, flow.visits(end.from, end.limit) * end.chance);
        return Some(ends.into_iter().map(point).collect());
    }
    let ended = flow.ended.as_ref()?;
    let ends = last_edges(graph, graph.opened(), steps, 1)?;
    let least = ends.first()?.value;
    let is_steady = ends.iter().all(|end| end.value == least);
    is_steady.then(|| (least..).zip(ended.iter().copied()).collect())
}

/// Whether the first so many nodes that were opened already show that a series needs a replay.
pub fn is_ruled_out(graph: &Graph, nodes: usize, steps: &[i64]) -> bool {
    let opened = &graph.opened()[..nodes.min(graph.opened().len())];
    (0..=1).all(|each_round| last_edges(graph, opened, steps, each_round).is_none())
}

/// `None` unless the series, less `each_round` for each round that has followed another, has one value at each node.
fn last_edges(
    graph: &Graph,
    opened: &[NodeId],
    steps: &[i64],
    each_round: i64,
) -> Option<Vec<LastEdge>> {
    // It grows as it is needed, since most series that fail do so at once.
    let mut values: Vec<Option<i64>> = vec![None; START as usize + 1];
    values[START as usize] = Some(0);
    let mut ends = Vec::new();
    for &from in opened {
        for limit in [RoundLimit::NotReached, RoundLimit::Reached] {
            let mut before = values[from as usize]?;
            if limit == RoundLimit::NotReached && graph.is_between_rounds(from) {
                before = before.checked_sub(each_round)?;
            }
            for edge in graph.edges(from, limit) {
                let value = before.checked_add(steps[edge.tallies as usize])?;
                let to = edge.to as usize;
                if edge.to == END {
                    ends.push(LastEdge {
                        from,
                        limit,
                        chance: edge.chance,
                        value,
                    });
                    continue;
                }
                if to >= values.len() {
                    values.resize(to + 1, None);
                }
                if *values[to].get_or_insert(value) != value {
                    return None;
                }
            }
        }
    }
    Some(ends)
}
