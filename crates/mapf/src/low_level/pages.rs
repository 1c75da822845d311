//! Some *planes* of words for each strip and time, all zero until written. Memory follows what is written,
//! and not the board times the horizon.

use halfway_search::limits::{Budget, Lease, Stop};
use halfway_search::prefetch::prefetch;

use super::layout::{LANES, Layout, Word};

/// The steps of one page, and the pages of one allocation.
const PAGE_TIMES: usize = 2;
const CHUNK: usize = 256;

type Slot<const PLANES: usize> = [[u16; LANES]; PLANES];
type Chunk<const PLANES: usize> = Box<[Page<PLANES>; CHUNK]>;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Page<const PLANES: usize>([Slot<PLANES>; PAGE_TIMES]);

pub struct Pages<const PLANES: usize> {
    /// Page 0 stays zero, and stands for all that are unwritten.
    chunks: Vec<Chunk<PLANES>>,
    count: usize,
    /// By time and then by strip. A row is empty until it is written.
    numbers: Vec<Vec<u32>>,
    /// For each strip, the time from which it is all zero.
    ends: Vec<usize>,
    lease: Lease,
}

impl<const PLANES: usize> Pages<PLANES> {
    const ZERO: Page<PLANES> = Page([[[0; LANES]; PLANES]; PAGE_TIMES]);

    pub fn new(layout: &Layout, budget: &Budget) -> Result<Self, Stop> {
        let mut lease = budget.empty_lease();
        Ok(Self {
            chunks: vec![Self::chunk(&mut lease)?],
            count: 1,
            numbers: Vec::new(),
            ends: lease.zeroed(layout.strips)?,
            lease,
        })
    }

    fn chunk(lease: &mut Lease) -> Result<Chunk<PLANES>, Stop> {
        lease
            .filled(CHUNK, Self::ZERO)?
            .try_into()
            .or(Err(Stop::Memory))
    }

    /// From this time on, all the planes of `word` are zero.
    pub fn end(&self, word: Word) -> usize {
        self.ends[word.strip()]
    }

    #[inline(always)]
    fn row(&self, time: usize) -> &[u32] {
        self.numbers
            .get(time / PAGE_TIMES)
            .map_or(&[], Vec::as_slice)
    }

    #[inline(always)]
    pub fn get(&self, word: Word, plane: usize, time: usize) -> u16 {
        page(&self.chunks, self.row(time), word.strip()).0[time % PAGE_TIMES][plane][word.lane()]
    }

    /// All the planes of any strip, with the next page prefetched.
    #[inline(always)]
    pub fn at<'a>(&'a self, time: usize) -> impl Fn(usize) -> &'a Slot<PLANES> {
        let (chunks, row, next_row) = (&self.chunks[..], self.row(time), self.row(time + 1));
        #[inline(always)]
        move |strip| {
            if (time + 1).is_multiple_of(PAGE_TIMES) {
                let next = page(chunks, next_row, strip).0.as_flattened();
                next.iter().step_by(2).for_each(prefetch);
            }
            &page(chunks, row, strip).0[time % PAGE_TIMES]
        }
    }

    #[inline(always)]
    pub fn get_mut(&mut self, word: Word, plane: usize, time: usize) -> Result<&mut u16, Stop> {
        let number = match number_in(self.row(time), word.strip()) {
            0 => self.allocate(word.strip(), time / PAGE_TIMES)?,
            number => number,
        };
        Ok(
            &mut self.chunks[number / CHUNK][number % CHUNK].0[time % PAGE_TIMES][plane]
                [word.lane()],
        )
    }

    #[cold]
    fn allocate(&mut self, strip: usize, place: usize) -> Result<usize, Stop> {
        let number = u32::try_from(self.count).or(Err(Stop::Memory))?;
        let more = (place + 1).saturating_sub(self.numbers.len());
        self.lease.reserve(&mut self.numbers, more)?;
        self.numbers.resize(self.numbers.len() + more, Vec::new());
        if self.numbers[place].is_empty() {
            self.numbers[place] = self.lease.zeroed(self.ends.len())?;
        }
        if self.count.is_multiple_of(CHUNK) {
            self.chunks.push(Self::chunk(&mut self.lease)?);
        }
        self.count += 1;
        self.numbers[place][strip] = number;
        self.ends[strip] = self.ends[strip].max((place + 1) * PAGE_TIMES);
        Ok(number as usize)
    }
}

#[inline(always)]
fn number_in(row: &[u32], strip: usize) -> usize {
    row.get(strip).map_or(0, |&number| number as usize)
}

#[inline(always)]
fn page<'a, const PLANES: usize>(
    chunks: &'a [Chunk<PLANES>],
    row: &[u32],
    strip: usize,
) -> &'a Page<PLANES> {
    let number = number_in(row, strip);
    &chunks[number / CHUNK][number % CHUNK]
}
