//! The input of libMultiRobotPlanning.

#![no_main]

use halfway::format::yaml;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    halfway_fuzz::exercise(yaml::read(bytes, None).map(|fleet| fleet.puzzle));
});
