//! `splitscope watch` on a lake.

use std::io::Write;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::SystemTime;

use anyhow::{Result, bail};

use super::choice::OpenLake;
use crate::answer::analysis::LimitCheck;
use crate::answer::lake::{Figures, LakeAlarms, Survey};
use crate::input::lake::LakeUpdate;
use crate::support::cancel::Cancel;
use crate::support::clock;
use crate::ui::cli::args::WatchArgs;
use crate::ui::cli::exit::complain;
use crate::ui::cli::watch_output::WatchOutput;
use crate::ui::report::lake::{self, LakeReport};
use crate::ui::report::prometheus::ScanState;
use crate::ui::report::watch::{LiveStatus, WatchLine};

pub fn watch(args: &WatchArgs, open: &OpenLake, out: &mut impl Write) -> Result<()> {
    let mut watcher = LakeWatcher {
        open,
        output: WatchOutput::start(args)?,
        survey: None,
        error: None,
        last_good_scan: None,
        limits: vec![],
        alarms: LakeAlarms::default(),
    };
    let rounds = open.question.rounds(&open.lake);
    let poll = args.poll;
    let (sender, updates) = mpsc::sync_channel(0);
    let follower = std::thread::spawn(move || {
        // Sending fails only once the command has ended.
        rounds.follow(poll, &Cancel::default(), |update| drop(sender.send(update)));
    });
    loop {
        match updates.recv_timeout(watcher.output.time_to_wait()) {
            Ok(update) => watcher.receive(update)?,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        watcher.report(out)?;
    }
    follower
        .join()
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    Ok(())
}

struct LakeWatcher<'a> {
    open: &'a OpenLake,
    output: WatchOutput<'a>,
    /// `None` until every dataset has been read once.
    survey: Option<Survey>,
    /// Why the last look failed.
    error: Option<String>,
    last_good_scan: Option<SystemTime>,
    limits: Vec<LimitCheck>,
    alarms: LakeAlarms,
}

impl LakeWatcher<'_> {
    fn receive(&mut self, update: LakeUpdate<Figures>) -> Result<()> {
        let Some(status) = update.status else {
            return Ok(());
        };
        if let Some(error) = update.fatal_error() {
            bail!(error.to_owned());
        }
        if let Some(error) = update.error.as_ref().filter(|_| update.error != self.error) {
            complain(error);
        }
        self.error = update.error;
        let survey = self.survey.insert(Survey::of(update.datasets));
        if survey.totals.unread_folders == 0 {
            self.last_good_scan = status.last_good;
        }
        Ok(())
    }

    /// Renews the metrics, and prints a line if one is due.
    fn report(&mut self, out: &mut impl Write) -> Result<()> {
        let Some(survey) = &self.survey else {
            return Ok(());
        };
        let open = self.open;
        let now = clock::now();
        // Figures that are stale say nothing new of any limit.
        if self.error.is_none() {
            self.limits = open.limits.check(survey, now);
            self.output
                .events
                .extend(self.alarms.update(&mut self.limits));
        }
        let limits = &self.limits;
        let report = LakeReport {
            title: &open.title,
            survey,
            settings: &open.question.settings,
            limits,
            requests: open.lake.requests(),
            shows_small_files: false,
            now,
        };
        let scan = ScanState {
            is_stale: self.error.is_some(),
            last_good: self.last_good_scan.map(clock::seconds_of),
        };
        self.output
            .publish(|page| lake::metrics::write(&report, &open.lake.top().path, scan, page))?;
        let status = LiveStatus {
            limits,
            arrivals_per_minute: Some(survey.arrivals_per_minute(now)),
            last_good_scan: self.last_good_scan,
            lake: Some(survey),
            ..LiveStatus::default()
        };
        let line = WatchLine::of_lake(survey, self.error.as_deref());
        self.output
            .print_if_due(survey.fingerprint(), line, &status, out)
    }
}
