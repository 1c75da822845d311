//! Random small puzzles, which shrink when a test fails.

use halfway::{Arrow, Cell, Directions, Grid, JumpPuzzle, MapfPuzzle, Puzzle};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

/// Runs `test` on the same `cases` values every time.
pub fn for_all<T: std::fmt::Debug>(cases: u32, values: impl Strategy<Value = T>, test: impl Fn(T)) {
    let config = ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_time: 20_000,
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

/// Each rule is changed in about a third of these.
pub fn mapf_with_rules() -> impl Strategy<Value = MapfPuzzle> {
    let (often, marks, kinds) = (
        prop::bool::weighted(0.67),
        "([.]{2}|[.<>v^]){15}",
        "[ab]{4}",
    );
    let [marks, kinds] = [marks, kinds].map(|text| prop::option::weighted(0.33, text));
    (setups(4), often, often, marks, kinds).prop_map(
        |((grid, starts, goals), following, rotation, marks, kinds)| {
            let grid = grid.with_arrows(|cell| {
                Arrow::from_mark(
                    marks
                        .as_ref()?
                        .chars()
                        .nth(usize::from(5 * cell.y + cell.x))?,
                )
            });
            let count = starts.len();
            let puzzle = MapfPuzzle::new(grid, starts, goals)
                .unwrap()
                .with_following(following)
                .with_rotation(rotation);
            kinds.map_or(puzzle.clone(), |kinds| {
                puzzle.with_kinds(kinds.chars().take(count)).unwrap()
            })
        },
    )
}

/// The same puzzle beside cells so far off that it no longer counts as a small board. So many more agents are at home on them.
pub fn with_island(puzzle: &MapfPuzzle, bystanders: u16) -> MapfPuzzle {
    let grid = Grid::from_fn(20, 3, |cell| {
        puzzle.grid().is_free(cell) || (cell.y == 0 && cell.x >= 19 - bystanders)
    })
    .with_arrows(|cell| puzzle.grid().arrow(cell));
    let island = Vec::from_iter((0..bystanders).map(|x| Cell::new(19 - x, 0)));
    let [starts, goals] = [puzzle.starts(), puzzle.goals()].map(|cells| [cells, &island].concat());
    let wide = MapfPuzzle::new(grid, starts, goals)
        .unwrap()
        .with_objective(puzzle.objective())
        .with_following(puzzle.following())
        .with_rotation(puzzle.rotation());
    let own_kinds = island.iter().map(|cell| cell.x.to_string());
    puzzle.kinds().map_or(wide.clone(), |kinds| {
        wide.with_kinds(kinds.iter().cloned().chain(own_kinds))
            .unwrap()
    })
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
