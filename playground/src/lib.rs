//! What the playground's worker calls. Everything crosses as JSON text, whose types are in `site/worker.js`.

#![cfg(target_family = "wasm")]

mod input;

use std::time::Duration;

use halfway::format::Format;
use halfway::format::record::Record;
use halfway::render::{Notation, write_scene};
use halfway::{Algorithm, Cancel, Effort, Limits, Options, Progress, Solution, Stop};
use serde::Deserialize;
use serde_json::json;
use wasm_bindgen::prelude::*;

use input::Input;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    #[wasm_bindgen(js_name = isStopped)]
    fn is_stopped() -> bool;
    fn report(cost: Option<f64>, bound: f64);
}

/// The judges' limit for Solitaire.
const SOLITAIRE_MOVES: u32 = 8;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Allowance {
    seconds: f64,
    mebibytes: usize,
    max_moves: Option<u32>,
}

/// The puzzles of one input.
#[wasm_bindgen]
pub struct Cases(Input);

#[wasm_bindgen]
impl Cases {
    #[wasm_bindgen(constructor)]
    pub fn new(draft: &str) -> Result<Self, JsError> {
        Ok(Self(Input::read(&serde_json::from_str(draft)?)))
    }

    /// The format, the number of cases, and what is wrong.
    pub fn reading(&self) -> String {
        let Input {
            format,
            records,
            error,
            warnings,
        } = &self.0;
        json!({"format": format, "count": records.len(), "error": error, "warnings": warnings})
            .to_string()
    }

    /// A case for the player, before it is solved.
    pub fn preview(&self, case: usize) -> Result<String, JsError> {
        text_of(|output| write_scene(output, self.case(case)?))
    }

    /// Solves a case on the tuned path.
    pub fn solve(&self, case: usize, allowance: &str) -> Result<String, JsError> {
        let asked = self.case(case)?;
        let (options, max_moves) = self.options(allowance)?;
        let options = options.on_progress(|now: Progress| match now.sum_lower_bound {
            Some(bound) => report(now.best_sum.map(|sum| sum as f64), bound as f64),
            None => report(now.best.map(f64::from), now.lower_bound.into()),
        });
        let solution = halfway::solve(&asked.puzzle, &options)?;
        let line = self.notation().answer(&solution, max_moves).to_string();
        let certificate = solution.certificate();
        let mut figures = self.figures(&solution);
        let mut record = Record::new(asked.puzzle.clone(), solution);
        (record.case, record.certificate) = (asked.case, Some(Ok(certificate)));
        (record.source, record.names) = (asked.source.clone(), asked.names.clone());
        figures["line"] = line.into();
        figures["record"] = text_of(|output| record.write(output))?.into();
        figures["scene"] = text_of(|output| write_scene(output, &record))?.into();
        Ok(figures.to_string())
    }

    /// What one algorithm spends to find the least length of a case.
    pub fn measure(
        &self,
        case: usize,
        algorithm: &str,
        allowance: &str,
    ) -> Result<String, JsError> {
        let algorithm = Algorithm::ALL.iter().find(|it| it.name() == algorithm);
        let algorithm = *algorithm.ok_or_else(|| JsError::new("no such algorithm"))?;
        let (options, _) = self.options(allowance)?;
        let options = options.algorithm(algorithm).effort(Effort::Shortest);
        let puzzle = match self.case(case)?.puzzle.clone() {
            halfway::Puzzle::Mapf(puzzle) => {
                puzzle.with_objective(halfway::Objective::Makespan).into()
            }
            puzzle => puzzle,
        };
        Ok(self
            .figures(&halfway::solve(&puzzle, &options)?)
            .to_string())
    }
}

impl Cases {
    fn case(&self, case: usize) -> std::io::Result<&Record> {
        (self.0.records.get(case)).ok_or_else(|| std::io::Error::other("no such case"))
    }

    /// With the limit on moves that they hold.
    fn options(&self, allowance: &str) -> Result<(Options, Option<u32>), JsError> {
        let Allowance {
            seconds,
            mebibytes,
            max_moves,
        } = serde_json::from_str(allowance)?;
        let limits = Limits::new()
            .time(Duration::try_from_secs_f64(seconds)?)
            .memory(mebibytes.saturating_mul(1 << 20))
            .cancel(Cancel::polling(is_stopped));
        let max_moves =
            max_moves.or((self.0.format == Format::Solitaire).then_some(SOLITAIRE_MOVES));
        let limits = max_moves.into_iter().fold(limits, Limits::max_moves);
        Ok((Options::new().limits(limits), max_moves))
    }

    fn notation(&self) -> Notation {
        match self.0.format {
            Format::Ghosts => Notation::Ghosts,
            Format::Solitaire => Notation::Solitaire,
            _ => Notation::Numbers,
        }
    }

    fn figures(&self, solution: &Solution) -> serde_json::Value {
        let stats = &solution.stats;
        let history = (stats.history.iter()).map(|it| (it.time.as_secs_f64(), it.cost, it.bound));
        json!({
            "length": solution.length(),
            "status": solution.status.name(),
            "stopped": solution.stopped.map(|stop| match stop {
                Stop::Time | Stop::Memory => format!("it met the {stop}"),
                _ => "you stopped it".into(),
            }),
            "proof": self.notation().proof(&solution.proof),
            "states": stats.states,
            "seconds": stats.time.as_secs_f64(),
            "layers": stats.layers.as_ref().map(|it| [&it.forward, &it.backward]),
            "history": Vec::from_iter(history),
        })
    }
}

fn text_of(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> Result<String, JsError> {
    let mut bytes = Vec::new();
    write(&mut bytes)?;
    Ok(String::from_utf8(bytes)?)
}
