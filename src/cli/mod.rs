//! The command line: one file for each command.

mod args;
mod explore;
mod flags;
mod man;
mod plan;
mod resolve;
mod tune;
mod values;
mod watch;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use crate::plan::NoPlan;
use crate::source::{Progress, export};
use crate::text::printable;
use args::{Cli, Command};

/// In rising order of precedence.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Fine,
    SparkFails,
    LimitExceeded,
    WrongCall,
    /// The explorer was ended by this signal.
    Signal(u8),
}

impl Status {
    fn of(failure: &NoPlan) -> Self {
        if !failure.is_spark_failure() {
            Self::WrongCall
        } else {
            Self::SparkFails
        }
    }
}

pub fn main() -> ExitCode {
    crate::allocator::configure();
    let status = run(Cli::parse()).unwrap_or_else(|error| {
        if is_closed_pipe(&error) {
            return Status::Fine;
        }
        complain(&format!("{error:#}"));
        Status::WrongCall
    });
    ExitCode::from(match status {
        Status::Fine => 0,
        Status::SparkFails => 1,
        Status::WrongCall => 2,
        Status::LimitExceeded => 3,
        Status::Signal(signal) => 128 + signal,
    })
}

fn run(cli: Cli) -> Result<Status> {
    let out = &mut BufWriter::with_capacity(1 << 16, io::stdout());
    let mut status = Status::Fine;
    match cli.command {
        None => status = explore::run(&cli.explore, out)?,
        Some(Command::Plan(args)) => status = plan::run(&args, out)?,
        Some(Command::Tune(args)) => status = tune::run(&args, out)?,
        Some(Command::Watch(args)) => watch::run(&args, out)?,
        Some(Command::Export(input)) => {
            export::write(&input.source()?.load(&Progress::default())?, out)?
        }
        Some(Command::Man) => man::write(Cli::command(), out)?,
        Some(Command::Completions { shell }) => {
            // The generator panics on a failed write, so it writes to memory.
            let mut script = vec![];
            clap_complete::generate(shell, &mut Cli::command(), "splitscope", &mut script);
            out.write_all(&script)?;
        }
    }
    if !matches!(status, Status::Signal(_)) {
        unless_closed_pipe(out.flush())?;
    }
    Ok(status)
}

/// A closed pipe ends the output, but a script that reads the status still gets the true one.
fn unless_closed_pipe(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| {
        if error.kind() == io::ErrorKind::BrokenPipe {
            Ok(())
        } else {
            Err(error)
        }
    })
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| {
        cause
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    })
}

fn complain(message: &str) {
    // There is nowhere left to report a failure to write to standard error.
    let _ = writeln!(io::stderr(), "splitscope: {}", printable(message));
}
