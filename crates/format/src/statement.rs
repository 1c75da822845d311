//! The promises that the two contest problems' statements make of their input, each by its name.

use std::io::Read;

use halfway_model::prelude::*;
use halfway_model::{Cell, Directions, Effort, MapfPuzzle, Options, Status};
use halfway_search::{Search, from_fn};

use super::lines::{KeptLine, Line, Lines};
use super::{InputError, ReadError};

/// The most cases that the statement of UVa 1601 allows, and the warning past that.
pub const TOO_MANY_CASES: (usize, &str) =
    (10, "the statement promises at most 10 cases in one file");

fn broken(promise: &str, detail: &str) -> String {
    format!("broken promise \"{promise}\": {detail}")
}

fn check_spacing(line: Line<'_>) -> Result<(), InputError> {
    if Vec::from_iter(line.words().map(|word| word.text)).join(" ") == line.text {
        return Ok(());
    }
    let detail = "one space stands between numbers, and none before or after them";
    Err(line.error(broken("single spaces", detail)))
}

/// A line of Solitaire.
pub(super) fn check_position(line: Line<'_>) -> Result<(), InputError> {
    match line.words().count() {
        8 => check_spacing(line),
        count => Err(line.error(broken(
            "eight numbers a line",
            &format!("this line has {count}"),
        ))),
    }
}

pub(super) fn check_header(
    line: Line<'_>,
    sides: [u16; 2],
    ghosts: usize,
) -> Result<(), InputError> {
    if !sides.iter().all(|side| (4..=16).contains(side)) {
        return Err(line.error(broken("size", "the width and the height are from 4 to 16")));
    }
    if !(1..=3).contains(&ghosts) {
        return Err(line.error(broken("number of ghosts", "there are from 1 to 3")));
    }
    check_spacing(line)
}

pub(super) fn check_row(line: Line<'_>, width: u16) -> Result<(), InputError> {
    let is_stray = |mark: char| !matches!(mark, '#' | ' ') && !mark.is_ascii_alphabetic();
    if let Some(at) = line.text.find(is_stray) {
        let detail = "a cell is `#`, a space or a letter";
        return Err(line.error_at(at..at + 1, broken("characters", detail)));
    }
    if line.text.len() != usize::from(width) {
        let detail = format!(
            "this row has {} characters, and not {width}",
            line.text.len()
        );
        return Err(line.error(broken("row width", &detail)));
    }
    Ok(())
}

pub(super) fn check_maze(
    puzzle: &MapfPuzzle,
    header: Line<'_>,
    rows: &[KeptLine],
) -> Result<(), InputError> {
    let grid = puzzle.grid();
    let (width, height) = (grid.width(), grid.height());
    let cells = || (0..height).flat_map(|y| (0..width).map(move |x| Cell::new(x, y)));
    let cut_off = |is_free: bool| {
        let is_like = |cell: &Cell| grid.contains(*cell) && grid.is_free(*cell) == is_free;
        let space = from_fn(|&cell: &Cell| {
            let offsets = Directions::Four.offsets().iter();
            offsets
                .filter_map(move |&offset| cell.offset(offset))
                .filter(is_like)
        });
        let reached = Search::new(&space).distances(cells().find(is_like)).ok()?;
        cells()
            .filter(is_like)
            .find(|cell| reached.get(cell).is_none())
    };
    let is_on_edge =
        |cell: &Cell| [0, width - 1].contains(&cell.x) || [0, height - 1].contains(&cell.y);
    let begins_open_block = |cell: &Cell| {
        [(1, 0), (0, 1), (1, 1)]
            .into_iter()
            .all(|offset| cell.offset(offset).is_some_and(|cell| grid.is_free(cell)))
    };
    let culprits = [
        (
            grid.free_cells().find(is_on_edge),
            "walled border",
            "this cell is on the edge, and is no wall",
        ),
        (
            cut_off(true),
            "connected corridors",
            "this cell cannot be reached from the first free one",
        ),
        (
            grid.free_cells().find(begins_open_block),
            "a wall in every 2 x 2 block",
            "the block that begins here has none",
        ),
        (
            cut_off(false),
            "connected walls",
            "no line of walls, side to side, joins this one to the border",
        ),
    ];
    for (culprit, promise, detail) in culprits {
        if let Some(Cell { x, y }) = culprit {
            let (row, x) = (rows[usize::from(y)].as_line(), usize::from(x));
            return Err(row.error_at(x..x + 1, broken(promise, detail)));
        }
    }
    let solution = halfway_mapf::solve(puzzle, &Options::new().effort(Effort::AnyPlan));
    if solution.is_ok_and(|solution| solution.status == Status::Unsolvable) {
        return Err(header.error(broken("solvable", "this maze has no plan")));
    }
    Ok(())
}

/// Reads on from `0 0 0`.
pub(super) fn check_end(lines: &mut Lines<impl Read>) -> Result<(), ReadError> {
    check_spacing(lines.last())?;
    while let Some(line) = lines.next()? {
        if !line.is_blank() {
            return Err(line
                .error(broken("terminator", "nothing follows `0 0 0`"))
                .into());
        }
    }
    Ok(())
}

pub(super) fn no_terminator(lines: &Lines<impl Read>) -> ReadError {
    lines.error_at_end(broken("terminator", "the last line is `0 0 0`"))
}
