//! Writes `.scen` files.

use std::io::{self, Write};

use halfway_model::MapfPuzzle;
use halfway_model::prelude::*;

/// Writes a scenario for the map file `map_name`. An agent's length is its distance in four
/// directions, or 0 if it cannot arrive, and its bucket is a quarter of that. Where the agents times
/// the map's area pass 2^30, measuring would take minutes, and the length disregards walls.
pub fn write_scenario(
    mut output: impl Write,
    map_name: &str,
    puzzle: &MapfPuzzle,
) -> io::Result<()> {
    if map_name.trim().is_empty() || map_name.contains(char::is_control) {
        return Err(io::Error::new(
            io::ErrorKind::InvalidInput,
            format!("a scenario cannot name the map {map_name:?}"),
        ));
    }
    let (width, height) = (puzzle.grid().width(), puzzle.grid().height());
    let is_measured = puzzle.grid().area().saturating_mul(puzzle.starts().len()) <= 1 << 30;
    // A scenario has no kinds, so each length is to the agent's own goal.
    let plain = MapfPuzzle::new(
        puzzle.grid().clone(),
        puzzle.starts().to_vec(),
        puzzle.goals().to_vec(),
    );
    let distances = (plain.ok().filter(|_| is_measured))
        .map(|it| halfway_mapf::distances(&it, &halfway_search::Limits::new()));
    let distances = distances.transpose().map_err(io::Error::other)?;
    writeln!(output, "version 1")?;
    for (agent, (&start, &goal)) in puzzle.starts().iter().zip(puzzle.goals()).enumerate() {
        let length =
            (distances.as_ref()).map_or(start.manhattan(goal), |it| it[agent].unwrap_or(0));
        let cells = format!("{}\t{}\t{}\t{}", start.x, start.y, goal.x, goal.y);
        // One write for each row, so that output which is cut off ends with a whole one.
        output.write_all(
            format!(
                "{}\t{map_name}\t{width}\t{height}\t{cells}\t{length}.00000000\n",
                length / 4
            )
            .as_bytes(),
        )?;
    }
    Ok(())
}
