//! Cases of POJ 1198.

use fastrand::Rng;
use halfway_model::{Cell, Grid, JumpPuzzle, Options};
use halfway_search::limits::Limits;

use super::random::{choose, index_below};

/// Half are within the judges' limit of 8, and most are next to it.
const DISTANCES: [u32; 8] = [6, 7, 8, 8, 9, 9, 9, 10];

/// An endless series of Solitaire cases that need from 6 to 10 moves.
pub fn solitaire(seed: u64) -> impl Iterator<Item = JumpPuzzle> {
    let (mut rng, grid) = (Rng::with_seed(seed), Grid::from_fn(8, 8, |_| true));
    std::iter::from_fn(move || {
        let wanted = DISTANCES[index_below(&mut rng, DISTANCES.len())];
        let options = Options::new().limits(Limits::new().max_moves(wanted));
        loop {
            let puzzle = JumpPuzzle::new(
                grid.clone(),
                position(&mut rng),
                position(&mut rng),
                vec!['o'; 4],
            )
            .ok()?;
            if halfway_jump::solve(&puzzle, &options).ok()?.length() == Some(wanted) {
                return Some(puzzle);
            }
        }
    })
}

/// Four cells within a square of random size, since pieces that stand close together can jump.
fn position(rng: &mut Rng) -> Vec<Cell> {
    let side = rng.u16(3..=8);
    let (left, top) = (rng.u16(0..=8 - side), rng.u16(0..=8 - side));
    let mut cells = Vec::from_iter(
        (0..side * side).map(|index| Cell::new(left + index % side, top + index / side)),
    );
    choose(rng, &mut cells, 4).to_vec()
}
