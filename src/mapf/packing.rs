//! The nodes of all the pieces, packed into one state.

use std::hash::Hash;

use crate::board::Node;

/// A list of nodes, each below `base`.
pub(super) trait Packed: Clone + Eq + Hash + Send + Sync {
    /// The empty list.
    fn empty() -> Self;

    /// This list with `node` at its end.
    fn with(&self, node: Node, base: u32) -> Self;

    /// Writes the list out; `nodes` has its length.
    fn unpack(&self, base: u32, nodes: &mut [Node]);

    /// The list as a number in base `base`, which is meaningful where that fits 64 bits.
    fn rank(&self) -> u64;

    fn from_rank(rank: u64) -> Self;

    fn heap_bytes(&self) -> usize {
        0
    }

    fn pack(nodes: &[Node], base: u32) -> Self {
        nodes.iter().fold(Self::empty(), |packed, &node| packed.with(node, base))
    }
}

/// A number whose digits are the nodes.
macro_rules! packed_as_digits {
    ($($number:ty),*) => {$(
        impl Packed for $number {
            fn empty() -> Self {
                0
            }

            #[inline(always)]
            fn with(&self, node: Node, base: u32) -> Self {
                self * Self::from(base) + Self::from(node)
            }

            #[inline(always)]
            fn unpack(&self, base: u32, nodes: &mut [Node]) {
                let mut rest = *self;
                for node in nodes.iter_mut().rev() {
                    *node = (rest % Self::from(base)) as Node;
                    rest /= Self::from(base);
                }
            }

            fn rank(&self) -> u64 {
                *self as u64
            }

            fn from_rank(rank: u64) -> Self {
                rank.into()
            }
        }
    )*};
}

packed_as_digits!(u64, u128);

/// Too wide for any number, and so never ranked.
impl Packed for Box<[Node]> {
    fn empty() -> Self {
        Self::default()
    }

    fn with(&self, node: Node, _: u32) -> Self {
        self.iter().copied().chain([node]).collect()
    }

    fn unpack(&self, _: u32, nodes: &mut [Node]) {
        nodes.copy_from_slice(self);
    }

    fn rank(&self) -> u64 {
        0
    }

    fn from_rank(_: u64) -> Self {
        Self::default()
    }

    fn heap_bytes(&self) -> usize {
        // With the allocator's header and rounding.
        size_of_val(&**self) + 24
    }

    fn pack(nodes: &[Node], _: u32) -> Self {
        nodes.into()
    }
}
