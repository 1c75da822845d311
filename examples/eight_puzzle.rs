//! Saying more about a space to search it faster: a ranking, and a lower bound.
//!
//! `cargo run --release --example eight_puzzle`

use halfway::search::{Ranking, Search, Sink, Space};

/// The tile on each of 3 x 3 squares, with 0 for the blank.
type Tiles = [u8; 9];

/// Tile `n` belongs on square `n`.
const SOLVED: Tiles = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const HARDEST: Tiles = [8, 0, 6, 5, 4, 7, 2, 3, 1];

struct EightPuzzle;

fn steps_between(first: usize, second: usize) -> usize {
    (first % 3).abs_diff(second % 3) + (first / 3).abs_diff(second / 3)
}

impl Space for EightPuzzle {
    type State = Tiles;
    const REVERSIBLE: bool = true;

    fn successors(&self, tiles: &Tiles, next: &mut impl Sink<Tiles>) {
        let blank = tiles
            .iter()
            .position(|&tile| tile == 0)
            .expect("one square is blank");
        for square in (0..9).filter(|&square| steps_between(square, blank) == 1) {
            let mut slid = *tiles;
            slid.swap(square, blank);
            next.push(slid);
        }
    }

    /// A move takes one tile one step.
    fn moves_to_goal(&self, tiles: &Tiles) -> u32 {
        let squares = (0..9).filter(|&square| tiles[square] != 0);
        squares
            .map(|square| steps_between(square, tiles[square].into()) as u32)
            .sum()
    }

    fn ranking(&self) -> Option<&impl Ranking<Tiles>> {
        Some(&Permutations)
    }
}

/// Each square gives a digit: how many of the tiles after it are smaller.
struct Permutations;

impl Ranking<Tiles> for Permutations {
    fn count(&self) -> u64 {
        (1..=9).product()
    }

    fn rank(&self, tiles: &Tiles) -> u64 {
        let digit = |square: usize| {
            tiles[square..]
                .iter()
                .filter(|&&later| later < tiles[square])
                .count()
        };
        (0..9).fold(0, |rank, square| rank * (9 - square) + digit(square)) as u64
    }

    fn unrank(&self, mut rank: u64) -> Tiles {
        let mut tiles = [0; 9];
        for square in (0..9).rev() {
            let base = 9 - square as u64;
            let tile = (rank % base) as u8;
            tiles[square + 1..]
                .iter_mut()
                .for_each(|later| *later += u8::from(*later >= tile));
            (tiles[square], rank) = (tile, rank / base);
        }
        tiles
    }
}

fn main() {
    let mut search = Search::new(&EightPuzzle).threads(2);
    println!(
        "{HARDEST:?} takes {:?} moves",
        search.shortest([HARDEST], [SOLVED]).length()
    );
    println!(
        "Positions by moves needed: {:?}",
        search.count_layers([SOLVED]).layers
    );
}

#[test]
fn the_layers_are_those_of_oeis_a089473() {
    let layers = Search::new(&EightPuzzle)
        .threads(2)
        .count_layers([SOLVED])
        .layers;
    assert_eq!(
        (&layers[..7], &layers[30..]),
        (&[1, 2, 4, 8, 16, 20, 39][..], &[221, 2][..])
    );
    assert_eq!(layers.iter().sum::<u64>(), 181_440);
}

#[test]
fn the_hardest_position_takes_31_moves_and_a_swap_of_two_tiles_cannot_be_undone() {
    let mut search = Search::new(&EightPuzzle);
    assert_eq!(search.shortest([HARDEST], [SOLVED]).length(), Some(31));
    assert_eq!(
        search.shortest([[0, 2, 1, 3, 4, 5, 6, 7, 8]], [SOLVED]),
        halfway::search::Outcome::Unsolvable
    );
}
