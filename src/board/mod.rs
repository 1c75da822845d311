//! Boards: cells, grids, the graph of free cells, distances and bitboards. Knows no rules.

mod bitboard;
mod cell;
mod graph;
mod grid;
mod ruler;
pub(crate) mod simd;
mod slope;

pub(crate) use bitboard::{Bitboard, Lanes, Square};
pub use cell::Cell;
pub(crate) use graph::{Graph, Node, UNREACHABLE};
pub use grid::Grid;
pub(crate) use ruler::Ruler;
pub(crate) use slope::{Slope, Tiles};
