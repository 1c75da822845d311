//! The input of libMultiRobotPlanning: a map and its agents in one YAML file.
//!
//! ```
//! let file = "
//! map: {dimensions: [3, 2], obstacles: [[1, 1]]}
//! agents:
//!   - {name: cart, start: [0, 1], goal: [2, 1]}
//! ";
//! let fleet = halfway::format::yaml::read(file.as_bytes(), None)?;
//! assert_eq!(fleet.names, ["cart"]);
//! assert_eq!(halfway::mapf::solve(&fleet.puzzle, &halfway::Options::new())?.length(), Some(4));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cursor;

use std::io::Read;

use super::lines::SizeLimit;
use super::lookalike::Format;
use super::passage::{self, Passage};
use super::{InputError, ReadError};
use crate::board::{Cell, Grid};
use crate::model::{End, MapfPuzzle, PuzzleError};
use cursor::{Cursor, Pair};

const FILE_LIMIT: SizeLimit = SizeLimit {
    bytes: 128 << 20,
    name: "128 MiB for a YAML file",
};

/// A puzzle whose agents have names.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fleet {
    /// The puzzle.
    pub puzzle: MapfPuzzle,
    /// A name for each agent. One that the file does not name is `agent0`, `agent1` and so on.
    pub names: Vec<String>,
}

struct Agent {
    name: String,
    start: Pair,
    goal: Pair,
}

/// Reads the map, and the first `agents` agents or all of them. Other keys are ignored, and so are
/// obstacles outside the map.
pub fn read(input: impl Read, agents: Option<usize>) -> Result<Fleet, ReadError> {
    let text = passage::read_file(input, FILE_LIMIT)?;
    let (text, wanted) = (Passage::file(&text), agents);
    let hint = || {
        Format::Yaml
            .redirection(text.opening())
            .filter(|_| !text.opening().text.starts_with(['#', '{']))
    };
    Ok(Cursor::new(text)
        .and_then(|mut cursor| read_fleet(&mut cursor, wanted))
        .map_err(|error| error.with_hint(hint()))?)
}

pub(super) fn default_name(agent: usize) -> String {
    format!("agent{agent}")
}

fn read_fleet(cursor: &mut Cursor<'_>, wanted: Option<usize>) -> Result<Fleet, InputError> {
    let (top, mut grid, mut agents) = (cursor.place, None, None);
    cursor.keys(|cursor, key| match key {
        "map" => read_map(cursor).map(|map| grid = Some(map)),
        "agents" => read_agents(cursor, wanted).map(|list| agents = Some(list)),
        _ => cursor.skip(),
    })?;
    cursor.finish()?;
    let missing = |key| cursor.error_at(top, format!("the key `{key}` is missing"));
    let (grid, agents) = (
        grid.ok_or_else(|| missing("map"))?,
        agents.ok_or_else(|| missing("agents"))?,
    );

    let pair = |agent: usize, end| {
        if end == End::Start {
            agents[agent].start
        } else {
            agents[agent].goal
        }
    };
    let cells = |end| {
        (0..agents.len())
            .map(|agent| pair(agent, end).0)
            .map(|[x, y]| Cell::clamped(x, y))
            .collect()
    };
    let puzzle =
        MapfPuzzle::new(grid.clone(), cells(End::Start), cells(End::Goal)).map_err(|error| {
            let (agent, end, fault) = match error {
                PuzzleError::NotFree { piece, end, cell } if grid.contains(cell) => {
                    (piece, end, "is an obstacle".into())
                }
                PuzzleError::NotFree { piece, end, .. } => (piece, end, "is off the map".into()),
                PuzzleError::Shared {
                    pieces: [first, second],
                    end,
                    ..
                } => (
                    second,
                    end,
                    format!("is also that of `{}`", agents[first].name),
                ),
                _ => return cursor.error_at(top, error.to_string()),
            };
            cursor.error_at(
                pair(agent, end).1,
                format!("the {end} of `{}` {fault}", agents[agent].name),
            )
        })?;
    Ok(Fleet {
        puzzle,
        names: agents.into_iter().map(|agent| agent.name).collect(),
    })
}

fn read_map(cursor: &mut Cursor<'_>) -> Result<Grid, InputError> {
    let (top, mut size, mut obstacles) = (cursor.place, None, Vec::new());
    cursor.keys(|cursor, key| match key {
        "dimensions" => read_size(cursor).map(|sides| size = Some(sides)),
        "obstacles" => cursor.items(|cursor| {
            cursor
                .pair()
                .map(|([x, y], _)| obstacles.push(Cell::clamped(x, y)))
        }),
        _ => cursor.skip(),
    })?;
    let [width, height] =
        size.ok_or_else(|| cursor.error_at(top, "the key `dimensions` is missing"))?;
    let open = Grid::from_fn(width, height, |_| true);
    let mut free = vec![true; open.area()];
    obstacles
        .iter()
        .filter(|&&cell| open.contains(cell))
        .for_each(|&cell| free[open.index(cell)] = false);
    Ok(Grid::from_fn(width, height, |cell| free[open.index(cell)]))
}

fn read_size(cursor: &mut Cursor<'_>) -> Result<[u16; 2], InputError> {
    let ([width, height], place) = cursor.pair()?;
    if width.min(height) < 1 {
        return Err(cursor.error_at(place, "a map needs at least one row and one column"));
    }
    if width.max(height) > i64::from(MapfPuzzle::MAX_SIDE) {
        let cause =
            format!("the map is {width} x {height}, past the limit of 2048 x 2048 for a board");
        return Err(cursor.error_at(place, cause));
    }
    Ok([width as u16, height as u16])
}

fn read_agents(cursor: &mut Cursor<'_>, wanted: Option<usize>) -> Result<Vec<Agent>, InputError> {
    let (top, mut agents) = (cursor.place, Vec::new());
    cursor.items(|cursor| match agents.len() {
        count if Some(count) == wanted => cursor.skip(),
        MapfPuzzle::MAX_PIECES => {
            Err(cursor.error_at(cursor.place, "this agent is past the limit of 10000 pieces"))
        }
        count => read_agent(cursor, count).map(|agent| agents.push(agent)),
    })?;
    match wanted.filter(|&wanted| wanted > agents.len()) {
        Some(wanted) => Err(cursor.error_at(
            top,
            format!(
                "{wanted} agents were asked for, but the file has {}",
                agents.len()
            ),
        )),
        None => Ok(agents),
    }
}

fn read_agent(cursor: &mut Cursor<'_>, number: usize) -> Result<Agent, InputError> {
    let (top, mut name, mut start, mut goal, mut hint) =
        (cursor.place, default_name(number), None, None, None);
    cursor.keys(|cursor, key| match key {
        "name" => cursor.string().map(|text| name = text.into()),
        "start" => cursor.pair().map(|pair| start = Some(pair)),
        "goal" => cursor.pair().map(|pair| goal = Some(pair)),
        "potentialGoals" => cursor
            .skip()
            .map(|()| hint = Some("`potentialGoals` asks for tasks to be assigned")),
        _ => cursor.skip(),
    })?;
    let missing = |key| {
        cursor
            .error_at(top, format!("the key `{key}` is missing"))
            .with_hint(hint)
    };
    Ok(Agent {
        name,
        start: start.ok_or_else(|| missing("start"))?,
        goal: goal.ok_or_else(|| missing("goal"))?,
    })
}
