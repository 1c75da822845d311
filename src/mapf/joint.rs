//! The textbook method: breadth-first search over the positions of all the pieces together.

use std::marker::PhantomData;

use super::packing::Packed;
use crate::board::{Graph, Node};
use crate::model::{Algorithm, Finding, MapfPuzzle, Options, Plan};
use crate::search::{Budget, Outcome, Ranking, Search, Sink, Space};

/// Up to this many pieces, expanding a state needs no heap.
const FEW_PIECES: usize = 8;

pub(super) fn solve(puzzle: &MapfPuzzle, options: &Options, budget: &Budget) -> Finding {
    let graph = match Graph::new(puzzle.grid(), budget) {
        Ok(graph) => graph,
        Err(reason) => return Finding::stopped(reason, 0),
    };
    let (starts, goals) = (graph.nodes_of(puzzle.starts()), graph.nodes_of(puzzle.goals()));
    let outcome = search(&graph, &starts, &goals, &Anywhere, options, budget);
    Finding::of_search(outcome, |path| Plan::new(path.iter().map(|nodes| nodes.iter().map(|&node| graph.cell(node)))))
}

/// Where a piece can still be on a path that ends in time.
pub(super) trait Reach: Sync {
    /// Whether [`allows`](Self::allows) can be false.
    const PRUNES: bool;

    /// Whether `piece` on `node` can be at its goal, or its start if `backward`, in `moves`.
    fn allows(&self, backward: bool, piece: usize, node: Node, moves: u32) -> bool;
}

struct Anywhere;

impl Reach for Anywhere {
    const PRUNES: bool = false;

    fn allows(&self, _: bool, _: usize, _: Node, _: u32) -> bool {
        true
    }
}

/// Searches with the narrowest state that holds the pieces.
pub(super) fn search(
    graph: &Graph,
    starts: &[Node],
    goals: &[Node],
    reach: &impl Reach,
    options: &Options,
    budget: &Budget,
) -> Outcome<Vec<Node>> {
    let positions = (graph.len() as u128).checked_pow(starts.len() as u32);
    let search = match positions.map(u64::try_from) {
        Some(Ok(_)) => search_packed::<u64, _>,
        Some(Err(_)) => search_packed::<u128, _>,
        None => search_packed::<Box<[Node]>, _>,
    };
    search(graph, starts, goals, reach, options, budget)
}

fn search_packed<P: Packed, R: Reach>(
    graph: &Graph,
    starts: &[Node],
    goals: &[Node],
    reach: &R,
    options: &Options,
    budget: &Budget,
) -> Outcome<Vec<Node>> {
    let (base, pieces) = (graph.len() as u32, starts.len());
    let space = Joint { graph, pieces, reach, ranks: u64::from(base).checked_pow(pieces as u32), state: PhantomData };
    let mut search = Search::new(&space)
        .within(budget, options.limits.max_moves)
        .threads(options.threads)
        .on_progress(|progress| options.report(progress));
    if options.algorithm == Algorithm::Bfs {
        search = search.one_way();
    }
    search.shortest([P::pack(starts, base)], [P::pack(goals, base)]).map(|state| {
        let mut nodes = vec![0; pieces];
        state.unpack(base, &mut nodes);
        nodes
    })
}

struct Joint<'a, P, R> {
    graph: &'a Graph,
    pieces: usize,
    reach: &'a R,
    ranks: Option<u64>,
    state: PhantomData<P>,
}

impl<P: Packed, R: Reach> Joint<'_, P, R> {
    /// Pushes every legal choice of one move for each piece, counting through them like an odometer.
    #[inline(always)]
    fn steps(&self, state: &P, backward: bool, next: &mut impl Sink<P>) {
        let Some(last) = self.pieces.checked_sub(1) else { return };
        let base = self.graph.len() as u32;
        let moves_left = if R::PRUNES { next.moves_left().unwrap_or(u32::MAX) } else { u32::MAX };
        let (mut on_stack, mut on_heap) = ([0; 3 * FEW_PIECES], Vec::new());
        if self.pieces > FEW_PIECES {
            on_heap.resize(3 * self.pieces, 0);
        }
        let scratch = if on_heap.is_empty() { &mut on_stack[..] } else { &mut on_heap[..] };
        let (from, scratch) = scratch.split_at_mut(self.pieces);
        let (to, tried) = scratch.split_at_mut(self.pieces);
        state.unpack(base, from);

        // Pieces before `piece` have chosen; `tried[piece]` of its own moves are used up.
        let mut piece = 0;
        loop {
            let (here, chosen) = (from[piece], &to[..piece]);
            // If an earlier piece comes here, this one may not go where that one came from.
            let exchange = chosen.iter().position(|&node| node == here).map(|other| from[other]);
            let is_legal = |&node: &Node| {
                Some(node) != exchange
                    && chosen.iter().all(|&taken| taken != node)
                    && self.reach.allows(backward, piece, node, moves_left)
            };
            let untried = &self.graph.moves(here)[tried[piece] as usize..];
            if piece == last {
                let others = P::pack(chosen, base);
                untried.iter().filter(|node| is_legal(node)).for_each(|&node| next.push(others.with(node, base)));
            } else if let Some(index) = untried.iter().position(is_legal) {
                to[piece] = untried[index];
                tried[piece] += index as u32 + 1;
                piece += 1;
                continue;
            }
            // Asked on every way back, since dead ends can go on for ever without a push.
            if piece == 0 || next.is_stopped() {
                return;
            }
            tried[piece] = 0;
            piece -= 1;
        }
    }
}

impl<P: Packed, R: Reach> Space for Joint<'_, P, R> {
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

impl<P: Packed, R> Ranking<P> for Joint<'_, P, R> {
    fn count(&self) -> u64 {
        self.ranks.unwrap_or(0)
    }

    fn rank(&self, state: &P) -> u64 {
        state.rank()
    }

    fn unrank(&self, rank: u64) -> P {
        P::from_rank(rank)
    }
}
