//! Exit codes, and the failures that end a run early.

use std::io;
use std::process::ExitCode;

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

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        exit.code().into()
    }
}

#[derive(Debug)]
pub enum Failure {
    /// Bad input or usage, or a file that could not be read or written.
    BadInput(String),
    /// Standard output could not be written.
    Output(io::Error),
    Internal(String),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}
