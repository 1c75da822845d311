//! The turns and reflections of a board that help a search.

use super::layout::Layout;
use super::packing::{CellMap, Packing};
use super::position::Position;
use crate::board::Cell;
use crate::model::Directions;

/// Each maps the board onto itself and directions to directions, and so moves to moves.
#[derive(Default)]
pub(super) struct Symmetries {
    /// Those that fix both the start and the goal, kind by kind. Only these may merge positions.
    pub merging: Vec<CellMap>,
    /// One that exchanges the start and the goal.
    pub mirror: Option<CellMap>,
}

impl Symmetries {
    pub fn find<const WORDS: usize, const PLANES: usize>(
        layout: &Layout<WORDS>,
        directions: Directions,
        [start, goal]: [Position<WORDS, PLANES>; 2],
    ) -> Self {
        let mut found = Self::default();
        for symmetry in of_board(layout, directions) {
            let images = [start.mapped(&symmetry), goal.mapped(&symmetry)];
            if images == [start, goal] {
                found.merging.push(symmetry);
            } else if images == [goal, start] {
                found.mirror = Some(symmetry);
            }
        }
        found
    }
}

/// Every symmetry of the board but the identity.
fn of_board<const WORDS: usize>(layout: &Layout<WORDS>, directions: Directions) -> Vec<CellMap> {
    let offsets = directions.offsets();
    let mut all = vec![identity()];
    // A linear map is fixed by where it sends one step right and one step down.
    for (right, down) in offsets
        .iter()
        .flat_map(|&right| offsets.iter().map(move |&down| (right, down)))
    {
        let map = |(x, y): (i16, i16)| (x * right.0 + y * down.0, x * right.1 + y * down.1);
        if offsets
            .iter()
            .all(|&offset| offsets.iter().any(|&source| map(source) == offset))
        {
            all.extend(fitted(layout, map).filter(|symmetry| !all.contains(symmetry)));
        }
    }
    all.split_off(1)
}

fn identity() -> CellMap {
    std::array::from_fn(|cell| cell as u8)
}

/// Shifts the board's image under `map` back onto the board, if it fits.
fn fitted<const WORDS: usize>(
    layout: &Layout<WORDS>,
    map: impl Fn((i16, i16)) -> (i16, i16),
) -> Option<CellMap> {
    let points = layout
        .cells
        .iter()
        .map(|cell| (cell.x as i16, cell.y as i16));
    // A shift keeps the order of points, so it takes the least to the least.
    let (least, least_image) = (points.clone().min()?, points.clone().map(&map).min()?);
    let (corner, mut symmetry) = (Cell::new(least.0 as u16, least.1 as u16), identity());
    for (image, (x, y)) in symmetry.iter_mut().zip(points.map(map)) {
        *image = layout.number(corner.offset((x - least_image.0, y - least_image.1))?)? as u8;
    }
    Some(symmetry)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Grid, JumpPuzzle};

    fn count(rows: &[&str], directions: Directions) -> usize {
        let puzzle = JumpPuzzle::new(Grid::from_rows(rows), vec![], vec![], vec![]).unwrap();
        of_board(&Layout::<1>::new(&puzzle), directions).len() + 1
    }

    #[test]
    fn boards_have_the_symmetries_of_their_shapes_and_directions() {
        let (square, hexagon) = (["...", "...", "..."], ["#..", "...", "..#"]);
        assert_eq!(
            [Directions::Four, Directions::Six, Directions::Eight].map(|ways| count(&square, ways)),
            [8, 4, 8]
        );
        assert_eq!(count(&hexagon, Directions::Six), 12);
        assert_eq!(count(&hexagon, Directions::Four), 4);
        assert_eq!(count(&["####", "#...", "#..."], Directions::Four), 4);
        assert_eq!(count(&["....."], Directions::Four), 2);
        assert_eq!(count(&["...", "..#"], Directions::Eight), 1);
    }
}
