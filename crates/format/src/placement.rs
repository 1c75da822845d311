//! Puts the agents of a file on its map, and says in the file's terms why one does not fit.

use halfway_model::prelude::*;
use halfway_model::{Cell, End, Grid, MapfPuzzle, PuzzleError};

use super::InputError;

/// `agents` are each a start and a goal. `error_at` points at one of those in the file, and `axes` says
/// how the file writes a cell.
pub(super) fn place(
    grid: Grid,
    agents: impl Iterator<Item = [Cell; 2]>,
    axes: &str,
    name: impl Fn(usize) -> String,
    error_at: impl Fn(usize, End, String) -> InputError,
) -> Result<MapfPuzzle, InputError> {
    let (starts, goals): (Vec<_>, Vec<_>) = agents.map(|[start, goal]| (start, goal)).unzip();
    let fits_exchanged = (starts.iter().chain(&goals)).all(|cell| grid.is_free(cell.transposed()));
    MapfPuzzle::new(grid.clone(), starts, goals).map_err(|error| {
        let about = |agent, end, fault: &str| {
            error_at(agent, end, format!("the {end} of {} {fault}", name(agent)))
        };
        match error {
            PuzzleError::NotFree { piece, end, cell } => {
                let fault = match grid.contains(cell) {
                    true => "is an obstacle",
                    false => "is off the map",
                };
                let hint = format!("swapping the two numbers of every cell would fix it: {axes}");
                about(piece, end, fault).with_hint(fits_exchanged.then_some(hint))
            }
            PuzzleError::Shared {
                pieces: [first, second],
                end,
                ..
            } => about(second, end, &format!("is also that of {}", name(first))),
            _ => InputError::new(1, error.to_string()),
        }
    })
}
