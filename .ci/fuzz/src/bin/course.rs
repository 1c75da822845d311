//! The instances of MAPF courses.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    halfway_fuzz::exercise(halfway::format::course::read(bytes, None));
});
