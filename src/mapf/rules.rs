//! The rules, stated once for all the solvers: a move uses resources, and none may be used twice in a step.
//!
//! The checker states them again, on its own. The tuned tables of `small/` and `many/negotiation/`
//! lay these same resources out for vectors, and are tested against this file.

use crate::board::Node;

/// What one agent does in one step. A wait goes from a node to itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Move {
    pub from: Node,
    pub to: Node,
}

/// Something that only one agent can use in a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Resource {
    /// Standing there at the step's end.
    Cell(Node),
    /// Passing between two neighbours, either way. The lower comes first.
    Edge(Node, Node),
}

impl Resource {
    /// A node that every move which uses this starts or ends on.
    #[inline(always)]
    pub fn node(self) -> Node {
        match self {
            Self::Cell(node) | Self::Edge(_, node) => node,
        }
    }
}

impl Move {
    #[inline(always)]
    pub fn resources(self) -> impl Iterator<Item = Resource> {
        let Self { from, to } = self;
        std::iter::once(Resource::Cell(to))
            .chain((from != to).then_some(Resource::Edge(from.min(to), from.max(to))))
    }

    #[inline(always)]
    pub fn conflicts_with(self, other: Self) -> bool {
        self.resources()
            .any(|own| other.resources().any(|theirs| own == theirs))
    }
}
