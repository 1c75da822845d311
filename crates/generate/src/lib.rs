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
mod error;
mod maze;
mod mazes;
mod random;
mod solitaire;

pub use agents::agents;
pub use error::GenerateError;
pub use mazes::Mazes;
pub use solitaire::solitaire;
