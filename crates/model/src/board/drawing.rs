//! Grids from drawings, with every mark checked.

use super::{Arrow, Cell, Grid};

/// Why a drawing is not a grid.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct GridError(String);

halfway_search::debug_as_display!(GridError);

/// Whether a mark of a map is a free cell; `None` if maps have no such mark.
pub fn is_free_on_map(mark: char) -> Option<bool> {
    match mark {
        '.' | 'G' | 'S' | 'E' => Some(true),
        '#' | '@' | 'O' | 'T' | 'W' => Some(false),
        _ => Arrow::from_mark(mark).map(|_| true),
    }
}

impl Grid {
    /// A grid drawn as a record or a MovingAI map draws it, or an error that names what is wrong.
    ///
    /// `#`, `@`, `O`, `T` and `W` are blocked; `.`, `G`, `S` and `E` are free; and `<`, `>`, `^` and `v` are
    /// one-way lanes. Any other mark is an error, and so are rows of unequal length.
    ///
    /// ```
    /// # use halfway_model as halfway;
    /// use halfway::Grid;
    ///
    /// assert_eq!(Grid::try_from_rows(&["@..", ".>T"])?.to_string(), "#..\n.>#\n");
    /// assert!(Grid::try_from_rows(&["..X"]).is_err());
    /// # Ok::<(), halfway::GridError>(())
    /// ```
    pub fn try_from_rows(rows: &[impl AsRef<str>]) -> Result<Self, GridError> {
        let width = rows.first().map_or(0, |row| row.as_ref().len());
        for (y, row) in rows.iter().map(AsRef::as_ref).enumerate() {
            if let Some((x, mark)) = row
                .char_indices()
                .find(|&(_, mark)| is_free_on_map(mark).is_none())
            {
                return Err(GridError(format!(
                    "the mark {mark:?} at ({x},{y}) is not `.` for a free cell, `#` for a blocked one, an arrow, or a mark of MovingAI"
                )));
            }
            if row.len() != width {
                return Err(GridError(format!(
                    "row {y} has {} cells, but row 0 has {width}",
                    row.len()
                )));
            }
        }
        let (Ok(columns), Ok(height)) = (width.try_into(), rows.len().try_into()) else {
            return Err(GridError(format!(
                "{width} x {} is past the limit of 65535 x 65535 for a grid",
                rows.len()
            )));
        };
        let mark = |cell: Cell| {
            char::from(rows[usize::from(cell.y)].as_ref().as_bytes()[usize::from(cell.x)])
        };
        Ok(Self::from_fn(columns, height, |cell| {
            is_free_on_map(mark(cell)) == Some(true)
        })
        .with_arrows(|cell| Arrow::from_mark(mark(cell))))
    }
}
