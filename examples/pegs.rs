//! Moves that cannot be undone, several goals, a time limit and progress.
//!
//! `cargo run --release --example pegs`

use std::time::Duration;

use halfway::search::{Limits, Outcome, Search, Sink, Space};

/// Peg solitaire on a triangle of 15 holes: a peg jumps another, which is taken off.
struct Triangle {
    /// The holes jumped from, over and to, each as one bit.
    jumps: Vec<[u16; 3]>,
}

/// Every hole but the top one.
const START: u16 = 0x7ffe;

impl Triangle {
    fn new() -> Self {
        let hole = |row: i32, column: i32| {
            (row < 5 && (0..=row).contains(&column)).then(|| 1 << (row * (row + 1) / 2 + column))
        };
        let mut jumps = Vec::new();
        for (row, column) in (0..5).flat_map(|row| (0..=row).map(move |column| (row, column))) {
            for (down, right) in [(0, 1), (1, 0), (1, 1)] {
                if let [Some(from), Some(over), Some(to)] =
                    [0, 1, 2].map(|far| hole(row + far * down, column + far * right))
                {
                    jumps.extend([[from, over, to], [to, over, from]]);
                }
            }
        }
        Self { jumps }
    }
}

impl Space for Triangle {
    type State = u16;

    fn successors(&self, &pegs: &u16, next: &mut impl Sink<u16>) {
        for &[from, over, to] in &self.jumps {
            if pegs & (from | over | to) == from | over {
                next.push(pegs ^ from ^ over ^ to);
            }
        }
    }

    /// Optional: it lets the search work back from the goals too.
    fn predecessors(&self, &pegs: &u16, previous: &mut impl Sink<u16>) {
        for &[from, over, to] in &self.jumps {
            if pegs & (from | over | to) == to {
                previous.push(pegs ^ from ^ over ^ to);
            }
        }
    }
}

fn main() {
    let one_peg_anywhere = (0..15).map(|hole| 1 << hole);
    let outcome = Search::new(&Triangle::new())
        .limits(Limits::new().time(Duration::from_secs(5)))
        .on_progress(|progress| eprintln!("at least {} jumps", progress.lower_bound))
        .shortest([START], one_peg_anywhere);
    match outcome {
        Outcome::Shortest(path) => path.iter().for_each(|pegs| println!("{pegs:015b}")),
        other => println!("{other:?}"),
    }
}

/// From a corner, 3,016 positions can be reached, and the last peg can end in just four holes.
#[test]
fn a_corner_start_has_its_known_positions_and_endings() {
    let triangle = Triangle::new();
    let mut search = Search::new(&triangle);
    assert_eq!(
        search.count_layers([START]).layers.iter().sum::<u64>(),
        3016
    );
    assert_eq!(
        search
            .shortest([START], (0..15).map(|hole| 1 << hole))
            .length(),
        Some(13)
    );
    let endings =
        (0..15).filter(|hole| search.shortest([START], [1 << hole]) != Outcome::Unsolvable);
    assert_eq!(Vec::from_iter(endings), [0, 6, 9, 12]);
}
