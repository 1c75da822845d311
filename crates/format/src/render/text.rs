//! Plans as text, in the names and coordinates of the input that the puzzle came from.

use std::fmt::Display;
use std::io::{self, Write};

use halfway_model::prelude::*;
use halfway_model::{Cell, Plan, Proof, Puzzle, Solution, Status};

/// More pieces than this are counted, and not listed.
const MAX_NAMED: usize = 12;

/// How an input format names its pieces and cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notation {
    /// Pieces by number and cells as `(x,y)`, all from 0, as in records.
    Numbers,
    /// Pieces by letter, and cells as `(x,y)` from 0.
    Ghosts,
    /// Cells as `(row,column)` from 1.
    Solitaire,
}

impl Notation {
    /// A proof in words.
    pub fn proof(self, proof: &Proof) -> String {
        match proof {
            Proof::Search => "exact search".into(),
            Proof::Formula { .. } => "a SAT solver's refusal of any shorter plan".into(),
            Proof::Walls => "counting the pieces and goals in each part of the board".into(),
            Proof::Distance(piece) => {
                format!("the distance of {} {}", self.noun(), self.piece(*piece))
            }
            Proof::Group(pieces) => format!("exact search over {} alone", self.group(pieces)),
            Proof::Cut { pieces, .. } => format!(
                "a cut: of {} {}s, at most {} can be home in time",
                pieces.len(),
                self.noun(),
                pieces.len().saturating_sub(1)
            ),
            Proof::Bottleneck { cells, pieces, .. } => {
                let cells = cells
                    .iter()
                    .map(|&cell| self.cell(cell))
                    .collect::<Vec<_>>()
                    .join(" or ");
                format!(
                    "counting the {pieces} {}s that must pass {cells}",
                    self.noun()
                )
            }
            _ => "another argument".into(),
        }
    }

    /// Why a puzzle of so many `pieces`, which is unsolvable by `proof`, has no plan.
    pub fn impossibility(self, proof: &Proof, pieces: usize) -> String {
        match proof {
            Proof::Distance(piece) => format!(
                "{} {} cannot reach its goal",
                self.noun(),
                self.piece(*piece)
            ),
            Proof::Group(group) => {
                format!(
                    "{} cannot all reach their goals, even with the others gone",
                    self.group(group)
                )
            }
            Proof::Cut { pieces, .. } if pieces.len() > 1 => format!(
                "{} {}s can reach fewer than {0} goals of their kind",
                pieces.len(),
                self.noun()
            ),
            Proof::Cut { pieces, .. } if let [piece] = pieces[..] => {
                self.impossibility(&Proof::Distance(piece), 1)
            }
            _ if pieces == 1 => self.impossibility(&Proof::Distance(0), pieces),
            _ if pieces <= MAX_NAMED => {
                format!(
                    "{} cannot all reach their goals",
                    self.group(&Vec::from_iter(0..pieces))
                )
            }
            _ => format!("the {pieces} {}s cannot all reach their goals", self.noun()),
        }
    }

    fn group(self, pieces: &[usize]) -> String {
        let mut names: Vec<_> = pieces.iter().map(|&piece| self.piece(piece)).collect();
        let last = names.pop().unwrap_or_default();
        format!("{}s {} and {last}", self.noun(), names.join(", "))
    }

    fn noun(self) -> &'static str {
        if self == Self::Ghosts {
            "ghost"
        } else {
            "agent"
        }
    }

    fn piece(self, piece: usize) -> String {
        match ('a'..='z').nth(piece) {
            Some(letter) if self == Self::Ghosts => letter.into(),
            _ => piece.to_string(),
        }
    }

    pub(super) fn cell(self, cell: Cell) -> String {
        match self {
            Self::Solitaire => format!("({},{})", u32::from(cell.y) + 1, u32::from(cell.x) + 1),
            Self::Numbers | Self::Ghosts => cell.to_string(),
        }
    }
}

/// What a front end also asks of it.
#[easy_ext::ext(NotationExt)]
pub impl Notation {
    /// The line that a judge expects.
    fn answer(self, solution: &Solution, max_moves: Option<u32>) -> String {
        let (status, length) = (solution.status, solution.length());
        std::fmt::from_fn(move |output| match (self, status, length) {
            (Self::Solitaire, _, Some(_)) => output.write_str("YES"),
            (Self::Solitaire, Status::OverMaxMoves | Status::Unsolvable, _) => {
                output.write_str("NO")
            }
            (_, Status::Optimal, Some(length)) => length.fmt(output),
            (_, Status::Unsolvable, _) => output.write_str("-1"),
            (_, Status::OverMaxMoves, _) => write!(output, ">{}", max_moves.unwrap_or_default()),
            _ => output.write_str("?"),
        })
        .to_string()
    }
}

/// Writes a plan that has passed the checker. Every line is indented.
pub fn write_plan(
    mut output: impl Write,
    puzzle: &Puzzle,
    plan: &Plan,
    notation: Notation,
) -> io::Result<()> {
    match puzzle.family() {
        Family::Mapf(_) if notation == Notation::Ghosts => write_steps(&mut output, plan, notation),
        Family::Mapf(_) => write_routes(&mut output, plan, notation),
        Family::Jump(puzzle) => write_moves(&mut output, puzzle.kinds(), plan, notation),
    }
}

/// A line for each step and a column for each piece.
fn write_steps(output: &mut impl Write, plan: &Plan, notation: Notation) -> io::Result<()> {
    let Some(mut before) = plan.positions().next() else {
        return Ok(());
    };
    let widest = plan
        .positions()
        .flatten()
        .fold(Cell::default(), |most, cell| {
            Cell::new(most.x.max(cell.x), most.y.max(cell.y))
        });
    let width = "right ".len() + notation.cell(widest).len();
    let mut write_row = |label: String, columns: Vec<String>| {
        let row: String = columns
            .iter()
            .map(|column| format!("   {column:width$}"))
            .collect();
        writeln!(output, "  {label:>4}{}", row.trim_end())
    };
    write_row(
        "step".into(),
        (0..before.len())
            .map(|piece| format!("{:6}(x,y)", notation.piece(piece)))
            .collect(),
    )?;
    for (step, after) in plan.positions().enumerate() {
        let entry = |(&from, &to)| {
            format!(
                "{:6}{}",
                if step == 0 {
                    "start"
                } else {
                    Cell::action_to(from, to)
                },
                notation.cell(to)
            )
        };
        write_row(
            step.to_string(),
            before.iter().zip(after).map(entry).collect(),
        )?;
        before = after;
    }
    Ok(())
}

/// A line for each piece, with runs of one action joined.
fn write_routes(output: &mut impl Write, plan: &Plan, notation: Notation) -> io::Result<()> {
    for piece in 0..plan.pieces() {
        let route = plan.route_to_arrival(piece);
        let actions: Vec<_> = route
            .windows(2)
            .map(|step| step[0].action_to(step[1]))
            .collect();
        let arrival = actions.len();
        let [start, goal] = [0, arrival].map(|time| notation.cell(route[time]));
        write!(
            output,
            "  {} {}: from {start}",
            notation.noun(),
            notation.piece(piece)
        )?;
        for run in actions.chunk_by(|first, second| first == second) {
            write!(output, ", {} {}", run[0], run.len())?;
        }
        writeln!(output, "; on {goal} from step {arrival}")?;
    }
    Ok(())
}

/// A line for each step, jump or chain of jumps.
fn write_moves(
    output: &mut impl Write,
    kinds: &[char],
    plan: &Plan,
    notation: Notation,
) -> io::Result<()> {
    let mut chains = plan.hops();
    for (number, (before, after)) in (1..).zip(plan.positions().zip(plan.positions().skip(1))) {
        let chain = chains.as_mut().and_then(Iterator::next);
        for ((&from, to), kind) in before
            .iter()
            .zip(after)
            .zip(kinds)
            .filter(|((from, to), _)| from != to)
        {
            let hops = chain.unwrap_or(std::slice::from_ref(to));
            let is_step = from.x.abs_diff(to.x).max(from.y.abs_diff(to.y)) == 1;
            let piece = if notation == Notation::Solitaire {
                String::new()
            } else {
                format!("{kind} ")
            };
            let landings: Vec<_> = hops.iter().map(|&cell| notation.cell(cell)).collect();
            let verb = if is_step { "steps" } else { "jumps" };
            writeln!(
                output,
                "  {number:>2}. {piece}{} {verb} to {}",
                notation.cell(from),
                landings.join(", then ")
            )?;
        }
    }
    Ok(())
}
