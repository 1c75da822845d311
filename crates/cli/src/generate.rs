//! `halfway generate`.

use std::io::{self, Write};

use halfway_format::{ghosts, movingai, solitaire};
use halfway_generate::{self as generate, GenerateError, Mazes};

use super::args::Generate;
use super::exit::Failure;
use super::input::Input;
use super::process::Process;

pub fn run(what: &Generate, process: &'static Process) -> Result<(), Failure> {
    let refusal = |error: GenerateError| Failure::BadInput(error.to_string());
    let output = &mut Interruptible(process);
    match *what {
        Generate::Ghosts {
            ref series,
            width,
            height,
            ghosts,
            hard,
        } => {
            let mazes = Mazes::new(width, height, ghosts, series.seed).map_err(refusal)?;
            for maze in if hard { mazes.hard() } else { mazes }.take(series.cases) {
                write_whole(output, |text| {
                    Ok(ghosts::write(text, &maze.map_err(refusal)?)?)
                })?;
            }
            Ok(output.write_all(b"0 0 0\n")?)
        }
        Generate::Solitaire { ref series } => generate::solitaire(series.seed)
            .take(series.cases)
            .try_for_each(|puzzle| {
                write_whole(output, |text| Ok(solitaire::write(text, &puzzle)?))
            }),
        Generate::Mapf {
            ref map,
            agents,
            seed,
        } => {
            let grid = Input::new(Some(map)).read(process, movingai::read_map)?;
            let puzzle = generate::agents(&grid, agents.into(), seed).map_err(refusal)?;
            let map_name = map.file_name().unwrap_or_default().to_string_lossy();
            Ok(movingai::write_scenario(output, &map_name, &puzzle)?)
        }
    }
}

/// So that a signal never cuts a case short.
fn write_whole(
    output: &mut impl Write,
    write: impl FnOnce(&mut Vec<u8>) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let mut text = Vec::new();
    write(&mut text)?;
    Ok(output.write_all(&text)?)
}

/// Standard output, which a signal closes.
struct Interruptible<'a>(&'a Process);

impl Write for Interruptible<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.signals.is_cancelled() {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        self.0
            .console
            .write(|output| output.write_all(bytes))
            .map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.console.flush()
    }
}
