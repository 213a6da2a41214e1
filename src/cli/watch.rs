//! `splitscope watch`.

use std::io::Write;
use std::time::Duration;

use anyhow::{Result, bail};

use super::args::{Format, WatchArgs};
use super::exit::complain;
use crate::cancel::Cancel;
use crate::contents::RowCounter;
use crate::platform;
use crate::report::watch::WatchLine;
use crate::settings::Settings;
use crate::source::{Pace, Progress, StatisticsWanted, Update};
use crate::summary::{Analyzer, ReaderChoice};

pub fn run(args: &WatchArgs, out: &mut impl Write) -> Result<()> {
    let settings = args.question.settings()?;
    let source = args
        .question
        .source(&settings, StatisticsWanted::ForTheClause)?;
    let mut log = Log {
        args,
        settings,
        counter: RowCounter::new(&source, args.rows.effort()),
        has_started: false,
        latest: None,
    };
    // A log wants fewer lines than a screen wants frames.
    let pace = Pace {
        quiet: Duration::from_millis(100),
        patience: Duration::from_secs(1),
        poll: args.poll,
    };
    // The next write would show that the reader has gone, but the next change may never come.
    platform::on_output_closed(|| std::process::exit(0));
    let stop = Cancel::default();
    let mut result = Ok(());
    source.follow(pace, &Progress::default(), &stop, |update| {
        result = log.print(update, out);
        if result.is_err() {
            stop.request();
        }
    });
    result
}

struct Log<'a> {
    args: &'a WatchArgs,
    settings: Settings,
    /// It outlasts each look at the files, so that a new file costs one footer.
    counter: RowCounter,
    has_started: bool,
    latest: Option<Printed>,
}

#[derive(PartialEq)]
struct Printed {
    /// Of the input alone, so that a change beside what a glob matches gives no new line.
    fingerprint: u64,
    line: WatchLine,
}

impl Log<'_> {
    /// Input that cannot be read is an error at the start. Later it is only reported, since it may come back.
    fn print(&mut self, update: Update, out: &mut impl Write) -> Result<()> {
        let tree = match update.tree {
            Ok(tree) => tree,
            Err(error) if !self.has_started => bail!(error),
            Err(error) => {
                complain(&error);
                self.latest = None;
                return Ok(());
            }
        };
        let question = &self.args.question;
        let choice = ReaderChoice::of(&question.asked_readers(), &tree, &self.settings);
        let readers = &choice.readers;
        let analyzer = Analyzer::new(tree, self.counter.clone());
        let cancel = &Cancel::default();
        let analysis = if question.compares_all() {
            analyzer.analyze_all(&self.settings, cancel)
        } else {
            analyzer.analyze(readers, &self.settings, cancel)
        };
        let breaches = question.thresholds().breaches(&analysis, readers);
        let printed = Printed {
            fingerprint: analysis.tree.fingerprint(),
            line: WatchLine::new(&analysis, &choice, &breaches, update.liveness.why_polling()),
        };
        if self.latest.as_ref() != Some(&printed) {
            printed.line.write(self.args.format == Format::Json, out)?;
            self.has_started = true;
            self.latest = Some(printed);
        }
        Ok(())
    }
}
