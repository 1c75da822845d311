//! What may be believed of a record that was brought in.

use halfway::format::record::Record;
use halfway::{Limits, Objective, Status, check};

/// A record that claims no more than was checked, or else shows its fault.
pub struct Checked {
    pub record: Record,
    /// What the check found, in words.
    pub finding: String,
    /// Whether its bounds had to be dropped.
    pub is_doubted: bool,
    is_proved: bool,
}

impl Checked {
    pub fn new(record: &Record, limits: &Limits) -> Self {
        let Record { puzzle, claim, .. } = record;
        let kept = |finding: &str, is_proved| Self {
            record: record.clone(),
            finding: finding.into(),
            is_doubted: false,
            is_proved,
        };
        if check::claim(puzzle, claim).is_err() {
            return kept("The record fails its check. Solve starts afresh.", false);
        }
        let proof = match &record.certificate {
            None => Err("it has no proof".into()),
            Some(Err(_)) => Err("its proof cannot be read".into()),
            Some(Ok(proof)) => {
                check::certificate(puzzle, claim, proof, limits).map_err(|error| error.to_string())
            }
        };
        match proof {
            Ok(()) => kept("From the record, which is checked: its proof holds.", true),
            Err(cause) => Self {
                record: doubted(record),
                finding: format!(
                    "The record's bound is not taken, since {cause}. Solve looks for a proof."
                ),
                is_doubted: true,
                is_proved: false,
            },
        }
    }

    /// Whether no search could better it. What holds only for plans up to some length does not settle that.
    pub fn is_final(&self) -> bool {
        let Record { puzzle, claim, .. } = &self.record;
        let is_narrowed =
            puzzle.objective() == Objective::SumOfCosts && claim.sum_horizon.is_some();
        self.is_proved
            && (claim.status == Status::Unsolvable
                || claim.status == Status::Optimal && !is_narrowed)
    }
}

/// The record with its plan, and no bound. A faulty one stays as it is, to be shown as faulty.
pub fn doubted(record: &Record) -> Record {
    let mut record = record.clone();
    if check::claim(&record.puzzle, &record.claim).is_ok() {
        let claim = &mut record.claim;
        claim.status = match claim.length {
            None => Status::Unknown,
            Some(0) => Status::Optimal,
            Some(_) => Status::Feasible,
        };
        let counts_sum = record.puzzle.objective() != Objective::Makespan;
        (claim.lower_bound, claim.sum_horizon) = (Some(0), None);
        claim.sum_lower_bound = counts_sum.then_some(0);
        record.certificate = None;
    }
    record
}
