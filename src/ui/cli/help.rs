//! The short help and the man page, both made from the commands' own descriptions.

use std::io::{Result, Write};

use clap::{Arg, ArgAction, Command};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::args::EXAMPLES;
use super::exit::Exit;

const USUAL_ARGUMENTS: [&str; 14] = [
    "paths",
    "table",
    "api",
    "min_partitions",
    "cores",
    "num_executors",
    "executor_cores",
    "conf",
    "submit",
    "clauses",
    "listing",
    "event_log",
    "scan",
    "help_all",
];

/// Keeps the first help that a newcomer sees to the flags that most people need.
///
/// The other flags still work. `--help-all`, each command's help and the man page show them, in their groups.
pub fn with_usual_flags(command: Command) -> Command {
    // A command's own help has every flag already, but whoever has seen `--help-all` will try it there too.
    let same_help = Arg::new("help_all")
        .long("help-all")
        .action(ArgAction::Help)
        .hide(true);
    let command = command.mut_subcommands(|subcommand| subcommand.arg(&same_help));
    command.mut_args(|argument| {
        let name = argument.get_id().as_str().replace('-', "_");
        let is_usual = USUAL_ARGUMENTS.contains(&name.as_str());
        argument
            .hide(!is_usual)
            .help_heading(None)
            .hide_possible_values(name == "api")
    })
}

/// One page for the whole program.
pub fn write_man_page(command: Command, out: &mut impl Write) -> Result<()> {
    let mut command = command
        .disable_help_subcommand(true)
        .propagate_version(false);
    command.build();
    let page = Man::new(command.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    write_synopsis(out)?;
    page.render_options_section(out)?;
    for subcommand in command.get_subcommands() {
        write_subcommand(subcommand, out)?;
    }
    write_examples_and_statuses(out)
}

fn write_synopsis(out: &mut impl Write) -> Result<()> {
    let mut roff = Roff::new();
    roff.control("SH", ["SYNOPSIS"]);
    roff.text([bold("splitscope"), roman(" [COMMAND] [OPTIONS] [PATH]...")]);
    roff.control("PP", []);
    roff.text([roman(
        "With no command, it opens the explorer, where ? lists the keys.",
    )]);
    roff.to_writer(out)
}

fn write_subcommand(subcommand: &Command, out: &mut impl Write) -> Result<()> {
    // The groups of options that it shares with the explorer stand above.
    let with_own_options = subcommand.clone().mut_args(|arg| {
        let is_shared = arg.get_help_heading().is_some();
        arg.hide(is_shared)
    });
    let mut options = vec![];
    Man::new(with_own_options).render_options_section(&mut options)?;
    let name = subcommand.get_name().to_uppercase();
    let about = subcommand.get_about().cloned().unwrap_or_default();
    let heading = format!(".SH \"SPLITSCOPE {name}\"\n{about}");
    let section = String::from_utf8_lossy(&options).replacen(".SH OPTIONS", &heading, 1);
    out.write_all(section.as_bytes())
}

fn write_examples_and_statuses(out: &mut impl Write) -> Result<()> {
    let mut roff = Roff::new();
    roff.control("SH", ["EXAMPLES"]);
    for example in EXAMPLES {
        define(&mut roff, example.command, example.meaning);
    }
    roff.control("SH", ["EXIT STATUS"]);
    for exit in Exit::DOCUMENTED {
        define(&mut roff, &exit.status().to_string(), exit.meaning());
    }
    roff.to_writer(out)
}

fn define(roff: &mut Roff, term: &str, meaning: &str) {
    roff.control("TP", []);
    roff.text([bold(term)]);
    roff.text([roman(meaning)]);
}
