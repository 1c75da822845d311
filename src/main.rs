//! The `halfway` command.

fn main() -> std::process::ExitCode {
    halfway_cli::run(std::env::args_os()).into()
}
