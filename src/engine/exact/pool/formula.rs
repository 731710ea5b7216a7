//! Whole numbers that depend on dice which have not been looked at yet.
//!
//! A formula is a node of a graph, times a scale, plus an offset. Equal nodes are stored once, so two formulas that are
//! built alike are equal as values. Constants stay out of the nodes wherever they can, so that states which differ only
//! in a running total share all the rest.

use indexmap::{Equivalent, IndexSet};
use rustc_hash::FxBuildHasher;

use crate::dice::{Bounds, Operator};

/// Within these, no step of the simplifying can overflow.
const MODERATE: Bounds = Bounds::new(-1 << 60, 1 << 60);
const WORK_OF_A_LOOKUP: usize = 25;
const WORK_OF_A_NEW_NODE: usize = 50;
const WORK_OF_AN_OPERAND: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Formula {
    /// It means nothing when the scale is 0.
    pub node: u32,
    pub scale: i32,
    pub offset: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NodeKind {
    /// One of the sorted dice of a handful. Place 0 has the highest.
    Die {
        handful: u32,
        place: u32,
    },
    /// Of two operands or more, with no offsets, in the order of their nodes.
    Sum,
    /// Of two operands or more, in the order of their nodes.
    Max,
    /// Its operand, or 0 if that is less.
    Positive,
    IsNotNegative,
    IsZero,
    /// The second operand if the first is 1, and the third if it is 0.
    Select,
    Math(Operator),
    /// As [`Op::Fetch`](crate::fight::Op), where the first item has the index 0.
    Item {
        list: u32,
    },
    /// No number, but a way out of the code, with the values that are taken along. An offset adds to the last of them.
    Exit(u32),
    /// As `Select`, between exits.
    Branch,
}

#[derive(PartialEq, Eq, Hash)]
struct Node {
    kind: NodeKind,
    operands: Box<[Formula]>,
}

/// A node that may not be stored yet. It has the same hash as one that is.
#[derive(Hash)]
struct BorrowedNode<'a> {
    kind: NodeKind,
    operands: &'a [Formula],
}

impl Equivalent<Node> for BorrowedNode<'_> {
    fn equivalent(&self, node: &Node) -> bool {
        self.kind == node.kind && *self.operands == *node.operands
    }
}

/// The nodes that some formulas are made of. Each comes after its operands.
pub struct Formulas<'a> {
    nodes: IndexSet<Node, FxBuildHasher>,
    bounds: Vec<Bounds>,
    pub lists: &'a [Vec<i64>],
    /// Done since it was last taken.
    pub work: usize,
    /// A number was too large to simplify, so that the formulas cannot be trusted.
    pub has_overflowed: bool,
    /// Room to gather operands in.
    pub(super) gathered: Vec<Formula>,
}

impl Formula {
    pub const ZERO: Self = Self::constant(0);
    pub const ONE: Self = Self::constant(1);

    pub const fn constant(value: i64) -> Self {
        Self {
            node: 0,
            scale: 0,
            offset: value,
        }
    }

    pub fn of_node(node: usize) -> Self {
        Self {
            node: node as u32,
            scale: 1,
            offset: 0,
        }
    }

    pub fn as_constant(self) -> Option<i64> {
        (self.scale == 0).then_some(self.offset)
    }

    /// The node that it depends on.
    pub fn node(self) -> Option<usize> {
        (self.scale != 0).then_some(self.node as usize)
    }

    pub fn without_offset(self) -> Self {
        Self { offset: 0, ..self }
    }
}

impl<'a> Formulas<'a> {
    pub fn new(lists: &'a [Vec<i64>], room: usize) -> Self {
        Self {
            nodes: IndexSet::with_capacity_and_hasher(room, FxBuildHasher),
            bounds: Vec::with_capacity(room),
            lists,
            work: 0,
            has_overflowed: false,
            gathered: Vec::new(),
        }
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn kind(&self, node: usize) -> NodeKind {
        self.nodes[node].kind
    }

    pub fn operands(&self, node: usize) -> &[Formula] {
        &self.nodes[node].operands
    }

    /// The operands of a formula's node, if that is of this kind.
    pub fn operands_if(&self, formula: Formula, kind: NodeKind) -> Option<&[Formula]> {
        let node = &self.nodes[formula.node()?];
        (node.kind == kind).then_some(&node.operands)
    }

    pub fn bounds(&self, formula: Formula) -> Bounds {
        let Some(node) = formula.node() else {
            return Bounds::only(formula.offset);
        };
        let Bounds { low, high } = self.bounds[node];
        let [first, second] = [low, high].map(|end| {
            let scaled = end.saturating_mul(formula.scale.into());
            scaled.saturating_add(formula.offset)
        });
        Bounds::new(first.min(second), first.max(second))
    }

    /// A node as it stands, or a constant if its bounds allow only one value.
    pub fn intern(&mut self, kind: NodeKind, operands: &[Formula], bounds: Bounds) -> Formula {
        if let Some(value) = bounds.constant() {
            return Formula::constant(value);
        }
        self.work += WORK_OF_A_LOOKUP + WORK_OF_AN_OPERAND * operands.len();
        let known = self.nodes.get_index_of(&BorrowedNode { kind, operands });
        let node = known.unwrap_or_else(|| {
            self.work += WORK_OF_A_NEW_NODE;
            self.has_overflowed |= !MODERATE.covers(bounds);
            self.bounds.push(bounds);
            let operands = operands.into();
            self.nodes.insert_full(Node { kind, operands }).0
        });
        Formula::of_node(node)
    }

    /// `formula * factor + addend`.
    #[inline]
    pub fn scaled(&mut self, formula: Formula, factor: i64, addend: i64) -> Formula {
        let offset = formula.offset.checked_mul(factor);
        let offset = offset.and_then(|offset| offset.checked_add(addend));
        let scale = i64::from(formula.scale).checked_mul(factor);
        let scale = scale.and_then(|scale| i32::try_from(scale).ok());
        match (scale, offset) {
            (Some(0), Some(offset)) => Formula::constant(offset),
            (Some(scale), Some(offset)) if MODERATE.contains(offset) => Formula {
                node: formula.node,
                scale,
                offset,
            },
            _ => {
                self.has_overflowed = true;
                Formula::ZERO
            }
        }
    }

    /// The length of the longest chain of operands.
    pub fn depth(&self) -> usize {
        let mut depths: Vec<usize> = Vec::with_capacity(self.node_count());
        for node in &self.nodes {
            let below = node
                .operands
                .iter()
                .filter_map(|it| Some(depths[it.node()?]));
            depths.push(1 + below.max().unwrap_or(0));
        }
        depths.into_iter().max().unwrap_or(0)
    }

    /// For each node, whether a formula depends on it.
    pub fn used_by(&self, formula: Formula) -> Vec<bool> {
        let mut is_used = vec![false; self.node_count()];
        if let Some(node) = formula.node() {
            is_used[node] = true;
        }
        for node in (0..self.node_count()).rev() {
            if is_used[node] {
                for operand in self.operands(node).iter().filter_map(|it| it.node()) {
                    is_used[operand] = true;
                }
            }
        }
        is_used
    }
}
