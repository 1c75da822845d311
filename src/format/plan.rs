//! A plan from a file of either kind that holds one.

use std::io::{self, Read};

use super::lines::{Lines, PUZZLE_LINE};
use super::{InputError, ReadError, paths, record};
use crate::model::Plan;

/// Enough to hold the first character of a file that begins with some blank lines.
const OPENING_BYTES: u64 = 4096;

/// Reads the plan of a [paths](paths::read) file, or of the first [record](mod@record). It is unchecked.
pub fn read_plan(mut input: impl Read) -> Result<Plan, ReadError> {
    let mut opening = Vec::new();
    input
        .by_ref()
        .take(OPENING_BYTES)
        .read_to_end(&mut opening)?;
    let (mut lines, mut is_record) = (Lines::new(&opening[..], PUZZLE_LINE), None);
    while is_record.is_none()
        && let Some(line) = lines.next()?
    {
        is_record = line
            .text
            .trim_start()
            .chars()
            .next()
            .map(|first| first == '{');
    }
    let input = io::Cursor::new(&opening).chain(input);
    if is_record != Some(true) {
        return paths::read(input);
    }
    let plan = record::Reader::new(input)
        .next()
        .transpose()?
        .and_then(|record| record.claim.plan);
    plan.ok_or_else(|| InputError::new(lines.last().number, "this record has no plan").into())
}
