//! Loads a MovingAI scenario together with its map.

use std::path::{Path, PathBuf};

use halfway::MapfPuzzle;
use halfway::format::movingai::{Scenario, read_map};

use crate::console::Console;
use crate::exit::Failure;
use crate::input::Input;

/// The puzzle, and the name of the map file that was used.
pub fn load(
    input: &Input<'_>,
    map: Option<&Path>,
    agents: Option<usize>,
    console: &Console,
) -> Result<(MapfPuzzle, String), Failure> {
    let scenario = input.read(console, |source| Scenario::read(source, agents))?;
    let map = match map {
        Some(map) => map.to_owned(),
        None => find_map(&scenario, input.folder()).map_err(|error| input.failure(error.into()))?,
    };
    let map = Input::new(Some(&map));
    let grid = map.read(console, |source| read_map(source))?;
    let puzzle = scenario.puzzle(grid).map_err(|error| input.failure(error.into()))?;
    Ok((puzzle, map.name))
}

fn find_map(scenario: &Scenario, folder: &Path) -> Result<PathBuf, halfway::format::InputError> {
    let name = scenario.map_name()?;
    // The name may carry folders from the machine on which the scenario was made.
    let file_name = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let names = std::iter::once(name).chain((file_name != name).then_some(file_name));
    let places: Vec<PathBuf> =
        names.flat_map(|name| ["", "maps", "../maps"].map(|place| folder.join(place).join(name))).collect();
    places.iter().find(|place| place.is_file()).cloned().ok_or_else(|| {
        let tried: Vec<_> = places.iter().map(|place| place.display().to_string()).collect();
        scenario.error_at_map_name(&format!("this map is at none of {}; give its path with --map", tried.join(", ")))
    })
}
