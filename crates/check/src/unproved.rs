//! The verdict on a proof that fails.

use halfway_model::MapfPuzzle;
use halfway_model::prelude::*;
use halfway_search::limits::Stop;

/// Why a bound is not shown.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unproved {
    /// The proof is no argument for this puzzle, or one for less than is claimed. The text says which.
    #[error("the proof shows less than is claimed: {0}")]
    TooWeak(String),
    /// A limit ended the check, so the proof may yet be right.
    #[error("the check was stopped by the {0}")]
    Stopped(Stop),
}

halfway_search::debug_as_display!(Unproved);

impl From<Stop> for Unproved {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

pub(super) fn require(holds: bool, fault: &str) -> Result<(), Unproved> {
    if holds {
        Ok(())
    } else {
        Err(Unproved::TooWeak(fault.into()))
    }
}

pub(super) fn require_own_goals(puzzle: &MapfPuzzle) -> Result<(), Unproved> {
    require(
        !puzzle.has_like_pieces(),
        "its argument holds only where each piece has its own goal",
    )
}
