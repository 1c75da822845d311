//! The layers that the plain searches report, against exhaustive search.

use halfway::{Algorithm, MapfPuzzle, Options};

use crate::naive;
use crate::puzzles::{self, for_all};

/// All but the last are whole.
#[track_caller]
fn assert_begins(all: &[u64], grown: &[u64]) {
    let (last, whole) = grown.split_last().unwrap();
    assert_eq!(whole, &all[..whole.len()]);
    assert!((1..=all[whole.len()]).contains(last));
}

#[test]
fn layers_hold_the_positions_at_each_distance() {
    for_all(300, puzzles::mapf(), |puzzle| {
        let (starts, goals) = (puzzle.starts().to_vec(), puzzle.goals().to_vec());
        let reversed = MapfPuzzle::new(puzzle.grid().clone(), goals, starts).unwrap();
        for algorithm in [Algorithm::Bfs, Algorithm::Bidirectional] {
            let options = Options::new().algorithm(algorithm);
            let solution = halfway::mapf::solve(&puzzle, &options).unwrap();
            let layers = solution.stats.layers.as_ref().unwrap();
            let (forward, backward) = (&layers.forward, &layers.backward);
            assert_eq!(
                forward.iter().chain(backward).sum::<u64>(),
                solution.stats.states
            );
            assert_begins(&naive::layer_sizes(&puzzle), forward);
            match algorithm {
                Algorithm::Bfs => assert!(backward.is_empty()),
                _ => assert_begins(&naive::layer_sizes(&reversed), backward),
            }
            if let Some(length) = solution.length() {
                assert_eq!(
                    forward.len() - 1 + backward.len().saturating_sub(1),
                    length as usize
                );
            }
        }
        let tuned = halfway::mapf::solve(&puzzle, &Options::new()).unwrap();
        assert_eq!(tuned.stats.layers, None);
    });
}
