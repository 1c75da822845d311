//! Some vectors for each strip and time, all zero until written. Memory follows what is written, and
//! not the board times the horizon.

use crate::limits::{Budget, Lease, Stop};
use crate::mapf::many::routing::{LANES, Strips};
use crate::prefetch::prefetch;

/// The steps of one page.
const PAGE_TIMES: usize = 8;

type Slot<const PLANES: usize> = [[u16; LANES]; PLANES];

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Page<const PLANES: usize>([Slot<PLANES>; PAGE_TIMES]);

pub(super) struct Pages<const PLANES: usize> {
    /// Page 0 stays zero, and stands for all that are unwritten.
    pages: Vec<Page<PLANES>>,
    /// By time and then by strip. A row is empty until it is written.
    numbers: Vec<Vec<u32>>,
    /// For each strip, the time from which it is all zero.
    ends: Vec<usize>,
    lease: Lease,
}

impl<const PLANES: usize> Pages<PLANES> {
    const ZERO: Page<PLANES> = Page([[[0; LANES]; PLANES]; PAGE_TIMES]);

    pub fn new(strips: &Strips, budget: &Budget) -> Result<Self, Stop> {
        let mut lease = budget.empty_lease();
        Ok(Self {
            pages: lease.filled(1, Self::ZERO)?,
            numbers: Vec::new(),
            ends: lease.zeroed(strips.len())?,
            lease,
        })
    }

    /// From this time on, the strip is all zero.
    pub fn end(&self, strip: usize) -> usize {
        self.ends[strip]
    }

    #[inline(always)]
    fn row(&self, time: usize) -> &[u32] {
        self.numbers
            .get(time / PAGE_TIMES)
            .map_or(&[], Vec::as_slice)
    }

    #[inline(always)]
    pub fn get(&self, strip: usize, time: usize) -> &Slot<PLANES> {
        &self.pages[number_in(self.row(time), strip)].0[time % PAGE_TIMES]
    }

    /// The same for many strips, with the next time prefetched.
    #[inline(always)]
    pub fn at<'a>(&'a self, time: usize) -> impl Fn(usize) -> &'a Slot<PLANES> {
        let (pages, row, next_row) = (&self.pages[..], self.row(time), self.row(time + 1));
        #[inline(always)]
        move |strip| {
            let next = &pages[number_in(next_row, strip)].0[(time + 1) % PAGE_TIMES];
            next.iter().step_by(2).for_each(prefetch);
            &pages[number_in(row, strip)].0[time % PAGE_TIMES]
        }
    }

    #[inline(always)]
    pub fn get_mut(&mut self, strip: usize, time: usize) -> Result<&mut Slot<PLANES>, Stop> {
        let number = match number_in(self.row(time), strip) {
            0 => self.allocate(strip, time / PAGE_TIMES)?,
            number => number,
        };
        Ok(&mut self.pages[number].0[time % PAGE_TIMES])
    }

    #[cold]
    fn allocate(&mut self, strip: usize, place: usize) -> Result<usize, Stop> {
        let number = u32::try_from(self.pages.len()).or(Err(Stop::Memory))?;
        let more = (place + 1).saturating_sub(self.numbers.len());
        self.lease.reserve(&mut self.numbers, more)?;
        self.numbers.resize(self.numbers.len() + more, Vec::new());
        if self.numbers[place].is_empty() {
            self.numbers[place] = self.lease.zeroed(self.ends.len())?;
        }
        if self.pages.len() == self.pages.capacity() {
            // Aligned memory grows by copying, so for a moment the old pages count twice.
            let mut copy = self.lease.sibling();
            copy.grow(size_of_val(&*self.pages))?;
            self.lease.reserve(&mut self.pages, 1)?;
        }
        self.pages.push(Self::ZERO);
        self.numbers[place][strip] = number;
        self.ends[strip] = self.ends[strip].max((place + 1) * PAGE_TIMES);
        Ok(number as usize)
    }
}

#[inline(always)]
fn number_in(row: &[u32], strip: usize) -> usize {
    row.get(strip).map_or(0, |&number| number as usize)
}
