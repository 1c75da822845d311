//! The level bound, which holds with chains: a pattern database of exact distances in a simpler puzzle.
//!
//! Parallel lines across the way from start to goal divide the board into *levels*. The simpler puzzle
//! keeps only the level of each piece. There a piece may step as far as any direction takes it, and jump
//! over any piece that is so far off, if the level that it lands on has room. Every real move is such a
//! move or changes nothing, so no real plan is shorter.

use smallvec::SmallVec;

use super::cell_set::CellSet;
use crate::bits::ones;
use crate::board::Cell;
use crate::limits::{Budget, Lease, Stop};
use crate::model::JumpPuzzle;

/// The level of a cell is `a * x + b * y`, for one of these `(a, b)`.
const GRADIENTS: [(i32, i32); 6] = [(1, 0), (0, 1), (1, 1), (1, -1), (2, 1), (1, 2)];
const MAX_LEVELS: usize = 64;
const MAX_PIECES: usize = 16;
const MAX_RANKS: usize = 1 << 26;
const UNREACHED: u8 = u8::MAX;

/// The levels of some pieces, in rising order.
type Army = SmallVec<[u8; MAX_PIECES]>;

/// The simpler puzzle.
pub(super) struct Levels {
    level_of_cell: Vec<u8>,
    /// The number of cells on each level.
    room: [u8; MAX_LEVELS],
    /// The levels that have cells, as bits.
    existing: u64,
    /// The levels that one step can rise or fall.
    rises: Vec<u32>,
    chains: bool,
    /// `terms[i][l]` is what the `i`-th piece adds to an army's rank when on level `l`: `C(l + i, i + 1)`.
    terms: Vec<[usize; MAX_LEVELS + 1]>,
    ranks: usize,
}

impl Levels {
    /// `None` if the pieces as a whole go nowhere, or have too many ways to stand on the levels.
    pub fn new(puzzle: &JumpPuzzle) -> Option<Self> {
        let height = |(a, b), cell: &Cell| a * i32::from(cell.x) + b * i32::from(cell.y);
        let rises = |(a, b): (i32, i32)| {
            puzzle
                .directions()
                .offsets()
                .iter()
                .map(move |&(x, y)| (a * i32::from(x) + b * i32::from(y)).unsigned_abs())
        };
        // The best has the most steps to climb, and of those the finest levels.
        let merit = |&gradient: &(i32, i32)| {
            let [from, to] = [puzzle.starts(), puzzle.goals()]
                .map(|cells| cells.iter().map(|cell| height(gradient, cell)).sum::<i32>());
            let steepest = rises(gradient).max().unwrap_or(1);
            (6 * from.abs_diff(to) / steepest, steepest)
        };
        let gradient = GRADIENTS
            .into_iter()
            .max_by_key(merit)
            .filter(|gradient| merit(gradient).0 > 0)?;
        let heights: Vec<i32> = puzzle
            .grid()
            .free_cells()
            .map(|cell| height(gradient, &cell))
            .collect();
        let lowest = heights.iter().min()?;
        let level_of_cell: Vec<u8> = heights
            .iter()
            .map(|height| (height - lowest) as u8)
            .collect();
        let (levels, pieces) = (
            usize::from(*level_of_cell.iter().max()?) + 1,
            puzzle.starts().len(),
        );
        if levels > MAX_LEVELS || pieces > MAX_PIECES {
            return None;
        }
        let mut room = [0; MAX_LEVELS];
        level_of_cell
            .iter()
            .for_each(|&level| room[usize::from(level)] += 1);
        let mut terms = vec![[0usize; _]; pieces];
        for (piece, level) in
            (0..pieces).flat_map(|piece| (1..=levels).map(move |level| (piece, level)))
        {
            let below = piece.checked_sub(1).map_or(1, |fewer| terms[fewer][level]);
            terms[piece][level] = terms[piece][level - 1].saturating_add(below);
        }
        let mut rises = Vec::from_iter(rises(gradient).filter(|&rise| rise > 0));
        rises.sort_unstable();
        rises.dedup();
        let ranks = Some(terms.last()?[levels]).filter(|&ranks| ranks <= MAX_RANKS)?;
        let existing = level_of_cell
            .iter()
            .fold(0, |existing, level| existing | 1 << level);
        Some(Self {
            level_of_cell,
            room,
            existing,
            rises,
            chains: puzzle.chains(),
            terms,
            ranks,
        })
    }

    /// About the work that one table takes.
    pub fn work(&self) -> u64 {
        (8 * self.ranks * self.terms.len()) as u64
    }

    /// Searches the simpler puzzle from `end`.
    pub fn table<const WORDS: usize>(
        &self,
        end: CellSet<WORDS>,
        budget: &Budget,
    ) -> Result<Table<'_>, Stop> {
        let (mut lease, mut meter) = (budget.empty_lease(), budget.meter());
        let (mut moves, mut scratch) = (lease.filled(self.ranks, UNREACHED)?, lease.sibling());
        let (mut layer, mut next) = (vec![self.army(end)], Vec::new());
        moves[self.rank(&layer[0][1..], layer[0][0])] = 0;
        // Armies that are further off keep `UNREACHED`, which is then no more than the truth.
        for depth in 1..UNREACHED {
            for army in layer.drain(..) {
                meter.spend(8 * army.len() as u64)?;
                for piece in
                    (0..army.len()).filter(|&piece| army.get(piece + 1) != Some(&army[piece]))
                {
                    let mut others = Army::from_slice(&army);
                    let from = others.remove(piece);
                    for level in ones(self.destinations(from, &others)).map(|level| level as u8) {
                        if let known @ &mut UNREACHED = &mut moves[self.rank(&others, level)] {
                            *known = depth;
                            let mut moved = Army::from_slice(&others);
                            moved.insert(others.partition_point(|&other| other < level), level);
                            scratch.reserve(&mut next, 1)?;
                            next.push(moved);
                        }
                    }
                }
            }
            std::mem::swap(&mut layer, &mut next);
        }
        Ok(Table {
            levels: self,
            moves,
            _lease: lease,
        })
    }

    /// The levels, as bits, to which a piece can move from level `from`.
    fn destinations(&self, from: u8, others: &[u8]) -> u64 {
        let (mut held, mut full) = (0u64, 0u64);
        for run in others.chunk_by(|first, second| first == second) {
            held |= 1 << run[0];
            full |= u64::from(run.len() >= self.room[usize::from(run[0])].into()) << run[0];
        }
        let open = self.existing & !full;
        let jumps = |levels: u64| {
            let by = |rise: &u32| (levels << rise & held) << rise | (levels >> rise & held) >> rise;
            self.rises
                .iter()
                .map(by)
                .fold(0, |all, landed| all | landed)
                & open
        };
        let mut landed = jumps(1 << from);
        while self.chains && jumps(landed) & !landed != 0 {
            landed |= jumps(landed);
        }
        self.rises.iter().fold(landed, |all, rise| {
            all | (1u64 << from) << rise | (1u64 << from) >> rise
        }) & open
    }

    fn army<const WORDS: usize>(&self, cells: CellSet<WORDS>) -> Army {
        let mut army: Army = cells.map(|cell| self.level_of_cell[cell]).collect();
        army.sort_unstable();
        army
    }

    /// The rank of the army `others` with one more piece on `level`.
    #[inline(always)]
    fn rank(&self, others: &[u8], level: u8) -> usize {
        let (mut rank, mut place) = (0, 0);
        for (index, &other) in others.iter().enumerate() {
            rank += self.terms[index + usize::from(other > level)][usize::from(other)];
            place += usize::from(other <= level);
        }
        rank + self.terms[place][usize::from(level)]
    }
}

/// The moves between each army and one end.
pub(super) struct Table<'a> {
    levels: &'a Levels,
    moves: Vec<u8>,
    _lease: Lease,
}

impl Table<'_> {
    pub fn moves<const WORDS: usize>(&self, occupied: CellSet<WORDS>) -> u32 {
        let army = self.levels.army(occupied);
        self.moves[self.levels.rank(&army[1..], army[0])].into()
    }

    #[inline]
    pub fn for_each_piece<const WORDS: usize>(
        &self,
        occupied: CellSet<WORDS>,
        moves_left: u32,
        destinations: impl Fn(usize) -> CellSet<WORDS>,
        mut visit: impl FnMut(usize, CellSet<WORDS>),
    ) {
        let Levels { level_of_cell, .. } = self.levels;
        let army = self.levels.army(occupied);
        for from in occupied {
            let mut others = Army::from_slice(&army);
            others.remove(
                army.iter()
                    .filter(|&&level| level < level_of_cell[from])
                    .count(),
            );
            let in_reach = |&to: &usize| {
                u32::from(self.moves[self.levels.rank(&others, level_of_cell[to])]) <= moves_left
            };
            visit(from, destinations(from).filter(in_reach).collect());
        }
    }
}
