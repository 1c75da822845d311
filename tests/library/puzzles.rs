//! Random small puzzles, which shrink when a test fails.

use halfway::{Cell, Directions, Grid, JumpPuzzle, MapfPuzzle, Puzzle};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

/// Runs `test` on the same `cases` values every time.
pub fn for_all<T: std::fmt::Debug>(cases: u32, values: impl Strategy<Value = T>, test: impl Fn(T)) {
    let config = ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    };
    let passes = |value| {
        test(value);
        Ok(())
    };
    TestRunner::new(config).run(&values, passes).unwrap();
}

/// A board of up to 5 x 3, with up to `most` starts and as many goals.
fn setups(most: usize) -> impl Strategy<Value = (Grid, Vec<Cell>, Vec<Cell>)> {
    let grids = (
        2..=5u16,
        1..=3u16,
        prop::array::uniform15(prop::bool::weighted(0.8)),
    )
        .prop_map(|(width, height, free)| {
            Grid::from_fn(width, height, |cell| free[usize::from(5 * cell.y + cell.x)])
        });
    (grids, 1..=most).prop_flat_map(|(grid, pieces)| {
        let cells = Vec::from_iter(grid.free_cells());
        let ends = Just(cells)
            .prop_shuffle()
            .prop_map(move |cells| cells[..pieces.min(cells.len())].to_vec());
        (Just(grid), ends.clone(), ends)
    })
}

pub fn mapf() -> impl Strategy<Value = MapfPuzzle> {
    setups(4).prop_map(|(grid, starts, goals)| MapfPuzzle::new(grid, starts, goals).unwrap())
}

pub fn either() -> impl Strategy<Value = Puzzle> {
    let directions =
        prop::sample::select(&[Directions::Four, Directions::Six, Directions::Eight][..]);
    let jump = (setups(4), "[ab]{4}", directions, any::<bool>()).prop_map(
        |(setup, kinds, directions, chains)| {
            let kinds = kinds.chars().take(setup.1.len()).collect();
            JumpPuzzle::new(setup.0, setup.1, setup.2, kinds)
                .unwrap()
                .with_directions(directions)
                .with_chains(chains)
        },
    );
    prop_oneof![mapf().prop_map_into(), jump.prop_map_into()]
}
