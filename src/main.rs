//! The `halfway` command.

fn main() -> std::process::ExitCode {
    halfway::cli::run(std::env::args_os()).into()
}
