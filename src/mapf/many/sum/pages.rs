//! Some vectors for each strip and time, all zero until written. Memory follows what is written, and
//! not the board times the horizon.

use crate::limits::{Budget, Lease, Stop};
use crate::mapf::many::routing::{LANES, Strips};

/// The steps of one page.
pub(super) const PAGE_TIMES: usize = 8;

type Slot<const PLANES: usize> = [[u16; LANES]; PLANES];

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Page<const PLANES: usize>([Slot<PLANES>; PAGE_TIMES]);

pub(super) struct Pages<const PLANES: usize> {
    /// Page 0 stays zero, and stands for all that are unwritten.
    pages: Vec<Page<PLANES>>,
    /// For each strip, its pages in order of time.
    numbers: Vec<Vec<u32>>,
    lease: Lease,
}

impl<const PLANES: usize> Pages<PLANES> {
    const ZERO: Page<PLANES> = Page([[[0; LANES]; PLANES]; PAGE_TIMES]);

    pub fn new(strips: &Strips, budget: &Budget) -> Result<Self, Stop> {
        let mut lease = budget.empty_lease();
        Ok(Self {
            pages: lease.filled(1, Self::ZERO)?,
            numbers: lease.filled(strips.len(), Vec::new())?,
            lease,
        })
    }

    /// From this time on, the strip is all zero.
    pub fn end(&self, strip: usize) -> usize {
        self.numbers[strip].len() * PAGE_TIMES
    }

    #[inline(always)]
    pub fn get(&self, strip: usize, time: usize) -> &Slot<PLANES> {
        let number = self.numbers[strip]
            .get(time / PAGE_TIMES)
            .copied()
            .unwrap_or(0);
        &self.pages[number as usize].0[time % PAGE_TIMES]
    }

    #[inline(always)]
    pub fn get_mut(&mut self, strip: usize, time: usize) -> Result<&mut Slot<PLANES>, Stop> {
        let number = match self.numbers[strip].get(time / PAGE_TIMES) {
            Some(&number) if number != 0 => number,
            _ => self.allocate(strip, time / PAGE_TIMES)?,
        };
        Ok(&mut self.pages[number as usize].0[time % PAGE_TIMES])
    }

    #[cold]
    fn allocate(&mut self, strip: usize, place: usize) -> Result<u32, Stop> {
        let (numbers, number) = (
            &mut self.numbers[strip],
            u32::try_from(self.pages.len()).or(Err(Stop::Memory))?,
        );
        let more = (place + 1).saturating_sub(numbers.len());
        self.lease.reserve(numbers, more)?;
        numbers.resize(numbers.len() + more, 0);
        if self.pages.len() == self.pages.capacity() {
            // Aligned memory grows by copying, so for a moment the old pages count twice.
            let mut copy = self.lease.sibling();
            copy.grow(size_of_val(&*self.pages))?;
            self.lease.reserve(&mut self.pages, 1)?;
        }
        self.pages.push(Self::ZERO);
        numbers[place] = number;
        Ok(number)
    }
}
