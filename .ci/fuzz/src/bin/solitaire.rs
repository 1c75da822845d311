//! Solitaire positions.

#![no_main]

use halfway::format::solitaire::Reader;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    Reader::new(bytes).take(4).for_each(halfway_fuzz::exercise);
});
