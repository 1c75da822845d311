//! Drawn puzzles.

#![no_main]

use halfway::format::jump;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    halfway_fuzz::exercise(jump::read(bytes));
});
