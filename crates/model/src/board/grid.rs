//! A rectangle of free and blocked cells.

use std::fmt;
use std::sync::Arc;

use halfway_search::bits::ones;

use super::{Arrow, Cell};
use crate::prelude::*;

/// A rectangle of cells, each free or blocked. Clones share their storage.
///
/// ```
/// # use halfway_model as halfway;
/// use halfway::{Cell, Grid};
///
/// let grid = Grid::from_rows(&["#..", "..#"]);
/// assert!(grid.is_free(Cell::new(1, 0)));
/// assert_eq!(grid.to_string(), "#..\n..#\n");
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Grid {
    width: u16,
    height: u16,
    /// One bit for each free cell. Each row starts a new word.
    words: Arc<[u64]>,
    /// By [`Self::index`], if there are any.
    arrows: Option<Arc<[Option<Arrow>]>>,
}

impl Grid {
    /// A grid whose free cells are those that pass `is_free`, which is asked in reading order.
    pub fn from_fn(width: u16, height: u16, mut is_free: impl FnMut(Cell) -> bool) -> Self {
        let words_per_row = usize::from(width).div_ceil(64);
        let word = |index: usize| {
            let (y, left) = (
                (index / words_per_row) as u16,
                (index % words_per_row * 64) as u16,
            );
            (0..(width - left).min(64)).fold(0, |word, bit| {
                word | u64::from(is_free(Cell::new(left + bit, y))) << bit
            })
        };
        Self {
            width,
            height,
            words: (0..words_per_row * usize::from(height)).map(word).collect(),
            arrows: None,
        }
    }

    /// A grid drawn in ASCII, in which `#` is blocked and any other character is free. Short rows
    /// are padded with blocked cells. For a MovingAI map, or any text from outside, use [`try_from_rows`](Self::try_from_rows).
    pub fn from_rows(rows: &[impl AsRef<str>]) -> Self {
        let clamp = |size: usize| u16::try_from(size).unwrap_or(u16::MAX);
        let width = rows.iter().map(|row| row.as_ref().len()).max().unwrap_or(0);
        Self::from_fn(clamp(width), clamp(rows.len()), |cell| {
            rows[usize::from(cell.y)]
                .as_ref()
                .as_bytes()
                .get(usize::from(cell.x))
                .is_some_and(|&mark| mark != b'#')
        })
    }

    /// The same grid with one-way lanes. `arrow` is asked about each free cell.
    ///
    /// ```
    /// # use halfway_model as halfway;
    /// use halfway::{Arrow, Cell, Grid};
    ///
    /// let grid = Grid::from_rows(&["..#"]).with_arrows(|cell| (cell.x == 1).then_some(Arrow::Left));
    /// assert_eq!(grid.arrow(Cell::new(1, 0)), Some(Arrow::Left));
    /// assert_eq!(grid.to_string(), ".<#\n");
    /// ```
    #[must_use]
    pub fn with_arrows(self, mut arrow: impl FnMut(Cell) -> Option<Arrow>) -> Self {
        let mut arrows = Vec::new();
        for cell in self.free_cells() {
            if let Some(arrow) = arrow(cell) {
                arrows.resize(self.area(), None);
                arrows[self.index(cell)] = Some(arrow);
            }
        }
        let arrows = (!arrows.is_empty()).then(|| arrows.into());
        Self { arrows, ..self }
    }

    /// The arrow on `cell`, if that is part of a one-way lane.
    #[inline]
    pub fn arrow(&self, cell: Cell) -> Option<Arrow> {
        self.arrows.as_ref().filter(|_| self.contains(cell))?[self.index(cell)]
    }

    /// The number of columns.
    pub fn width(&self) -> u16 {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> u16 {
        self.height
    }

    /// Whether `cell` lies within the rectangle.
    pub fn contains(&self, cell: Cell) -> bool {
        cell.x < self.width && cell.y < self.height
    }

    /// Whether `cell` lies within the rectangle and is not blocked.
    #[inline]
    pub fn is_free(&self, cell: Cell) -> bool {
        self.contains(cell) && self.row(cell.y)[usize::from(cell.x / 64)] >> (cell.x % 64) & 1 == 1
    }

    /// The free cells, in reading order.
    pub fn free_cells(&self) -> impl Iterator<Item = Cell> + '_ {
        (0..self.height).flat_map(move |y| {
            let cells_of = move |(index, &word)| {
                ones(word).map(move |bit| Cell::new((64 * index + bit) as u16, y))
            };
            self.row(y).iter().enumerate().flat_map(cells_of)
        })
    }
}

/// What the other crates also ask of a [`Grid`].
#[easy_ext::ext(GridExt)]
pub impl Grid {
    /// The same grid with `cells` blocked, of which those outside it are ignored. It must have no arrows.
    fn without(mut self, cells: impl IntoIterator<Item = Cell>) -> Self {
        debug_assert!(!self.has_arrows());
        let (width, height, words) = (self.width, self.height, Arc::make_mut(&mut self.words));
        for Cell { x, y } in cells.into_iter().filter(|it| it.x < width && it.y < height) {
            let word = usize::from(y) * usize::from(width).div_ceil(64) + usize::from(x / 64);
            words[word] &= !(1 << (x % 64));
        }
        self
    }

    fn has_arrows(&self) -> bool {
        self.arrows.is_some()
    }

    /// The free cell at `offset` from `cell`, unless an arrow bars the move there.
    #[inline]
    fn step(&self, cell: Cell, (dx, dy): (i16, i16)) -> Option<Cell> {
        let bars = |end| {
            self.arrow(end)
                .is_some_and(|arrow| arrow.offset() == (-dx, -dy))
        };
        cell.offset((dx, dy))
            .filter(|&next| self.is_free(next) && !bars(cell) && !bars(next))
    }

    fn free_count(&self) -> usize {
        self.words
            .iter()
            .map(|word| word.count_ones() as usize)
            .sum()
    }

    /// The memory that it holds.
    fn bytes(&self) -> usize {
        size_of_val(&*self.words) + self.arrows.as_ref().map_or(0, |arrows| arrows.len())
    }

    fn area(&self) -> usize {
        usize::from(self.width) * usize::from(self.height)
    }

    /// The number of a cell within the rectangle, in reading order.
    #[inline]
    fn index(&self, cell: Cell) -> usize {
        usize::from(cell.y) * usize::from(self.width) + usize::from(cell.x)
    }

    /// The free cells of row `y` as bits, from the left.
    #[inline]
    fn row(&self, y: u16) -> &[u64] {
        let words_per_row = usize::from(self.width).div_ceil(64);
        &self.words[usize::from(y) * words_per_row..][..words_per_row]
    }

    /// Row `y` drawn with `#`, `.` and arrows.
    fn drawn_row(&self, y: u16) -> String {
        let mut row = vec![b'#'; self.width.into()];
        for (first, &word) in (0..).step_by(64).zip(self.row(y)) {
            for x in ones(word).map(|bit| first + bit) {
                row[x] = self.arrow(Cell::new(x as u16, y)).map_or('.', Arrow::mark) as u8;
            }
        }
        String::from_utf8(row).unwrap_or_default()
    }
}

/// Draws the grid with `#`, `.` and any arrows, one line a row.
impl fmt::Display for Grid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..self.height).try_for_each(|y| writeln!(formatter, "{}", self.drawn_row(y)))
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_list()
            .entries((0..self.height).map(|y| self.drawn_row(y)))
            .finish()
    }
}
