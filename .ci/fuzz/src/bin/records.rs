//! Records, as `verify`, `show` and `solve` take them.

#![no_main]

use halfway::format::record::{PuzzleReader, Reader};
use halfway_fuzz::{accept, draw, exercise};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    Reader::new(bytes).filter_map(accept).for_each(draw);
    PuzzleReader::new(bytes).take(2).for_each(exercise);
});
