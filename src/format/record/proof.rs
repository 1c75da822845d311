//! The `proof` of a record.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::lists::{Pieces, Short, Xy};
use crate::format::InputError;
use crate::format::passage::Passage;
use crate::model::{Certificate, Proof};

/// An argument for each bound, under that bound's own key.
#[derive(Deserialize, Serialize)]
#[serde(expecting = "a proof, which is a JSON object")]
pub(super) struct ProofFields {
    lower_bound: Argument,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(expecting = "an argument, which is a JSON object")]
struct Argument {
    by: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    piece: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pieces: Option<Pieces<usize>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cells: Option<Pieces<Xy>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<usize>,
}

impl ProofFields {
    /// For a puzzle of so many `pieces`.
    pub fn of(certificate: Certificate, pieces: usize) -> Self {
        let by = |name: &str| Argument { by: name.into(), ..Argument::default() };
        let lower_bound = match certificate.lower_bound {
            Proof::Search => Argument { pieces: Some(Short((0..pieces).collect())), ..by("search") },
            Proof::Group(pieces) => Argument { pieces: Some(Short(pieces)), ..by("search") },
            Proof::Distance(piece) => Argument { piece: Some(piece), ..by("distance") },
            Proof::Walls => by("walls"),
            Proof::Bottleneck { cells, pieces } => {
                Argument { cells: Some(Pieces::of(&cells)), count: Some(pieces), ..by("bottleneck") }
            }
        };
        Self { lower_bound }
    }
}

/// Reads `text`, which is part of `object`, for a puzzle of so many `pieces`.
pub(super) fn read<'a>(object: Passage<'a>, text: &'a RawValue, pieces: usize) -> Result<Certificate, InputError> {
    let ProofFields { lower_bound: argument } = object.parse_part("proof", text.get())?;
    let lower_bound = match (&*argument.by, argument.piece, argument.pieces, argument.cells.zip(argument.count)) {
        ("search", _, Some(Short(named)), _) if named.iter().copied().eq(0..pieces) => Proof::Search,
        ("search", _, Some(Short(named)), _) => Proof::Group(named),
        ("distance", Some(piece), ..) => Proof::Distance(piece),
        ("walls", ..) => Proof::Walls,
        ("bottleneck", .., Some((cells, pieces))) => Proof::Bottleneck { cells: cells.cells(), pieces },
        (by, ..) => {
            return Err(
                object.error_at_key("proof", format!("the argument \"{by:.80}\" is unknown, or lacks its keys"))
            );
        }
    };
    Ok(lower_bound.into())
}
