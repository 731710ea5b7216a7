//! What is remembered of one moment of the flow, so that it can be played again.

use super::graph::{BlockId, NodeId, RoundLimit, first_of};

/// Nodes whose probability moves on at the same moment.
pub struct Batch {
    pub nodes: NodeSet,
    pub dropped: NodeSet,
    pub limit: RoundLimit,
}

#[derive(Default)]
pub struct NodeSet(Vec<BlockNodes>);

/// Some of the nodes of a block.
#[derive(Clone, Copy)]
pub struct BlockNodes {
    pub block: BlockId,
    pub bits: u32,
}

impl Iterator for BlockNodes {
    type Item = NodeId;

    #[inline(always)]
    fn next(&mut self) -> Option<NodeId> {
        if self.bits == 0 {
            return None;
        }
        let node = first_of(self.block) + self.bits.trailing_zeros();
        self.bits &= self.bits - 1;
        Some(node)
    }
}

impl NodeSet {
    pub fn add(&mut self, nodes: BlockNodes) {
        if nodes.bits != 0 {
            self.0.push(nodes);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = NodeId> {
        self.0.iter().copied().flatten()
    }

    /// Gives back the room that it does not need, and says how many bytes it holds.
    pub fn shrink(&mut self) -> usize {
        self.0.shrink_to_fit();
        size_of_val(&self.0[..])
    }
}

impl Batch {
    /// Those that move, and then those that are dropped.
    pub fn all(&self) -> impl Iterator<Item = NodeId> {
        self.nodes.iter().chain(self.dropped.iter())
    }
}
