//! Reads what is on the page into puzzles, with the command's messages.

use halfway::format::record::{PuzzleReader, Record};
use halfway::format::{Format, ReadError, ghosts, jump, movingai, solitaire, yaml};
use halfway::{MapfPuzzle, Objective, Puzzle};
use serde::{Deserialize, Serialize};

/// The page holds every answer at once.
const MAX_CASES: usize = 1000;

#[derive(Deserialize)]
pub struct Draft {
    text: String,
    name: String,
    map: String,
    #[serde(rename = "mapName")]
    map_name: String,
    agents: Option<usize>,
    strict: bool,
    objective: String,
    following: bool,
    rotation: bool,
    interchangeable: bool,
}

#[derive(Serialize)]
pub struct Refusal {
    message: String,
    /// `text` or `map`.
    field: &'static str,
    line: Option<u64>,
}

impl Refusal {
    fn new(field: &'static str, message: impl ToString) -> Self {
        Self {
            message: message.to_string(),
            field,
            line: None,
        }
    }

    fn of(field: &'static str, file: &str, error: impl Into<ReadError>) -> Self {
        match error.into() {
            ReadError::Input(error) => Self {
                line: Some(error.line()),
                ..Self::new(field, format!("error: {}", error.report(file)))
            },
            error => Self::new(field, error),
        }
    }
}

pub struct Input {
    pub format: Format,
    /// The cases before any error.
    pub records: Vec<Record>,
    pub error: Option<Refusal>,
    pub warnings: Vec<String>,
}

impl Input {
    pub fn read(draft: &Draft) -> Self {
        let awaits_scenario = draft.text.trim().is_empty() && !draft.map.trim().is_empty();
        let mut input = Self {
            format: match Format::of_text(&draft.text) {
                _ if awaits_scenario => Format::Scenario,
                format => format,
            },
            records: Vec::new(),
            error: None,
            warnings: Vec::new(),
        };
        input.error = if awaits_scenario {
            Some(Refusal::new("text", "Drop or paste this map's scenario."))
        } else {
            input.fill(draft).err()
        };
        input
    }

    fn fill(&mut self, draft: &Draft) -> Result<(), Refusal> {
        let text = draft.text.as_bytes();
        let refused = |error: ReadError| Refusal::of("text", &draft.name, error);
        let (mut source, mut names) = (vec![("file", &draft.name)], Vec::new());
        let puzzles: Box<dyn Iterator<Item = Result<Puzzle, ReadError>>> = match self.format {
            Format::Solitaire => Box::new(
                solitaire::Reader::new(text)
                    .strict(draft.strict)
                    .map(|it| Ok(it?.into())),
            ),
            Format::Jump => one(jump::read(text).map_err(refused)?),
            Format::Record => Box::new(PuzzleReader::new(text)),
            Format::Yaml => {
                let fleet = yaml::read(text, draft.agents).map_err(refused)?;
                (source, names) = (vec![("scenario", &draft.name)], fleet.names);
                one(fleet.puzzle)
            }
            Format::Scenario => {
                source = vec![("scenario", &draft.name), ("map", &draft.map_name)];
                one(self.place_on_map(draft)?)
            }
            Format::Map => {
                return Err(Refusal::new(
                    "text",
                    "This is a map, which needs a scenario.",
                ));
            }
            _ => Box::new(
                ghosts::Reader::new(text)
                    .strict(draft.strict)
                    .map(|it| Ok(it?.into())),
            ),
        };
        for (case, puzzle) in (1..).zip(puzzles) {
            if self.records.len() == MAX_CASES {
                self.warnings.push(format!(
                    "Only the first {MAX_CASES} cases are taken. The command has no such limit."
                ));
                break;
            }
            let mut record = Record::unsolved(match puzzle.map_err(refused)? {
                // A record has rules of its own.
                Puzzle::Mapf(puzzle) if self.format != Format::Record => {
                    under_rules(puzzle, draft)?.into()
                }
                puzzle => puzzle,
            });
            record.source = (source.iter())
                .map(|&(role, name)| (role.into(), name.clone()))
                .collect();
            (record.case, record.names) = (Some(case), names.clone());
            self.records.push(record);
        }
        if self.records.is_empty() {
            return Err(Refusal::new("text", "There is no puzzle here yet."));
        }
        if draft.strict && matches!(self.format, Format::Ghosts | Format::Solitaire) {
            let (most, warning) = ghosts::TOO_MANY_CASES;
            let is_over = self.format == Format::Ghosts && self.records.len() > most;
            self.warnings.push(format!(
                "These cases keep the statement's promises{}.",
                if is_over {
                    format!(", but {warning}")
                } else {
                    String::new()
                }
            ));
        }
        Ok(())
    }

    fn place_on_map(&mut self, draft: &Draft) -> Result<MapfPuzzle, Refusal> {
        let refused = |error: ReadError| Refusal::of("text", &draft.name, error);
        let scenario =
            movingai::Scenario::read(draft.text.as_bytes(), draft.agents).map_err(refused)?;
        let named = scenario.map_name().map_err(|error| refused(error.into()))?;
        if draft.map.trim().is_empty() {
            return Err(Refusal::new(
                "map",
                format!("This scenario needs its map, {named:.80}. Drop or paste it here."),
            ));
        }
        let grid = movingai::read_map(draft.map.as_bytes())
            .map_err(|error| Refusal::of("map", &draft.map_name, error))?;
        let stem = |name: &str| {
            name.rsplit(['/', '\\'])
                .next()
                .map(|name| name.trim_end_matches(".map").to_owned())
        };
        if draft.map_name.ends_with(".map") && stem(named) != stem(&draft.map_name) {
            self.warnings.push(format!(
                "The map is {}, but the scenario names {named:.80}.",
                draft.map_name
            ));
        }
        self.warnings.extend(
            scenario
                .size_warning(&grid)
                .map(|it| it.report(&draft.name)),
        );
        scenario.puzzle(grid).map_err(|error| refused(error.into()))
    }
}

fn one(puzzle: impl Into<Puzzle>) -> Box<dyn Iterator<Item = Result<Puzzle, ReadError>>> {
    Box::new(std::iter::once(Ok(puzzle.into())))
}

fn under_rules(puzzle: MapfPuzzle, draft: &Draft) -> Result<MapfPuzzle, Refusal> {
    let objective = Objective::ALL
        .iter()
        .find(|it| it.name() == draft.objective)
        .ok_or_else(|| Refusal::new("text", "There is no such objective."))?;
    let one_kind = std::iter::repeat_n("a", puzzle.starts().len());
    let puzzle = puzzle
        .with_objective(*objective)
        .with_following(draft.following)
        .with_rotation(draft.rotation);
    if draft.interchangeable {
        return puzzle
            .with_kinds(one_kind)
            .map_err(|error| Refusal::new("text", error));
    }
    Ok(puzzle)
}
