//! The `puzzle` of a record. An unknown key in it might be a rule, so it is refused.

use halfway_model::prelude::*;
use halfway_model::{
    Arrow, Cell, Directions, Grid, JumpPuzzle, Jumps, MapfPuzzle, Objective, Puzzle, Way,
};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::lists::{ByKind, Pieces, Short, Xy};
use crate::InputError;
use crate::passage::Passage;
use crate::wording::choose;

type Board = Short<String, { MapfPuzzle::MAX_SIDE as usize }>;

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct MapfFields {
    rules: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    objective: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    following: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rotation: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    kinds: Option<Pieces<String>>,
    board: Board,
    starts: Pieces<Xy>,
    goals: Pieces<Xy>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct JumpFields {
    rules: String,
    directions: Option<u32>,
    chains: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    jumps: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ways: Option<ByKind<Pieces<String>>>,
    kinds: Pieces<char>,
    board: Board,
    starts: Pieces<Xy>,
    goals: Pieces<Xy>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum PuzzleFields {
    Mapf(MapfFields),
    Jump(JumpFields),
}

impl PuzzleFields {
    pub fn of(puzzle: &Puzzle) -> Self {
        let grid = puzzle.grid();
        let board = Short((0..grid.height()).map(|y| grid.drawn_row(y)).collect());
        let (starts, goals) = (Pieces::of(puzzle.starts()), Pieces::of(puzzle.goals()));
        match puzzle.family() {
            Family::Mapf(puzzle) => Self::Mapf(MapfFields {
                rules: "mapf".into(),
                objective: puzzle
                    .objective()
                    .counts_sum()
                    .then(|| puzzle.objective().name().into()),
                following: (!puzzle.following()).then_some(false),
                rotation: (!puzzle.rotation()).then_some(false),
                kinds: puzzle.kinds().map(|kinds| Short(kinds.into())),
                board,
                starts,
                goals,
            }),
            Family::Jump(puzzle) => Self::Jump(JumpFields {
                rules: "jump".into(),
                directions: Some(puzzle.directions().count()),
                chains: Some(puzzle.chains()),
                jumps: (puzzle.jumps() != Jumps::Any).then(|| puzzle.jumps().name().into()),
                ways: Some(puzzle.narrowed_ways())
                    .filter(|ways| !ways.is_empty())
                    .map(|ways| {
                        let names = |ways: &[Way]| {
                            Short(ways.iter().map(|way| way.name().into()).collect())
                        };
                        ByKind(
                            ways.iter()
                                .map(|(&kind, ways)| (kind, names(ways)))
                                .collect(),
                        )
                    }),
                kinds: Short(puzzle.kinds().into()),
                board,
                starts,
                goals,
            }),
        }
    }
}

/// Reads `text`, which is part of `object`.
pub(super) fn read<'a>(object: Passage<'a>, text: &'a RawValue) -> Result<Puzzle, InputError> {
    #[derive(Deserialize)]
    #[serde(expecting = "a puzzle, which is a JSON object")]
    struct Family {
        rules: String,
    }
    let Family { rules } = object.parse_part("puzzle", text.get())?;
    let grid = |board| grid_of(board).map_err(|cause| object.error_at_key("board", cause));
    let puzzle = match &*rules.to_ascii_lowercase() {
        "mapf" => {
            let MapfFields {
                objective,
                following,
                rotation,
                kinds,
                board,
                starts,
                goals,
                ..
            } = object.parse_part("puzzle", text.get())?;
            let choose =
                |name: String| object.choose("objective", &name, Objective::ALL, Objective::name);
            let objective = objective.map_or(Ok(Objective::Makespan), choose)?;
            MapfPuzzle::new(grid(board)?, starts.cells(), goals.cells())
                .and_then(|puzzle| match kinds {
                    Some(Short(kinds)) => puzzle.with_kinds(kinds),
                    None => Ok(puzzle),
                })
                .map(|puzzle| {
                    puzzle
                        .with_objective(objective)
                        .with_following(following.unwrap_or(true))
                        .with_rotation(rotation.unwrap_or(true))
                        .into()
                })
        }
        "jump" => {
            let JumpFields {
                directions,
                chains,
                jumps,
                ways,
                kinds,
                board,
                starts,
                goals,
                ..
            } = object.parse_part("puzzle", text.get())?;
            let directions = Directions::from_count(directions.unwrap_or(4)).ok_or_else(|| {
                object.error_at_key("directions", "`directions` must be 4, 6 or 8")
            })?;
            let jumps = jumps.map_or(Ok(Jumps::Any), |name| {
                object.choose("jumps", &name, Jumps::ALL, Jumps::name)
            })?;
            let mut puzzle = JumpPuzzle::new(grid(board)?, starts.cells(), goals.cells(), kinds.0)
                .map(|puzzle| {
                    puzzle
                        .with_directions(directions)
                        .with_chains(chains.unwrap_or(false))
                        .with_jumps(jumps)
                });
            for (kind, Short(names)) in ways.into_iter().flat_map(|ways| ways.0) {
                let ways = names
                    .iter()
                    .map(|name| choose("way", name, Way::ALL, Way::name));
                let ways = ways
                    .collect::<Result<Vec<_>, _>>()
                    .map_err(|cause| object.error_at_key("ways", cause))?;
                puzzle = puzzle.and_then(|puzzle| puzzle.with_ways(kind, &ways));
            }
            puzzle.map(Puzzle::from)
        }
        _ => {
            return Err(object.error_at_key(
                "rules",
                format!("the rules \"{rules:.80}\" are neither mapf nor jump"),
            ));
        }
    };
    puzzle.map_err(|error| object.error_at_key("puzzle", error.to_string()))
}

fn grid_of(Short(rows): Board) -> Result<Grid, String> {
    let (width, height) = (rows.first().map_or(0, String::len), rows.len());
    if width > MapfPuzzle::MAX_SIDE.into() {
        return Err(format!(
            "the board is {width} x {height}, past the limit of 2048 x 2048 for a board"
        ));
    }
    for (y, row) in rows.iter().enumerate() {
        if let Some(mark) = row
            .chars()
            .find(|&mark| !matches!(mark, '#' | '.') && Arrow::from_mark(mark).is_none())
        {
            return Err(format!(
                "row {y} of the board holds {mark:?}, but a board holds only `#`, `.` and the arrows `<`, `>`, `^` and `v`"
            ));
        }
        if row.len() != width {
            return Err(format!(
                "row {y} of the board has {} cells, but row 0 has {width}",
                row.len()
            ));
        }
    }
    if width == 0 {
        Err("the board is empty".into())
    } else {
        let mark = |cell: Cell| rows[usize::from(cell.y)].as_bytes()[usize::from(cell.x)];
        Ok(Grid::from_rows(&rows).with_arrows(|cell| Arrow::from_mark(mark(cell).into())))
    }
}
