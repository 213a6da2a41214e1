//! How the program ends: its exit status, and its messages on standard error.

use std::io::{self, Write};
use std::process::ExitCode;

use crate::spark::plan::NoPlan;
use crate::support::output;
use crate::support::text::printable;

/// In rising order of precedence.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Fine,
    SparkFails,
    LimitExceeded,
    WrongCall,
    /// The explorer was ended by this signal.
    Signal(u8),
}

impl Exit {
    /// In the order of their statuses.
    pub const DOCUMENTED: [Self; 4] = [
        Self::Fine,
        Self::SparkFails,
        Self::WrongCall,
        Self::LimitExceeded,
    ];

    pub fn of(no_plan: &NoPlan) -> Self {
        if no_plan.is_spark_failure() {
            Self::SparkFails
        } else {
            Self::WrongCall
        }
    }

    pub fn status(self) -> u8 {
        match self {
            Self::Fine => 0,
            Self::SparkFails => 1,
            Self::WrongCall => 2,
            Self::LimitExceeded => 3,
            Self::Signal(signal) => 128 + signal,
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Fine => "A plan",
            Self::SparkFails => "Spark would fail, while planning or in the job",
            Self::WrongCall => "A wrong call, or input that splitscope cannot read or plan",
            Self::LimitExceeded => "A limit is exceeded",
            Self::Signal(_) => "A signal ended the explorer",
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit.status())
    }
}

pub fn complain(message: &str) {
    // There is nowhere left to report a failure to write to standard error.
    let _ = writeln!(output::stderr(), "splitscope: {}", printable(message));
}

/// A closed pipe ends the output, but a script that reads the status still gets the true one.
pub fn unless_closed_pipe(written: io::Result<()>) -> io::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut io_errors = error.chain().filter_map(|cause| cause.downcast_ref());
    io_errors.any(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe)
}
