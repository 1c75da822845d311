//! Reads the `puzzle` of a record.

use serde::Deserialize;

use super::lists::{Pieces, Short};
use super::objects::Object;
use crate::board::{Cell, Grid};
use crate::format::InputError;
use crate::model::{Directions, JumpPuzzle, MapfPuzzle, Puzzle};

/// An unknown key here might be a rule, so it is refused.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a puzzle, which is a JSON object")]
pub(super) struct PuzzleFields {
    rules: String,
    board: Short<String, { MapfPuzzle::MAX_SIDE as usize }>,
    starts: Pieces<(u16, u16)>,
    goals: Pieces<(u16, u16)>,
    directions: Option<u32>,
    chains: Option<bool>,
    kinds: Option<Pieces<char>>,
}

impl PuzzleFields {
    pub fn into_puzzle(self, object: Object<'_>) -> Result<Puzzle, InputError> {
        let cells = |pairs: &[(u16, u16)]| pairs.iter().map(|&(x, y)| Cell::new(x, y)).collect();
        let (grid, starts, goals) = (self.grid(object)?, cells(&self.starts.0), cells(&self.goals.0));
        let puzzle = match &*self.rules {
            "mapf" => {
                let jump_keys = [
                    ("directions", self.directions.is_some()),
                    ("chains", self.chains.is_some()),
                    ("kinds", self.kinds.is_some()),
                ];
                if let Some((key, _)) = jump_keys.into_iter().find(|&(_, present)| present) {
                    return Err(
                        object.error_at_key(key, format!("the key `{key}` is unknown under the rules \"mapf\""))
                    );
                }
                MapfPuzzle::new(grid, starts, goals).map(Puzzle::from)
            }
            "jump" => {
                let kinds =
                    self.kinds.ok_or_else(|| object.error_at_key("rules", "the rules \"jump\" need `kinds`"))?;
                let directions = Directions::from_count(self.directions.unwrap_or(4))
                    .ok_or_else(|| object.error_at_key("directions", "`directions` must be 4, 6 or 8"))?;
                JumpPuzzle::new(grid, starts, goals, kinds.0)
                    .map(|puzzle| puzzle.with_directions(directions).with_chains(self.chains.unwrap_or(false)).into())
            }
            rules => return Err(object.error_at_key("rules", format!("the rules {rules:?} are neither mapf nor jump"))),
        };
        puzzle.map_err(|error| object.error_at_key("puzzle", error.to_string()))
    }

    fn grid(&self, object: Object<'_>) -> Result<Grid, InputError> {
        let error = |cause: String| Err(object.error_at_key("board", cause));
        let (width, height) = (self.board.0.first().map_or(0, String::len), self.board.0.len());
        if width.max(height) > MapfPuzzle::MAX_SIDE.into() {
            return error(format!("the board is {width} x {height}, past the limit of 2048 x 2048 for a board"));
        }
        for (y, row) in self.board.0.iter().enumerate() {
            if let Some(mark) = row.chars().find(|mark| !matches!(mark, '#' | '.')) {
                return error(format!("row {y} of the board holds {mark:?}, but a board holds only `#` and `.`"));
            }
            if row.len() != width {
                return error(format!("row {y} of the board has {} cells, but row 0 has {width}", row.len()));
            }
        }
        if width == 0 { error("the board is empty".into()) } else { Ok(Grid::from_rows(&self.board.0)) }
    }
}
