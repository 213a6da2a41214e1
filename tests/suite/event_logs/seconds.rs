//! The estimated time of a stage. The jobs are invented, and the right times follow from their tasks by arithmetic.

use serde_json::{Value, json};

use super::invented::{InventedScan, OVERHEAD, invent_log};
use super::samples::{flags_for, job};
use crate::support::columnar::{group, write_parquet};
use crate::support::terminal::Terminal;
use crate::support::{MIB, Scratch};

const MAX_BYTES: &str = "--conf spark.sql.files.maxPartitionBytes";

/// Files of these sizes in `data/t`, which a job read in these tasks.
fn job_on(sizes: &[u64], suffix: &str, cores: usize, conf: &Value, tasks: &[u64]) -> Scratch {
    let scratch = Scratch::new();
    for (number, &size) in sizes.iter().enumerate() {
        scratch.file(&format!("data/t/{number}.{suffix}"), size);
    }
    let scan = InventedScan::of(sizes.len() as u64, sizes.iter().sum(), tasks);
    invent_log(&scratch, cores, conf, &[scan]);
    scratch
}

/// 1 GiB in one task of 64 s, beside 7 idle cores.
fn one_long_task(suffix: &str) -> Scratch {
    let conf =
        json!({"spark.sql.files.maxPartitionBytes": "2g", "spark.sql.files.minPartitionNum": "1"});
    job_on(&[1024 * MIB], suffix, 8, &conf, &[64_000])
}

/// 200 files of 1,000 bytes, each in a task that runs for 5 ms, on 2 cores.
fn tiny_tasks() -> Scratch {
    let conf = json!({"spark.sql.files.maxPartitionBytes": "4m"});
    job_on(&[1000; 200], "csv", 2, &conf, &[5; 200])
}

fn plan(scratch: &Scratch, flags: &str) -> Value {
    let report = scratch.run(&format!(
        "plan --event-log log --summary --format json {flags}"
    ));
    report.json()["plans"][0].clone()
}

/// The ends before each was moved out by a tenth.
fn range(estimate: &Value) -> (u64, u64) {
    let end = |name: &str, margin: f64| {
        let end = estimate[name]
            .as_f64()
            .unwrap_or_else(|| panic!("{estimate}"));
        (end / margin).round() as u64
    };
    (
        end("least_milliseconds", 0.9),
        end("most_milliseconds", 1.1),
    )
}

#[track_caller]
fn assert_is_close(estimate: &Value, right: u64) {
    let (least, most) = range(estimate);
    for end in [least, most] {
        assert!(end.abs_diff(right) < right / 25, "{right}: {estimate}");
    }
}

fn has_doubt(estimate: &Value, kind: &str) -> bool {
    let mut doubts = estimate["doubts"].as_array().unwrap().iter();
    doubts.any(|doubt| doubt["kind"] == kind)
}

#[test]
fn a_split_file_shares_its_work_among_the_cores() {
    let scratch = one_long_task("csv");
    assert_is_close(&plan(&scratch, "")["estimate"], 64_000 + OVERHEAD);
    let split = format!("{MAX_BYTES}=64m");
    assert_is_close(&plan(&scratch, &split)["estimate"], 2 * (4000 + OVERHEAD));
    let on_more = plan(&scratch, &format!("{split} --cores 16"));
    assert_is_close(&on_more["estimate"], 4000 + OVERHEAD);
    assert!(has_doubt(&on_more["estimate"], "more_cores"));
    scratch
        .run(&format!("plan --event-log log {split}"))
        .prints("Estimated time of the stage: about 7.2–8.9 s on 8 cores. In the job it took 1 min 4 s.");
}

#[test]
fn a_slow_chunk_stays_slow() {
    let scratch = job_on(
        &[512 * MIB],
        "csv",
        4,
        &json!({}),
        &[1000, 1000, 1000, 40_000],
    );
    assert_is_close(
        &plan(&scratch, "--cores 2")["estimate"],
        41_000 + 2 * OVERHEAD,
    );
    // Its two halves run side by side, after the six quick ones.
    let halves = plan(&scratch, &format!("{MAX_BYTES}=64m"));
    assert_is_close(&halves["estimate"], 20_500 + 2 * OVERHEAD);
}

#[test]
fn the_jobs_own_settings_give_its_own_time_however_uneven_its_tasks() {
    let conf = json!({"spark.sql.files.maxPartitionBytes": "4m"});
    let scratch = job_on(&[1000; 4], "csv", 4, &conf, &[100, 100, 100, 5000]);
    assert_is_close(&plan(&scratch, "")["estimate"], 5000 + OVERHEAD);
    // With a changed file, it is unknown which of them was slow.
    scratch.file("data/t/0.csv", 1001);
    let (least, most) = range(&plan(&scratch, "")["estimate"]);
    assert!(least < 5000 && most >= 5000, "{least} to {most}");
}

#[test]
fn each_further_task_costs_at_least_what_the_log_shows() {
    let slivers = plan(&one_long_task("csv"), &format!("{MAX_BYTES}=64k"));
    let (least, most) = range(&slivers["estimate"]);
    let right = (64_000 + 16_384 * OVERHEAD) / 8;
    assert!(least.abs_diff(right) < right / 100, "{slivers}");
    assert!(most > least && most <= 2 * least, "{slivers}");
    assert!(has_doubt(&slivers["estimate"], "cost_of_more"));
}

#[test]
fn merging_like_tasks_gives_a_wide_range_that_says_why() {
    let scratch = tiny_tasks();
    let merged = plan(&scratch, &format!("{MAX_BYTES}=1g"));
    let (least, most) = range(&merged["estimate"]);
    // The 5 ms were all the task's, or all the file's.
    assert!(least.abs_diff(5 + OVERHEAD) <= 1, "{merged}");
    assert_eq!(most, 100 * 5 + OVERHEAD, "{merged}");
    assert!(has_doubt(&merged["estimate"], "saving_of_fewer"));
    // Or they were all the data's, which is then one file for one task.
    let compacted = range(&merged["estimate_if_compacted"]);
    assert_eq!(compacted, (least, 200 * 5 + OVERHEAD), "{merged}");
}

#[test]
fn the_work_of_a_row_group_goes_whole_to_one_task() {
    let scratch = Scratch::new();
    let size = write_parquet(scratch.path("data/t/a.parquet"), &[group(256 * MIB, 100)]);
    let conf =
        json!({"spark.sql.files.maxPartitionBytes": "2g", "spark.sql.files.minPartitionNum": "1"});
    let scan = InventedScan {
        format: "parquet",
        ..InventedScan::of(1, size, &[64_000])
    };
    invent_log(&scratch, 8, &conf, &[scan]);
    let split = format!("{MAX_BYTES}=33m");
    assert_is_close(&plan(&scratch, &split)["estimate"], 64_000 + OVERHEAD);

    let unknown = plan(&scratch, &format!("{split} --no-records"));
    let (least, most) = range(&unknown["estimate"]);
    assert!(least < 9000 && most >= 63_000, "{unknown}");
    assert!(has_doubt(&unknown["estimate"], "unknown_row_groups"));
}

#[test]
fn new_files_cost_the_runs_average() {
    let scratch = job_on(&[256 * MIB], "csv", 2, &json!({}), &[9000, 9000]);
    scratch.file("data/t/new.csv", 512 * MIB);
    let grown = plan(&scratch, "");
    assert_is_close(&grown["estimate"], 3 * (9000 + OVERHEAD));
    assert!(has_doubt(&grown["estimate"], "other_files"));
}

#[test]
fn a_run_that_did_not_read_each_partition_in_a_task_gives_no_estimate() {
    let scratch = job("4.3");
    for name in ["/limit", "/coalesce"] {
        let flags = flags_for(&scratch, name);
        let report = scratch.run(&format!("plan {flags} --format json")).json();
        assert!(report["plans"][0]["estimate"].is_null());
        let why = report["plans"][0]["why_no_estimate"].to_string();
        assert!(why.contains(&name[1..]), "{why}");
        scratch
            .run(&format!("tune {flags}"))
            .prints("cannot be estimated");
    }
}

#[test]
fn tune_advises_the_fastest_settings() {
    let tune = |scratch: &Scratch| scratch.run("tune --event-log log --format json").json();
    let split = tune(&one_long_task("csv"));
    assert_eq!(split["advice"]["partitions"], 8, "{split}");
    assert_is_close(&split["advice"]["estimate"], 8000 + OVERHEAD);
    assert_is_close(&split["estimate"], 64_000 + OVERHEAD);

    let merged = tune(&tiny_tasks());
    assert_eq!(merged["advice"]["partitions"], 2, "{merged}");
}

#[test]
fn tune_says_where_no_setting_will_help() {
    let busy = job_on(&[1024 * MIB], "csv", 2, &json!({}), &[9000; 8]);
    for (scratch, cause) in [
        (busy, "The cores are busy"),
        (one_long_task("csv.gz"), "the slowest task stays"),
    ] {
        scratch
            .run("tune --event-log log")
            .prints("No setting will help")
            .prints(cause);
        let report = scratch.run("tune --event-log log --format json").json();
        assert!(report["advice"].is_null());
        assert_eq!(report["fastest"]["helps"], false);
    }
}

#[test]
fn the_explorer_follows_the_settings_with_its_estimate() {
    let scratch = job_on(&[1024 * MIB], "csv", 8, &json!({}), &[20_000; 8]);
    Terminal::explore(&scratch.path(""), "--event-log log --scan 1", 100, 30)
        .sees("Estimated time of the stage: about 18–23 s on 8 cores")
        .press("+")
        .sees("(about 18–23 s)");
}

#[test]
fn the_code_says_that_the_cores_are_the_logs_even_if_this_machine_has_as_many() {
    let cores = std::thread::available_parallelism().unwrap().get();
    let size = cores as u64 * 16 * MIB;
    job_on(&[size], "csv", cores, &json!({}), &vec![9000; cores])
        .run(&format!("tune --event-log log --partitions {cores}"))
        .prints(", as in the event log.");
}
