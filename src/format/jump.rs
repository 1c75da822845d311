//! Step-and-jump puzzles, drawn in TOML.
//!
//! ```
//! let file = r#"
//! start = "aa.bb"
//! goal  = "bb.aa"
//! "#;
//! let puzzle = halfway::format::jump::read(file.as_bytes())?;
//! assert_eq!(halfway::jump::solve(&puzzle, &halfway::Options::new())?.length(), Some(8));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::io::Read;
use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::lines::{Line, Lines, PUZZLE_LINE};
use super::lookalike::Format;
use super::{InputError, ReadError};
use crate::board::{Cell, Grid};
use crate::model::{Directions, JumpPuzzle};

const MAX_FILE_BYTES: usize = 2 << 20;

/// Reads one puzzle. Its pieces are numbered in reading order.
pub fn read(input: impl Read) -> Result<JumpPuzzle, ReadError> {
    let (mut lines, mut text) = (Lines::new(input, PUZZLE_LINE), String::new());
    while let Some(line) = lines.next()? {
        if text.len() + line.text.len() > MAX_FILE_BYTES {
            return Err(line.error("this file is past the limit of 2 MiB for a jump puzzle").into());
        }
        text.extend([line.text, "\n"]);
    }
    Ok(File { text: &text }.puzzle()?)
}

/// The whole text, in which faults are named by their bytes.
#[derive(Clone, Copy)]
struct File<'a> {
    text: &'a str,
}

impl File<'_> {
    fn puzzle(self) -> Result<JumpPuzzle, InputError> {
        let table = DeTable::parse(self.text).map_err(|error| {
            let first = self.text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
            let hint = Format::Jump.redirection(Line { number: 1, text: first });
            self.error(error.span().unwrap_or_default(), format!("this is not TOML: {}", error.message()))
                .with_hint(hint)
        })?;
        let (mut directions, mut chains, mut start, mut goal) = (Directions::Four, false, None, None);
        let mut entries = Vec::from_iter(table.get_ref());
        entries.sort_by_key(|(key, _)| key.span().start);
        for (key, value) in entries {
            let expected = |what: &str| self.error(value.span(), format!("`{key}` must be {what}"));
            match &**key.get_ref() {
                "directions" => {
                    let number = value.get_ref().as_integer();
                    let count = number.and_then(|number| u32::from_str_radix(number.as_str(), number.radix()).ok());
                    directions = count.and_then(Directions::from_count).ok_or_else(|| expected("4, 6 or 8"))?;
                }
                "chains" => chains = value.get_ref().as_bool().ok_or_else(|| expected("true or false"))?,
                "start" => start = Some(Drawing::read(self, "start", value)?),
                "goal" => goal = Some(Drawing::read(self, "goal", value)?),
                _ => {
                    let hint = "the keys are `start`, `goal`, `directions` and `chains`";
                    return Err(self.error(key.span(), "this key is unknown").with_hint(Some(hint)));
                }
            }
        }
        let missing =
            |key| InputError::new(self.text.lines().count().max(1) as u64, format!("the key `{key}` is missing"));
        let (start, goal) = (start.ok_or_else(|| missing("start"))?, goal.ok_or_else(|| missing("goal"))?);
        start.check_same_board(&goal)?;
        let (starts, kinds): (Vec<_>, Vec<_>) = start.pieces().unzip();
        let goals = start.goals_in(&goal)?;
        let puzzle = JumpPuzzle::new(Grid::from_rows(&start.rows), starts, goals, kinds);
        Ok(puzzle.map_err(|error| start.error(error.to_string()))?.with_directions(directions).with_chains(chains))
    }

    fn error(self, span: Range<usize>, cause: impl Into<String>) -> InputError {
        let at = span.start.min(self.text.len().saturating_sub(1));
        let before = &self.text.as_bytes()[..at];
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        let number = memchr::memchr_iter(b'\n', before).count() as u64 + 1;
        let line = Line { number, text: self.text[line_start..].lines().next().unwrap_or_default() };
        line.error_at(at - line_start..span.end.saturating_sub(line_start), cause)
    }
}

/// A rectangle of known marks.
struct Drawing<'a> {
    file: File<'a>,
    name: &'static str,
    span: Range<usize>,
    rows: Vec<&'a str>,
}

impl<'a> Drawing<'a> {
    fn read(file: File<'a>, name: &'static str, value: &'a Spanned<DeValue<'_>>) -> Result<Self, InputError> {
        let mut drawing = Self { file, name, span: value.span(), rows: Vec::new() };
        let text =
            value.get_ref().as_str().ok_or_else(|| drawing.error(format!("`{name}` must be a string of rows")))?;
        let rows = text.lines().map(str::trim_end).filter(|row| !row.is_empty());
        let indent = rows.clone().map(|row| row.len() - row.trim_ascii_start().len()).min().unwrap_or(0);
        let side = usize::from(JumpPuzzle::MAX_SIDE);
        for (y, row) in rows.map(|row| &row[indent..]).enumerate() {
            drawing.rows.push(row);
            let is_known = |mark: char| matches!(mark, '#' | '.') || mark.is_ascii_alphabetic();
            if let Some((x, mark)) = row.char_indices().find(|&(_, mark)| !is_known(mark)) {
                let cause = format!("the mark {mark:?} is not `#` for no cell, `.` for an empty one, or a letter");
                let hint = mark.is_whitespace().then_some("draw rows without spaces, and pad them with `#`");
                return Err(drawing.error_at(y, x..x + 1, cause).with_hint(hint));
            }
            let cause = match drawing.rows[0].len() {
                _ if row.len() > side || y >= side => format!("`{name}` is past the limit of 32 x 32 for a jump board"),
                width if row.len() != width => format!("this row is {} wide, but the first is {width}", row.len()),
                _ => continue,
            };
            return Err(drawing.error_at(y, 0..row.len(), cause));
        }
        match drawing.marks().filter(|&(_, mark)| mark != '#').count() {
            0 => Err(drawing.error(format!("`{name}` has no cells"))),
            1..=JumpPuzzle::MAX_CELLS => Ok(drawing),
            cells => {
                Err(drawing.error(format!("`{name}` has {cells} cells, past the limit of 256 cells for a jump board")))
            }
        }
    }

    fn marks(&self) -> impl Iterator<Item = (Cell, char)> {
        (0..).zip(&self.rows).flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, mark)| (Cell::new(x, y), mark)))
    }

    fn pieces(&self) -> impl Iterator<Item = (Cell, char)> {
        self.marks().filter(|(_, mark)| mark.is_ascii_alphabetic())
    }

    fn check_same_board(&self, goal: &Self) -> Result<(), InputError> {
        let [own, other] = [self, goal].map(|drawing| format!("{} x {}", drawing.rows[0].len(), drawing.rows.len()));
        if own != other {
            return Err(goal.error(format!("the boards differ in shape: `goal` is {other}, but `start` is {own}")));
        }
        let mut pairs = self.marks().zip(goal.marks());
        pairs.find(|((_, first), (_, second))| (*first == '#') != (*second == '#')).map_or(
            Ok(()),
            |((cell, mark), _)| {
                let (has, lacks) = if mark == '#' { ("goal", "start") } else { ("start", "goal") };
                let (x, y) = (usize::from(cell.x), usize::from(cell.y));
                Err(goal.error_at(
                    y,
                    x..x + 1,
                    format!("the boards differ in shape: `{has}` has a cell here, but `{lacks}` has `#`"),
                ))
            },
        )
    }

    /// A cell of `goal` for each piece, of its own kind.
    fn goals_in(&self, goal: &Self) -> Result<Vec<Cell>, InputError> {
        for (_, kind) in self.pieces().chain(goal.pieces()) {
            let [own, other] = [self, goal].map(|drawing| drawing.pieces().filter(|piece| piece.1 == kind).count());
            if own != other {
                let cause = format!("the piece counts differ: `goal` has {other} of `{kind}`, but `start` has {own}");
                return Err(goal.error(cause));
            }
        }
        let mut targets = Vec::from_iter(goal.pieces());
        let take = |(_, kind)| Some(targets.remove(targets.iter().position(|target| target.1 == kind)?).0);
        Ok(self.pieces().filter_map(take).collect())
    }

    fn error(&self, cause: String) -> InputError {
        self.file.error(self.span.clone(), cause)
    }

    /// Points into row `y`. Where escapes keep the rows from standing in the file as they are, it
    /// points at the whole drawing.
    fn error_at(&self, y: usize, columns: Range<usize>, cause: String) -> InputError {
        let source = self.file.text.get(self.span.clone()).unwrap_or_default();
        let end = self.rows[..=y].iter().try_fold(0, |from, row| Some(from + source[from..].find(row)? + row.len()));
        match end.map(|end| self.span.start + end - self.rows[y].len()) {
            Some(row_start) => self.file.error(row_start + columns.start..row_start + columns.end, cause),
            None => self.error(format!("in row {} of `{}`: {cause}", y + 1, self.name)),
        }
    }
}
