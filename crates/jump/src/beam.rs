//! Beam search: each layer keeps only its most promising positions. It finds plans, and proves nothing.

use foldhash::HashSet;
use halfway_search::guide::Side;
use halfway_search::limits::{Budget, Stop};

use super::assignment::Assignment;
use super::cell_set::{CellMap, CellSet, WideSet};
use super::instance::{Instance, Move, occupied};
use super::layout::{Layout, NOWHERE};

/// Potentials are in this many parts of a step.
const SCALE: i32 = 16;

/// The weights of a score, which is lower for better positions.
#[derive(Clone, Copy)]
pub(super) struct Style {
    /// Of the pieces' potentials. The first piece and the last each count for a fifth of the army, which keeps
    /// a ladder ahead and leaves no straggler.
    pub army: i32,
    /// Of the steps in the cheapest assignment of pieces to targets.
    pub assignment: i32,
}

/// What a beam needs in order to go from one end to the other.
struct Course<'a, const WORDS: usize> {
    instance: &'a Instance<'a>,
    layout: Layout<WORDS>,
    /// Where it starts and where it must end, as the cells of each kind.
    ends: [Vec<CellSet<WORDS>>; 2],
    /// The end that it starts from.
    side: Side,
    /// For each kind and cell, a number that falls toward the targets.
    potentials: Vec<Vec<i32>>,
    assignment: Option<Assignment>,
    /// For the board and each of its symmetries, a random word for each kind and cell (Zobrist hashing).
    keys: Vec<Vec<[u64; 256]>>,
}

/// A position, as a move from one in the layer before. The hash breaks ties at random.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    score: i32,
    hash: u64,
    link: Link,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Link {
    parent: u32,
    kind: u8,
    from: u8,
    to: u8,
}

/// The best candidates for one layer.
struct Shortlist {
    candidates: Vec<Candidate>,
    width: usize,
    /// So many others score this or better.
    cutoff: i32,
}

impl Shortlist {
    fn trim(&mut self) {
        self.candidates.sort_unstable();
        self.candidates.dedup_by_key(|candidate| candidate.hash);
        self.candidates.truncate(self.width);
        if self.candidates.len() == self.width {
            self.cutoff = self.candidates[self.width - 1].score;
        }
    }
}

/// A plan of at most `longest` moves, if a beam of this width finds one. The ends must differ. The seed
/// breaks ties, and chooses the end to start from.
pub(super) fn search(
    instance: &Instance<'_>,
    (style, width): (Style, usize),
    longest: u32,
    seed: u64,
    budget: &Budget,
) -> Result<Option<Vec<Move>>, Stop> {
    match instance.layout.cells.len() {
        ..=128 => Course::<2>::new(instance, seed).search(style, width, longest, budget),
        _ => Course::<4>::new(instance, seed).search(style, width, longest, budget),
    }
}

impl<'a, const WORDS: usize> Course<'a, WORDS> {
    fn new(instance: &'a Instance<'a>, seed: u64) -> Self {
        let side = [Side::Forward, Side::Backward][seed as usize % 2];
        let (layout, mut rng) = (&instance.layout, fastrand::Rng::with_seed(seed));
        let [sources, targets] = [side, side.other()].map(|side| &instance.ends[side as usize]);
        let potentials = sources
            .iter()
            .zip(targets)
            .map(|(&sources, &targets)| potentials(layout, sources, targets));
        let mut keys = vec![Vec::from_iter(
            sources.iter().map(|_| std::array::from_fn(|_| rng.u64(..))),
        )];
        for symmetry in &instance.symmetries.merging {
            let mapped = |keys: &[u64; 256], symmetry: &CellMap| {
                symmetry.map(|cell| keys[usize::from(cell)])
            };
            keys.push(keys[0].iter().map(|keys| mapped(keys, symmetry)).collect());
        }
        Self {
            instance,
            layout: Layout::new(instance.puzzle),
            ends: [sources, targets].map(|end| end.iter().map(|cells| cells.resized()).collect()),
            side,
            potentials: potentials.collect(),
            assignment: Assignment::new(layout, targets, CellSet::EMPTY),
            keys,
        }
    }

    fn search(
        &self,
        style: Style,
        width: usize,
        longest: u32,
        budget: &Budget,
    ) -> Result<Option<Vec<Move>>, Stop> {
        let (mut lease, mut meter) = (budget.empty_lease(), budget.meter());
        let (pieces, kinds) = (self.instance.puzzle.starts().len(), self.potentials.len());
        let work = pieces
            * if style.assignment > 0 {
                12 + pieces.min(24)
            } else {
                12
            };
        // The positions of the newest layer, end to end; and how each layer's were reached.
        let (mut positions, mut links) = (self.ends[0].clone(), Vec::new());
        let mut seen = HashSet::from_iter(self.hashes(&positions).min());
        let mut shortlist = Shortlist {
            candidates: Vec::new(),
            width,
            cutoff: 0,
        };
        let (mut best, mut patience, mut spare) = (i32::MAX, 0, Vec::new());
        while links.len() < longest as usize {
            shortlist.cutoff = i32::MAX;
            for (parent, position) in positions.chunks(kinds).enumerate() {
                meter.spend(work as u64)?;
                if let Some(last) = self.last_move(position) {
                    return Ok(Some(self.moves(&links, parent, last)));
                }
                lease.reserve(&mut shortlist.candidates, pieces * self.layout.cells.len())?;
                self.expand(position, parent as u32, style, &seen, &mut shortlist);
                if shortlist.candidates.len() > 2 * width {
                    shortlist.trim();
                }
            }
            shortlist.trim();
            // A beam that gets no better in as many layers as the board has cells is stuck.
            match shortlist.candidates.first() {
                Some(first) if first.score < best => {
                    (best, patience) = (first.score, self.layout.cells.len())
                }
                Some(_) if patience > 0 => patience -= 1,
                _ => break,
            }
            let count = shortlist.candidates.len();
            lease.grow(count * (size_of::<Link>() + 3 * size_of::<u64>()))?;
            seen.try_reserve(count).or(Err(Stop::Memory))?;
            seen.extend(shortlist.candidates.iter().map(|candidate| candidate.hash));
            let layer = Vec::from_iter(
                shortlist
                    .candidates
                    .drain(..)
                    .map(|candidate| candidate.link),
            );
            spare.clear();
            lease.reserve(&mut spare, count * kinds)?;
            for link in &layer {
                let moved = spare.len() + usize::from(link.kind);
                spare.extend_from_slice(&positions[link.parent as usize * kinds..][..kinds]);
                spare[moved] = spare[moved]
                    ^ CellSet::single(link.from.into())
                    ^ CellSet::single(link.to.into());
            }
            std::mem::swap(&mut positions, &mut spare);
            links.push(layer);
        }
        Ok(None)
    }

    /// Adds the moves from `position` that make the cut, and lead to no position that an earlier layer kept.
    fn expand(
        &self,
        position: &[CellSet<WORDS>],
        parent: u32,
        style: Style,
        seen: &HashSet<u64>,
        shortlist: &mut Shortlist,
    ) {
        let pieces = || {
            position
                .iter()
                .enumerate()
                .flat_map(|(kind, cells)| cells.map(move |cell| (cell, kind)))
        };
        // The two lowest potentials and the two highest, so that any one piece can be left out.
        let (mut sum, mut low, mut high) = (0, [i32::MAX; 2], [i32::MIN; 2]);
        for potential in pieces().map(|(cell, kind)| self.potentials[kind][cell]) {
            sum += potential;
            low = [low[0].min(potential), low[1].min(low[0].max(potential))];
            high = [high[0].max(potential), high[1].max(high[0].min(potential))];
        }
        let (occupied, hashes) = (
            occupied(position),
            smallvec::SmallVec::<[u64; 12]>::from_iter(self.hashes(position)),
        );
        let count = self.instance.puzzle.starts().len() as i32;
        let mut judge = |(from, kind): (usize, usize), assignment: &dyn Fn(usize) -> i32| {
            let (potentials, own) = (&self.potentials[kind], self.potentials[kind][from]);
            let (first, last) = (
                low[usize::from(own == low[0])],
                high[usize::from(own == high[0])],
            );
            for to in self
                .layout
                .destinations((from, kind), self.side, occupied, || position[kind])
            {
                let new = potentials[to];
                let score = style.army
                    * (5 * (sum - own + new) + count * (first.min(new) + last.max(new)))
                    + style.assignment * 5 * SCALE * assignment(to);
                if score >= shortlist.cutoff {
                    continue;
                }
                let moved = hashes
                    .iter()
                    .zip(&self.keys)
                    .map(|(hash, keys)| hash ^ keys[kind][from] ^ keys[kind][to]);
                if let Some(hash) = moved.min().filter(|hash| !seen.contains(hash)) {
                    let link = Link {
                        parent,
                        kind: kind as u8,
                        from: from as u8,
                        to: to as u8,
                    };
                    shortlist.candidates.push(Candidate { score, hash, link });
                }
            }
        };
        match self.assignment.as_ref().filter(|_| style.assignment > 0) {
            Some(assignment) => assignment.for_each_piece(position, &mut judge),
            None => pieces().for_each(|piece| judge(piece, &|_| 0)),
        }
    }

    /// Of `position` and its images. Symmetric positions have the same least one.
    fn hashes(&self, position: &[CellSet<WORDS>]) -> impl Iterator<Item = u64> {
        let of_kind = |hash, (cells, keys): (&CellSet<WORDS>, &[u64; 256])| {
            cells.fold(hash, |hash, cell| hash ^ keys[cell])
        };
        self.keys
            .iter()
            .map(move |keys| position.iter().zip(keys).fold(0, of_kind))
    }

    /// The move from `position` to the far end, if there is one.
    fn last_move(&self, position: &[CellSet<WORDS>]) -> Option<Move> {
        let targets = &self.ends[1];
        let mut unfinished = (0..position.len()).filter(|&kind| position[kind] != targets[kind]);
        let kind = unfinished.next().filter(|_| unfinished.next().is_none())?;
        let mut astray = position[kind] & !targets[kind];
        let from = astray.next().filter(|_| astray == CellSet::EMPTY)?;
        let destinations =
            self.layout
                .destinations((from, kind), self.side, occupied(position), || {
                    position[kind]
                });
        Some((from, (destinations & targets[kind]).next()?))
    }

    /// The plan through the newest layer's position at `place`, from the start to the goal.
    fn moves(&self, links: &[Vec<Link>], mut place: usize, last: Move) -> Vec<Move> {
        let mut moves = vec![last];
        for layer in links.iter().rev() {
            moves.push((layer[place].from.into(), layer[place].to.into()));
            place = layer[place].parent as usize;
        }
        match self.side {
            Side::Forward => moves.reverse(),
            Side::Backward => moves
                .iter_mut()
                .for_each(|(from, to)| std::mem::swap(from, to)),
        }
        moves
    }
}

/// How far each cell lies from the front of `targets`, less how far from the back of `sources`, in parts of a step. That
/// falls evenly along the way, and is level across it. No cell that is not a target is as low as one that is.
fn potentials(layout: &Layout<4>, sources: WideSet, targets: WideSet) -> Vec<i32> {
    let steps_from =
        |cells: WideSet| Vec::from_iter(cells.map(|cell| layout.distances(cell, CellSet::EMPTY)));
    let mean = |tables: &[Vec<u8>], cell: usize| {
        let steps = tables
            .iter()
            .map(|steps| steps[cell])
            .filter(|&steps| steps != NOWHERE)
            .map(i32::from);
        SCALE * steps.clone().sum::<i32>() / steps.count().max(1) as i32
    };
    let farthest = |cells: WideSet, tables: &[Vec<u8>]| {
        let most = cells.map(|cell| mean(tables, cell)).max();
        steps_from(
            cells
                .filter(|&cell| Some(mean(tables, cell)) == most)
                .collect(),
        )
    };
    let to_targets = steps_from(targets);
    let (back, front) = (
        farthest(sources, &to_targets),
        farthest(targets, &steps_from(sources)),
    );
    let slope = |cell| (mean(&front, cell) - mean(&back, cell)) / 2;
    let highest_target = targets.map(slope).max().unwrap_or(0);
    let potential = |cell: usize| match to_targets.iter().map(|steps| i32::from(steps[cell])).min()
    {
        Some(steps @ 1..) => slope(cell).max(highest_target + steps * SCALE / 4),
        _ => slope(cell),
    };
    (0..layout.cells.len()).map(potential).collect()
}
