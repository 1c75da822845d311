//! The `halfway` command: arguments, files, signals and exit codes. It holds no algorithm.
//!
//! It is here and not in `main.rs` so that the Python package can run it too, and share its
//! defaults. Nothing in it is part of the library's API.

mod args;
mod batch;
mod case;
mod console;
mod exit;
mod explore;
mod export;
mod feed;
mod generate;
mod ghosts;
mod input;
mod jump;
mod linux;
mod lock;
mod manual;
mod mapf;
mod memory;
mod output;
mod process;
mod progress;
mod records;
mod report;
mod resources;
mod scenario;
mod show;
mod signals;
mod solitaire;
mod solve;
mod solver;
mod values;
mod verify;

use std::ffi::OsString;

use clap::Parser;

use args::{Cli, Command};
use exit::Failure;
use process::Process;

pub use memory::solvers_share;
pub use resources::threads;
pub use scenario::{find_map, place_on_map};
pub use values::{parse_count, parse_percent, parse_seconds, parse_size, parse_whole};

/// Runs the command line `words` as the whole of a process's life, and gives the exit code.
pub fn run(words: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = Cli::parse_from(words);
    let solving = match &cli.command {
        Command::Ghosts(args) | Command::Solitaire(args) => Some(&args.batch.solving),
        Command::Jump(args) => Some(&args.batch.solving),
        Command::Mapf(args) => Some(&args.solving),
        _ => None,
    };
    if solving.is_some_and(|solving| solving.proof && !solving.json) {
        clap::Error::raw(
            clap::error::ErrorKind::MissingRequiredArgument,
            "a proof is part of a record: add --json\n",
        )
        .exit();
    }
    let process = Process::start();
    let run = std::panic::AssertUnwindSafe(|| match &cli.command {
        Command::Ghosts(args) => ghosts::run(args, process),
        Command::Solitaire(args) => solitaire::run(args, process),
        Command::Mapf(args) => mapf::run(args, process),
        Command::Jump(args) => jump::run(args, process),
        Command::Explore(args) => explore::run(args, process),
        Command::Solve(args) => solve::run(args, process),
        Command::Verify(args) => verify::run(args, process),
        Command::Show(args) => show::run(args, process),
        Command::Export(args) => export::run(args, process),
        Command::Generate(what) => generate::run(what, process),
        Command::Completions { shell } => manual::completions(*shell, &process.console),
        Command::Man => manual::man(&process.console),
    });
    let outcome =
        std::panic::catch_unwind(run).unwrap_or_else(|_| Err(Failure::Internal("a panic".into())));
    process.finish(outcome).code()
}
