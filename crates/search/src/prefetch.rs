//! Starts a fetch from memory without waiting for it.

#[inline(always)]
pub fn prefetch<T>(item: &T) {
    prefetch_ahead(item, 0);
}

/// For the item that lies `count` places on. If there is none, the hint is ignored.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn prefetch_ahead<T>(item: &T, count: usize) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

    fearless_simd::kernel!(
        #[inline(always)]
        fn hint(_sse2: Sse2, address: *const i8) {
            _mm_prefetch::<_MM_HINT_T0>(address);
        }
    );
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        hint(sse2, std::ptr::from_ref(item).wrapping_add(count).cast());
    }
}

/// Stable Rust has no such hint here. Loads still overlap where the code does not branch on what they read.
#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
pub fn prefetch_ahead<T>(_: &T, _: usize) {}
