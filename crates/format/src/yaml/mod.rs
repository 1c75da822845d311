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
mod events;
pub(super) mod schedule;
mod strays;

use std::io::Read;

use cursor::{Cursor, Pair, read_document};
use halfway_model::prelude::*;
use halfway_model::{Cell, End, Grid, MapfPuzzle};
use strays::Strays;

use super::instance::{Wanted, too_many};
use super::lookalike::Format;
use super::rows::BOARD_LIMIT;
use super::{InputError, ReadError, placement};

/// A puzzle whose agents have names.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fleet {
    /// The puzzle.
    pub puzzle: MapfPuzzle,
    /// A name for each agent. One that the file does not name is `agent0`, `agent1` and so on.
    pub names: Vec<String>,
    /// What was ignored: unknown keys, and obstacles outside the map.
    pub warnings: Vec<InputError>,
}

struct Agent {
    name: String,
    /// The start and the goal.
    ends: [Pair; 2],
}

/// Reads the map, and the first `agents` agents or all of them. Obstacles anywhere but in
/// `map.obstacles` are an error, since a plan could go through them.
pub fn read(input: impl Read, agents: Option<usize>) -> Result<Fleet, ReadError> {
    Ok(read_wanted(input, Wanted::first(agents))?.0)
}

/// Also says how many agents are left out.
pub(crate) fn read_wanted(input: impl Read, wanted: Wanted) -> Result<(Fleet, usize), ReadError> {
    let ((puzzle, agents, left_out), warnings) =
        read_document(input, Format::Yaml, wanted.room, |cursor| {
            let (grid, agents, left_out) = read_instance(cursor, wanted)?;
            Ok((place(cursor, grid, &agents)?, agents, left_out))
        })?;
    let fleet = Fleet {
        puzzle,
        names: agents.into_iter().map(|agent| agent.name).collect(),
        warnings,
    };
    Ok((fleet, left_out))
}

pub(super) fn default_name(agent: usize) -> String {
    format!("agent{agent}")
}

fn cell_of(([x, y], _): Pair) -> Cell {
    Cell::clamped(x, y)
}

fn read_instance(
    cursor: &mut Cursor<'_>,
    wanted: Wanted,
) -> Result<(Grid, Vec<Agent>, usize), InputError> {
    let (top, strays) = (cursor.next.place, &mut Strays::default());
    let (mut grid, mut agents) = (None, None);
    cursor.keys(|cursor, key| match key {
        "map" => read_map(cursor, strays).map(|map| grid = Some(map)),
        "roadmap" => Err(cursor.error_at(cursor.key_place, "a `roadmap` is not read")),
        "agents" => read_agents(cursor, wanted, strays).map(|list| agents = Some(list)),
        _ => strays.pass_unknown(cursor, key),
    })?;
    let grid = grid.ok_or_else(|| cursor.missing(top, "map"))?;
    let (agents, left_out) = agents.ok_or_else(|| cursor.missing(top, "agents"))?;
    strays.refuse(cursor)?;
    Ok((grid, agents, left_out))
}

fn place(cursor: &Cursor<'_>, grid: Grid, agents: &[Agent]) -> Result<MapfPuzzle, InputError> {
    placement::place(
        grid,
        agents.iter().map(|agent| agent.ends.map(cell_of)),
        "a cell is [x, y], where x is the column",
        |agent| format!("`{:.80}`", agents[agent].name),
        |agent, end, cause| {
            cursor.error_at(agents[agent].ends[usize::from(end == End::Goal)].1, cause)
        },
    )
}

fn read_map(cursor: &mut Cursor<'_>, strays: &mut Strays) -> Result<Grid, InputError> {
    let (top, mut size, mut obstacles) = (cursor.next.place, None, Vec::new());
    let mut list_place = top;
    cursor.keys(|cursor, key| match key {
        "dimensions" => read_size(cursor).map(|sides| size = Some(sides)),
        "obstacles" => {
            list_place = cursor.key_place;
            cursor.items(|cursor| {
                cursor.claim(size_of::<Cell>())?;
                cursor.pair().map(|pair| obstacles.push(cell_of(pair)))
            })
        }
        _ => strays.pass_unknown(cursor, key),
    })?;
    let [width, height] = size.ok_or_else(|| cursor.missing(top, "dimensions"))?;
    let is_outside = |cell: &&Cell| cell.x >= width || cell.y >= height;
    if let outside @ 1.. = obstacles.iter().filter(is_outside).count() {
        let cause = format!(
            "the map is {width} wide and {height} high, so {outside} of these obstacles lie outside it, and are ignored"
        );
        cursor.warn(list_place, cause);
    }
    Ok(Grid::from_fn(width, height, |_| true).without(obstacles))
}

fn read_size(cursor: &mut Cursor<'_>) -> Result<[u16; 2], InputError> {
    let ([width, height], place) = cursor.pair()?;
    if width.min(height) < 1 {
        return Err(cursor.error_at(place, "a map needs at least one row and one column"));
    }
    if width.max(height) > i64::from(MapfPuzzle::MAX_SIDE) {
        let cause = format!("the map is {width} x {height}, past the limit of {BOARD_LIMIT}");
        return Err(cursor.error_at(place, cause));
    }
    Ok([width as u16, height as u16])
}

/// Those that are wanted, and the number of the others.
fn read_agents(
    cursor: &mut Cursor<'_>,
    wanted: Wanted,
    strays: &mut Strays,
) -> Result<(Vec<Agent>, usize), InputError> {
    let (top, mut agents, mut left_out) = (cursor.next.place, Vec::new(), 0);
    cursor.items(|cursor| match agents.len() {
        count if Some(count) == wanted.agents => strays.pass(cursor).map(|()| left_out += 1),
        MapfPuzzle::MAX_PIECES => Err(too_many(|cause| cursor.error_at(cursor.next.place, cause))),
        count => read_agent(cursor, count, strays).map(|agent| agents.push(agent)),
    })?;
    wanted.out_of(agents.len() + left_out, |it| cursor.error_at(top, it))?;
    Ok((agents, left_out))
}

fn read_agent(
    cursor: &mut Cursor<'_>,
    number: usize,
    strays: &mut Strays,
) -> Result<Agent, InputError> {
    let (top, mut name) = (cursor.next.place, default_name(number));
    let (mut start, mut goal, mut hint) = (None, None, None);
    cursor.keys(|cursor, key| match key {
        "name" => {
            let text = cursor.string()?;
            cursor.claim(text.len()).map(|()| name = text.into())
        }
        "start" => cursor.pair().map(|pair| start = Some(pair)),
        "goal" => cursor.pair().map(|pair| goal = Some(pair)),
        _ => {
            if key == "potentialGoals" {
                hint = Some("`potentialGoals` asks for tasks to be assigned");
            }
            strays.pass_unknown(cursor, key)
        }
    })?;
    let missing = |key| cursor.missing(top, key).with_hint(hint);
    let ends = [
        start.ok_or_else(|| missing("start"))?,
        goal.ok_or_else(|| missing("goal"))?,
    ];
    Ok(Agent { name, ends })
}
