//! `halfway completions` and `halfway man`, both made from the definition of the arguments.

use std::io::{self, Write};

use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::args::Cli;
use super::console::Console;
use super::exit::Failure;

pub fn completions(shell: Shell, console: &Console) -> Result<(), Failure> {
    // The generator panics if it cannot write, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "halfway", &mut script);
    Ok(console.write(|output| output.write_all(&script))?)
}

/// One page, with a section for each command.
pub fn man(console: &Console) -> Result<(), Failure> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let (mut page, man) = (Vec::new(), Man::new(command.clone()));
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    command
        .get_subcommands()
        .try_for_each(|command| write_section(&mut page, command))?;
    Roff::new()
        .control("SH", ["EXIT STATUS"])
        .text([roman(super::args::EXIT_CODES)])
        .to_writer(&mut page)?;
    Ok(console.write(|output| output.write_all(&page))?)
}

fn write_section(page: &mut Vec<u8>, command: &Command) -> io::Result<()> {
    if command.has_subcommands() {
        return command
            .get_subcommands()
            .try_for_each(|command| write_section(page, command));
    }
    Roff::new()
        .control(
            "SH",
            [&*command.get_bin_name().unwrap_or_default().to_uppercase()],
        )
        .to_writer(page)?;
    let (mut parts, man) = (Vec::new(), Man::new(command.clone()));
    man.render_synopsis_section(&mut parts)?;
    man.render_description_section(&mut parts)?;
    man.render_options_section(&mut parts)?;
    // Within the command's section, each part is a paragraph.
    for line in String::from_utf8_lossy(&parts).lines() {
        writeln!(
            page,
            "{}",
            if line.starts_with(".SH") { ".PP" } else { line }
        )?;
    }
    let example = command
        .get_after_help()
        .map(ToString::to_string)
        .unwrap_or_default();
    Roff::new()
        .control("PP", [])
        .control("nf", [])
        .text([roman(example)])
        .control("fi", [])
        .to_writer(page)
}
