//! The reasons not to exit with 0, and where they are told so that each is read once.

use std::io::{self, Write};

use super::exit::{Exit, complain, unless_closed_pipe};
use crate::answer::analysis::LimitCheck;
use crate::answer::findings::Finding;
use crate::spark::plan::NoPlan;
use crate::spark::settings::Reader;
use crate::support::output;
use crate::ui::report::{Form, Page};

#[derive(Default)]
pub struct Problems(Vec<Problem>);

struct Problem {
    exit: Exit,
    /// As the report has it.
    cause: String,
    message: String,
    /// Those that fail for the same cause as the one that the message names.
    other_readers: Vec<&'static str>,
}

impl Problems {
    pub fn add_no_plan(&mut self, reader: Reader, no_plan: &NoPlan) {
        let message = no_plan.sentence(reader);
        self.add(Exit::of(no_plan), Some(reader), no_plan.message(), message);
    }

    pub fn add_job_failure(&mut self, reader: Reader, finding: &Finding) {
        let cause = &finding.message;
        let message = format!("{} has a plan, but the job fails: {cause}", reader.name());
        self.add(Exit::SparkFails, Some(reader), cause, message);
    }

    /// A limit that cannot be checked must not pass, but what is known for sure decides the status.
    pub fn add_limits<'a>(&mut self, checks: impl Iterator<Item = &'a LimitCheck>) {
        let notable = checks.filter(|check| check.is_notable());
        let (exceeded, unknown): (Vec<_>, Vec<_>) = notable.partition(|check| check.is_exceeded());
        let exit_if_unknown = if self.0.is_empty() && exceeded.is_empty() {
            Exit::WrongCall
        } else {
            Exit::Fine
        };
        for (checks, exit) in [(exceeded, Exit::LimitExceeded), (unknown, exit_if_unknown)] {
            for message in checks.into_iter().map(LimitCheck::message) {
                self.add(exit, None, &message, message.clone());
            }
        }
    }

    fn add(&mut self, exit: Exit, reader: Option<Reader>, cause: &str, message: String) {
        // Only readers share a cause, and a lake can have very many limits.
        if let Some(reader) = reader
            && let Some(same) = self.0.iter_mut().find(|known| known.cause == cause)
        {
            same.exit = same.exit.max(exit);
            same.other_readers.push(reader.name());
            return;
        }
        self.0.push(Problem {
            exit,
            cause: cause.to_owned(),
            message,
            other_readers: vec![],
        });
    }

    /// Writes a report for people, and tells the problems on standard error unless that leads to the same place.
    pub fn end_with_page(
        &self,
        form: Form,
        out: &mut impl Write,
        write: impl FnOnce(&mut Page) -> io::Result<()>,
    ) -> io::Result<Exit> {
        let mut page = Page::new(form, out);
        let written = write(&mut page);
        let told = page.into_told_causes();
        unless_closed_pipe(written.and_then(|()| out.flush()))?;
        let are_joined = output::are_streams_joined();
        for problem in &self.0 {
            if !are_joined || !told.contains(&problem.cause) {
                problem.tell();
            }
        }
        Ok(self.exit())
    }

    /// Follows a report for programs, which no person is expected to read.
    pub fn end_after(&self, written: io::Result<()>, out: &mut impl Write) -> io::Result<Exit> {
        unless_closed_pipe(written.and_then(|()| out.flush()))?;
        self.0.iter().for_each(Problem::tell);
        Ok(self.exit())
    }

    fn exit(&self) -> Exit {
        let worst = self.0.iter().map(|problem| problem.exit).max();
        worst.unwrap_or(Exit::Fine)
    }
}

impl Problem {
    fn tell(&self) {
        if self.other_readers.is_empty() {
            complain(&self.message);
        } else {
            let others = self.other_readers.join(", ");
            complain(&format!("{} (also {others})", self.message));
        }
    }
}
