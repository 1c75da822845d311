//! Proofs as data, which [`check::certificate`](crate::check::certificate) verifies.

use crate::board::Cell;

/// The argument behind a lower bound, or behind [`Status::Unsolvable`](crate::Status::Unsolvable). Pieces are numbered from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Proof {
    /// An exact search over all the pieces ruled out every shorter plan.
    Search,
    /// This piece needs that many steps, or can never arrive, even alone on the board.
    Distance(usize),
    /// An exact search over these pieces, alone on the board, ruled out every shorter plan.
    Group(Vec<usize>),
    /// Walls divide the board, and some part has more pieces of one kind than goals for them.
    Walls,
    /// Too many pieces must pass through a few cells.
    #[non_exhaustive]
    Bottleneck {
        /// The cells.
        cells: Vec<Cell>,
        /// How many pieces must pass.
        pieces: usize,
    },
}

/// The proofs of all the bounds of one answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Certificate {
    /// For the lower bound on the length, or for there being no plan.
    pub lower_bound: Proof,
}

impl From<Proof> for Certificate {
    fn from(lower_bound: Proof) -> Self {
        Self { lower_bound }
    }
}
