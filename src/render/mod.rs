//! Plans and proofs, written out for people. The wording and the look may change between releases.

mod html;
mod scene;
mod svg;
mod text;
mod track;

pub use html::write_html;
pub use svg::write_svg;
pub use text::{Notation, write_plan};
