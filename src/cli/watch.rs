//! `splitscope watch`.

use std::io::Write;
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::args::{Format, Watch};
use super::complain;
use crate::cancel::Cancel;
use crate::report::watch::Status;
use crate::source::{Pace, Progress, Update};
use crate::summary::Analyzer;

pub fn run(args: &Watch, out: &mut impl Write) -> Result<()> {
    let question = &args.question;
    let (settings, readers, thresholds) = (
        question.settings()?,
        question.readers(),
        question.thresholds(),
    );
    // A log wants fewer lines than a screen wants frames.
    let pace = Pace {
        quiet: Duration::from_millis(100),
        patience: Duration::from_secs(1),
        poll: args.poll,
    };
    let (stop, mut has_started, mut printed, mut result) = (Cancel::default(), false, None, Ok(()));
    let mut print = |Update { tree, liveness }| {
        let tree = match tree {
            Ok(tree) => tree,
            Err(error) if !has_started => return Err(anyhow!(error)),
            Err(error) => {
                complain(&error);
                printed = None;
                return Ok(());
            }
        };
        let analysis = Analyzer::new(tree).analyze(&readers, &settings, &Cancel::default());
        let status = Status::of(
            &analysis,
            &thresholds.breaches(&analysis, &readers),
            liveness.why_polling(),
        );
        // A change beside what a glob matches is no change to its input.
        let state = (analysis.tree.fingerprint(), status);
        if printed.as_ref() != Some(&state) {
            state.1.write(args.format == Format::Json, out)?;
            (has_started, printed) = (true, Some(state));
        }
        Ok(())
    };
    question
        .input
        .source()?
        .follow(pace, &Progress::default(), &stop, |update| {
            result = print(update);
            if result.is_err() {
                stop.request();
            }
        });
    result
}
