//! Cases of UVa 1601.

use fastrand::Rng;
use halfway_model::{Effort, MapfPuzzle, Options};

use super::GenerateError;
use super::maze::Tree;
use super::random::choose;

/// Where so many tries give no case, the maze is taken to be too small for one.
const MAX_TRIES: u32 = 20_000;

/// A series of solvable mazes that keep every promise of the contest. Only an error ends it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Mazes {
    width: u16,
    height: u16,
    ghosts: usize,
    hard: bool,
    ended: bool,
    rng: Rng,
}

impl Mazes {
    /// Mazes with sides from 4 to 16, for 1 to 3 ghosts.
    pub fn new(width: u16, height: u16, ghosts: usize, seed: u64) -> Result<Self, GenerateError> {
        if !((4..=16).contains(&width) && (4..=16).contains(&height) && (1..=3).contains(&ghosts)) {
            return Err(GenerateError(
                "the contest promises a width and a height from 4 to 16, and 1 to 3 ghosts".into(),
            ));
        }
        Ok(Self {
            width,
            height,
            ghosts,
            hard: false,
            ended: false,
            rng: Rng::with_seed(seed),
        })
    }

    /// Keeps only mazes whose answer is well above the longest single distance: by half of it, and
    /// by a quarter of the width and height together.
    pub fn hard(self) -> Self {
        Self { hard: true, ..self }
    }

    fn make(&mut self) -> Result<MapfPuzzle, GenerateError> {
        let Self {
            width,
            height,
            ghosts,
            hard,
            ..
        } = *self;
        if hard && ghosts == 1 {
            return Err(GenerateError(
                "a hard maze needs two ghosts or three: one alone is never held up".into(),
            ));
        }
        let kind = if hard { "hard" } else { "solvable" };
        let too_small = || {
            format!(
                "found no {kind} maze of {width} x {height} for {ghosts} ghosts; try a larger one"
            )
        };
        (0..MAX_TRIES)
            .find_map(|_| self.attempt())
            .ok_or_else(|| GenerateError(too_small()))
    }

    fn attempt(&mut self) -> Option<MapfPuzzle> {
        let Self {
            width,
            height,
            ghosts,
            hard,
            ref mut rng,
            ..
        } = *self;
        let (winding, niches) = (
            if hard { 100 } else { rng.u8(30..=100) },
            rng.u8(1..=4).into(),
        );
        let tree = Tree::grow(rng, width, height, winding);
        // With few places to pass, ghosts must go far out of their way.
        let grid = if hard {
            tree.corridor(rng, niches)
        } else {
            tree.whole()
        };
        let mut cells = Vec::from_iter(grid.free_cells());
        let (starts, goals) = choose(rng, &mut cells, 2 * ghosts).split_at_checked(ghosts)?;
        let length_of = |ghosts: std::ops::Range<usize>| {
            let puzzle = MapfPuzzle::new(
                grid.clone(),
                starts[ghosts.clone()].to_vec(),
                goals.get(ghosts)?.to_vec(),
            )
            .ok()?;
            Some((
                halfway_mapf::solve(&puzzle, &Options::new().effort(Effort::Shortest))
                    .ok()?
                    .length()?,
                puzzle,
            ))
        };
        let (length, puzzle) = length_of(0..ghosts)?;
        let alone = || {
            (0..ghosts)
                .filter_map(|ghost| Some(length_of(ghost..ghost + 1)?.0))
                .max()
        };
        let is_hard =
            |alone: u32| length >= alone + alone.div_ceil(2).max(u32::from(width + height) / 4);
        (!hard || alone().is_some_and(is_hard)).then_some(puzzle)
    }
}

impl Iterator for Mazes {
    type Item = Result<MapfPuzzle, GenerateError>;

    fn next(&mut self) -> Option<Self::Item> {
        let maze = (!self.ended).then(|| self.make());
        self.ended = !matches!(maze, Some(Ok(_)));
        maze
    }
}

#[test]
fn an_error_ends_the_series() {
    assert_eq!(
        Vec::from_iter(
            Mazes::new(9, 9, 1, 0)
                .unwrap()
                .hard()
                .take(3)
                .map(|maze| maze.is_ok())
        ),
        [false]
    );
}
