//! Shortest paths in any state space, by breadth-first search from one end or both.
//!
//! Describe the moves with a [`Space`], and run a [`Search`] on it:
//!
//! ```
//! use halfway::search::{Search, Sink, Space};
//!
//! /// A knight on an endless board.
//! struct Knight;
//!
//! impl Space for Knight {
//!     type State = (i32, i32);
//!     const REVERSIBLE: bool = true;
//!
//!     fn successors(&self, &(x, y): &(i32, i32), next: &mut impl Sink<(i32, i32)>) {
//!         for (dx, dy) in [(1, 2), (2, 1), (2, -1), (1, -2)] {
//!             next.push((x + dx, y + dy));
//!             next.push((x - dx, y - dy));
//!         }
//!     }
//! }
//!
//! let outcome = Search::new(&Knight).shortest([(0, 0)], [(7, 7)]);
//! assert_eq!(outcome.length(), Some(6));
//! ```
//!
//! Only [`Space::successors`] is required. Each further thing that a space says makes the search
//! faster or smaller:
//!
//! | Say | Gain |
//! |---|---|
//! | [`Space::REVERSIBLE`] | Search from both ends; old layers shrink to two bytes a state |
//! | [`Space::predecessors`], where moves are not reversible | Search from both ends |
//! | [`Space::ranking`], with `REVERSIBLE` | Six bits a state instead of a hash table |
//! | [`Space::moves_to_goal`], [`Space::moves_from_start`] | States too far off the way are dropped |
//! | [`Space::canonical`] | Symmetric states are searched once |
//! | [`Space::mirror`] | One end is searched, and the other is its image |
//! | `Sync`, with [`Search::threads`] | Layers are expanded on several cores |

mod builder;
pub(crate) mod hitting_set;
mod layers;
mod outcome;
mod retrace;
pub(crate) mod sat;
mod space;
mod step;
mod store;

pub use crate::limits::{Cancel, Limits, Stop};
pub use builder::Search;
pub use outcome::{Census, Outcome, Progress};
pub use space::{Ranking, Sink, Space};
