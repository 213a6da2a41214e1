//! `splitscope watch`.

use std::io::Write;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Result, bail};

use super::args::{Format, WatchArgs};
use super::exit::complain;
use super::metrics_server::MetricsServer;
use super::progress::resolve_with_progress;
use crate::answer::analysis::{Alarms, Analysis, Analyzer, LimitCheck, ReaderChoice};
use crate::input::rows::{Retry, RowCounter};
use crate::input::{Liveness, Pace, Progress, Update};
use crate::spark::files::InputTree;
use crate::spark::settings::Settings;
use crate::support::cancel::Cancel;
use crate::support::clock;
use crate::support::platform;
use crate::ui::report::prometheus::{self, Metrics};
use crate::ui::report::watch::{LiveStatus, WatchLine, Watched};

/// Arrivals age while nothing changes, so the limits and the metrics are renewed this often.
const TICK: Duration = Duration::from_secs(1);

pub fn run(args: &WatchArgs, out: &mut impl Write) -> Result<()> {
    let settings = args.question.settings()?;
    let input = args.question.open(&settings)?;
    let source = resolve_with_progress(&input)?;
    let server = args
        .listen
        .as_deref()
        .map(MetricsServer::start)
        .transpose()?;
    if let Some(MetricsServer { address, .. }) = &server {
        complain(&format!("metrics are at http://{address}/metrics"));
    }
    let mut watcher = Watcher {
        args,
        settings,
        counter: RowCounter::new(&source, args.rows.count_mode()),
        retry: Retry::default(),
        server,
        latest: None,
        polling: None,
        error: None,
        last_good_scan: None,
        alarms: Alarms::new(args.question.thresholds()),
        events: vec![],
        printed: None,
        has_news: false,
    };
    // A log wants fewer lines than a screen wants frames.
    let pace = Pace {
        quiet: Duration::from_millis(100),
        patience: Duration::from_secs(1),
        poll: args.poll,
    };
    // The next write would show that the reader has gone, but the next change may never come.
    platform::on_output_closed(|| std::process::exit(0));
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
        match updates.recv_timeout(watcher.time_to_wait()) {
            Ok(update) => watcher.receive(update)?,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        watcher.retry_failed_reads();
        watcher.report(out)?;
    }
    if let Err(panic) = follower.join() {
        std::panic::resume_unwind(panic);
    }
    // The input cannot change, but its metrics are still wanted.
    while watcher.server.is_some() {
        std::thread::sleep(watcher.time_to_wait());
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
    server: Option<MetricsServer>,
    /// Of the last files that could be read.
    latest: Option<Planned>,
    polling: Option<&'static str>,
    /// Why the last look failed.
    error: Option<String>,
    last_good_scan: Option<SystemTime>,
    alarms: Alarms,
    /// The limits that were crossed or cleared since the last line.
    events: Vec<LimitCheck>,
    printed: Option<Printed>,
    /// Whether a line is due as soon as `--every` allows.
    has_news: bool,
}

struct Planned {
    choice: ReaderChoice,
    analysis: Analysis,
    /// Of the input alone, so that a change beside what a glob matches gives no new line.
    fingerprint: u64,
}

struct Printed {
    at: Instant,
    fingerprint: u64,
    line: WatchLine,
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
        self.events.extend(self.alarms.update_folders(&analysis));
        Planned {
            choice,
            fingerprint: analysis.tree.fingerprint(),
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
            self.events.extend(self.alarms.update(limits));
        }
        self.alarms.keep_raised(limits);
        if let Some(server) = &self.server {
            let metrics = Metrics {
                title: &question.input.title(),
                analysis,
                limits,
                is_stale: self.error.is_some(),
                last_good_scan: self.last_good_scan.map(clock::seconds_of),
                now,
            };
            let mut page = vec![];
            prometheus::write(&metrics, &mut page)?;
            server.publish(page);
        }

        let line = WatchLine::new(&Watched {
            analysis,
            choice,
            polling: self.polling,
            error: self.error.as_deref(),
        });
        let is_printed =
            |printed: &Printed| printed.fingerprint == planned.fingerprint && printed.line == line;
        self.has_news = !self.events.is_empty() || !self.printed.as_ref().is_some_and(is_printed);
        if self.time_to_next_line() != Some(Duration::ZERO) {
            return Ok(());
        }
        let counts = &analysis.counts;
        let status = LiveStatus {
            is_heartbeat: !self.has_news,
            events: &std::mem::take(&mut self.events),
            limits,
            arrivals_per_minute: counts
                .knows_arrivals()
                .then(|| counts.arrivals_per_minute(now)),
            last_good_scan: self.last_good_scan,
        };
        line.write(&status, self.args.format == Format::Json, out)?;
        self.has_news = false;
        self.printed = Some(Printed {
            at: Instant::now(),
            fingerprint: planned.fingerprint,
            line,
        });
        Ok(())
    }

    /// `None` if only a change will bring one.
    fn time_to_next_line(&self) -> Option<Duration> {
        let Some(printed) = &self.printed else {
            return self.has_news.then_some(Duration::ZERO);
        };
        let mut pause = self.args.every.unwrap_or_default();
        if !self.has_news {
            if self.args.heartbeat.is_zero() {
                return None;
            }
            pause = pause.max(self.args.heartbeat);
        }
        Some(pause.saturating_sub(printed.at.elapsed()))
    }

    fn time_to_wait(&self) -> Duration {
        self.time_to_next_line().map_or(TICK, |time| time.min(TICK))
    }
}
