//! The command line: one file for each command, and one for each group of flags that they share.

mod args;
mod command_line;
mod event_log;
mod exit;
mod explore;
mod export;
mod help;
mod input_args;
mod lake;
mod metrics_server;
mod plan;
mod problems;
mod progress;
mod question_args;
mod reader_names;
mod repeated_settings;
mod scans;
mod setting_args;
mod submit;
mod tune;
mod values;
mod watch;
mod watch_output;

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches};

use crate::support::output;
use crate::ui::report::BadClause;
use args::{Cli, Command, Format, PlanFormat, TuneFormat};
use exit::{Exit, complain, is_closed_pipe, unless_closed_pipe};

pub fn main() -> ExitCode {
    crate::support::platform::allocator::configure();
    crate::support::panics::report_without_secrets();
    let exit = match parse_and_run() {
        Ok(exit) => exit,
        Err(error) if is_closed_pipe(&error) => Exit::Fine,
        Err(error) => {
            complain(&format!("{error:#}"));
            let pointer = error.downcast_ref().and_then(BadClause::pointer);
            for line in pointer.into_iter().flatten() {
                let _ = writeln!(output::stderr(), "{line}");
            }
            Exit::WrongCall
        }
    };
    exit.into()
}

fn parse_and_run() -> Result<Exit> {
    let words = command_line::checked(std::env::args_os().collect())?;
    let matches = help::with_usual_flags(Cli::command()).try_get_matches_from(words);
    match matches.and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) if wants_json(&cli) => run(cli).inspect_err(|error| {
            if let Some(bad_clause) = error.downcast_ref::<BadClause>() {
                let out = &mut output::stdout();
                // The same error goes to standard error next.
                let _ = bad_clause.write_json(out).and_then(|()| out.flush());
            }
        }),
        Ok(cli) => run(cli),
        Err(error) if error.use_stderr() => {
            write!(output::stderr(), "{}", error.render())?;
            Ok(Exit::WrongCall)
        }
        #[expect(clippy::disallowed_methods, reason = "help quotes no argument")]
        Err(help) => help.exit(),
    }
}

fn wants_json(cli: &Cli) -> bool {
    match &cli.command {
        Some(Command::Plan(args)) => args.format == PlanFormat::Json,
        Some(Command::Tune(args)) => args.format == TuneFormat::Json,
        Some(Command::Watch(args)) => args.format == Format::Json,
        _ => false,
    }
}

fn run(cli: Cli) -> Result<Exit> {
    let out = &mut output::stdout();
    let mut exit = Exit::Fine;
    match cli.command {
        None if cli.help_all => write!(out, "{}", Cli::command().render_help())?,
        None => exit = explore::run(&cli.explore, out)?,
        Some(Command::Plan(args)) => exit = plan::run(&args, out)?,
        Some(Command::Tune(args)) => exit = tune::run(&args, out)?,
        Some(Command::Scans(args)) => scans::run(&args, out)?,
        Some(Command::Watch(args)) => watch::run(&args, out)?,
        Some(Command::Export(args)) => export::run(&args, out)?,
        Some(Command::Man) => help::write_man_page(Cli::command(), out)?,
        Some(Command::Completions { shell }) => {
            // The generator panics on a failed write, so it writes to memory.
            let mut script = vec![];
            clap_complete::generate(shell, &mut Cli::command(), "splitscope", &mut script);
            out.write_all(&script)?;
        }
    }
    // After a hang-up there is no terminal to write to.
    if !matches!(exit, Exit::Signal(_)) {
        unless_closed_pipe(out.flush())?;
    }
    Ok(exit)
}
