//! What is left of some formulas once the next few dice of a handful are known to show one face.

use std::ops::Range;

use super::formula::{Formula, Formulas, NodeKind};
use crate::dice::{Bounds, FaceOrder};

const WORK_OF_A_VISIT: usize = 4;
const NOT_VISITED: u32 = u32::MAX;

/// A face that some of the dice of a handful show.
#[derive(Clone, Copy)]
pub struct Showing {
    pub handful: u32,
    /// How many dice it has.
    pub size: u32,
    pub order: FaceOrder,
    pub face: i64,
    /// What the dice after them can show.
    pub later: Bounds,
}

/// Copies formulas into a new graph, which so holds nothing that is no longer needed.
///
/// A die's rank is its place in the order of the faces. The dice that were placed before are in no formula any more, so
/// a node's result depends only on how far the placed dice now reach into its own ranks. It is worked out once for each.
pub struct Substitution<'o, 'a> {
    old: &'o Formulas<'a>,
    new: Formulas<'a>,
    showing: Showing,
    /// For each old node, the ranks of the handful's dice that it depends on.
    ranks: Vec<Range<u32>>,
    /// For each old node, where its results start.
    first_results: Vec<u32>,
    results: Vec<Option<Formula>>,
    /// The new operands of each node that is being visited.
    stack: Vec<Formula>,
}

impl<'o, 'a> Substitution<'o, 'a> {
    pub fn new(old: &'o Formulas<'a>, showing: Showing) -> Self {
        let mut new = Formulas::new(old.lists, old.node_count());
        let mut ranks: Vec<Range<u32>> = Vec::with_capacity(old.node_count());
        for node in 0..old.node_count() {
            let operands = old.operands(node);
            new.work += WORK_OF_A_VISIT * (1 + operands.len());
            let of_operands = operands.iter().filter_map(|it| Some(&ranks[it.node()?]));
            let all = of_operands.filter(|ranks| !ranks.is_empty()).cloned();
            let joined = all.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
            let own = showing.rank_of(old.kind(node)).map(|rank| rank..rank + 1);
            ranks.push(own.or(joined).unwrap_or(0..0));
        }
        Self {
            old,
            new,
            showing,
            ranks,
            first_results: vec![NOT_VISITED; old.node_count()],
            results: Vec::new(),
            stack: Vec::new(),
        }
    }

    /// How many of the handful's dice have to be placed for a formula to depend on none of the others.
    pub fn dice_needed(&self, formula: Formula) -> usize {
        formula
            .node()
            .map_or(0, |node| self.ranks[node].end as usize)
    }

    /// An old formula as a new one, with so many of the handful's dice placed in all.
    #[inline]
    pub fn of(&mut self, formula: Formula, placed: u32) -> Formula {
        let Some(node) = formula.node() else {
            return formula;
        };
        let Range { start, end } = self.ranks[node];
        if self.first_results[node] == NOT_VISITED {
            self.first_results[node] = self.results.len() as u32;
            let length = self.results.len() + (end - start) as usize + 1;
            self.results.resize(length, None);
        }
        let at = (self.first_results[node] + placed.clamp(start, end) - start) as usize;
        let result = self.results[at].unwrap_or_else(|| self.of_node(node, placed));
        self.results[at] = Some(result);
        self.new.work += WORK_OF_A_VISIT;
        self.new
            .scaled(result, formula.scale.into(), formula.offset)
    }

    fn of_node(&mut self, node: usize, placed: u32) -> Formula {
        let kind = self.old.kind(node);
        let operands = self.old.operands(node);
        if let NodeKind::Die { .. } = kind {
            return self.of_die(node, placed);
        }
        if let NodeKind::Select | NodeKind::Branch = kind
            && let Some(test) = self.of(operands[0], placed).as_constant()
        {
            return self.of(operands[if test == 0 { 2 } else { 1 }], placed);
        }
        let start = self.stack.len();
        for &operand in operands {
            let operand = self.of(operand, placed);
            self.stack.push(operand);
        }
        let result = self.new.rebuild(kind, &self.stack[start..]);
        self.stack.truncate(start);
        result
    }

    fn of_die(&mut self, node: usize, placed: u32) -> Formula {
        let kind = self.old.kind(node);
        let bounds = match self.showing.rank_of(kind) {
            Some(rank) if rank < placed => Bounds::only(self.showing.face),
            Some(_) => self.showing.later,
            None => self.old.bounds(Formula::of_node(node)),
        };
        self.new.intern(kind, &[], bounds)
    }

    pub fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.new.work)
    }

    /// How many nodes and results it keeps.
    pub fn held(&self) -> usize {
        self.new.node_count() + self.results.len() / 4
    }

    /// `None` if a number grew too large.
    pub fn finish(self) -> Option<Formulas<'a>> {
        (!self.new.has_overflowed).then_some(self.new)
    }
}

impl Showing {
    /// `None` for anything but a die of the handful.
    fn rank_of(self, kind: NodeKind) -> Option<u32> {
        let NodeKind::Die { handful, place } = kind else {
            return None;
        };
        (handful == self.handful).then(|| match self.order {
            FaceOrder::Falling => place,
            FaceOrder::Rising => self.size - 1 - place,
        })
    }
}
