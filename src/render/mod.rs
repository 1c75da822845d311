//! Plans and proofs, written out for people. The wording and layout may change between releases.

mod text;

pub use text::{Notation, write_plan};
