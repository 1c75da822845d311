//! Shortest and cheapest paths in any state space, from one end or both.
//!
//! A closure that lists the next states is enough:
//!
//! ```
//! use halfway_search::{Search, from_fn};
//!
//! let space = from_fn(|&number: &u32| [number + 1, number * 2]);
//! let outcome = Search::new(&space).shortest([1], [25]);
//! assert_eq!(outcome.into_path(), Some(vec![1, 2, 3, 6, 12, 24, 25]));
//! ```
//!
//! | To find | Ask a [`Search`] for |
//! |---|---|
//! | A path of the fewest moves | [`shortest`](Search::shortest) |
//! | How many such paths there are, or each of them | [`all_shortest`](Search::all_shortest) |
//! | A path of the least cost, by Dijkstra's algorithm or A* | [`cheapest`](Search::cheapest) |
//! | The least cost to every state | [`distances`](Search::distances) |
//! | The states that take the most moves, or how many take each number | [`farthest`](Search::farthest), [`count_layers`](Search::count_layers) |
//!
//! To give moves costs, or names by which a path can say which were made, use [`from_moves`]. A name
//! must not be part of the state: each state would then be searched once for each move that leads to it.
//!
//! A type that implements [`Space`] can say more:
//!
//! ```
//! use halfway_search::{Search, Sink, Space};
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
//! | [`Space::cost_to_goal`] | A* in place of Dijkstra's algorithm |
//! | [`Space::canonical`] | Symmetric states are searched once |
//! | [`Space::mirror`] | One end is searched, and the other is its image |
//! | `Sync`, with [`Search::threads`] | Layers are expanded on several cores |
//!
//! These are promises, and [`check_promises`] tests them.

pub mod bits;
mod builder;
mod closure;
mod costs;
mod debug;
mod layers;
pub mod limits;
mod outcome;
mod paths;
pub mod prefetch;
mod promises;
mod retrace;
pub mod simd;
mod space;
mod step;
mod store;

pub use builder::Search;
pub use closure::{FnSpace, Move, from_fn, from_moves};
pub use costs::Distances;
pub use limits::{Cancel, Limits, Stop};
pub use outcome::{Census, NoPath, Outcome, Progress};
pub use paths::{Count, ShortestPaths};
pub use promises::{BrokenPromise, check_promises};
pub use space::{Ranking, Sink, Space};

/// For a solver that runs a search beside other work, and steers it.
pub mod guide {
    pub use crate::builder::GuidedSearch;
    pub use crate::layers::{Guide, Layer};
    pub use crate::step::Side;
}
