//! A list that grows by fixed chunks, so that growth never copies or needs room for two copies.

use crate::search::{Lease, Stop};

const CHUNK_BYTES: usize = 32 << 10;

pub(super) struct Arena<T> {
    chunks: Vec<Vec<T>>,
    len: usize,
}

impl<T> Arena<T> {
    const CHUNK_LEN: usize = (CHUNK_BYTES / size_of::<T>().next_power_of_two()).next_power_of_two();

    pub fn new() -> Self {
        Self { chunks: Vec::new(), len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> &T {
        &self.chunks[index / Self::CHUNK_LEN][index % Self::CHUNK_LEN]
    }

    #[inline(always)]
    pub fn push(&mut self, item: T, lease: &mut Lease) -> Result<(), Stop> {
        if self.len.is_multiple_of(Self::CHUNK_LEN) {
            self.chunks.push(lease.vec(Self::CHUNK_LEN)?);
        }
        self.chunks[self.len / Self::CHUNK_LEN].push(item);
        self.len += 1;
        Ok(())
    }

    /// Yields the items in order, freeing each chunk as it is passed.
    pub fn into_items(self) -> impl Iterator<Item = T> {
        self.chunks.into_iter().flatten()
    }
}
