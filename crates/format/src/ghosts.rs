//! The input of UVa 1601, "The Morning after Halloween".
//!
//! ```
//! let input = "5 3 1\n#####\n#a A#\n#####\n0 0 0\n";
//! let puzzles = halfway::format::ghosts::Reader::new(input.as_bytes()).collect::<Result<Vec<_>, _>>()?;
//! assert_eq!(puzzles[0].starts(), [halfway::Cell::new(1, 1)]);
//! # Ok::<(), halfway::format::ReadError>(())
//! ```

use std::io::{self, Read, Write};

use halfway_model::prelude::*;
use halfway_model::{Cell, Grid, MapfPuzzle};

use super::lines::{KeptLine, Line, Lines, PUZZLE_LINE};
use super::lookalike::Format;
use super::rows::BOARD_LIMIT;
use super::{InputError, ReadError, statement};

const MAX_GHOSTS: u16 = 26;

/// Writes one case, with no `0 0 0` after it. It is an error if the puzzle has over 26 pieces, or a
/// start on a goal, since a cell holds only one letter; or if its rules are not the contest's.
pub fn write(mut output: impl Write, puzzle: &MapfPuzzle) -> io::Result<()> {
    let (grid, starts, goals) = (puzzle.grid(), puzzle.starts(), puzzle.goals());
    if !puzzle.has_standard_rules()
        || starts.len() > MAX_GHOSTS.into()
        || starts.iter().any(|start| goals.contains(start))
    {
        return Err(io::Error::new(
            io::ErrorKind::InvalidInput,
            "this puzzle cannot be drawn with letters",
        ));
    }
    let mut rows = Vec::from_iter(
        (0..grid.height()).map(|y| grid.drawn_row(y).replace('.', " ").into_bytes()),
    );
    for (cell, letter) in starts.iter().zip(b'a'..).chain(goals.iter().zip(b'A'..)) {
        rows[usize::from(cell.y)][usize::from(cell.x)] = letter;
    }
    writeln!(
        output,
        "{} {} {}",
        grid.width(),
        grid.height(),
        starts.len()
    )?;
    rows.iter()
        .try_for_each(|row| output.write_all(row).and_then(|()| writeln!(output)))
}

/// Reads cases up to `0 0 0` or the end of the input. Ghost `a` is piece 0.
pub struct Reader<R> {
    lines: Lines<R>,
    is_first_case: bool,
    has_terminator: bool,
    is_strict: bool,
    ended: bool,
}

impl<R: Read> Reader<R> {
    /// A reader of `input`, which needs no buffering.
    pub fn new(input: R) -> Self {
        Self {
            lines: Lines::new(input, PUZZLE_LINE),
            is_first_case: true,
            has_terminator: false,
            is_strict: false,
            ended: false,
        }
    }

    /// Sets whether it refuses input that breaks a promise of the problem's statement. That takes solving each maze.
    #[must_use]
    pub fn strict(self, is_strict: bool) -> Self {
        Self { is_strict, ..self }
    }

    /// After the last case, a warning at any text that follows `0 0 0`. It reads on to that text, or
    /// to the end of the input.
    pub fn unread_text(&mut self) -> Option<InputError> {
        while self.has_terminator {
            self.has_terminator = matches!(self.lines.advance(), Ok(true));
            let line = self.lines.last();
            if !line.is_blank() {
                return Some(
                    line.error("this follows `0 0 0`, which ends the input, so it is ignored"),
                );
            }
        }
        None
    }

    fn read_case(&mut self) -> Result<Option<MapfPuzzle>, ReadError> {
        let Some(header) = self.read_header()? else {
            return Ok(None);
        };
        let (mut maze, mut rows) = (Maze::new(&header), Vec::new());
        if self.is_strict {
            statement::check_header(
                header.line.as_line(),
                [header.width, header.height],
                header.ghosts,
            )?;
        }
        for y in 0..header.height {
            let Some(line) = self.lines.next()? else {
                let cause = format!(
                    "the input ends after {y} of this maze's {} rows",
                    header.height
                );
                return Err(header.line.as_line().error(cause).into());
            };
            if self.is_strict {
                statement::check_row(line, header.width)?;
                rows.push(line.to_kept());
            }
            maze.read_row(line, y)?;
        }
        let puzzle = maze.finish()?;
        if self.is_strict {
            statement::check_maze(&puzzle, header.line.as_line(), &rows)?;
        }
        Ok(Some(puzzle))
    }

    fn read_header(&mut self) -> Result<Option<Header>, ReadError> {
        while let Some(line) = self.lines.next()? {
            if !line.is_blank() {
                let hint = (!self.is_first_case && line.text.contains('#'))
                    .then_some("the maze above may have more rows than its header says");
                let header = Header::read(line).map_err(|error| error.with_hint(hint))?;
                (self.is_first_case, self.has_terminator) = (false, header.is_none());
                if self.is_strict && header.is_none() {
                    statement::check_end(&mut self.lines)?;
                }
                return Ok(header);
            }
        }
        if self.is_strict {
            return Err(statement::no_terminator(&self.lines));
        }
        Ok(None)
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<MapfPuzzle, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let case = if self.ended {
            None
        } else {
            let case = self.read_case();
            case.map_err(|error| self.lines.mistaken(Format::Ghosts, error))
                .transpose()
        };
        self.ended = !matches!(case, Some(Ok(_)));
        case
    }
}

struct Header {
    width: u16,
    height: u16,
    ghosts: usize,
    line: KeptLine,
}

impl Header {
    /// `None` for the terminator.
    fn read(line: Line<'_>) -> Result<Option<Self>, InputError> {
        let mut words = line.words();
        let (Some(width), Some(height), Some(ghosts), None) =
            (words.next(), words.next(), words.next(), words.next())
        else {
            return Err(line
                .error("expected three numbers: the width, the height and the number of ghosts"));
        };
        let width = width.number_within("the width", MapfPuzzle::MAX_SIDE, BOARD_LIMIT)?;
        let height = height.number_within("the height", MapfPuzzle::MAX_SIDE, BOARD_LIMIT)?;
        let ghosts = ghosts
            .number_within("the number of ghosts", MAX_GHOSTS, "26 pieces for ghosts")?
            .into();
        match (width, height, ghosts) {
            (0, 0, 0) => Ok(None),
            (0, ..) | (_, 0, _) => Err(line.error("a maze needs at least one row and one column")),
            _ => Ok(Some(Self {
                width,
                height,
                ghosts,
                line: line.to_kept(),
            })),
        }
    }
}

/// A maze whose rows are still coming.
struct Maze<'a> {
    header: &'a Header,
    marks: Vec<u8>,
    /// The cells of the small letters, and of the capitals.
    letters: [[Option<Cell>; MAX_GHOSTS as usize]; 2],
}

impl<'a> Maze<'a> {
    fn new(header: &'a Header) -> Self {
        let area = usize::from(header.width) * usize::from(header.height);
        Self {
            header,
            marks: Vec::with_capacity(area),
            letters: Default::default(),
        }
    }

    fn read_row(&mut self, line: Line<'_>, y: u16) -> Result<(), InputError> {
        let width = usize::from(self.header.width);
        let (row, surplus) = line.text.as_bytes().split_at(width.min(line.text.len()));
        // Most rows hold no letter; this test of a whole row has no branches.
        if !row.iter().fold(true, |plain, &mark| plain & is_plain(mark)) {
            for (x, &mark) in row.iter().enumerate().filter(|&(_, &mark)| !is_plain(mark)) {
                self.place(mark, Cell::new(x as u16, y), line)?;
            }
        }
        if row.len() < width {
            let cause = format!(
                "this row has {} characters, but the maze is {width} wide",
                row.len()
            );
            let hint = match line.text {
                "" => "the lines after a header are the maze's rows, even when blank",
                _ => {
                    "a space is a cell: copying from a PDF or a web page may have collapsed or trimmed spaces"
                }
            };
            return Err(line.error(cause).with_hint(Some(hint)));
        }
        if !surplus.trim_ascii().is_empty() {
            let cause = format!("this row is longer than the maze's width of {width}");
            return Err(line.error_at(width..line.text.len(), cause));
        }
        self.marks.extend_from_slice(row);
        Ok(())
    }

    fn place(&mut self, mark: u8, cell: Cell, line: Line<'_>) -> Result<(), InputError> {
        let column = usize::from(cell.x);
        let error = |cause: String| line.error_at(column..column + 1, cause);
        if !mark.is_ascii_alphabetic() {
            let found = line
                .text
                .get(column..)
                .and_then(|rest| rest.chars().next())
                .unwrap_or_default();
            let hint = match mark {
                b'\t' => Some("a tab may have replaced several spaces, each of which was a cell"),
                b'0'..=b'9' => Some("the maze may have fewer rows than its header says"),
                _ => None,
            };
            return Err(error(format!(
                "{found:?} is not a wall `#`, a free cell ` ` or `.`, or a letter"
            ))
            .with_hint(hint));
        }
        let (letter, ghost) = (
            char::from(mark),
            usize::from(mark.to_ascii_lowercase() - b'a'),
        );
        if ghost >= self.header.ghosts {
            return Err(error(format!(
                "`{letter}` is ghost {}, but the header counts {}",
                ghost + 1,
                self.header.ghosts
            )));
        }
        match self.letters[usize::from(mark.is_ascii_uppercase())][ghost].replace(cell) {
            Some(first) => {
                let first_line = self.header.line.number + 1 + u64::from(first.y);
                Err(error(format!(
                    "`{letter}` appears twice in this maze, first on line {first_line}"
                )))
            }
            None => Ok(()),
        }
    }

    fn finish(self) -> Result<MapfPuzzle, InputError> {
        let header = self.header;
        let cells_of = |capitals: bool, role: &str| {
            let first_letter = if capitals { 'A' } else { 'a' };
            let cells = self.letters[usize::from(capitals)][..header.ghosts]
                .iter()
                .zip(first_letter..);
            let missing = |letter| {
                header
                    .line
                    .as_line()
                    .error(format!("this maze has no {role} `{letter}`"))
            };
            cells
                .map(|(cell, letter)| cell.ok_or_else(|| missing(letter)))
                .collect::<Result<Vec<_>, _>>()
        };
        let (starts, goals) = (cells_of(false, "start")?, cells_of(true, "goal")?);
        let mut marks = self.marks.iter();
        let grid = Grid::from_fn(header.width, header.height, |_| marks.next() != Some(&b'#'));
        MapfPuzzle::new(grid, starts, goals)
            .map_err(|error| header.line.as_line().error(error.to_string()))
    }
}

fn is_plain(mark: u8) -> bool {
    (mark == b'#') | (mark == b' ') | (mark == b'.')
}
