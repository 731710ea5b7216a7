//! If-conversion: a few short blocks whose branches are hard to guess are all played, with no branch between them.
//!
//! Each block gets a flag that says whether play would have got to it, and what it does only holds under that flag.
//! A die that is rolled for nothing is thrown away unseen, which changes no odds.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::Draft;
use super::flow_graph::FlowGraph;
use super::live_slots::LiveSlots;
use super::profile::BlockCounts;
use crate::dice::{Bounds, Operator};
use crate::fight::{Code, Op, Slot, VACANT};

/// The most work in the blocks of one stretch.
const MOST_WORK: f64 = 120.0;

struct Converter<'a> {
    code: &'a Code,
    graph: &'a FlowGraph<'a>,
    live: LiveSlots,
    counts: &'a [BlockCounts],
    /// For each block, the first and the last that lead to it.
    predecessors: Vec<Option<Bounds>>,
    draft: Draft,
}

/// Blocks that are being converted, while they are written.
struct Stretch {
    /// The block whose branch leads into them.
    head: usize,
    /// For each block that is yet to come, a flag for each way to it. At most one of them is set.
    ways: BTreeMap<usize, Vec<Slot>>,
    /// By the flag of either way out of a branch.
    branches: FxHashMap<Slot, Fork>,
    written: FxHashSet<Slot>,
}

#[derive(Clone, Copy)]
struct Fork {
    /// The flag of the block that it ends.
    whole: Slot,
    other_way: Slot,
}

impl Stretch {
    /// Two ways that meet again have the flag that they parted from.
    fn add_way(&mut self, block: usize, mut flag: Slot) {
        let ways = self.ways.entry(block).or_default();
        while let Some(fork) = self.branches.get(&flag)
            && let Some(at) = ways.iter().position(|way| *way == fork.other_way)
        {
            ways.remove(at);
            flag = fork.whole;
        }
        ways.push(flag);
    }
}

/// `counts` has an entry for each block.
pub fn if_convert(code: &Code, counts: &[BlockCounts]) -> Code {
    let graph = FlowGraph::new(&code.ops);
    let mut converter = Converter {
        code,
        graph: &graph,
        live: LiveSlots::new(code, &graph),
        counts,
        predecessors: predecessors(&graph),
        draft: Draft::replacing(code),
    };
    let mut block = 0;
    while graph.blocks().contains(&block) {
        let start = graph.places(block).start as u32;
        converter.draft.emit(Op::Label(start));
        let end = converter.best_end(block);
        match end {
            Some(end) => converter.convert(block, end),
            None => converter.keep(graph.ops(block)),
        }
        block = end.unwrap_or(block + 1);
    }
    converter.draft.finish()
}

fn predecessors(graph: &FlowGraph) -> Vec<Option<Bounds>> {
    let mut all = vec![None::<Bounds>; graph.blocks().len()];
    for block in graph.blocks() {
        let own = Bounds::only(block as i64);
        for next in graph.successors(block) {
            own.join_into(&mut all[next]);
        }
    }
    all
}

/// The work of an operation as it stands.
fn work_of(op: Op) -> f64 {
    use Operator::{Divide, NthBit, Remainder};
    if matches!(
        op,
        Op::Math {
            operator: Divide | Remainder | NthBit,
            ..
        } | Op::Roll { .. }
    ) {
        6.0
    } else if let Op::Insert { array, .. } = op {
        3.0 * f64::from(array.length)
    } else if matches!(op, Op::Die { .. } | Op::Store { .. }) {
        2.0
    } else {
        f64::from(op.target().is_none())
    }
}

impl Converter<'_> {
    /// What it takes to put an operation under a flag. `None` if that cannot be done.
    fn work_of_guard(&self, op: Op, head: usize) -> Option<f64> {
        let is_kept = |slot| self.live.is_live_after(slot, head, self.graph);
        let guard = 1.5 * f64::from(op.result().is_some_and(is_kept));
        match op {
            Op::Copy { .. }
            | Op::Math { .. }
            | Op::Select { .. }
            | Op::Fetch { .. }
            | Op::Load { .. }
            | Op::Die { .. }
            | Op::Roll { .. }
            | Op::Jump(_) => Some(guard),
            Op::Checked { .. } | Op::Tally { .. } | Op::Insert { .. } => Some(guard + 1.0),
            Op::Within { bounds, .. } => (bounds.low <= bounds.high).then_some(1.0),
            Op::Store { .. } | Op::Unless { .. } => Some(2.5),
            Op::Clear(_)
            | Op::Loop { .. }
            | Op::Round { .. }
            | Op::Show(_)
            | Op::Note(_)
            | Op::Label(_)
            | Op::Halt => None,
        }
    }

    /// Where the stretch ends that it saves most to convert after this block. It may have one way out, or two.
    fn best_end(&self, head: usize) -> Option<usize> {
        if !matches!(self.graph.last_op(head), Op::Unless { .. }) {
            return None;
        }
        let visits = self.counts[head].visits;
        let mut exits = BTreeMap::new();
        self.add_exits(head, &mut exits);
        let mut cost_before = self.counts[head].cost_of_branch();
        let mut misses = self.counts[head].misses;
        let mut work = 1.0;
        let mut best = None;
        let mut best_saving = 0.0;
        for block in head + 1..self.graph.blocks().end {
            let earlier = Bounds::new(head as i64, block as i64 - 1);
            let is_inside = self.predecessors[block].is_some_and(|all| earlier.covers(all));
            let guard = |op: &Op| self.work_of_guard(*op, head);
            let guards: Option<f64> = self.graph.ops(block).iter().map(guard).sum();
            let Some(guards) = guards.filter(|_| is_inside && work < MOST_WORK) else {
                break;
            };
            let counts = self.counts[block];
            let own: f64 = self.graph.ops(block).iter().map(|op| work_of(*op)).sum();
            work += own + guards;
            cost_before += counts.visits * own;
            if let Op::Unless { .. } = self.graph.last_op(block) {
                cost_before += counts.cost_of_branch();
                misses += counts.misses;
            }
            exits.remove(&block);
            self.add_exits(block, &mut exits);
            let last_branch = BlockCounts {
                misses: exits.values().copied().fold(misses, f64::min),
                ..self.counts[head]
            };
            let saving = match exits.len() {
                1 => cost_before - visits * work,
                2 => cost_before - visits * work - last_branch.cost_of_branch(),
                _ => continue,
            };
            if saving > best_saving {
                best = Some(block + 1);
                best_saving = saving;
            }
            if exits.len() == 1 {
                break;
            }
        }
        best
    }

    /// Adds how often play goes from a block to each that can follow it.
    fn add_exits(&self, block: usize, exits: &mut BTreeMap<usize, f64>) {
        for (next, share) in self.counts[block].shares(self.graph, block) {
            *exits.entry(next).or_default() += share;
        }
    }

    fn keep(&mut self, ops: &[Op]) {
        for &op in ops {
            self.draft.keep(op, self.code);
        }
    }

    fn convert(&mut self, head: usize, end: usize) {
        let mut stretch = Stretch {
            head,
            ways: BTreeMap::new(),
            branches: FxHashMap::default(),
            written: FxHashSet::default(),
        };
        let ops = self.graph.ops(head);
        self.keep(&ops[..ops.len() - 1]);
        let always = self.draft.constant(1);
        self.pass_flag_on(head, always, &mut stretch);
        for block in head + 1..end {
            let flag = self.any_of(stretch.ways.remove(&block).unwrap_or_default());
            for &op in self.graph.ops(block) {
                if op.target().is_none() {
                    self.guard(op, flag, &mut stretch);
                }
            }
            self.pass_flag_on(block, flag, &mut stretch);
        }
        let label = |block: usize| self.graph.places(block).start as u32;
        if let Some((nearer, ways)) = stretch.ways.pop_first() {
            if let Some((further, _)) = stretch.ways.pop_first() {
                let test = self.any_of(ways);
                let target = label(further);
                self.draft.emit(Op::Unless { test, target });
            }
            self.draft.emit(Op::Jump(label(nearer)));
        }
    }

    /// Gives the blocks that can follow one their share of its flag.
    fn pass_flag_on(&mut self, block: usize, flag: Slot, stretch: &mut Stretch) {
        let mut shares = [flag; 2];
        if let Op::Unless { test, .. } = self.graph.last_op(block) {
            let never = self.draft.constant(0);
            shares[0] = self.draft.select(test, flag, never);
            shares[1] = self.draft.math(Operator::Xor, shares[0], flag);
            for (own, other_way) in [(shares[0], shares[1]), (shares[1], shares[0])] {
                stretch.branches.insert(
                    own,
                    Fork {
                        whole: flag,
                        other_way,
                    },
                );
            }
        }
        for (next, share) in self.graph.successors(block).zip(shares) {
            stretch.add_way(next, share);
        }
    }

    fn any_of(&mut self, flags: Vec<Slot>) -> Slot {
        let never = self.draft.constant(0);
        flags
            .into_iter()
            .fold(never, |any, flag| self.draft.math(Operator::Or, any, flag))
    }

    /// Writes an operation so that it makes no difference unless the flag is set.
    fn guard(&mut self, mut op: Op, flag: Slot, stretch: &mut Stretch) {
        if let Op::Store { array, index, from } = &mut op {
            let to = self.draft.fresh();
            self.draft.emit(Op::Load {
                to,
                array: *array,
                index: *index,
            });
            *from = self.draft.select(flag, *from, to);
        } else if let Some((operand, harmless)) = harmless_operand(&mut op) {
            let harmless = self.draft.constant(harmless);
            *operand = self.draft.select(flag, *operand, harmless);
        }
        let Some(result) = op.result_mut() else {
            return self.draft.keep(op, self.code);
        };
        let to = *result;
        let is_first_write = stretch.written.insert(to);
        if is_first_write && !self.live.is_live_after(to, stretch.head, self.graph) {
            return self.draft.keep(op, self.code);
        }
        let new = self.draft.fresh();
        *result = new;
        self.draft.keep(op, self.code);
        self.draft.emit(Op::Select {
            to,
            test: flag,
            yes: new,
            no: to,
        });
    }
}

/// The operand that decides whether an operation has any effect but its result, and a value with which it has none.
fn harmless_operand(op: &mut Op) -> Option<(&mut Slot, i64)> {
    if let Op::Checked { operator, b, .. } = op {
        let adds = matches!(operator, Operator::Add | Operator::Subtract);
        Some((b, i64::from(!adds)))
    } else if let Op::Within { value, bounds, .. } = op {
        Some((value, 0.clamp(bounds.low, bounds.high)))
    } else if let Op::Tally { amount, .. } = op {
        Some((amount, 0))
    } else if let Op::Insert { from, .. } = op {
        Some((from, VACANT))
    } else {
        None
    }
}
