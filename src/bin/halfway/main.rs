//! The `halfway` command: arguments, files, signals and exit codes. The algorithms are in the library.

mod args;
mod batch;
mod console;
mod exit;
mod ghosts;
mod input;
mod jump;
mod mapf;
mod memory;
mod output;
mod report;
mod scenario;
mod solitaire;
mod verify;

use std::process::ExitCode;

use clap::Parser;

use args::{Cli, Command};
use console::Console;
use exit::Failure;

fn main() -> ExitCode {
    let cli = Cli::parse();
    let console = Console::start();
    let run = std::panic::AssertUnwindSafe(|| match &cli.command {
        Command::Ghosts(args) => ghosts::run(args, &console),
        Command::Solitaire(args) => solitaire::run(args, &console),
        Command::Mapf(args) => mapf::run(args, &console),
        Command::Jump(args) => jump::run(args, &console),
        Command::Verify(args) => verify::run(args, &console),
    });
    let outcome = std::panic::catch_unwind(run).unwrap_or_else(|_| Err(Failure::Internal("a panic".into())));
    console.finish(outcome).into()
}
