//! Random choices that are the same on every machine.

use fastrand::Rng;

/// Draws as 32 bits, since `usize` would draw differently on machines of different widths.
pub(super) fn index_below(rng: &mut Rng, len: usize) -> usize {
    rng.u32(..len as u32) as usize
}

/// Puts a random choice of `count` items, or of all there are, at the front.
pub(super) fn choose<'a, T>(rng: &mut Rng, items: &'a mut [T], count: usize) -> &'a [T] {
    let count = count.min(items.len());
    (0..count).for_each(|index| items.swap(index, index + index_below(rng, items.len() - index)));
    &items[..count]
}
