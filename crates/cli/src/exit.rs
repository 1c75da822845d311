//! Exit codes, and the failures that end a run early.

use std::io;

/// How a run ends. Where several apply, the later one here wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Decided,
    FaultFound,
    Unproved,
    NoPlan,
    BadInput,
    Internal,
    Signal(u8),
}

impl Exit {
    pub fn code(self) -> u8 {
        match self {
            Self::Decided => 0,
            Self::FaultFound => 1,
            Self::BadInput => 2,
            Self::Unproved => 3,
            Self::NoPlan => 4,
            Self::Internal => 70,
            Self::Signal(number) => 128 + number,
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// Bad input or usage, or a file that could not be read or written.
    #[error("{0}")]
    BadInput(String),
    /// Standard output could not be written.
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    #[error("internal fault, please report it: {0}")]
    Internal(String),
}

impl Failure {
    pub fn exit(&self) -> Exit {
        if matches!(self, Self::Internal(_)) {
            Exit::Internal
        } else {
            Exit::BadInput
        }
    }

    /// Then the reader has all that it wants, and nothing is wrong.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe)
    }
}
