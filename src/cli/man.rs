//! One man page for the whole program.

use std::io::{Result, Write};

use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::args::{EXAMPLES, EXIT_STATUSES};

pub fn write(command: Command, out: &mut impl Write) -> Result<()> {
    let mut command = command
        .disable_help_subcommand(true)
        .propagate_version(false);
    command.build();
    let page = Man::new(command.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    let mut synopsis = Roff::new();
    synopsis
        .control("SH", ["SYNOPSIS"])
        .text([bold("splitscope"), roman(" [COMMAND] [OPTIONS] [PATH]")]);
    synopsis.control("PP", []).text([roman(
        "With no command, it opens the explorer, where ? lists the keys.",
    )]);
    synopsis.to_writer(out)?;
    page.render_options_section(out)?;
    for subcommand in command.get_subcommands() {
        // The groups of options that it shares with the explorer stand above.
        let own = subcommand.clone().mut_args(|arg| {
            let is_shared = arg.get_help_heading().is_some();
            arg.hide(is_shared)
        });
        let mut options = vec![];
        Man::new(own).render_options_section(&mut options)?;
        let heading = format!(
            ".SH \"SPLITSCOPE {}\"\n{}",
            subcommand.get_name().to_uppercase(),
            subcommand.get_about().cloned().unwrap_or_default()
        );
        out.write_all(
            String::from_utf8_lossy(&options)
                .replacen(".SH OPTIONS", &heading, 1)
                .as_bytes(),
        )?;
    }
    let mut end = Roff::new();
    for (heading, rows) in [
        ("EXAMPLES", &EXAMPLES[..]),
        ("EXIT STATUS", &EXIT_STATUSES[..]),
    ] {
        end.control("SH", [heading]);
        for &(term, meaning) in rows {
            end.control("TP", [])
                .text([bold(term)])
                .text([roman(meaning)]);
        }
    }
    end.to_writer(out)
}
