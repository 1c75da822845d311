//! Where a table keeps what it knows of each location and edge.
//!
//! A table has 16-bit *words*, in *strips* of 16, each of which is one vector. On a grid, a strip is 16 cells
//! of one row, and a cell's one word packs all its counters. On any other graph, each counter has a word.

use std::sync::Arc;

use halfway_model::Grid;
use halfway_search::limits::{Budget, Lease, Stop};

use crate::problem::{Graph, Location, Move};

pub const LANES: usize = 16;
/// Where a neighbour of a cell may lie: to the left, to the right, above and below, in that order.
pub const SIDES: usize = 4;

/// On a grid, the low byte of a word counts holders. The high byte counts entrants, or has 2 bits for
/// leaving toward each side: no rules need both.
pub const HOLDERS: u16 = 0xff;
pub const HIGH_BYTE: u32 = 8;

pub const fn leaving(side: usize) -> u16 {
    3 << (HIGH_BYTE + 2 * side as u32)
}

#[derive(Clone, Copy)]
pub struct Word(u32);

impl Word {
    #[inline(always)]
    pub fn strip(self) -> usize {
        self.0 as usize / LANES
    }

    #[inline(always)]
    pub fn lane(self) -> usize {
        self.0 as usize % LANES
    }
}

/// Some bits of a word. With none, it counts nothing.
#[derive(Clone, Copy)]
pub struct Counter {
    pub word: Word,
    bits: u16,
}

impl Counter {
    /// What one agent adds to the word.
    #[inline(always)]
    pub fn unit(self) -> u16 {
        self.bits & self.bits.wrapping_neg()
    }

    #[inline(always)]
    pub fn read(self, word: u16) -> u16 {
        (u32::from(word & self.bits) >> self.bits.trailing_zeros()) as u16
    }
}

pub struct Layout {
    pub graph: Arc<Graph>,
    /// Each location's own. Off a grid, the next is for its entrants, and then comes one for each way out.
    words: Vec<u32>,
    pub strips: usize,
    pub sheet: Option<Sheet>,
    _lease: Lease,
}

/// How a grid's strips lie in a *sheet*: one vector for each strip of the board, with a margin all round.
pub struct Sheet {
    /// Those that have free cells.
    pub strips: Vec<Strip>,
    /// For each strip and side, `u16::MAX` in the lanes that an arrow bars from there. Empty if there are no arrows.
    pub barred: Vec<[[u16; LANES]; SIDES]>,
    /// From one row to the next.
    pub stride: usize,
    pub len: usize,
}

pub struct Strip {
    pub place: usize,
    /// `u16::MAX` in the lanes that are not free.
    pub walls: [u16; LANES],
}

impl Layout {
    pub fn new(graph: &Arc<Graph>, budget: &Budget) -> Result<Self, Stop> {
        let (locations, mut lease) = (graph.locations(), budget.empty_lease());
        let (mut words, mut next) = (lease.vec(locations.len())?, 0u32);
        let sheet = graph
            .grid()
            .map(|it| Sheet::new(graph, it, &mut words, &mut lease));
        let sheet = sheet.transpose()?;
        for location in words.len() as Location..locations.len() as Location {
            words.push(next);
            let counters = 2 + locations.forward().neighbours(location).len() as u32;
            next = next.checked_add(counters).ok_or(Stop::Memory)?;
        }
        Ok(Self {
            graph: Arc::clone(graph),
            words,
            strips: (sheet.as_ref()).map_or((next as usize).div_ceil(LANES), |it| it.strips.len()),
            sheet,
            _lease: lease,
        })
    }

    #[inline(always)]
    pub fn word(&self, location: Location) -> Word {
        Word(self.words[location as usize])
    }

    /// Of the agents that hold `location` in a step.
    #[inline(always)]
    pub fn holders(&self, location: Location) -> Counter {
        let bits = if self.sheet.is_some() {
            HOLDERS
        } else {
            u16::MAX
        };
        let word = self.word(location);
        Counter { word, bits }
    }

    /// Of the agents that enter `location` in the next step.
    #[inline(always)]
    pub fn entrants(&self, location: Location) -> Counter {
        let (word, bits) = match (self.word(location), &self.sheet) {
            (word, Some(_)) => (word, !HOLDERS),
            (word, None) => (Word(word.0 + 1), u16::MAX),
        };
        Counter { word, bits }
    }

    /// Of the agents that make `step`. It counts nothing for a wait, or off a grid for an edge that is not there.
    #[inline(always)]
    pub fn crossings(&self, Move { from, to }: Move) -> Counter {
        let word = self.word(from);
        if self.sheet.is_some() {
            let bits = leaving(side(&self.words, from, to)) * u16::from(from != to);
            return Counter { word, bits };
        }
        let ways_out = self.graph.locations().forward().neighbours(from);
        let (word, bits) = match ways_out.binary_search(&to) {
            Ok(way) => (Word(word.0 + 2 + way as u32), u16::MAX),
            Err(_) => (word, 0),
        };
        Counter { word, bits }
    }

    /// For a table with a plane for each side: the word and the side by which `step` enters, if it is a move.
    #[inline(always)]
    pub fn entry(&self, step @ Move { from, to }: Move) -> Option<(Word, usize)> {
        if self.sheet.is_some() {
            return (from != to).then(|| (self.word(to), side(&self.words, to, from)));
        }
        let Counter { word, bits } = self.crossings(step);
        (bits != 0).then_some((word, 0))
    }
}

impl Sheet {
    fn new(
        graph: &Graph,
        grid: &Grid,
        words: &mut Vec<u32>,
        lease: &mut Lease,
    ) -> Result<Self, Stop> {
        let stride = usize::from(grid.width()).div_ceil(LANES) + 1;
        let mut strips = Vec::<Strip>::new();
        for cell in grid.free_cells() {
            let lane = usize::from(cell.x) % LANES;
            let place = (usize::from(cell.y) + 1) * stride + usize::from(cell.x) / LANES;
            if strips.last().is_none_or(|strip| strip.place != place) {
                lease.reserve(&mut strips, 1)?;
                let walls = [u16::MAX; LANES];
                strips.push(Strip { place, walls });
            }
            let strip = strips.len() - 1;
            strips[strip].walls[lane] = 0;
            words.push((LANES * strip + lane) as u32);
        }
        let mut barred = Vec::new();
        if !graph.locations().is_reversible() {
            barred = lease.filled(strips.len(), [[u16::MAX; LANES]; SIDES])?;
            for (to, word) in (0..).zip(words.iter().copied().map(Word)) {
                for &from in graph.locations().backward().neighbours(to) {
                    barred[word.strip()][side(words, to, from)][word.lane()] = 0;
                }
            }
        }
        let len = (usize::from(grid.height()) + 2) * stride;
        Ok(Self {
            strips,
            barred,
            stride,
            len,
        })
    }
}

/// The side of a cell on which its neighbour `other` lies.
#[inline(always)]
fn side(words: &[u32], cell: Location, other: Location) -> usize {
    let [lane, other_lane] = [cell, other].map(|it| Word(words[it as usize]).lane());
    2 * usize::from(lane == other_lane) + usize::from(other > cell)
}
