//! The number of each node, found from its state.
//!
//! Numbers are given out in blocks, and the nodes of a block all stand at one place. They then move at the same moment,
//! and what is kept about them lies side by side in memory.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::FxBuildHasher;

pub type NodeId = u32;
pub type BlockId = u32;
/// These two are the first block.
pub const START: NodeId = 0;
pub const END: NodeId = 1;
/// The nodes in a block.
pub const BLOCK: usize = 32;

pub fn block_of(node: NodeId) -> BlockId {
    node / BLOCK as u32
}

pub fn first_of(block: BlockId) -> NodeId {
    block * BLOCK as u32
}

/// How play came to a node when it was first found. Each way has its own blocks, since it has its own moment.
#[derive(Clone, Copy)]
pub enum Arrival {
    Forward,
    RoundALoop,
}

struct Block {
    place: u32,
    filled: u32,
}

/// A place in the hash table. It is empty if its node is [`START`].
#[derive(Clone, Copy, Default)]
struct Bucket {
    hash: u32,
    node: NodeId,
}

pub struct States {
    blocks: Vec<Block>,
    /// For each place and each [`Arrival`], the block that is being filled, or 0.
    filling: Vec<[BlockId; 2]>,
    /// Every key, end to end. A key is a place and the values that matter there, so none is the start of another.
    keys: Vec<u8>,
    /// For each node.
    key_starts: Vec<u32>,
    /// With linear probing. Their number is a power of two.
    buckets: Vec<Bucket>,
    count: usize,
}

/// A node's key among others, with its hash.
#[derive(Clone)]
pub struct KeySpan {
    pub bytes: Range<usize>,
    hash: u32,
}

/// Adds a key to `keys`.
#[inline]
pub fn write_key(keys: &mut Vec<u8>, place: u32, values: impl Iterator<Item = i64>) -> KeySpan {
    let start = keys.len();
    write_number(keys, place.into());
    for value in values {
        write_number(keys, value);
    }
    KeySpan {
        bytes: start..keys.len(),
        hash: FxBuildHasher.hash_one(&keys[start..]) as u32,
    }
}

/// Seven bits to a byte, with the sign lowest, so that a small number takes one byte (zigzag and LEB128).
#[inline(always)]
fn write_number(bytes: &mut Vec<u8>, number: i64) {
    let mut bits = (number << 1 ^ number >> 63) as u64;
    while bits >= 0x80 {
        bytes.push(bits as u8 | 0x80);
        bits >>= 7;
    }
    bytes.push(bits as u8);
}

#[inline(always)]
fn read_number(bytes: &mut std::slice::Iter<u8>) -> Option<i64> {
    let mut bits = 0_u64;
    let mut shift = 0;
    loop {
        let byte = *bytes.next()?;
        bits |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some((bits >> 1) as i64 ^ -((bits & 1) as i64));
        }
        shift += 7;
    }
}

impl States {
    pub fn new(places: usize) -> Self {
        let start_and_end = Block {
            place: 0,
            filled: 2,
        };
        Self {
            blocks: vec![start_and_end],
            filling: vec![[0; 2]; places],
            keys: Vec::new(),
            key_starts: vec![0; BLOCK],
            buckets: vec![Bucket::default(); 64],
            count: 0,
        }
    }

    /// Every node's number is below this. Not every such number is a node.
    pub fn size(&self) -> usize {
        self.key_starts.len()
    }

    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        let blocks = (0..).zip(&self.blocks);
        blocks.flat_map(|(id, block)| first_of(id)..first_of(id) + block.filled)
    }

    #[inline]
    pub fn place(&self, node: NodeId) -> usize {
        self.blocks[block_of(node) as usize].place as usize
    }

    /// The values of a node's key. Those of later keys follow them.
    #[inline]
    pub fn values(&self, node: NodeId) -> impl Iterator<Item = i64> {
        let mut bytes = self.key_and_later(node).iter();
        read_number(&mut bytes);
        std::iter::from_fn(move || read_number(&mut bytes))
    }

    #[inline]
    fn key_and_later(&self, node: NodeId) -> &[u8] {
        &self.keys[self.key_starts[node as usize] as usize..]
    }

    #[inline]
    pub fn find(&self, keys: &[u8], span: &KeySpan) -> Option<NodeId> {
        let key = &keys[span.bytes.clone()];
        let mask = self.buckets.len() - 1;
        let mut at = span.hash as usize;
        loop {
            let Bucket { hash, node } = self.buckets[at & mask];
            if node == START {
                return None;
            }
            if hash == span.hash && self.key_and_later(node).starts_with(key) {
                return Some(node);
            }
            at += 1;
        }
    }

    /// Gives a number to a key that has none.
    pub fn add(&mut self, keys: &[u8], span: &KeySpan, place: u32, arrival: Arrival) -> NodeId {
        let node = self.next_number(place, arrival);
        self.key_starts[node as usize] = self.keys.len() as u32;
        self.keys.extend_from_slice(&keys[span.bytes.clone()]);
        self.count += 1;
        if 3 * self.count > 2 * self.buckets.len() {
            self.double_buckets();
        }
        let hash = span.hash;
        self.put(Bucket { hash, node });
        node
    }

    fn next_number(&mut self, place: u32, arrival: Arrival) -> NodeId {
        let filling = &mut self.filling[place as usize][arrival as usize];
        if *filling == 0 || self.blocks[*filling as usize].filled == BLOCK as u32 {
            *filling = self.blocks.len() as BlockId;
            self.blocks.push(Block { place, filled: 0 });
            self.key_starts.resize(self.blocks.len() * BLOCK, 0);
        }
        let block = &mut self.blocks[*filling as usize];
        block.filled += 1;
        first_of(*filling) + block.filled - 1
    }

    fn double_buckets(&mut self) {
        let empty = vec![Bucket::default(); 2 * self.buckets.len()];
        for bucket in std::mem::replace(&mut self.buckets, empty) {
            if bucket.node != START {
                self.put(bucket);
            }
        }
    }

    fn put(&mut self, bucket: Bucket) {
        let mask = self.buckets.len() - 1;
        let mut at = bucket.hash as usize & mask;
        while self.buckets[at].node != START {
            at = (at + 1) & mask;
        }
        self.buckets[at] = bucket;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_state_is_found_again_with_its_place_and_values() {
        let edges = [0, 1, -1, 63, 64, -64, -65, 1 << 40, i64::MAX, i64::MIN];
        let pairs = edges.iter().flat_map(|a| edges.map(|b| [*a, b]));
        let all: Vec<_> = pairs.flat_map(|it| [(3, it), (200, it)]).collect();
        let mut states = States::new(201);
        let mut keys = Vec::new();
        let mut added = Vec::new();
        for (place, values) in &all {
            let span = write_key(&mut keys, *place, values.iter().copied());
            assert_eq!(states.find(&keys, &span), None);
            added.push((states.add(&keys, &span, *place, Arrival::Forward), span));
        }
        for ((place, values), (node, span)) in all.iter().zip(added) {
            assert_eq!(states.find(&keys, &span), Some(node));
            assert_eq!(states.place(node), *place as usize);
            assert!(states.values(node).take(2).eq(*values));
        }
        assert_eq!(states.nodes().count(), all.len() + 2);
    }
}
