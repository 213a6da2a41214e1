//! Finds the files that a scan read, and has its tasks compared with their plan.

use std::sync::Arc;

use anyhow::Result;
use jiff::Timestamp;

use super::check::{ScanCheck, Verdict};
use super::fit;
use super::opened_files::{Loaded, OpenFiles, OpenedFiles};
use super::scan::Scan;
use super::setup::Setup;
use super::timing::{JobFiles, Timing};
use crate::input::rows::CountMode;
use crate::input::tables::{LoggedAs, format_of};
use crate::input::{Input, catalogs};
use crate::spark::files::table_log::TableSnapshot;
use crate::spark::files::{EntryId, FileTotals, InputTree, Listing};
use crate::spark::plan::{FailureKind, NoPlan, Plan};
use crate::spark::settings::{Key, Reader, Settings};
use crate::support::cancel::Cancel;
use crate::support::text::{counted, exact_size};

/// A task that reads lines goes on past its chunk's end, by a buffer or a compressed block.
const MOST_OVERREAD: u64 = 2 << 20;
const PRUNED_BY_JOIN: &str =
    "A join chose its files while the query ran, and the log does not say which.";

pub struct Checker {
    pub opened: OpenedFiles,
    /// Whether the user has chosen the scans that are checked. Only then is the user's catalog asked about their tables.
    pub may_ask_catalog: bool,
    /// Says how stores are reached, and holds nothing that changes a plan.
    base: Settings,
}

/// The plan of one try at finding the files.
struct Trial {
    setup: Setup,
    loaded: Arc<Loaded>,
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
            opened: OpenedFiles::new(open, count_mode, has_given_files),
            may_ask_catalog: false,
            base,
        }
    }

    /// Scans that are checked in the order of these keys read each folder and each table's log once.
    pub fn order_of(scan: &Scan) -> impl Ord + use<> {
        (scan.table.clone(), scan.paths.root(), scan.started)
    }

    /// Whether the scans read the same folder or table, though perhaps not the same part of it.
    pub fn have_same_files(one: &Scan, other: &Scan) -> bool {
        one.table == other.table && one.paths.root() == other.paths.root()
    }

    /// The log's side alone, for a scan whose files may not be listed. `reason` says why.
    pub fn skip(&self, scan: &Scan, reason: &str) -> ScanCheck {
        let setup = Setup::of(scan, &self.base);
        let check = ScanCheck::without_prediction(Verdict::Unreachable, reason.to_owned(), setup);
        allowing_for_join(scan, check)
    }

    /// Whether [`Self::check`] would contact a host that only the log names.
    pub fn would_go_remote(&self, scan: &Scan) -> bool {
        !self.opened.are_given && scan.paths.are_remote()
    }

    pub fn check(&mut self, scan: &Scan) -> ScanCheck {
        let setup = Setup::of(scan, &self.base);
        if let Err(why) = &scan.version {
            return ScanCheck::without_prediction(Verdict::NotCompared, why.clone(), setup);
        }
        let check = match self.find_by_name(scan, &setup) {
            Some(Ok(trial)) => self.judge(scan, trial),
            Some(Err(error)) => {
                let mut check = self.check_by_path(scan, setup);
                if scan.needs_catalog {
                    check.verdict = Verdict::Unreachable;
                }
                check.reason = format!("{} The catalog gave no table: {error:#}.", check.reason);
                check
            }
            None => {
                let mut check = self.check_by_path(scan, setup);
                if check.verdict != Verdict::Same
                    && let Some(remedy) = self.how_to_ask_catalog(scan)
                {
                    check.reason = format!("{} {remedy}", check.reason);
                }
                check
            }
        };
        allowing_for_join(scan, check)
    }

    /// The name of the scan's table, if a catalog's answer could be planned.
    fn name_to_ask<'a>(&self, scan: &'a Scan) -> Option<&'a str> {
        let has_rule = scan.reader.is_ok() || scan.needs_catalog;
        scan.table
            .as_deref()
            .filter(|_| has_rule && !self.opened.are_given)
    }

    /// `None` if no catalog is asked. The base settings are the user's, so no log can name the server.
    fn find_by_name(&mut self, scan: &Scan, setup: &Setup) -> Option<Result<Trial>> {
        let mut setup = setup.clone();
        if !(self.opened.are_given && scan.needs_catalog) {
            let name = self.name_to_ask(scan)?;
            if !self.may_ask_catalog || !catalogs::is_named_in(name, &self.base) {
                return None;
            }
            setup.input = Input::Table(name.to_owned());
        }
        let readers = Vec::from_iter(scan.reader.clone().ok());
        match self.opened.load(&setup.input, &readers, &setup.settings) {
            Ok(loaded) => setup.take_table(scan, &loaded.files.tree),
            Err(error) => return Some(Err(error)),
        }
        let reader = setup.reader.clone().ok()?;
        Some(self.find_files(scan, reader, setup))
    }

    fn how_to_ask_catalog(&self, scan: &Scan) -> Option<String> {
        Some(
            if catalogs::is_named_in(self.name_to_ask(scan)?, &self.base) {
                format!("--scan {} asks your catalog about the table.", scan.number)
            } else {
                format!(
                    "To look the table up, add --scan {} and its catalog's settings, with --conf or --properties-file.",
                    scan.number
                )
            },
        )
    }

    fn check_by_path(&mut self, scan: &Scan, setup: Setup) -> ScanCheck {
        let (verdict, reason) = match &scan.reader {
            Err(why) => (Verdict::NotCompared, why.clone()),
            Ok(reader) => match self.locate(scan, *reader, &setup) {
                Ok(trial) => return self.judge(scan, trial),
                Err(reason) => (Verdict::Unreachable, reason),
            },
        };
        ScanCheck::without_prediction(verdict, reason, setup)
    }

    /// [`Self::check`], with the [`ScanCheck::timing`] that estimates start from.
    pub fn check_and_time(&mut self, scan: &Scan) -> ScanCheck {
        let mut check = self.check(scan);
        check.timing = self.timing(scan, &check);
        check
    }

    fn timing(&mut self, scan: &Scan, check: &ScanCheck) -> Result<Timing, &'static str> {
        let Ok(reader) = check.setup.reader else {
            return Err("splitscope has no rule for the job's own reader");
        };
        let settings = &check.setup.settings;
        let planned_cores = scan.cores.map(|_| settings.cores());
        // Only the plan that the job had says which task read which chunk.
        if check.verdict == Verdict::Same
            && let Ok(Trial {
                loaded,
                plan: Ok(plan),
                ..
            }) = self.try_out(reader, check.setup.clone())
            && !reader.is_hive()
            && !loaded.planner.order_can_vary(&plan, settings)
        {
            let tree = &loaded.files.tree;
            let index = loaded.counter.row_groups(tree, &plan, &Cancel::default());
            let job_files = JobFiles {
                tree,
                plan: &plan,
                index: index.as_deref(),
            };
            return Timing::of(scan, reader, planned_cores, Some(job_files));
        }
        if scan.is_batch_scan() && scan.is_pruned_by_join() {
            return Err("the log does not say how much a join left it to read");
        }
        Timing::of(scan, reader, planned_cores, None)
    }

    /// The files at the paths that the log names, or else at those that it hints at. The error is a sentence.
    fn locate(&mut self, scan: &Scan, reader: Reader, setup: &Setup) -> Result<Trial, String> {
        let are_given = self.opened.are_given;
        let mut named = Err(scan.paths.why_incomplete());
        if are_given || setup.has_input() {
            let found = self.find_files(scan, reader, setup.clone());
            named = found.map_err(|error| format!("The files cannot be listed: {error:#}."));
            if are_given || !named.as_ref().is_ok_and(Trial::lacks_a_path) {
                return named;
            }
        }
        let mut changed = None;
        for path in scan.paths.guesses() {
            // With a name or keys, the job read a table, and did not pick these folders itself.
            let is_table = (scan.table.is_some() || scan.filter.has_partition_filter())
                && scan.paths.root().as_ref() == Some(&path);
            let mut guess = setup.clone();
            guess.inferred.push(format!("the path {path}"));
            guess.input = Input::Paths(vec![path]);
            let Ok(trial) = self.find_files(scan, reader, guess) else {
                continue;
            };
            if trial.has_files_of(scan) {
                return Ok(trial);
            }
            if trial.plan.is_ok() && (is_table || trial.may_have_had_files_of(scan)) {
                changed.get_or_insert(trial);
            }
        }
        changed.map_or(named, Ok)
    }

    /// The first try that gives the files of the log, or else the likeliest.
    fn find_files(&mut self, scan: &Scan, reader: Reader, mut setup: Setup) -> Result<Trial> {
        let loaded = self.opened.load(&setup.input, &[reader], &setup.settings)?;
        let tree = &loaded.files.tree;
        let mut tries = vec![];
        if let Some(table) = &tree.table {
            setup.read_filter(scan, Some(&table.snapshot));
            tries.extend(as_of(scan.started, &table.snapshot, &setup));
        }
        tries.push(setup.clone());
        // A reader's options are not logged, nor are the types that a catalog gives the keys.
        if reader.lists_folders() && tree.has_subfolders && tree.catalog_table().is_none() {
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
        let loaded = self.opened.load(&setup.input, &[reader], &setup.settings)?;
        Ok(Trial {
            plan: loaded
                .planner
                .plan(reader, &setup.settings, &Cancel::default()),
            loaded,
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
        let change = change_in(scan, &plan, &trial.loaded.files.tree, self.opened.are_given);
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
                planner: &trial.loaded.planner,
                counter: &trial.loaded.counter,
                has_sparks_order: !self.opened.are_given
                    && scan.paths.unnamed == 0
                    && trial.loaded.files.tree.catalog_table().is_none(),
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

    /// Whether the files that are older than the job are no more than it read. If they are more, it did not read these.
    fn may_have_had_files_of(&self, scan: &Scan) -> bool {
        let (Ok(plan), Some(then)) = (&self.plan, scan.files) else {
            return false;
        };
        let listing = &self.loaded.files.tree.listing;
        let mut older = FileTotals::default();
        for &file in &plan.inputs.files {
            if !is_newer(listing, file, scan) {
                older.add(listing.size(file));
            }
        }
        !plan.inputs.files.is_empty() && older.files <= then.files && older.bytes <= then.bytes
    }

    /// As where a table has dropped an old partition.
    fn lacks_a_path(&self) -> bool {
        let failure = self.plan.as_ref().err().and_then(NoPlan::failure);
        failure.is_some_and(|failure| failure.kind == FailureKind::PathNotFound)
    }
}

/// The log does not hold the values by which a join pruned, so such a scan is compared only if it left every file.
fn allowing_for_join(scan: &Scan, check: ScanCheck) -> ScanCheck {
    // A table's own data source logs its files as they were before that pruning.
    let left_every_file = check.verdict == Verdict::Same && !scan.is_batch_scan();
    if !scan.is_pruned_by_join() || left_every_file {
        return check;
    }
    let mut reason = PRUNED_BY_JOIN.to_owned();
    if check.verdict == Verdict::Unreachable {
        reason = format!("{reason} {}", check.reason);
    }
    ScanCheck::without_prediction(Verdict::NotCompared, reason, check.setup)
}

fn is_newer(listing: &Listing, file: EntryId, scan: &Scan) -> bool {
    i64::from(listing.metadata(file).arrived) * 1000 > scan.started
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

/// As the driver counts them, which is before it drops any bucket.
fn totals_of(plan: &Plan) -> FileTotals {
    let dropped = plan
        .inputs
        .buckets()
        .map(|buckets| buckets.dropped)
        .unwrap_or_default();
    FileTotals {
        files: plan.inputs.files.len() as u64 + dropped.files,
        bytes: plan.inputs.bytes.saturating_add(dropped.bytes),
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
    let files = plan.inputs.files.iter();
    let newer = files
        .filter(|&&file| is_newer(&tree.listing, file, scan))
        .count() as u64;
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
