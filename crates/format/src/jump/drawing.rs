//! One position of a puzzle, as it is drawn.

use std::ops::Range;

use halfway_model::{Cell, JumpPuzzle};
use toml::Spanned;

use crate::InputError;
use crate::passage::Passage;

/// A rectangle of known marks.
pub(super) struct Drawing<'a> {
    file: Passage<'a>,
    name: &'static str,
    span: Range<usize>,
    pub rows: Vec<&'a str>,
}

impl<'a> Drawing<'a> {
    pub fn read(
        file: Passage<'a>,
        name: &'static str,
        value: &'a Spanned<String>,
    ) -> Result<Self, InputError> {
        let mut drawing = Self {
            file,
            name,
            span: value.span(),
            rows: Vec::new(),
        };
        let rows = value
            .get_ref()
            .lines()
            .map(str::trim_end)
            .filter(|row| !row.is_empty());
        let indent = rows
            .clone()
            .map(|row| row.len() - row.trim_ascii_start().len())
            .min()
            .unwrap_or(0);
        let side = usize::from(JumpPuzzle::MAX_SIDE);
        for (y, row) in rows.map(|row| &row[indent..]).enumerate() {
            drawing.rows.push(row);
            let is_known = |mark: char| matches!(mark, '#' | '.') || mark.is_ascii_alphanumeric();
            if let Some((x, mark)) = row.char_indices().find(|&(_, mark)| !is_known(mark)) {
                let cause = format!(
                    "the mark {mark:?} is not `#` for no cell, `.` for an empty one, or a letter or a digit"
                );
                let hint = mark
                    .is_whitespace()
                    .then_some("draw rows without spaces, and pad them with `#`");
                return Err(drawing.error_at(y, x..x + 1, cause).with_hint(hint));
            }
            let cause = match drawing.rows[0].len() {
                _ if row.len() > side || y >= side => {
                    format!("`{name}` is past the limit of 32 x 32 for a jump board")
                }
                width if row.len() != width => {
                    format!("this row is {} wide, but the first is {width}", row.len())
                }
                _ => continue,
            };
            return Err(drawing.error_at(y, 0..row.len(), cause));
        }
        match drawing.marks().filter(|&(_, mark)| mark != '#').count() {
            0 => Err(drawing.error(format!("`{name}` has no cells"))),
            1..=JumpPuzzle::MAX_CELLS => Ok(drawing),
            cells => Err(drawing.error(format!(
                "`{name}` has {cells} cells, past the limit of 256 cells for a jump board"
            ))),
        }
    }

    fn marks(&self) -> impl Iterator<Item = (Cell, char)> {
        (0..).zip(&self.rows).flat_map(|(y, row)| {
            (0..)
                .zip(row.chars())
                .map(move |(x, mark)| (Cell::new(x, y), mark))
        })
    }

    pub fn pieces(&self) -> impl Iterator<Item = (Cell, char)> {
        self.marks()
            .filter(|(_, mark)| mark.is_ascii_alphanumeric())
    }

    fn check_same_board(&self, goal: &Self) -> Result<(), InputError> {
        let [own, other] = [self, goal]
            .map(|drawing| format!("{} x {}", drawing.rows[0].len(), drawing.rows.len()));
        if own != other {
            return Err(goal.error(format!(
                "the boards differ in shape: `goal` is {other}, but `start` is {own}"
            )));
        }
        let mut pairs = self.marks().zip(goal.marks());
        pairs
            .find(|((_, first), (_, second))| (*first == '#') != (*second == '#'))
            .map_or(Ok(()), |((cell, mark), _)| {
                let (has, lacks) = if mark == '#' {
                    ("goal", "start")
                } else {
                    ("start", "goal")
                };
                let (x, y) = (usize::from(cell.x), usize::from(cell.y));
                Err(goal.error_at(
                    y,
                    x..x + 1,
                    format!(
                        "the boards differ in shape: `{has}` has a cell here, but `{lacks}` has `#`"
                    ),
                ))
            })
    }

    /// A cell of `goal` for each piece, of its own kind.
    pub fn goals_in(&self, goal: &Self) -> Result<Vec<Cell>, InputError> {
        self.check_same_board(goal)?;
        for (_, kind) in self.pieces().chain(goal.pieces()) {
            let [own, other] = [self, goal]
                .map(|drawing| drawing.pieces().filter(|piece| piece.1 == kind).count());
            if own != other {
                let cause = format!(
                    "the piece counts differ: `goal` has {other} of `{kind}`, but `start` has {own}"
                );
                return Err(goal.error(cause));
            }
        }
        let mut targets = Vec::from_iter(goal.pieces());
        let take = |(_, kind)| {
            Some(
                targets
                    .remove(targets.iter().position(|target| target.1 == kind)?)
                    .0,
            )
        };
        Ok(self.pieces().filter_map(take).collect())
    }

    pub fn error(&self, cause: String) -> InputError {
        self.file.error(self.span.clone(), cause)
    }

    /// Points into row `y`. Where escapes keep the rows from standing in the file as they are, it
    /// points at the whole drawing.
    fn error_at(&self, y: usize, columns: Range<usize>, cause: String) -> InputError {
        let source = self.file.text.get(self.span.clone()).unwrap_or_default();
        let end = self.rows[..=y].iter().try_fold(0, |from, row| {
            Some(from + source[from..].find(row)? + row.len())
        });
        match end.map(|end| self.span.start + end - self.rows[y].len()) {
            Some(row_start) => self
                .file
                .error(row_start + columns.start..row_start + columns.end, cause),
            None => self.error(format!("in row {} of `{}`: {cause}", y + 1, self.name)),
        }
    }
}
