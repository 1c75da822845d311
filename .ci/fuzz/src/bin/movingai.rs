//! A map, then `~`, then a scenario.

#![no_main]

use halfway::format::movingai::{Scenario, read_map};
use halfway_fuzz::{accept, exercise};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut parts = bytes.splitn(2, |&byte| byte == b'~');
    let grid = accept(read_map(parts.next().unwrap_or_default()));
    let scenario = accept(Scenario::read(parts.next().unwrap_or_default(), None));
    if let (Some(grid), Some(scenario)) = (grid, scenario) {
        accept(scenario.map_name().map_err(Into::into));
        exercise(scenario.puzzle(grid).map_err(Into::into));
    }
});
