//! Runs whole processes and measures them.

use std::error::Error;
use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

pub const HALFWAY: &str = env!("CARGO_BIN_EXE_halfway");

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub struct Measurement {
    pub output: String,
    pub wall_seconds: f64,
    /// User and system time together.
    #[allow(dead_code, reason = "not every benchmark reads it")]
    pub cpu_seconds: f64,
    pub peak_megabytes: f64,
}

/// Runs `command` to its end, which must be one of `exit_codes`.
pub fn measure(command: &mut Command, exit_codes: &[i32]) -> Result<Measurement> {
    let began = Instant::now();
    let mut child = command
        .stdout(Stdio::piped())
        .spawn()
        .map_err(|error| format!("{command:?}: {error}"))?;
    let mut output = String::new();
    child
        .stdout
        .take()
        .ok_or("no output")?
        .read_to_string(&mut output)?;
    let end = child.wait4()?;
    if !end
        .status
        .code()
        .is_some_and(|code| exit_codes.contains(&code))
    {
        return Err(format!("{command:?}: {}", end.status).into());
    }
    Ok(Measurement {
        output,
        wall_seconds: began.elapsed().as_secs_f64(),
        cpu_seconds: (end.rusage.utime + end.rusage.stime).as_secs_f64(),
        peak_megabytes: end.rusage.maxrss as f64 / 1e6,
    })
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}
