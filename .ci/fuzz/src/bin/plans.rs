//! Plans in every form, checked as `verify --scen` does.

#![no_main]

use halfway::format::read_plan;
use halfway::{Cell, Grid, MapfPuzzle, check};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(mut plan) = halfway_fuzz::accept(read_plan(bytes)) else {
        return;
    };
    let ends = [Cell::new(0, 0), Cell::new(2, 0), Cell::new(0, 0)];
    let puzzle = MapfPuzzle::new(
        Grid::from_rows(&["...", ".#."]),
        ends[..2].into(),
        ends[1..].into(),
    )
    .expect("it is valid");
    plan.trim_final_waits();
    let costs = plan.sum_of_costs();
    assert!(check::plan(&puzzle.into(), &plan).is_err() || costs >= 4);
});
