//! Finds the files that a scan read, and has its tasks compared with their plan.

use std::sync::Arc;

use anyhow::Result;
use jiff::Timestamp;

use super::check::{ScanCheck, Verdict};
use super::fit;
use super::scan::Scan;
use super::setup::Setup;
use crate::input::rows::{CountMode, RowCounter};
use crate::input::tables::{LoggedAs, format_of};
use crate::input::{Progress, Source, SourceRequest, StatisticsWanted};
use crate::spark::files::table_log::TableSnapshot;
use crate::spark::files::{FileTotals, InputTree};
use crate::spark::plan::{FailureKind, NoPlan, Plan, Planner};
use crate::spark::settings::{Home, Key, Reader, Settings, Spelled, spelled_settings};
use crate::spark::sql::Clause;
use crate::support::cancel::Cancel;
use crate::support::text::{counted, exact_size};

/// A task that reads lines goes on past its chunk's end, by a buffer or a compressed block.
const MOST_OVERREAD: u64 = 2 << 20;

/// Opens the files at some paths, or those that the user gave in their place.
pub type OpenFiles = Box<dyn Fn(&[String], &SourceRequest) -> Result<Source> + Send>;

#[derive(Clone)]
pub struct Files {
    pub source: Source,
    pub tree: Arc<InputTree>,
}

/// All that the listing of a store or a table can depend on.
#[derive(PartialEq)]
struct Request {
    paths: Vec<String>,
    readers: Vec<Reader>,
    clause: Option<Arc<Clause>>,
    options: Vec<(Key, String)>,
}

pub struct Checker {
    open: OpenFiles,
    /// Says how stores are reached, and holds nothing that changes a plan.
    base: Settings,
    count_mode: CountMode,
    /// Whether [`Self::open`] gives the user's files, whatever the paths.
    has_given_files: bool,
    pub statistics: StatisticsWanted,
    /// Lists the files of a source.
    pub list: fn(&Source) -> Result<InputTree>,
    /// A job often scans the same files again, and a piped listing can be read only once.
    last: Option<(Request, Files)>,
}

/// The plan of one try at finding the files.
struct Trial {
    setup: Setup,
    files: Files,
    planner: Planner,
    plan: Result<Plan, NoPlan>,
}

impl Checker {
    pub fn new(
        open: OpenFiles,
        given: &Settings,
        count_mode: CountMode,
        has_given_files: bool,
    ) -> Self {
        // A verdict is on the job as it ran, whatever the user goes on to change.
        let mut base = given.clone();
        for key in given
            .given_keys()
            .filter(|&key| key != Key::DefaultFileSystem)
        {
            base.set(key, None);
        }
        base.clause = None;
        Self {
            open,
            base,
            statistics: StatisticsWanted::ForTheClause,
            count_mode,
            has_given_files,
            list: |source| source.load(&Progress::default()),
            last: None,
        }
    }

    /// The log's side alone, for a scan whose files may not be listed. `reason` says why.
    pub fn skip(&self, scan: &Scan, reason: &str) -> ScanCheck {
        let setup = Setup::of(scan, &self.base);
        ScanCheck::without_prediction(Verdict::Unreachable, reason.to_owned(), setup)
    }

    /// Whether [`Self::check`] would contact a host that only the log names.
    pub fn would_go_remote(&self, scan: &Scan) -> bool {
        !self.has_given_files && scan.paths.are_remote()
    }

    pub fn check(&mut self, scan: &Scan) -> ScanCheck {
        let setup = Setup::of(scan, &self.base);
        let reader = match (&scan.reader, &scan.version) {
            (Ok(reader), Ok(_)) => *reader,
            (Err(why), _) | (_, Err(why)) => {
                return ScanCheck::without_prediction(Verdict::NotCompared, why.clone(), setup);
            }
        };
        if self.has_given_files || !setup.paths.is_empty() {
            return match self.find_files(scan, reader, setup.clone()) {
                Ok(trial) => self.judge(scan, trial),
                Err(error) => {
                    let reason = format!("The files cannot be listed: {error:#}.");
                    ScanCheck::without_prediction(Verdict::Unreachable, reason, setup)
                }
            };
        }
        for path in scan.paths.guesses() {
            let mut guess = setup.clone();
            guess.inferred.push(format!("the path {path}"));
            guess.paths = vec![path];
            if let Ok(trial) = self.find_files(scan, reader, guess)
                && trial.has_files_of(scan)
            {
                return self.judge(scan, trial);
            }
        }
        ScanCheck::without_prediction(Verdict::Unreachable, scan.paths.why_incomplete(), setup)
    }

    pub fn load(
        &mut self,
        paths: &[String],
        readers: &[Reader],
        settings: &Settings,
    ) -> Result<Files> {
        let options =
            spelled_settings(settings).filter(|own| own.key.spec().home == Home::ReadOption);
        let request = Request {
            paths: if self.has_given_files {
                vec![]
            } else {
                paths.to_vec()
            },
            readers: readers.to_vec(),
            clause: settings.clause.clone(),
            options: options.map(|Spelled { key, value }| (key, value)).collect(),
        };
        if let Some((last, files)) = &self.last {
            let is_the_same = match files.source {
                Source::Listing { .. } => true,
                Source::Folder(_) => {
                    last.paths == request.paths
                        && readers.iter().all(|reader| reader.table_format().is_none())
                }
                Source::Remote(_) | Source::Table(_) | Source::Named(_) => *last == request,
            };
            if is_the_same {
                return Ok(files.clone());
            }
        }
        let source = (self.open)(
            paths,
            &SourceRequest {
                settings,
                readers,
                statistics: self.statistics,
            },
        )?;
        let tree = Arc::new((self.list)(&source)?);
        let files = Files { source, tree };
        self.last = Some((request, files.clone()));
        Ok(files)
    }

    /// The first try that gives the files of the log, or else the likeliest.
    fn find_files(&mut self, scan: &Scan, reader: Reader, mut setup: Setup) -> Result<Trial> {
        let tree = self.load(&setup.paths, &[reader], &setup.settings)?.tree;
        let mut tries = vec![];
        if let Some(table) = &tree.table {
            setup.read_filter(scan, Some(&table.snapshot));
            tries.extend(as_of(scan.started, &table.snapshot, &setup));
        }
        tries.push(setup.clone());
        // A reader's options are not logged, nor are the types that a catalog gives the keys.
        if reader.lists_folders() && tree.has_subfolders {
            if setup.settings.clause.is_some() {
                tries.push(setup.inferring(Key::InferKeyTypes, "false"));
            }
            tries.push(setup.inferring(Key::RecursiveLookup, "true"));
        }
        let mut likeliest = None;
        for setup in tries {
            // An old version of a table may have been cleaned up.
            let Ok(trial) = self.try_out(reader, setup) else {
                continue;
            };
            if trial.has_files_of(scan) {
                return Ok(trial);
            }
            likeliest.get_or_insert(trial);
        }
        likeliest.map_or_else(|| self.try_out(reader, setup), Ok)
    }

    fn try_out(&mut self, reader: Reader, setup: Setup) -> Result<Trial> {
        let files = self.load(&setup.paths, &[reader], &setup.settings)?;
        let planner = Planner::new(files.tree.clone());
        Ok(Trial {
            plan: planner.plan(reader, &setup.settings, &Cancel::default()),
            planner,
            files,
            setup,
        })
    }

    fn judge(&self, scan: &Scan, trial: Trial) -> ScanCheck {
        let plan = match trial.plan {
            Ok(plan) => plan,
            Err(no_plan) => {
                let verdict = match no_plan.failure().map(|failure| failure.kind) {
                    Some(kind) if is_about_reach(kind) => Verdict::Unreachable,
                    _ => Verdict::NotCompared,
                };
                let reason = format!("There is no prediction: {}", no_plan.cause_and_remedy());
                return ScanCheck::without_prediction(verdict, reason, trial.setup);
            }
        };
        let change = change_in(scan, &plan, &trial.files.tree, self.has_given_files);
        if scan.cores.is_none() {
            let reason = Scan::UNKNOWN_CORES.to_owned();
            return ScanCheck {
                has_same_files: change.is_none(),
                ..ScanCheck::without_prediction(Verdict::NotCompared, reason, trial.setup)
            };
        }
        let Some(change) = change else {
            let fitting = fit::Fitting {
                scan,
                planner: &trial.planner,
                counter: &RowCounter::new(&trial.files.source, self.count_mode),
                has_sparks_order: !self.has_given_files && scan.paths.unnamed == 0,
            };
            return fitting.check(&trial.setup, &plan);
        };
        let setup = trial.setup;
        if setup.may_keep_too_many_files {
            let unread = setup.unread_conditions.join(" AND ");
            let reason =
                format!("A part of the filter cannot be read, so its files are unknown: {unread}.");
            return ScanCheck::without_prediction(Verdict::NotCompared, reason, setup);
        }
        if scan.is_under_limit
            && let Some(kind) = plan.reader.table_format()
            && let Some(LoggedAs::FileScan {
                stops_at_limit: true,
                ..
            }) = format_of(kind).logged_as()
        {
            let name = kind.name();
            let reason =
                format!("{change} Under a limit, {name} reads only as many files as it needs.");
            return ScanCheck::without_prediction(Verdict::NotCompared, reason, setup);
        }
        ScanCheck {
            partition_count: Some(plan.partition_count()),
            ..ScanCheck::without_prediction(Verdict::FilesChanged, change, setup)
        }
    }
}

impl Trial {
    fn has_files_of(&self, scan: &Scan) -> bool {
        let plan = self.plan.as_ref();
        plan.is_ok_and(|plan| scan.files.is_none_or(|files| files == totals_of(plan)))
    }
}

fn is_about_reach(kind: FailureKind) -> bool {
    matches!(
        kind,
        FailureKind::PathNotFound
            | FailureKind::UnreadableFolder
            | FailureKind::NotListed
            | FailureKind::NotATable
            | FailureKind::UnreadableLog
    )
}

fn totals_of(plan: &Plan) -> FileTotals {
    FileTotals {
        files: plan.inputs.files.len() as u64,
        bytes: plan.inputs.bytes,
    }
}

/// The table's version when the query started, if it has had commits since.
fn as_of(started: i64, table: &TableSnapshot, setup: &Setup) -> Option<Setup> {
    if table.version.committed? <= started || setup.settings.text(Key::VersionAsOf).is_some() {
        return None;
    }
    if let Some(commit) = table.history.iter().rfind(|commit| commit.time <= started) {
        return Some(setup.inferring(Key::VersionAsOf, &commit.id.to_string()));
    }
    let moment = Timestamp::from_millisecond(started).ok()?;
    Some(setup.inferring(
        Key::TimestampAsOf,
        &moment.strftime("%F %T%.fZ").to_string(),
    ))
}

/// A sentence that says how the files differ from those that the job read.
fn change_in(scan: &Scan, plan: &Plan, tree: &InputTree, may_be_a_copy: bool) -> Option<String> {
    let now = totals_of(plan);
    let described = |totals: FileTotals| {
        format!(
            "{} of {}",
            counted(totals.files, "file"),
            exact_size(totals.bytes)
        )
    };
    if let Some(then) = scan.files {
        let change = format!(
            "The job read {}. Now there are {}.",
            described(then),
            described(now)
        );
        return (then != now).then_some(change);
    }
    // The log has no count of an RDD's files, so these signs must do.
    let is_newer =
        |file: &&_| i64::from(tree.listing.metadata(**file).arrived) * 1000 > scan.started;
    let newer = plan.inputs.files.iter().filter(is_newer).count() as u64;
    if newer > 0 && !may_be_a_copy {
        return Some(format!(
            "Since the job, {} changed or came.",
            counted(newer, "file")
        ));
    }
    let attempts = &scan.attempts;
    if plan.reader.records().are_whole_files()
        && scan.ran_whole()
        && attempts.total_rows > now.files
    {
        let then = counted(attempts.total_rows, "file");
        return Some(format!(
            "The job read {then}. Now there are {}.",
            described(now)
        ));
    }
    let most_bytes = now.bytes + now.bytes / 10 + MOST_OVERREAD * attempts.tasks_run() as u64;
    let then = exact_size(attempts.total_bytes);
    (attempts.total_bytes > most_bytes)
        .then(|| format!("The job read {then}. Now there are {}.", described(now)))
}
