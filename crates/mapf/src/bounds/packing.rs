//! The nodes of all the agents, packed into one state.

use std::hash::Hash;

use smallvec::SmallVec;

use crate::problem::Node;

/// Up to this many agents, working on a state needs no heap.
pub(super) const INLINE_AGENTS: usize = 8;

/// Reads nodes as the digits of a number in base `base`. Past 64 bits the number is meaningless.
#[inline(always)]
pub(super) fn append_digit(number: u64, node: Node, base: u32) -> u64 {
    number.wrapping_mul(base.into()).wrapping_add(node.into())
}

/// A list of nodes, each below `base`.
pub(super) trait Packed: Clone + Eq + Hash + Send + Sync + 'static {
    /// Packs the list given both ways: as a number, and as its nodes.
    fn new(number: u64, nodes: impl Iterator<Item = Node>) -> Self;

    /// Hands out the nodes, from the last to the first.
    fn unpack_backward(&self, base: u32) -> impl Iterator<Item = Node>;

    /// The list as a number, if it is packed as one.
    fn number(&self) -> Option<u64>;

    fn heap_bytes(&self) -> usize;

    fn unpack(&self, agents: usize, base: u32) -> SmallVec<[Node; INLINE_AGENTS]> {
        let mut nodes = SmallVec::from_iter(self.unpack_backward(base).take(agents));
        nodes.reverse();
        nodes
    }

    fn pack(nodes: &[Node], base: u32) -> Self {
        Self::new(
            nodes
                .iter()
                .fold(0, |number, &node| append_digit(number, node, base)),
            nodes.iter().copied(),
        )
    }
}

impl Packed for u64 {
    #[inline(always)]
    fn new(number: u64, _: impl Iterator<Item = Node>) -> Self {
        number
    }

    #[inline(always)]
    fn unpack_backward(&self, base: u32) -> impl Iterator<Item = Node> {
        let (mut rest, base) = (*self, u64::from(base));
        std::iter::repeat_with(move || {
            // The first digit needs no division.
            let digit;
            (rest, digit) = if rest < base {
                (0, rest)
            } else {
                (rest / base, rest % base)
            };
            digit as Node
        })
    }

    #[inline(always)]
    fn number(&self) -> Option<u64> {
        Some(*self)
    }

    fn heap_bytes(&self) -> usize {
        0
    }
}

impl Packed for Box<[Node]> {
    fn new(_: u64, nodes: impl Iterator<Item = Node>) -> Self {
        nodes.collect()
    }

    fn unpack_backward(&self, _: u32) -> impl Iterator<Item = Node> {
        self.iter().rev().copied()
    }

    fn number(&self) -> Option<u64> {
        None
    }

    fn heap_bytes(&self) -> usize {
        // With the allocator's header and rounding.
        size_of_val(&**self) + 24
    }
}
