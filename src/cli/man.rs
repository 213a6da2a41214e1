//! One man page for the whole program.

use std::io::{Result, Write};

use clap::Command;
use clap_mangen::Man;

pub fn write(command: Command, out: &mut impl Write) -> Result<()> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let page = Man::new(command.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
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
        out.write_all(String::from_utf8_lossy(&options).replacen(".SH OPTIONS", &heading, 1).as_bytes())?;
    }
    page.render_extra_section(out)
}
