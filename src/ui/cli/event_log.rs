//! `--event-log`: the files, the reader and the settings are those of one scan of a job.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueHint};

use super::exit::complain;
use super::input_args::InputArgs;
use super::progress::{load_with_progress, resolve_with_progress};
use crate::answer::job::{self, CheckedScan, Checker, Files, Job, OpenFiles, Scan, Verdict};
use crate::input::event_log::{self, check_is_no_event_log};
use crate::input::rows::CountMode;
use crate::input::stores::{self, LocalStore};
use crate::input::{Input, OpenInput, Source, SourceRequest, StatisticsWanted, StoreOptions};
use crate::spark::files::Location;
use crate::spark::settings::{Key, Reader, Settings};
use crate::support::platform;
use crate::support::text::counted;

#[derive(Args, Clone)]
#[command(next_help_heading = "Input")]
pub struct EventLogArgs {
    /// Take the path, the reader and the settings from a scan in a job's event log; flags override them
    #[arg(long, value_name = "LOG", value_hint = ValueHint::AnyPath, conflicts_with = "demo")]
    event_log: Option<String>,
    /// That scan, as splitscope scans numbers it [default: the slowest]
    #[arg(long, value_name = "N", requires = "event_log", value_parser = scan_number)]
    pub scan: Option<usize>,
}

/// What the flags give.
#[derive(Clone)]
pub struct Given {
    pub input: InputArgs,
    pub settings: Settings,
    pub has_spark_version: bool,
    /// Empty where the log or the files are to choose.
    pub readers: Vec<Reader>,
    pub count_mode: CountMode,
}

/// What a command works on: the flags, completed by the scan if there is one.
pub struct Start {
    pub given: Given,
    pub files: Files,
    pub scan: Option<Arc<CheckedScan>>,
}

pub struct OpenLog {
    pub title: String,
    pub job: Arc<Job>,
    pub checker: Checker,
    given: Given,
}

impl Given {
    pub fn open(&self, statistics: StatisticsWanted) -> Result<OpenInput> {
        self.input.open(&self.request(statistics))
    }

    pub fn request(&self, statistics: StatisticsWanted) -> SourceRequest<'_> {
        SourceRequest {
            settings: &self.settings,
            readers: &self.readers,
            statistics,
        }
    }
}

impl Start {
    /// With no event log.
    pub fn of(given: Given, source: Source) -> Result<Self> {
        let tree = Arc::new(load_with_progress(&source)?);
        Ok(Self {
            given,
            files: Files { source, tree },
            scan: None,
        })
    }
}

impl EventLogArgs {
    pub fn is_given(&self) -> bool {
        self.event_log.is_some()
    }

    pub fn open(&self, given: &Given) -> Result<Option<OpenLog>> {
        check_names_no_log(&given.input, !given.readers.is_empty())?;
        let Some(log) = &self.event_log else {
            return Ok(None);
        };
        let job = read_job(log, &given.settings, given.input.stores.options())?;
        ensure!(
            !(job.scans.is_empty() && job.preparation.is_empty() && job.writes.is_empty()),
            "the event log {log} holds no scan of files"
        );
        let input = given.input.clone();
        let has_given_files = input.names_files();
        let open: OpenFiles = Box::new(move |logged, request| at(&input, logged).source(request));
        Ok(Some(OpenLog {
            title: log.clone(),
            job: Arc::new(job),
            checker: Checker::new(open, &given.settings, given.count_mode, has_given_files),
            given: given.clone(),
        }))
    }

    /// For a command that prints one answer.
    pub fn start(&self, given: Given) -> Result<Start> {
        let Some(mut log) = self.open(&given)? else {
            let source = resolve_with_progress(&given.open(StatisticsWanted::ForThePlanAlone)?)?;
            return Start::of(given, source);
        };
        let index = index_of(&log.job, self.scan.unwrap_or(1))?;
        let scan = &log.job.scans[index];
        ensure!(
            self.scan.is_some() || !log.checker.would_go_remote(scan),
            "the slowest scan reads {}, and splitscope contacts no store just because a log names it. \
             To list the files there, add --scan 1",
            scan.paths.title()
        );
        log.checker.may_ask_catalog = self.scan.is_some();
        log.checker.opened.list = load_with_progress;
        let start = log.start(index)?;
        let is_unreachable = |scan: &Arc<CheckedScan>| scan.check.verdict == Verdict::Unreachable;
        if start.scan.as_ref().is_some_and(is_unreachable) && !given.input.names_files() {
            complain(
                "if the scan's files are not where the log says, give their PATH, --table or --listing beside --event-log",
            );
        }
        Ok(start)
    }
}

impl OpenLog {
    /// It refuses where the log leaves open what no flag gives.
    pub fn start(&mut self, index: usize) -> Result<Start> {
        let scan = &self.job.scans[index];
        let check = self.checker.check_and_time(scan);
        let setup = &check.setup;
        let mut given = self.given.clone();
        let cannot = |why: &str, remedy: &str| {
            bail!(
                "scan {} cannot be planned from the log alone. {why} {remedy}",
                scan.number
            )
        };
        match &scan.version {
            _ if given.has_spark_version => {}
            Ok(version) => given.settings.version = *version,
            Err(why) => return cannot(why, "Give the nearest as --spark-version."),
        }
        match &setup.reader {
            _ if !given.readers.is_empty() => {}
            // The table chooses it again, under settings that flags may have changed.
            Ok(reader) if reader.is_hive() => {}
            Ok(reader) => given.readers.push(*reader),
            Err(_) => {
                return cannot(
                    &check.reason,
                    "To plan the files for another reader, give --api.",
                );
            }
        }
        if !setup.has_input() && !given.input.names_files() {
            return cannot(&check.reason, "Give a PATH, --table or --listing.");
        }
        let gives_cores = |key: Key| key == Key::Cores || key.describes_cluster();
        if scan.cores.is_none() && !given.settings.given_keys().any(gives_cores) {
            return cannot(Scan::UNKNOWN_CORES, "Give them as --cores.");
        }
        let has_clause = given.settings.clause.is_some();
        setup.lay_under(&mut given.settings);
        given.input = at(&given.input, &setup.input);
        let files = self
            .checker
            .opened
            .files(&setup.input, &given.readers, &given.settings)?;
        if check.has_doubtful_filter() && !has_clause {
            let why = if scan.is_pruned_by_join() {
                check.reason.clone()
            } else {
                let unread = setup.unread_conditions.join(" AND ");
                format!("A part of its filter cannot be read: {unread}.")
            };
            return cannot(&why, "Give the filter as --where.");
        }
        let job = self.job.clone();
        Ok(Start {
            given,
            files,
            scan: Some(Arc::new(CheckedScan { job, index, check })),
        })
    }
}

/// The user's own files, or else those that the log leads to.
pub fn at(input: &InputArgs, logged: &Input) -> InputArgs {
    let mut input = input.clone();
    match logged {
        _ if input.names_files() => {}
        Input::Paths(paths) => input.paths.clone_from(paths),
        Input::Table(name) => input.table = Some(name.clone()),
        Input::Listing { .. } => {}
    }
    input
}

/// `settings` say how a store is reached.
pub fn read_job(log: &str, settings: &Settings, options: StoreOptions) -> Result<Job> {
    let read = || {
        ensure!(
            log != "-",
            "a log cannot be piped in; name its file or folder"
        );
        let location = Location::parse(log);
        if location
            .scheme
            .as_deref()
            .is_some_and(|scheme| scheme != "file")
        {
            let store = stores::connect(&location, &options.access(settings))?;
            return event_log::read(&*store, &location.absolute_path());
        }
        let path = std::path::absolute(&location.path)?;
        event_log::read(
            &LocalStore,
            &platform::listing_path(&path.to_string_lossy())?,
        )
    };
    let events = read().with_context(|| format!("the event log {log}"))?;
    Ok(job::job_of(&events))
}

pub fn index_of(job: &Job, number: usize) -> Result<usize> {
    let count = counted(job.scans.len() as u64, "scan");
    ensure!(
        number <= job.scans.len(),
        "there is no scan {number}: the log holds {count} of files"
    );
    Ok(number - 1)
}

pub fn scan_number(text: &str) -> Result<usize, &'static str> {
    match text.trim().parse() {
        Ok(0) | Err(_) => Err("scans are numbered from 1, as splitscope scans LOG shows"),
        Ok(number) => Ok(number),
    }
}

/// Whoever names a reader, or many paths, may mean to read logs as data.
pub fn check_names_no_log(input: &InputArgs, has_reader: bool) -> Result<()> {
    match (&input.listing, &input.paths[..]) {
        (Some(listing), _) => check_is_no_event_log(listing, "a listing"),
        (None, [only]) if !has_reader => {
            check_is_no_event_log(Path::new(only), "data, unless --api says so")
        }
        _ => Ok(()),
    }
}
