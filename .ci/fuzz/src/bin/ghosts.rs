//! Mazes.

#![no_main]

use halfway::format::ghosts::Reader;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    Reader::new(bytes).take(4).for_each(halfway_fuzz::exercise);
    // What the strict reader takes, the lenient one takes as the same puzzle.
    let mut lenient = Reader::new(bytes);
    for puzzle in Reader::new(bytes)
        .strict(true)
        .take(4)
        .map_while(Result::ok)
    {
        assert_eq!(lenient.next().and_then(Result::ok), Some(puzzle));
    }
});
