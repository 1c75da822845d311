//! A list in fixed chunks, so that growth never copies, and any part can be freed.

use std::ops::Range;

use crate::limits::{Lease, Stop};

const CHUNK_BYTES: usize = 8 << 10;

pub(super) struct Arena<T> {
    chunks: Vec<Chunk<T>>,
    len: usize,
}

struct Chunk<T> {
    items: Vec<T>,
    released: usize,
}

impl<T> Arena<T> {
    const CHUNK_LEN: usize = (CHUNK_BYTES / size_of::<T>().next_power_of_two()).next_power_of_two();

    pub fn new() -> Self {
        Self {
            chunks: Vec::new(),
            len: 0,
        }
    }

    /// The number of items ever pushed.
    pub fn len(&self) -> usize {
        self.len
    }

    /// `None` if the item has been freed.
    #[inline(always)]
    pub fn get(&self, place: usize) -> Option<&T> {
        self.chunks
            .get(place / Self::CHUNK_LEN)?
            .items
            .get(place % Self::CHUNK_LEN)
    }

    /// The items at `places` in runs, each with its first place. None may have been released.
    #[inline(always)]
    pub fn slices(&self, places: Range<usize>) -> impl Iterator<Item = (usize, &[T])> {
        Self::by_chunk(places).map(|(chunk, part)| {
            (
                chunk * Self::CHUNK_LEN + part.start,
                &self.chunks[chunk].items[part],
            )
        })
    }

    #[inline(always)]
    pub fn push(&mut self, item: T, lease: &mut Lease) -> Result<(), Stop> {
        if self.len.is_multiple_of(Self::CHUNK_LEN) {
            self.add_chunk(lease)?;
        }
        self.chunks[self.len / Self::CHUNK_LEN].items.push(item);
        self.len += 1;
        Ok(())
    }

    /// Gives up the items at `places`. A chunk is freed once all its items are given up.
    pub fn release(
        &mut self,
        places: Range<usize>,
        lease: &mut Lease,
        heap_bytes: impl Fn(&T) -> usize,
    ) {
        for (chunk, part) in Self::by_chunk(places) {
            let chunk = &mut self.chunks[chunk];
            chunk.released += part.len();
            if chunk.released == Self::CHUNK_LEN {
                let items = std::mem::take(&mut chunk.items);
                lease.shrink(size_of_val(&*items) + items.iter().map(&heap_bytes).sum::<usize>());
            }
        }
    }

    #[cold]
    fn add_chunk(&mut self, lease: &mut Lease) -> Result<(), Stop> {
        lease.reserve(&mut self.chunks, 1)?;
        self.chunks.push(Chunk {
            items: lease.vec(Self::CHUNK_LEN)?,
            released: 0,
        });
        Ok(())
    }

    #[inline(always)]
    fn by_chunk(mut places: Range<usize>) -> impl Iterator<Item = (usize, Range<usize>)> {
        std::iter::from_fn(move || {
            let (chunk, first) = (
                places.start / Self::CHUNK_LEN,
                places.start % Self::CHUNK_LEN,
            );
            let count = places.len().min(Self::CHUNK_LEN - first);
            places.start += count;
            (count > 0).then_some((chunk, first..first + count))
        })
    }
}
