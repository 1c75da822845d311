//! The turns and reflections of a board that help a search.

use halfway_model::prelude::*;
use halfway_model::{Cell, Directions};
use halfway_search::guide::Side;

use super::cell_set::{CellMap, WideSet};
use super::layout::Layout;

/// Each maps the board onto itself and each kind's ways to its ways, and so moves to moves.
#[derive(Default)]
pub(super) struct Symmetries {
    /// Those that fix both the start and the goal, kind by kind. Only these may merge positions.
    pub merging: Vec<CellMap>,
    /// One that exchanges the start and the goal, and ways with their opposites.
    pub mirror: Option<CellMap>,
}

impl Symmetries {
    /// `ends` are the start and the goal, as the cells of each kind.
    pub fn find(layout: &Layout<4>, directions: Directions, ends: &[Vec<WideSet>; 2]) -> Self {
        let mut found = Self::default();
        for (linear, symmetry) in of_board(layout, directions) {
            let images = ends
                .each_ref()
                .map(|end| Vec::from_iter(end.iter().map(|cells| cells.mapped(&symmetry))));
            let takes_ways_to = |side| {
                (0..ends[0].len()).all(|kind| {
                    let mut ways = layout.offsets(kind, Side::Forward).iter();
                    ways.all(|&way| layout.offsets(kind, side).contains(&apply(linear, way)))
                })
            };
            if images == *ends && takes_ways_to(Side::Forward) {
                if symmetry != identity() && !found.merging.contains(&symmetry) {
                    found.merging.push(symmetry);
                }
            } else if images.iter().eq(ends.iter().rev()) && takes_ways_to(Side::Backward) {
                found.mirror = Some(symmetry);
            }
        }
        found
    }
}

/// A linear map, as where it sends one step right and one step down.
type Linear = [(i16, i16); 2];

fn apply([right, down]: Linear, (x, y): (i16, i16)) -> (i16, i16) {
    (x * right.0 + y * down.0, x * right.1 + y * down.1)
}

/// Every symmetry of the board. On a board of one row, two linear maps move the cells alike.
fn of_board(layout: &Layout<4>, directions: Directions) -> impl Iterator<Item = (Linear, CellMap)> {
    let offsets = directions.offsets();
    let all = offsets
        .iter()
        .flat_map(|&right| offsets.iter().map(move |&down| [right, down]));
    all.filter(|&linear| {
        offsets.iter().all(|&offset| {
            offsets
                .iter()
                .any(|&source| apply(linear, source) == offset)
        })
    })
    .filter_map(|linear| Some((linear, fitted(layout, |point| apply(linear, point))?)))
}

fn identity() -> CellMap {
    std::array::from_fn(|cell| cell as u8)
}

/// Shifts the board's image under `map` back onto the board, if it fits.
fn fitted(layout: &Layout<4>, map: impl Fn((i16, i16)) -> (i16, i16)) -> Option<CellMap> {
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
    use halfway_model::{Grid, JumpPuzzle};

    use super::*;

    fn count(rows: &[&str], directions: Directions) -> usize {
        let puzzle = JumpPuzzle::new(Grid::from_rows(rows), vec![], vec![], vec![]).unwrap();
        let layout = Layout::new(&puzzle);
        std::collections::HashSet::<CellMap>::from_iter(
            of_board(&layout, directions).map(|(_, map)| map),
        )
        .len()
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
