//! The `halfway` command: arguments, files, signals and exit codes. The algorithms are in the library.

mod args;
mod batch;
mod console;
mod exit;
mod generate;
mod ghosts;
mod input;
mod jump;
mod manual;
mod mapf;
mod memory;
mod output;
mod report;
mod scenario;
mod show;
mod solitaire;
mod solve;
mod values;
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
        Command::Solve(args) => solve::run(args, &console),
        Command::Verify(args) => verify::run(args, &console),
        Command::Show(args) => show::run(args, &console),
        Command::Generate(what) => generate::run(what, &console),
        Command::Completions { shell } => manual::completions(*shell, &console),
        Command::Man => manual::man(&console),
    });
    let outcome = std::panic::catch_unwind(run).unwrap_or_else(|_| Err(Failure::Internal("a panic".into())));
    console.finish(outcome).into()
}
