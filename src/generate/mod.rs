//! Seeded puzzles, for testing other programs. A seed gives the same puzzles on every machine,
//! but may give others in a later release.
//!
//! ```
//! use halfway::generate::Mazes;
//!
//! let puzzle = Mazes::new(9, 7, 2, 1)?.hard().next().unwrap()?;
//! halfway::format::ghosts::write(std::io::stdout(), &puzzle)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agents;
mod maze;
mod mazes;
mod solitaire;

pub use agents::agents;
pub use mazes::Mazes;
pub use solitaire::solitaire;

use fastrand::Rng;

/// Why no puzzle of the kind asked for could be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct GenerateError(String);

/// Draws as 32 bits, since `usize` would draw differently on machines of different widths.
fn index_below(rng: &mut Rng, len: usize) -> usize {
    rng.u32(..len as u32) as usize
}

/// Puts a random choice of `count` items, or of all there are, at the front.
fn choose<'a, T>(rng: &mut Rng, items: &'a mut [T], count: usize) -> &'a [T] {
    let count = count.min(items.len());
    (0..count).for_each(|index| items.swap(index, index + index_below(rng, items.len() - index)));
    &items[..count]
}
