//! Loads a MovingAI scenario together with its map, or a YAML file that holds both.

use std::path::{Path, PathBuf};

use crate::format::movingai::{Scenario, read_map};
use crate::format::{InputError, yaml};
use crate::{Grid, MapfPuzzle};

use super::args::RuleArgs;
use super::exit::Failure;
use super::input::Input;
use super::memory;
use super::process::Process;

/// A parsed scenario takes up to this many times the size of its text.
const GROWTH: usize = 3;

pub struct Loaded {
    pub puzzle: MapfPuzzle,
    /// The map file that was used.
    pub map: Option<String>,
    /// The agents' names, if they have any.
    pub names: Vec<String>,
}

pub fn load(
    input: &Input<'_>,
    map: Option<&Path>,
    agents: Option<usize>,
    memory_limit: Option<usize>,
    process: &'static Process,
) -> Result<Loaded, Failure> {
    let max_bytes = memory::for_input(memory_limit, GROWTH);
    let extension = input
        .path
        .and_then(Path::extension)
        .unwrap_or_default()
        .to_ascii_lowercase();
    if extension == "yaml" || extension == "yml" {
        if map.is_some() {
            return Err(Failure::BadInput(format!(
                "{} holds its own map, so --map is not taken",
                input.name
            )));
        }
        let fleet = input.read(process, max_bytes, |source| yaml::read(source, agents))?;
        return Ok(Loaded {
            puzzle: fleet.puzzle,
            map: None,
            names: fleet.names,
        });
    }
    let scenario = input.read(process, max_bytes, |source| Scenario::read(source, agents))?;
    let folder = input.path.and_then(Path::parent).unwrap_or(Path::new(""));
    let path = map.map_or_else(|| find_map(&scenario, folder), |map| Ok(map.to_owned()));
    let path = path.map_err(|error| input.failure(error.into()))?;
    let map = Input::new(Some(&path));
    let grid = map.read(process, None, |source| read_map(source))?;
    let (puzzle, doubts) =
        place_on_map(&scenario, &input.name, grid, map.path).map_err(Failure::BadInput)?;
    doubts.iter().for_each(|doubt| process.console.warn(doubt));
    Ok(Loaded {
        puzzle,
        map: Some(map.name),
        names: Vec::new(),
    })
}

/// The agents of the scenario `file` on `grid`, and any signs that `map` is the wrong file.
pub fn place_on_map(
    scenario: &Scenario,
    file: &str,
    grid: Grid,
    map: Option<&Path>,
) -> Result<(MapfPuzzle, Vec<String>), String> {
    let other_map = map.and_then(|path| mismatch(scenario, path));
    let other_size = scenario.size_warning(&grid).map(|it| it.report(file));
    let doubts = other_map.into_iter().chain(other_size);
    match scenario.puzzle(grid) {
        Ok(puzzle) => Ok((puzzle, doubts.collect())),
        // A wrong map is the likelier cause, so it comes first.
        Err(error) => Err(Vec::from_iter(doubts.chain([error.report(file)])).join("\n")),
    }
}

pub fn under_rules(puzzle: MapfPuzzle, rules: &RuleArgs) -> Result<MapfPuzzle, Failure> {
    let one_kind = std::iter::repeat_n("a", puzzle.starts().len());
    let puzzle = puzzle
        .with_following(!rules.no_following)
        .with_rotation(!rules.no_rotation);
    if !rules.interchangeable {
        return Ok(puzzle);
    }
    puzzle
        .with_kinds(one_kind)
        .map_err(|error| Failure::BadInput(error.to_string()))
}

/// The name may carry folders from the machine on which the scenario was made.
fn file_name(name: &str) -> &str {
    name.rsplit(['/', '\\']).next().unwrap_or(name)
}

fn mismatch(scenario: &Scenario, map: &Path) -> Option<String> {
    let (named, used) = (scenario.map_name().ok()?, map.to_string_lossy());
    let stem = |name| file_name(name).trim_end_matches(".map");
    (stem(named) != stem(&used))
        .then(|| format!("--map {used} is not the map that the scenario names, {named:?}"))
}

/// Looks for the scenario's map in and near its `folder`.
pub fn find_map(scenario: &Scenario, folder: &Path) -> Result<PathBuf, InputError> {
    let name = scenario.map_name()?;
    let suffixes = if name.ends_with(".map") {
        &[""][..]
    } else {
        &["", ".map"]
    };
    let mut places = Vec::new();
    for name in [name, file_name(name)]
        .iter()
        .flat_map(|name| suffixes.iter().map(move |end| format!("{name}{end}")))
    {
        for place in ["", "maps", "../maps"].map(|place| folder.join(place).join(&name)) {
            if place.is_file() {
                return Ok(place);
            }
            let place = place.display().to_string();
            if !places.contains(&place) {
                places.push(place);
            }
        }
    }
    Err(scenario.error_at_map_name(&format!(
        "this map is at none of {}; give its path with --map",
        places.join(", ")
    )))
}
