//! The input of POJ 1198, ZOJ 1505, HDU 1401 and SPOJ SOLIT, "Solitaire".
//!
//! ```
//! let input = "4 4 4 5 5 4 6 5\n2 4 3 3 3 6 4 6\n";
//! let puzzles = halfway::format::solitaire::Reader::new(input.as_bytes()).collect::<Result<Vec<_>, _>>()?;
//! assert_eq!(puzzles[0].goals()[0], halfway::Cell::new(3, 1));
//! # Ok::<(), halfway::format::ReadError>(())
//! ```

use std::collections::VecDeque;
use std::io::{self, Read, Write};

use halfway_model::{Cell, Grid, JumpPuzzle};

use super::lines::{KeptLine, Line, Lines, PUZZLE_LINE};
use super::lookalike::Format;
use super::words::Word;
use super::{InputError, ReadError, statement};

const SIDE: u16 = 8;
const PIECES: usize = 4;
const NUMBERS_PER_CASE: usize = 4 * PIECES;

pub(crate) fn is_solitaire(puzzle: &JumpPuzzle) -> bool {
    let kinds = vec![puzzle.kinds().first().copied().unwrap_or('o'); PIECES];
    let solitaire = JumpPuzzle::new(
        Grid::from_fn(SIDE, SIDE, |_| true),
        puzzle.starts().into(),
        puzzle.goals().into(),
        kinds,
    );
    solitaire.as_ref() == Ok(puzzle)
}

/// Writes one case: a line for the start, and one for the goal. It is an error if the puzzle is not Solitaire.
pub fn write(mut output: impl Write, puzzle: &JumpPuzzle) -> io::Result<()> {
    if !is_solitaire(puzzle) {
        return Err(io::Error::new(
            io::ErrorKind::InvalidInput,
            "this puzzle is not Solitaire",
        ));
    }
    [puzzle.starts(), puzzle.goals()]
        .into_iter()
        .try_for_each(|cells| {
            let pairs = Vec::from_iter(
                cells
                    .iter()
                    .map(|cell| format!("{} {}", cell.y + 1, cell.x + 1)),
            );
            writeln!(output, "{}", pairs.join(" "))
        })
}

/// Reads cases to the end of the input. A first line with just one number is a count of cases.
pub struct Reader<R> {
    lines: Lines<R>,
    cases: Cases,
    /// An error that waits until the cases before it have been returned.
    error: Option<ReadError>,
    ended: bool,
}

impl<R: Read> Reader<R> {
    /// A reader of `input`, which needs no buffering.
    pub fn new(input: R) -> Self {
        Self {
            lines: Lines::new(input, PUZZLE_LINE),
            cases: Cases::new(),
            error: None,
            ended: false,
        }
    }

    /// Sets whether it refuses input that breaks a promise of the problem's statement.
    #[must_use]
    pub fn strict(mut self, is_strict: bool) -> Self {
        self.cases.is_strict = is_strict;
        self
    }

    /// Returns whether there was a line.
    fn read_line(&mut self) -> Result<bool, ReadError> {
        let line = self.lines.next()?;
        match line {
            Some(line) => self.cases.take_line(line),
            None => self.cases.finish(),
        }?;
        Ok(line.is_some())
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<JumpPuzzle, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.cases.ready.is_empty() && !self.ended {
            let more = self.read_line();
            self.ended = !matches!(more, Ok(true));
            self.error = more.err().map(|error| match self.cases.finished {
                0 => self.lines.mistaken(Format::Solitaire, error),
                _ => error,
            });
        }
        self.cases
            .ready
            .pop_front()
            .map(Ok)
            .or_else(|| self.error.take().map(Err))
    }
}

/// Gathers numbers into cases, however they are spread over lines.
struct Cases {
    grid: Grid,
    ready: VecDeque<JumpPuzzle>,
    /// The starts and then the goals of the case in hand, of which `numbers` halves are read.
    cells: [Cell; 2 * PIECES],
    numbers: usize,
    finished: u64,
    /// The count of cases, and its line.
    count: Option<(u64, KeptLine)>,
    /// The last line that had numbers; none before the first.
    last_line: Option<KeptLine>,
    is_strict: bool,
}

impl Cases {
    fn new() -> Self {
        Self {
            grid: Grid::from_fn(SIDE, SIDE, |_| true),
            ready: VecDeque::new(),
            cells: Default::default(),
            numbers: 0,
            finished: 0,
            count: None,
            last_line: None,
            is_strict: false,
        }
    }

    fn take_line(&mut self, line: Line<'_>) -> Result<(), InputError> {
        let mut words = line.words();
        let Some(first_word) = words.next() else {
            return Ok(());
        };
        let is_first = self.last_line.is_none();
        self.last_line.get_or_insert_default().copy_from(line);
        if is_first && words.next().is_none() {
            self.count = Some((first_word.number("the number of cases")?, line.to_kept()));
            return Ok(());
        }
        if self.is_strict {
            statement::check_position(line)?;
        }
        line.words().try_for_each(|word| self.take_number(word))
    }

    #[inline]
    fn take_number(&mut self, word: Word<'_>) -> Result<(), InputError> {
        if let Some((count, line)) = self
            .count
            .as_ref()
            .filter(|(count, _)| *count == self.finished)
        {
            let cause = format!(
                "line {} gives {count} as the number of cases, but more follow",
                line.number
            );
            return Err(word.error(cause));
        }
        let (piece, is_column) = (self.numbers / 2, self.numbers % 2 == 1);
        let what = if is_column { "a column" } else { "a row" };
        let coordinate = match word.number(what)? {
            number @ 1..=8 => number as u16 - 1,
            _ => {
                return Err(word.error(format!(
                    "{what} must be from 1 to {SIDE}, not {}",
                    word.abridged()
                )));
            }
        };
        self.numbers += 1;
        if !is_column {
            self.cells[piece].y = coordinate;
            return Ok(());
        }
        self.cells[piece].x = coordinate;
        let cell = self.cells[piece];
        if self.cells[piece - piece % PIECES..piece].contains(&cell) {
            let position = if piece < PIECES { "start" } else { "goal" };
            return Err(word.error(format!(
                "row {}, column {} is in the {position} twice",
                cell.y + 1,
                cell.x + 1
            )));
        }
        if self.numbers == NUMBERS_PER_CASE {
            let (starts, goals) = self.cells.split_at(PIECES);
            let puzzle = JumpPuzzle::new(
                self.grid.clone(),
                starts.to_vec(),
                goals.to_vec(),
                vec!['o'; PIECES],
            );
            self.ready
                .push_back(puzzle.map_err(|error| word.error(error.to_string()))?);
            (self.numbers, self.finished) = (0, self.finished + 1);
        }
        Ok(())
    }

    fn finish(&self) -> Result<(), InputError> {
        match (&self.last_line, &self.count) {
            (Some(line), _) if self.numbers > 0 => {
                let cause = format!(
                    "the input ends after {} of this case's {NUMBERS_PER_CASE} numbers",
                    self.numbers
                );
                Err(line.as_line().error(cause))
            }
            (_, Some((count, line))) if *count != self.finished => {
                Err(line.as_line().error(format!(
                    "this line counts {count} cases, but the input has {}",
                    self.finished
                )))
            }
            _ => Ok(()),
        }
    }
}
