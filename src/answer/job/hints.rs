//! What the log's own figures suggest, whether or not the files can be reached.

use super::scan::Scan;
use super::words::duration;
use crate::answer::explanation::KEEP_BUCKETS;
use crate::support::text::{MIB, counted, grouped, size};

/// Below this mean size, and from this many, files cost more to open than to read.
const SMALL_FILE: u64 = 4 * MIB;
const MANY_FILES: u64 = 100;
/// The slowest task against the median one.
const HIGH_SKEW: f64 = 3.0;
/// Below this many milliseconds, a task's time says more of the JVM's warm-up than of its work.
const LONG_TASK: u64 = 5_000;
/// Below this many milliseconds, starting a task is much of its cost.
const SHORT_TASK: u64 = 200;
const MANY_WAVES: u64 = 20;

/// Whole sentences, each with what to try.
pub fn hints(scan: &Scan) -> Vec<String> {
    let attempts = &scan.attempts;
    let tasks = attempts.tasks_run() as u64;
    let cores = scan.cores.map(u64::from);
    let mut hints = vec![];
    if let Some(read) = scan.files
        && read.files >= MANY_FILES
        && read.bytes / read.files < SMALL_FILE
    {
        let remedy = if scan.is_bucketed {
            KEEP_BUCKETS
        } else {
            "Compact them."
        };
        hints.push(format!(
            "The {} files hold {} on average. {remedy}",
            grouped(read.files),
            size(read.bytes / read.files)
        ));
    }
    if 4 * attempts.empty as u64 >= tasks.max(1) && scan.shows_empty_tasks() {
        let cause = if scan.is_bucketed && scan.reader.is_err() {
            "Each bucket has a task, even one with no files."
        } else if scan
            .reader
            .as_ref()
            .is_ok_and(|reader| reader.records().are_columnar())
        {
            "Row groups are larger than the chunks: write smaller ones, or split less."
        } else {
            "Ask for fewer partitions."
        };
        hints.push(format!(
            "{} of {} got no rows. {cause}",
            grouped(attempts.empty as u64),
            counted(tasks, "task")
        ));
    }
    hints.extend(straggler(scan));
    if let Some(cores) = cores
        && attempts.times.max >= LONG_TASK
        && scan.ran_whole()
        && 2 * tasks <= cores
    {
        hints.push(format!(
            "It had {} for {}. Ask for more partitions, unless the files cannot be split.",
            counted(tasks, "task"),
            counted(cores, "core")
        ));
    }
    if let Some(cores) = cores
        && attempts.times.median < SHORT_TASK
        && tasks > MANY_WAVES * cores.max(1)
    {
        hints.push(format!(
            "The median task took only {}. Fewer, larger partitions would cost less.",
            duration(attempts.times.median)
        ));
    }
    hints
}

fn straggler(scan: &Scan) -> Option<String> {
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
    Some(format!(
        "P{} took {}, and the median task {}. {cause}",
        slowest.partition,
        duration(slowest.time()),
        duration(attempts.times.median)
    ))
}
