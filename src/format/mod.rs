//! Readers and writers of the file formats, one module each.
//!
//! Every reader takes text as people save it: UTF-8, or UTF-16 with its byte-order mark, with any
//! line ends, and with non-breaking spaces for spaces. Readers of several cases are iterators that
//! read no further than the case they return, and end after their first error.

mod error;
pub mod export;
pub mod ghosts;
pub mod jump;
mod lines;
mod lookalike;
pub mod movingai;
mod passage;
pub mod paths;
mod plan;
pub mod record;
pub mod solitaire;
mod statement;
mod wording;
mod words;
pub mod yaml;

pub use error::{InputError, ReadError};
#[doc(hidden)]
pub use lookalike::Format;
pub use plan::read_plan;
