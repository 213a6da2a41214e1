//! `splitscope watch`.

use std::io::Write;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Result, bail};

use super::args::WatchArgs;
use super::exit::complain;
use super::lake::{self, Subject};
use super::watch_output::WatchOutput;
use crate::answer::analysis::{Alarms, Analysis, Analyzer, ReaderChoice};
use crate::input::rows::{Retry, RowCounter};
use crate::input::{Liveness, Pace, Progress, StatisticsWanted, Update};
use crate::spark::files::InputTree;
use crate::spark::settings::Settings;
use crate::support::cancel::Cancel;
use crate::support::clock;
use crate::ui::report::prometheus::{self, Metrics, ScanState};
use crate::ui::report::watch::{LiveStatus, WatchLine, Watched};
use crate::ui::report::worked_out::WorkedOut;

pub fn run(args: &WatchArgs, out: &mut impl Write) -> Result<()> {
    let given = args.question.given(args.rows.count_mode())?;
    // A catalog is asked only for the partitions that the clause keeps, and tomorrow those are others.
    let wanted = if given.settings.follows_clock() {
        StatisticsWanted::All
    } else {
        StatisticsWanted::ForTheClause
    };
    let (input, source) = match Subject::of(&args.question, &given, wanted, None)? {
        Subject::Lake(open) => return lake::watch(args, &open, out),
        Subject::Dataset(input, source) => (input, source),
    };
    let mut watcher = Watcher {
        args,
        settings: given.settings,
        counter: RowCounter::new(&source, args.rows.count_mode()),
        retry: Retry::default(),
        output: WatchOutput::start(args)?,
        latest: None,
        polling: None,
        error: None,
        last_good_scan: None,
        alarms: Alarms::new(args.question.thresholds()),
    };
    // A log wants fewer lines than a screen wants frames.
    let pace = Pace {
        quiet: Duration::from_millis(100),
        patience: Duration::from_secs(1),
        poll: args.poll,
    };
    // With no room in the channel, the source waits for the plan, and listings cannot pile up.
    let (sender, updates) = mpsc::sync_channel(0);
    let follower = std::thread::spawn(move || {
        // Sending fails only once the command has ended.
        let deliver = |update| drop(sender.send(update));
        input.follow(
            source,
            pace,
            &Progress::default(),
            &Cancel::default(),
            deliver,
        );
    });
    loop {
        match updates.recv_timeout(watcher.output.time_to_wait()) {
            Ok(update) => watcher.receive(update)?,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        watcher.retry_failed_reads();
        watcher.follow_clock();
        watcher.report(out)?;
    }
    if let Err(panic) = follower.join() {
        std::panic::resume_unwind(panic);
    }
    // The input cannot change, but its metrics are still wanted.
    while watcher.output.serves_metrics() {
        std::thread::sleep(watcher.output.time_to_wait());
        watcher.follow_clock();
        watcher.report(out)?;
    }
    Ok(())
}

struct Watcher<'a> {
    args: &'a WatchArgs,
    settings: Settings,
    /// It outlasts each look at the files, so that a new file costs one footer.
    counter: RowCounter,
    retry: Retry,
    output: WatchOutput<'a>,
    /// Of the last files that could be read.
    latest: Option<Planned>,
    polling: Option<&'static str>,
    /// Why the last look failed.
    error: Option<String>,
    last_good_scan: Option<SystemTime>,
    alarms: Alarms,
}

struct Planned {
    choice: ReaderChoice,
    analysis: Analysis,
    /// Of the input alone, so that a change beside what a glob matches gives no new line. It changes with the day for
    /// a clause that reads the clock, since that is news even where the counts stay the same.
    fingerprint: u64,
    worked_out: WorkedOut,
}

impl Watcher<'_> {
    /// Input that cannot be read is an error at the start. Later it is only reported, since it may come back.
    fn receive(&mut self, update: Update) -> Result<()> {
        self.polling = update.liveness.why_polling();
        let tree = match update.tree {
            Ok(tree) => tree,
            Err(error) if self.latest.is_none() => bail!(error),
            Err(error) => {
                if self.error.as_ref() != Some(&error) {
                    complain(&error);
                }
                self.error = Some(error);
                return Ok(());
            }
        };
        self.error = None;
        let scanned_at = match update.liveness {
            Liveness::Polled(status) => status.last_good,
            _ => Some(SystemTime::now()),
        };
        // The old plans are freed before the new ones are made.
        let is_of_tree = |planned: &Planned| Arc::ptr_eq(&planned.analysis.tree, &tree);
        let planned = match self.latest.take().filter(is_of_tree) {
            Some(planned) => planned,
            None => self.plan(tree),
        };
        if planned.analysis.counts.unread_folders == 0 {
            self.last_good_scan = scanned_at;
        }
        self.latest = Some(planned);
        Ok(())
    }

    fn plan(&mut self, tree: Arc<InputTree>) -> Planned {
        let question = &self.args.question;
        let choice = ReaderChoice::of(&question.asked_readers(), &tree, &self.settings);
        let analyzer = Analyzer::new(tree, self.counter.clone());
        let cancel = &Cancel::default();
        let analysis = if question.compares_all() {
            analyzer.analyze_all(&self.settings, cancel)
        } else {
            analyzer.analyze(&choice.readers, &self.settings, cancel)
        };
        self.output
            .events
            .extend(self.alarms.update_folders(&analysis));
        let day = self.settings.day_of_clause().unwrap_or(0);
        Planned {
            choice,
            fingerprint: analysis.tree.fingerprint() ^ day as u64,
            worked_out: WorkedOut::of(&self.settings),
            analysis,
        }
    }

    /// A footer that could not be read is tried again even if no file changes.
    fn retry_failed_reads(&mut self) {
        let is_due = |planned: &mut Planned| {
            let has_failed = planned.analysis.has_failed_reads();
            self.retry.is_due(has_failed, Instant::now())
        };
        if self.error.is_none()
            && let Some(tree) = self.latest.take_if(is_due).map(|old| old.analysis.tree)
        {
            self.latest = Some(self.plan(tree));
        }
    }

    /// A clause with `current_date()` keeps other files after midnight, although none has changed.
    fn follow_clock(&mut self) {
        let Some(moved) = self.settings.moved_to(jiff::Timestamp::now()) else {
            return;
        };
        self.settings = moved;
        if let Some(tree) = self.latest.take().map(|old| old.analysis.tree) {
            self.latest = Some(self.plan(tree));
        }
    }

    /// Renews the metrics, and prints a line if one is due.
    fn report(&mut self, out: &mut impl Write) -> Result<()> {
        let Some(planned) = &self.latest else {
            return Ok(());
        };
        let Planned {
            choice, analysis, ..
        } = planned;
        let question = &self.args.question;
        let now = clock::now();
        let limits = &mut question.thresholds().check(analysis, &choice.readers, now);
        // Figures that are stale say nothing new of any limit.
        if self.error.is_none() {
            self.output.events.extend(self.alarms.update(limits));
        }
        self.alarms.keep_raised(limits);
        let metrics = Metrics {
            title: &question.input.title(),
            analysis,
            limits,
            scan: ScanState {
                is_stale: self.error.is_some(),
                last_good: self.last_good_scan.map(clock::seconds_of),
            },
            now,
        };
        self.output
            .publish(|page| prometheus::write(&metrics, page))?;

        let line = WatchLine::new(&Watched {
            analysis,
            choice,
            polling: self.polling,
            error: self.error.as_deref(),
        });
        let counts = &analysis.counts;
        let status = LiveStatus {
            limits,
            arrivals_per_minute: counts
                .knows_arrivals()
                .then(|| counts.arrivals_per_minute(now)),
            last_good_scan: self.last_good_scan,
            worked_out: Some(&planned.worked_out),
            ..LiveStatus::default()
        };
        self.output
            .print_if_due(planned.fingerprint, line, &status, out)
    }
}
