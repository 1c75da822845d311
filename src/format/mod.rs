//! Readers and writers of the file formats, one module each.
//!
//! Every reader takes text as people save it: UTF-8 or UTF-16, with or without a byte-order mark,
//! with any line ends, and with non-breaking spaces for spaces. Readers of several cases are
//! iterators that read no further than the case they return, and end after their first error.

mod error;
pub mod ghosts;
pub mod jump;
mod lines;
mod lookalike;
pub mod movingai;
pub mod paths;
pub mod record;
pub mod solitaire;
mod words;

pub use error::{InputError, ReadError};
