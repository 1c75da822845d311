//! Whether a certificate shows the bounds that are claimed.

use super::counting::{self, Bound};
use super::search;
use crate::limits::{Budget, Limits, Stop};
use crate::model::{Certificate, Claim, Proof, Puzzle};

/// Why a bound is not shown.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unproved {
    /// The proof is no argument for this puzzle, or one for less than is claimed. The text says which.
    #[error("the proof shows less than is claimed: {0}")]
    TooWeak(String),
    /// A limit ended the check, so the proof may yet be right.
    #[error("the check was stopped by the {0}")]
    Stopped(Stop),
}

impl From<Stop> for Unproved {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// Checks that `certificate` shows the lower bound of `claim`, or that there is no plan if it has none.
///
/// The plan and the status are for [`claim`](super::claim): the two together prove an answer. A proof
/// that rests on a search is checked by repeating it, under the time and memory of `limits`.
pub fn certificate(puzzle: &Puzzle, claim: &Claim, certificate: &Certificate, limits: &Limits) -> Result<(), Unproved> {
    let shown = bound_shown(puzzle, &certificate.lower_bound, claim.lower_bound, &Budget::new(limits))?;
    match (shown, claim.lower_bound) {
        (Some(shown), None) => Err(Unproved::TooWeak(format!("a bound of {shown}, and not that there is no plan"))),
        (Some(shown), Some(claimed)) if shown < claimed => {
            Err(Unproved::TooWeak(format!("a bound of {shown}, and not {claimed}")))
        }
        _ => Ok(()),
    }
}

fn bound_shown(puzzle: &Puzzle, proof: &Proof, claimed: Bound, budget: &Budget) -> Result<Bound, Unproved> {
    let (all, moves_at_once) = (Vec::from_iter(0..puzzle.starts().len()), matches!(puzzle, Puzzle::Mapf(_)));
    let require = |holds: bool, fault: &str| if holds { Ok(()) } else { Err(Unproved::TooWeak(fault.into())) };
    let require_pieces = |pieces: &[usize]| {
        require(pieces.iter().all(|&piece| piece < all.len()), "it names a piece that the puzzle lacks")?;
        require(pieces.is_sorted_by(|first, second| first < second), "its pieces are not in rising order")?;
        require(moves_at_once || pieces == all, "a piece may need the others to jump over, so it must name them all")
    };
    let require_mapf = || require(moves_at_once, "its argument holds only for pieces that move at once");
    Ok(match proof {
        Proof::Search if claimed == Some(0) => claimed,
        Proof::Search => search::repeat(puzzle, &all, claimed, budget)?,
        Proof::Group(pieces) => {
            require_pieces(pieces)?;
            search::repeat(puzzle, pieces, claimed, budget)?
        }
        &Proof::Distance(piece) => {
            require_mapf().and(require_pieces(&[piece]))?;
            counting::distance(puzzle, piece, budget)?
        }
        Proof::Walls => counting::walls(puzzle, budget)?,
        Proof::Bottleneck { cells, pieces } => {
            require_mapf()?;
            require(cells.iter().all(|&cell| puzzle.grid().is_free(cell)), "it names a cell that is not free")?;
            counting::bottleneck(puzzle, cells, *pieces, budget)?
        }
    })
}
