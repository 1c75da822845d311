//! Starts a fetch from memory without waiting for it.

#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) fn prefetch<T>(item: &T) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

    fearless_simd::kernel!(
        #[inline(always)]
        fn hint(_sse2: Sse2, address: *const i8) {
            _mm_prefetch::<_MM_HINT_T0>(address);
        }
    );
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        hint(sse2, std::ptr::from_ref(item).cast());
    }
}

/// Stable Rust has no such hint here. Lookups still overlap, since they do not branch on what they read.
#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
pub(super) fn prefetch<T>(_: &T) {}
