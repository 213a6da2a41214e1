//! Why a scan read so much, or took so long, by the log's own figures. None of it needs the files.

use super::pruning::{JoinPruning, Pruning};
use super::scan::Scan;
use super::words::{duration, percent};
use crate::answer::explanation::KEEP_BUCKETS;
use crate::support::text::{MIB, counted, grouped, listed, size};

/// Below this mean size, and from this many, files cost more to open than to read.
pub(super) const SMALL_FILE: u64 = 4 * MIB;
const MANY_FILES: u64 = 100;
/// The slowest task against the median one.
const HIGH_SKEW: f64 = 3.0;
/// Below this many milliseconds, a task's time says more of the JVM's warm-up than of its work.
const LONG_TASK: u64 = 5_000;
/// Below this many milliseconds, starting a task is much of its cost.
const SHORT_TASK: u64 = 200;
const MANY_WAVES: u64 = 20;
const MANY_READS: u64 = 4;
/// Where long tasks spend less than one part in so many in their scan, its files are not what makes them slow.
const MINOR_PART: u64 = 5;

#[derive(Clone)]
pub struct Hint {
    /// As JSON has it, such as `small_files`.
    pub cause: &'static str,
    /// A few words, for a list.
    pub summary: String,
    /// Whole sentences, with what to try.
    pub text: String,
    /// The line of PySpark that mends it.
    pub mend: Option<String>,
    /// False where it only explains.
    pub is_worth_changing: bool,
}

impl Hint {
    pub(super) fn new(cause: &'static str, summary: impl Into<String>, text: String) -> Self {
        Self {
            cause,
            summary: summary.into(),
            text,
            mend: None,
            is_worth_changing: true,
        }
    }

    pub(super) fn only_explaining(self) -> Self {
        Self {
            is_worth_changing: false,
            ..self
        }
    }
}

/// What is worth changing comes first.
pub fn hints(scan: &Scan) -> Vec<Hint> {
    let causes = [
        hive_reader,
        unpruned_by_join,
        unpruned_by_filter,
        hidden_column,
        small_files,
        empty_tasks,
        straggler,
        idle_cores,
        short_tasks,
        repeated,
        pruned_by_join,
        other_work,
    ];
    let mut hints: Vec<_> = causes.iter().filter_map(|cause| cause(scan)).collect();
    hints.sort_by_key(|hint| !hint.is_worth_changing);
    hints
}

fn hive_reader(scan: &Scan) -> Option<Hint> {
    let tasks = scan.attempts.tasks_run() as u64;
    let mean = scan.attempts.total_bytes.checked_div(tasks)?;
    if scan.format != Scan::HIVE || tasks < MANY_FILES || mean >= SMALL_FILE || !scan.ran_whole() {
        return None;
    }
    let text = format!(
        "Its {} read {} on average, since Hive's reader gives each file at least one task. Compact the files, \
         or read them with Spark's own reader, which joins small ones.",
        counted(tasks, "task"),
        size(mean)
    );
    let summary = "a task for each small file; Hive's reader never joins them";
    Some(Hint::new("hive_reader", summary, text))
}

/// `all 40 partition folders`, or less exactly where the log has no count.
fn every_folder(pruning: &Pruning) -> String {
    match pruning.folders {
        Some(folders) => format!("all {} partition folders", grouped(folders)),
        None => "every partition folder".to_owned(),
    }
}

fn unpruned_by_join(scan: &Scan) -> Option<Hint> {
    let pruning = &scan.pruning;
    let text = match (pruning.by_join, scan.files) {
        (JoinPruning::GivenUp, _) => {
            "A join could have pruned it, but Spark does that only when it broadcasts the other side. \
             Broadcast that side, or filter on the partition column yourself."
                .to_owned()
        }
        (JoinPruning::Applied, Some(read))
            if read.files > 1 && pruning.files_before_join == Some(read.files) =>
        {
            let files = counted(read.files, "file");
            let text = format!("The values of a join ruled out none of its {files}.");
            return Some(Hint::new("join_kept_all", "a join pruned nothing", text).only_explaining());
        }
        _ => return None,
    };
    Some(Hint::new(
        "join_not_pruning",
        "a join failed to prune it",
        text,
    ))
}

fn pruned_by_join(scan: &Scan) -> Option<Hint> {
    if !scan.is_pruned_by_join() || unpruned_by_join(scan).is_some() {
        return None;
    }
    let (summary, text) = match (scan.files, scan.pruning.files_before_join) {
        (Some(read), Some(before)) => {
            let kept = format!("{} of {}", grouped(read.files), counted(before, "file"));
            let text = format!("The values of a join kept {kept}.");
            (format!("a join kept {kept}"), text)
        }
        (Some(_), None) if scan.is_batch_scan() => (
            "pruned by a join".to_owned(),
            "The values of a join pruned it. The log counts its files before that.".to_owned(),
        ),
        _ => (
            "pruned by a join".to_owned(),
            "The values of a join pruned it.".to_owned(),
        ),
    };
    Some(Hint::new("pruned_by_join", summary, text).only_explaining())
}

fn unpruned_by_filter(scan: &Scan) -> Option<Hint> {
    let pruning = &scan.pruning;
    if pruning.folders.is_some_and(|folders| folders < 2) {
        return None;
    }
    let all = every_folder(pruning);
    if pruning.has_key_filter {
        let text = format!("Its filter keeps {all}. Check that its bounds are the ones you mean.");
        let keeps_all = pruning.folders.is_some() && pruning.folders == pruning.all_folders;
        return keeps_all.then(|| Hint::new("filter_keeps_all", "the filter pruned nothing", text));
    }
    if !pruning.reads_every_folder() || pruning.by_join == JoinPruning::GivenUp {
        return None;
    }
    let tested = &pruning.tested_columns;
    if let Some(key) = tested.iter().find(|column| pruning.keys.contains(column)) {
        let text = format!(
            "It read {all}. Its filter tests {key} only together with other columns or in a function that \
             Spark cannot run on folders. Add a condition on {key} alone."
        );
        return Some(Hint::new(
            "key_hidden",
            format!("the filter hides {key}"),
            text,
        ));
    }
    // A table's statistics may have ruled out folders even so.
    if scan.skips_files() && !tested.is_empty() {
        return None;
    }
    let keys = match &pruning.keys[..] {
        [] => "a partition column".to_owned(),
        keys => keys.join(" or "),
    };
    let summary = format!("no filter on {keys}");
    if tested.is_empty() {
        let text = format!("It read {all}, with no filter on {keys}.");
        return Some(Hint::new("no_filter", summary, text).only_explaining());
    }
    let text = format!(
        "It read {all}, since its filter is on {}. If it needs only some, filter on {keys} too.",
        listed(tested.clone(), 0)
    );
    Some(Hint::new("filter_not_on_key", summary, text))
}

fn hidden_column(scan: &Scan) -> Option<Hint> {
    let (function, column) = scan.pruning.function.as_ref()?;
    let has_statistics = scan.skips_files() || has_row_groups(scan);
    if !has_statistics || scan.pruning.has_key_filter || scan.pruning.keys.contains(column) {
        return None;
    }
    let text = format!(
        "Its filter has {column} inside {function}(), so that condition can rule out no file or row group. \
         Compare {column} itself with a value or a range."
    );
    let summary = format!("{function}() hides {column}");
    Some(Hint::new("function", summary, text))
}

fn has_row_groups(scan: &Scan) -> bool {
    let reader = scan.reader.as_ref();
    reader.is_ok_and(|reader| reader.records().are_columnar())
}

fn small_files(scan: &Scan) -> Option<Hint> {
    let read = scan.files.filter(|read| read.files >= MANY_FILES)?;
    let mean = Some(read.bytes / read.files).filter(|&mean| mean < SMALL_FILE)?;
    let remedy = if scan.is_bucketed {
        KEEP_BUCKETS
    } else {
        "Compact them."
    };
    let (files, mean) = (grouped(read.files), size(mean));
    let text = format!("The {files} files hold {mean} on average. {remedy}");
    Some(Hint {
        is_worth_changing: other_work(scan).is_none(),
        ..Hint::new("small_files", format!("{files} files of {mean}"), text)
    })
}

fn empty_tasks(scan: &Scan) -> Option<Hint> {
    let empty = scan.attempts.empty as u64;
    let tasks = scan.attempts.tasks_run() as u64;
    if 4 * empty < tasks.max(1) || !scan.shows_empty_tasks() {
        return None;
    }
    let (cause, advice) = if scan.is_bucketed && scan.reader.is_err() {
        let advice = "Each bucket has a task, even one with no files.";
        ("empty_tasks", advice)
    } else if has_row_groups(scan) {
        let advice = "Row groups are larger than the chunks: write smaller ones, or split less.";
        ("row_groups", advice)
    } else {
        ("empty_tasks", "Ask for fewer partitions.")
    };
    let summary = format!(
        "{} of {} got no rows",
        grouped(empty),
        counted(tasks, "task")
    );
    let text = format!("{summary}. {advice}");
    Some(Hint::new(cause, summary, text))
}

fn idle_cores(scan: &Scan) -> Option<Hint> {
    let tasks = scan.attempts.tasks_run() as u64;
    let cores = u64::from(scan.cores?);
    if scan.attempts.times.max < LONG_TASK || !scan.ran_whole() || 2 * tasks > cores {
        return None;
    }
    let bytes = scan
        .files
        .map_or(scan.attempts.total_bytes, |read| read.bytes);
    // So little is not slow to read. Its task waited for a new executor, or for something else.
    if bytes < tasks.saturating_mul(SMALL_FILE) {
        return None;
    }
    let summary = format!("{} for {}", counted(tasks, "task"), counted(cores, "core"));
    let text =
        format!("It had {summary}. Ask for more partitions, unless the files cannot be split.");
    Some(Hint::new("idle_cores", summary, text))
}

fn short_tasks(scan: &Scan) -> Option<Hint> {
    let attempts = &scan.attempts;
    let cores = u64::from(scan.cores?).max(1);
    if attempts.times.median >= SHORT_TASK || attempts.tasks_run() as u64 <= MANY_WAVES * cores {
        return None;
    }
    let median = duration(attempts.times.median);
    let text =
        format!("The median task took only {median}. Fewer, larger partitions would cost less.");
    Some(Hint::new("short_tasks", format!("tasks of {median}"), text))
}

fn repeated(scan: &Scan) -> Option<Hint> {
    let times = grouped(Some(scan.like_scans).filter(|&count| count >= MANY_READS)?);
    let text = format!(
        "The job read the same files {times} times. Where one pass can serve several of those, read them once and \
         keep what they need."
    );
    Some(Hint::new("read_again", format!("read {times} times"), text))
}

fn other_work(scan: &Scan) -> Option<Hint> {
    let attempts = &scan.attempts;
    let hint = |summary, text| Some(Hint::new("other_work", summary, text).only_explaining());
    match scan.own_task_time {
        None if scan.also_writes => hint(
            "its tasks also write",
            "Its tasks also wrote files, and the log does not say how much of their time that took."
                .to_owned(),
        ),
        Some(own) if attempts.times.median >= LONG_TASK && own < attempts.task_time / MINOR_PART => {
            let share = percent(own, attempts.task_time);
            let rest = if scan.also_writes { "write" } else { "work" };
            let text = format!(
                "Reading took only {share} of its tasks' time. Look at the {rest} after the scan."
            );
            hint("most of its time is after the scan", text)
        }
        _ => None,
    }
}

fn straggler(scan: &Scan) -> Option<Hint> {
    let attempts = &scan.attempts;
    if attempts.times.max < LONG_TASK || attempts.times.skew < HIGH_SKEW {
        return None;
    }
    let slowest = attempts.done().max_by_key(|attempt| attempt.time())?;
    let as_slow = attempts
        .done()
        .filter(|attempt| attempt.time() >= slowest.time() / 2)
        .count()
        - 1;
    let cause = if slowest.rows / 2 >= attempts.rows.median.max(1) {
        format!(
            "It read {} against {}: look for a file or a row group that cannot be split.",
            counted(slowest.rows, "row"),
            grouped(attempts.rows.median)
        )
    } else if as_slow > 0 {
        format!(
            "It read about as many rows, and {} took over half as long. If those ran first, the executors were warming up.",
            counted(as_slow as u64, "other task")
        )
    } else {
        "It read about as many rows, so look at its executor, or at the work after the scan."
            .to_owned()
    };
    let text = format!(
        "P{} took {}, and the median task {}. {cause}",
        slowest.partition,
        duration(slowest.time()),
        duration(attempts.times.median)
    );
    let summary = format!("one task took {}", duration(slowest.time()));
    Some(Hint::new("slow_task", summary, text))
}
