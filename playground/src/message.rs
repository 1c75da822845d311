//! What the page says of its input: the command's messages, with advice in the page's own words.

use halfway::format::{InputError, ReadError};
use halfway_format::frontend::prelude::*;
use halfway_format::frontend::{Dialect, Format};
use serde::Serialize;

const PAGE: Dialect = Dialect {
    reader: |format| match format {
        Format::Map => Some("which belongs under Map"),
        Format::Scenario => Some("which belongs under Puzzle"),
        _ => None,
    },
    setting: |name, value| match name {
        "agents" => format!("{value} under Agents"),
        _ => "Open files".into(),
    },
};

#[derive(Serialize)]
pub struct Refusal {
    pub message: String,
    /// The name of the control.
    field: &'static str,
    line: Option<u64>,
}

impl Refusal {
    pub fn new(field: &'static str, message: impl ToString) -> Self {
        Self {
            message: message.to_string(),
            field,
            line: None,
        }
    }

    pub fn of(field: &'static str, file: &str, error: impl Into<ReadError>) -> Self {
        match error.into() {
            ReadError::Input(error) => Self {
                line: Some(error.line()),
                ..Self::new(field, format!("error: {}", error.report_in(file, &PAGE)))
            },
            error => Self::new(field, error),
        }
    }
}

#[derive(Serialize)]
pub struct Warning {
    /// For beside the answer.
    pub brief: String,
    pub full: String,
}

impl Warning {
    pub fn new(words: String) -> Self {
        Self {
            brief: words.clone(),
            full: words,
        }
    }

    pub fn of(file: &str, error: &InputError) -> Self {
        let report = error.report_in(file, &PAGE);
        let heading = report.lines().next().unwrap_or_default();
        let cause = heading.trim_start_matches(&format!("{file}:{}: ", error.line()));
        Self {
            brief: format!("Line {}: {cause}.", error.line()),
            full: format!("warning: {report}"),
        }
    }
}
