//! The choice of vector instructions. Each kernel is written once, over `fearless_simd`'s traits.

pub use fearless_simd::Level;

/// Every back end that this machine can run, the scalar one first.
#[cfg(any(test, feature = "every-level"))]
pub fn every_level() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::fallback()];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        use fearless_simd::Simd;
        levels.extend(best.as_sse2().map(Simd::level));
        levels.extend(best.as_sse4_2().map(Simd::level));
        levels.extend(best.as_avx2().map(Simd::level));
    }
    if levels
        .iter()
        .all(|level| std::mem::discriminant(level) != std::mem::discriminant(&best))
    {
        levels.push(best);
    }
    levels
}

#[test]
fn the_scalar_back_end_and_the_best_are_both_tested() {
    let names: Vec<_> = every_level()
        .iter()
        .map(|level| format!("{level:?}"))
        .collect();
    println!("vector back ends under test: {names:?}");
    assert!(names[0].starts_with("Fallback"));
    assert!(names.contains(&format!("{:?}", Level::new())));
}
