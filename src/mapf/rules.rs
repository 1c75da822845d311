//! The rules, stated once for all the solvers: a move uses resources, and none may be used twice in a
//! step. Only the ban on rings is not about pairs. Lanes are in the graph, and kinds in the goals.
//!
//! The checker states them again, on its own. The tuned tables of `small/` and `many/routing/`
//! lay these same resources out for vectors, and are tested against this file.

use crate::board::Node;
use crate::model::MapfPuzzle;

/// Each is stricter than the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rules {
    #[default]
    Standard,
    NoRotation,
    NoFollowing,
}

/// What one agent does in one step. A wait goes from a node to itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Move {
    pub from: Node,
    pub to: Node,
}

/// Something that only one agent can use in a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Resource {
    /// Standing there at the step's end; or, without following, at its start.
    Cell(Node),
    /// Passing between two neighbours, either way. The lower comes first.
    Edge(Node, Node),
}

impl Rules {
    pub fn of(puzzle: &MapfPuzzle) -> Self {
        match (puzzle.following(), puzzle.rotation()) {
            (true, true) => Self::Standard,
            (true, false) => Self::NoRotation,
            (false, _) => Self::NoFollowing,
        }
    }

    /// The steps for which an agent holds a cell after it has left.
    #[inline(always)]
    pub fn headway(self) -> u32 {
        u32::from(self == Self::NoFollowing)
    }

    #[inline(always)]
    pub fn resources(self, Move { from, to }: Move) -> impl Iterator<Item = Resource> {
        let passage = match self {
            Self::Standard | Self::NoRotation => Resource::Edge(from.min(to), from.max(to)),
            Self::NoFollowing => Resource::Cell(from),
        };
        std::iter::once(Resource::Cell(to)).chain((from != to).then_some(passage))
    }

    /// The nodes and times at which the agents that fight over `resource`, in the step that ends at `time`, stand.
    #[inline(always)]
    pub fn places(self, resource: Resource, time: usize) -> impl Iterator<Item = (Node, usize)> {
        let (first, second) = match resource {
            Resource::Cell(node) => (
                node,
                (self == Self::NoFollowing && time > 1).then_some((node, time - 1)),
            ),
            Resource::Edge(low, high) => (low, Some((high, time))),
        };
        std::iter::once((first, time)).chain(second)
    }

    /// Whether two moves share a resource. It is spelled out for speed.
    #[inline(always)]
    pub fn conflict(self, first: Move, second: Move) -> bool {
        let (leads, follows) = (first.from == second.to, first.to == second.from);
        first.to == second.to
            || if self == Self::NoFollowing {
                leads || follows || first.from == second.from
            } else {
                leads && follows
            }
    }

    /// Whether `step` closes a ring that no resource forbids. `onward` says where the agent on a node goes.
    #[inline(always)]
    pub fn closes_ring(self, step: Move, onward: impl Fn(Node) -> Option<Node>) -> bool {
        if self != Self::NoRotation || step.from == step.to {
            return false;
        }
        // The queue may run into a wait or another ring, which a landmark finds (Brent's method).
        let (mut here, mut landmark, mut steps) = (step.to, step.to, 0u32);
        while let Some(next) = onward(here).filter(|&next| next != landmark) {
            if next == step.from {
                return true;
            }
            (here, steps) = (next, steps + 1);
            if steps.is_power_of_two() {
                landmark = here;
            }
        }
        false
    }
}

#[test]
fn moves_conflict_just_where_they_share_a_resource() {
    let moves = Vec::from_iter((0..16).map(|both| Move {
        from: both / 4,
        to: both % 4,
    }));
    for rules in [Rules::Standard, Rules::NoRotation, Rules::NoFollowing] {
        for (&first, &second) in moves
            .iter()
            .flat_map(|first| moves.iter().map(move |second| (first, second)))
        {
            let shares = rules
                .resources(first)
                .any(|own| rules.resources(second).any(|theirs| own == theirs));
            assert_eq!(
                rules.conflict(first, second),
                shares,
                "{rules:?} {first:?} {second:?}"
            );
        }
    }
}
