//! Boards: cells, and grids of them. They know no rules.

mod arrow;
mod cell;
mod drawing;
mod grid;

pub use arrow::{Arrow, ArrowExt};
pub use cell::{Cell, CellExt};
pub use drawing::{GridError, is_free_on_map};
pub use grid::{Grid, GridExt};
