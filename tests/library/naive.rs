//! Exhaustive search for agents that move at once, with the rules written straight from the docs.

use std::collections::HashSet;

use halfway::{Arrow, Cell, MapfPuzzle};
use pathfinding::prelude::{bfs, dijkstra};

/// Each agent's cell, and whether it has made its last move.
type Team = Vec<(Cell, bool)>;

fn is_goal(puzzle: &MapfPuzzle, agent: usize, cell: Cell) -> bool {
    let is_like = |other| {
        puzzle
            .kinds()
            .map_or(other == agent, |kinds| kinds[other] == kinds[agent])
    };
    (puzzle.goals().iter().enumerate()).any(|(other, &goal)| goal == cell && is_like(other))
}

fn is_home(puzzle: &MapfPuzzle, team: &Team) -> bool {
    (team.iter().enumerate()).all(|(agent, &(cell, _))| is_goal(puzzle, agent, cell))
}

fn can_step(puzzle: &MapfPuzzle, from: Cell, to: Cell) -> bool {
    let opposes = |cell| match puzzle.grid().arrow(cell) {
        Some(Arrow::Left) => to.x > from.x,
        Some(Arrow::Right) => to.x < from.x,
        Some(Arrow::Up) => to.y > from.y,
        Some(Arrow::Down) => to.y < from.y,
        _ => false,
    };
    to.x.abs_diff(from.x) + to.y.abs_diff(from.y) <= 1 && !opposes(from) && !opposes(to)
}

fn rotates(before: &Team, after: &Team) -> bool {
    let leader_of = |&agent: &usize| {
        (0..before.len()).find(|&other| other != agent && before[other].0 == after[agent].0)
    };
    (0..before.len()).any(|agent| {
        std::iter::successors(Some(agent), leader_of)
            .nth(before.len())
            .is_some()
    })
}

/// Agents are marked as done only if `may_retire`.
fn successors(puzzle: &MapfPuzzle, team: &Team, may_retire: bool) -> Vec<Team> {
    let mut partial = vec![Team::new()];
    for (agent, &(from, is_done)) in team.iter().enumerate() {
        let near = puzzle
            .grid()
            .free_cells()
            .filter(|&to| !is_done && can_step(puzzle, from, to));
        let moves = near
            .filter(|&to| {
                puzzle.following() || to == from || team.iter().all(|&(was, _)| was != to)
            })
            .map(|to| (to, false))
            .chain((may_retire && is_goal(puzzle, agent, from)).then_some((from, true)));
        let extended = moves.flat_map(|own @ (to, _)| {
            let is_clear = move |others: &&Team| {
                others
                    .iter()
                    .zip(team)
                    .all(|(&(is, _), &(was, _))| is != to && (is, was) != (from, to))
            };
            partial
                .iter()
                .filter(is_clear)
                .map(move |others| [&others[..], &[own]].concat())
        });
        partial = extended.collect();
    }
    partial.retain(|next| puzzle.rotation() || !rotates(team, next));
    partial
}

fn first_team(puzzle: &MapfPuzzle) -> Team {
    puzzle.starts().iter().map(|&cell| (cell, false)).collect()
}

/// The number of positions at each distance from the start.
pub fn layer_sizes(puzzle: &MapfPuzzle) -> Vec<u64> {
    let mut seen = HashSet::from([first_team(puzzle)]);
    let layers = std::iter::successors(Some(vec![first_team(puzzle)]), |layer| {
        let next = (layer.iter()).flat_map(|team| successors(puzzle, team, false));
        Some(Vec::from_iter(
            next.filter(|team| seen.insert(team.clone())),
        ))
        .filter(|it| !it.is_empty())
    });
    layers.map(|layer| layer.len() as u64).collect()
}

pub fn least_makespan(puzzle: &MapfPuzzle) -> Option<u32> {
    let steps = |team: &Team| successors(puzzle, team, false);
    bfs(&first_team(puzzle), steps, |team| is_home(puzzle, team)).map(|path| path.len() as u32 - 1)
}

pub fn least_sum(puzzle: &MapfPuzzle, horizon: Option<u32>) -> Option<u64> {
    let steps = |(team, left): &(Team, Option<u32>)| {
        let step = |next: Team| {
            let moving = next.iter().filter(|(_, is_done)| !is_done).count() as u64;
            ((next, left.map(|left| left - 1)), moving)
        };
        let nexts = successors(puzzle, team, true).into_iter();
        Vec::from_iter(nexts.filter(|_| *left != Some(0)).map(step))
    };
    dijkstra(&(first_team(puzzle), horizon), steps, |(team, _)| {
        is_home(puzzle, team)
    })
    .map(|(_, sum)| sum)
}
