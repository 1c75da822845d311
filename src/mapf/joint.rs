//! The general exact search: breadth-first, over the positions of all the pieces together.
//!
//! It knows the rules only through `rules.rs`. It is the textbook method, and the reference for all the others.

use std::marker::PhantomData;

use smallvec::SmallVec;

use super::packing::{Packed, append_digit};
use super::rules::Move;
use crate::board::{Graph, Node};
use crate::limits::Budget;
use crate::model::{Finding, MapfPuzzle, Options, Plan};
use crate::search::{Outcome, Ranking, Sink, Space};

/// Up to this many pieces, expanding a state needs no heap.
const FEW_PIECES: usize = 8;

pub(super) fn solve(puzzle: &MapfPuzzle, options: &Options, budget: &Budget) -> Finding {
    let graph = match Graph::new(puzzle.grid(), budget) {
        Ok(graph) => graph,
        Err(reason) => return Finding::stopped(reason, 0),
    };
    let (starts, goals) = (
        graph.nodes_of(puzzle.starts()),
        graph.nodes_of(puzzle.goals()),
    );
    let outcome = search(&graph, &starts, &goals, None, options, budget);
    Finding::of_search(outcome, |path| {
        Plan::new(
            path.iter()
                .map(|nodes| nodes.iter().map(|&node| graph.cell(node))),
        )
    })
}

/// For each piece, every node's distance to its goal; and the same to its start.
pub(super) struct Distances(pub [Vec<Vec<u32>>; 2]);

/// Searches with the narrowest state that holds the pieces.
pub(super) fn search(
    graph: &Graph,
    starts: &[Node],
    goals: &[Node],
    reach: Option<&Distances>,
    options: &Options,
    budget: &Budget,
) -> Outcome<Vec<Node>> {
    let fits_a_number = (graph.len() as u64)
        .checked_pow(starts.len() as u32)
        .is_some();
    let search = if fits_a_number {
        search_packed::<u64>
    } else {
        search_packed::<Box<[Node]>>
    };
    search(graph, starts, goals, reach, options, budget)
}

fn search_packed<P: Packed>(
    graph: &Graph,
    starts: &[Node],
    goals: &[Node],
    reach: Option<&Distances>,
    options: &Options,
    budget: &Budget,
) -> Outcome<Vec<Node>> {
    let (base, pieces) = (graph.len() as u32, starts.len());
    let space = Joint {
        graph,
        pieces,
        reach,
        ranks: u64::from(base).checked_pow(pieces as u32),
        state: PhantomData,
    };
    options
        .search(&space, budget)
        .shortest([P::pack(starts, base)], [P::pack(goals, base)])
        .map(|state| {
            let mut nodes: Vec<Node> = state.unpack_backward(base).take(pieces).collect();
            nodes.reverse();
            nodes
        })
}

struct Joint<'a, P> {
    graph: &'a Graph,
    pieces: usize,
    reach: Option<&'a Distances>,
    ranks: Option<u64>,
    state: PhantomData<P>,
}

/// One piece's part in the step that is being put together.
#[derive(Clone, Copy, Default)]
struct Choice<'a> {
    from: Node,
    to: Node,
    untried: &'a [Node],
    earlier: Chosen,
}

/// Where the pieces that have chosen will go.
#[derive(Clone, Copy, Default)]
struct Chosen {
    digits: u64,
    /// The filter bits of their resources, which rule out most conflicts at a glance.
    filter: u64,
}

#[inline(always)]
fn filter_bit(node: Node) -> u64 {
    1 << (node % 64)
}

/// What the steps from one state have in common.
struct Expansion<'a> {
    graph: &'a Graph,
    /// For each piece, every node's distance to the far end; empty if nothing is pruned.
    to_go: &'a [Vec<u32>],
    moves_left: u32,
    base: u32,
}

impl Expansion<'_> {
    /// Sends `piece` to `to`, unless that conflicts with an earlier piece's move.
    #[inline(always)]
    fn choose(
        &self,
        choices: &mut [Choice],
        piece: usize,
        to: Node,
        earlier: Chosen,
    ) -> Option<Chosen> {
        let step = Move {
            from: choices[piece].from,
            to,
        };
        let filter = step
            .resources()
            .fold(0, |filter, resource| filter | filter_bit(resource.node()));
        let conflicts = earlier.filter & filter != 0
            && choices[..piece].iter().any(|other| {
                step.conflicts_with(Move {
                    from: other.from,
                    to: other.to,
                })
            });
        choices[piece].to = to;
        let chosen = Chosen {
            digits: append_digit(earlier.digits, to, self.base),
            filter: earlier.filter | filter,
        };
        (!conflicts
            && self
                .to_go
                .get(piece)
                .is_none_or(|to_go| to_go[to as usize] <= self.moves_left))
        .then_some(chosen)
    }

    /// Plain loops for the last three pieces, which is where nearly all the time goes.
    #[inline(always)]
    fn finish_three<P: Packed>(
        &self,
        choices: &mut [Choice],
        first: usize,
        earlier: Chosen,
        next: &mut impl Sink<P>,
    ) {
        let [firsts, seconds, thirds] = [0, 1, 2].map(|later| choices[first + later].untried);
        let near_third = self
            .graph
            .padded_moves(choices[first + 2].from)
            .iter()
            .fold(0, |filter, &node| filter | filter_bit(node));
        for &to in firsts {
            let Some(earlier) = self.choose(choices, first, to, earlier) else {
                continue;
            };
            for &to in seconds {
                let Some(earlier) = self.choose(choices, first + 1, to, earlier) else {
                    continue;
                };
                let before_third = || choices[..first + 2].iter().map(|choice| choice.to);
                if self.to_go.is_empty() && earlier.filter & near_third == 0 {
                    next.push_all(thirds.iter().map(|&to| {
                        P::new(
                            append_digit(earlier.digits, to, self.base),
                            before_third().chain([to]),
                        )
                    }));
                    continue;
                }
                for &to in thirds {
                    let Some(all) = self.choose(choices, first + 2, to, earlier) else {
                        continue;
                    };
                    next.push(P::new(all.digits, choices.iter().map(|choice| choice.to)));
                }
                // A search that takes turns with others must count its work closely.
                if !self.to_go.is_empty() && next.is_stopped() {
                    return;
                }
            }
        }
    }
}

impl<'a, P: Packed> Joint<'a, P> {
    /// Pushes every legal choice of one move for each piece, counting through them like an odometer.
    #[inline(never)]
    fn steps(&self, state: &P, backward: bool, next: &mut impl Sink<P>) {
        let pruning = self
            .reach
            .and_then(|reach| Some((&reach.0[usize::from(backward)][..], next.moves_left()?)));
        let (to_go, moves_left) = pruning.unwrap_or_default();
        let expansion = Expansion {
            graph: self.graph,
            to_go,
            moves_left,
            base: self.graph.len() as u32,
        };
        let begin = |choices: &mut [Choice<'a>]| {
            for (choice, from) in choices
                .iter_mut()
                .rev()
                .zip(state.unpack_backward(expansion.base))
            {
                (choice.from, choice.untried) = (from, self.graph.moves(from));
            }
        };
        if self.pieces == 3 {
            // The contest's size, with every index a constant.
            let mut choices = [Choice::default(); 3];
            begin(&mut choices);
            return expansion.finish_three(&mut choices, 0, Chosen::default(), next);
        }
        let mut choices =
            SmallVec::<[Choice; FEW_PIECES]>::from_elem(Choice::default(), self.pieces);
        begin(&mut choices);
        self.count_through(&expansion, &mut choices, next);
    }

    fn count_through(
        &self,
        expansion: &Expansion<'_>,
        choices: &mut [Choice<'a>],
        next: &mut impl Sink<P>,
    ) {
        let mut piece = 0;
        while let Some(choice) = choices.get_mut(piece) {
            let earlier = choice.earlier;
            let Some(&to) = choice.untried.split_off_first() else {
                // Asked on every way back, since dead ends can go on for ever without a push.
                if piece == 0 || next.is_stopped() {
                    return;
                }
                choice.untried = self.graph.moves(choice.from);
                piece -= 1;
                continue;
            };
            match (
                expansion.choose(choices, piece, to, earlier),
                self.pieces - piece - 1,
            ) {
                (None, _) => {}
                (Some(all), 0) => {
                    next.push(P::new(all.digits, choices.iter().map(|choice| choice.to)))
                }
                (Some(chosen), 3) => expansion.finish_three(choices, piece + 1, chosen, next),
                (Some(chosen), _) => {
                    piece += 1;
                    choices[piece].earlier = chosen;
                }
            }
        }
    }
}

impl<P: Packed> Space for Joint<'_, P> {
    type State = P;
    const REVERSIBLE: bool = true;

    #[inline(always)]
    fn successors(&self, state: &P, next: &mut impl Sink<P>) {
        self.steps(state, false, next);
    }

    #[inline(always)]
    fn predecessors(&self, state: &P, previous: &mut impl Sink<P>) {
        self.steps(state, true, previous);
    }

    fn ranking(&self) -> Option<&impl Ranking<P>> {
        self.ranks.and(Some(self))
    }

    fn heap_bytes(&self, state: &P) -> usize {
        state.heap_bytes()
    }
}

/// A position that is packed as a number is its own rank.
impl<P: Packed> Ranking<P> for Joint<'_, P> {
    fn count(&self) -> u64 {
        self.ranks.unwrap_or(0)
    }

    fn rank(&self, state: &P) -> u64 {
        state.number().unwrap_or(0)
    }

    fn unrank(&self, rank: u64) -> P {
        P::new(rank, std::iter::empty())
    }
}
