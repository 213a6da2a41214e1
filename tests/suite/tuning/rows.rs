//! `tune` where rows are the work: Parquet's row groups, and long lines.

use proptest::prelude::*;
use serde_json::{Value, json};
use splitscope::answer::tune::Goal;

use crate::generate::seeded;
use crate::support::columnar::{Group, group, write_encrypted_parquet, write_parquet};
use crate::support::terminal::Terminal;
use crate::support::{MIB, Run, Scratch, items};

const MAX_BYTES: &str = "spark.sql.files.maxPartitionBytes";
const LISTING_OF_FOUR_FILES: &str = "\
2026-01-01 00:00:00 1073741824 t/0.parquet
2026-01-01 00:00:00 536870912 t/1.parquet
2026-01-01 00:00:00 2147483648 t/2.parquet
2026-01-01 00:00:00 20480 t/3.parquet
";

fn table(files: &[Vec<Group>]) -> Scratch {
    let scratch = Scratch::new();
    for (day, groups) in files.iter().enumerate() {
        write_parquet(scratch.path(&format!("data/day={day}/a.parquet")), groups);
    }
    scratch
}

/// Three large files of one row group each, and a small one.
fn table_of_single_groups() -> Scratch {
    table(&[
        vec![group(70 * MIB, 4_000_000)],
        vec![group(122 * MIB, 7_000_000)],
        vec![group(105 * MIB, 6_000_000)],
        vec![group(3 * MIB, 180_000)],
    ])
}

/// Two files of 16 row groups, each 8 MiB and 100,000 rows.
fn table_of_small_groups() -> Scratch {
    table(&vec![vec![group(8 * MIB, 100_000); 16]; 2])
}

fn tune(scratch: &Scratch, arguments: &str) -> Value {
    let run = scratch.run(&format!("tune {arguments} --cores 2 --format json"));
    run.json()
}

fn rows_with(scratch: &Scratch, advice: &Value) -> Vec<u64> {
    let mut arguments = vec!["data --api read.parquet".to_owned()];
    for (name, value) in advice["conf"].as_object().unwrap() {
        arguments.push(format!("--conf {name}={}", value.as_str().unwrap()));
    }
    let report = scratch.plan(&arguments.join(" "));
    let partitions = items(&report["plans"][0]["partitions"]).iter();
    partitions
        .map(|partition| partition["records"].as_u64().unwrap())
        .collect()
}

#[test]
fn files_of_one_row_group_are_named_and_not_cut() {
    let scratch = table_of_single_groups();
    for target in ["--size 32m", "--partitions 11", "--rows 1000000"] {
        let advice = &tune(&scratch, &format!("data {target}"))["advice"];
        assert_eq!(advice["reached"], false, "{target}");
        assert_eq!(advice["tasks"]["empty"], 0, "{target}");
        assert_eq!(advice["tasks"]["records"]["max"], 7_000_000, "{target}");
        assert!(!rows_with(&scratch, advice).contains(&0), "{target}");
        let named = items(&advice["large_row_groups"]).iter();
        let paths: Vec<&Value> = named.map(|file| &file["path"]).collect();
        assert_eq!(
            paths,
            ["day=1/a.parquet", "day=2/a.parquet", "day=0/a.parquet"]
        );
    }
    scratch
        .run("tune data --size 32m --cores 2")
        .prints("day=1/a.parquet (7,000,000 rows in 122 MiB)")
        .prints("parquet.block.size=33554432")
        .prints("skew by rows");
    scratch
        .run("tune data --rows 1m --cores 2")
        .prints("the largest with 7,000,000 rows.");
}

#[test]
fn advice_takes_away_empty_tasks_that_gain_nothing() {
    let scratch = table_of_single_groups();
    let tuned = tune(
        &scratch,
        &format!("data --partitions 4 --conf {MAX_BYTES}=16m"),
    );
    assert!(tuned["tasks"]["empty"].as_u64().unwrap() > 10);
    assert_eq!(tuned["advice"]["tasks"]["with_records"], 4);
    assert!(tuned["advice"]["tasks"]["empty"].as_u64().unwrap() <= 1);
}

/// Two files of one large row group, and ten small files. On 40 cores they are split at about 4 MiB.
fn table_with_two_large_groups() -> Scratch {
    let mut files = vec![vec![group(34 * MIB, 3_000_000)]; 2];
    files.extend(vec![vec![group(2 * MIB, 200_000); 2]; 10]);
    table(&files)
}

#[test]
fn where_the_largest_task_cannot_shrink_no_task_is_left_empty_and_the_advice_holds() {
    let scratch = table_with_two_large_groups();
    for target in ["--rows 500k", "--size 8m"] {
        let mut command = format!("tune data {target} --cores 40");
        let tuned = scratch.run(&format!("{command} --format json")).json();
        assert!(tuned["tasks"]["empty"].as_u64().unwrap() > 10);
        let advice = &tuned["advice"];
        assert_eq!(advice["tasks"]["empty"], 0, "{target}");
        assert_eq!(advice["tasks"]["records"]["max"], 3_000_000, "{target}");
        for (name, value) in advice["conf"].as_object().unwrap() {
            command = format!("{command} --conf {name}={}", value.as_str().unwrap());
        }
        scratch.run(&command).prints("keep the settings");
    }
}

#[test]
fn the_default_sweep_is_of_a_setting_that_changes_the_plan() {
    let scratch = table_with_two_large_groups();
    let swept = |flags: &str| {
        let run = scratch.run(&format!("tune data {flags} --format json"));
        run.json()["sweep"]["setting"].clone()
    };
    assert_eq!(swept("--cores 40"), "spark.sql.files.minPartitionNum");
    assert_eq!(swept("--cores 2"), MAX_BYTES);
    assert_eq!(swept(&format!("--cores 40 --sweep {MAX_BYTES}")), MAX_BYTES);
}

#[test]
fn only_one_size_of_row_group_is_advised() {
    let scratch = table(&[vec![group(400 * MIB, 1000)], vec![group(MIB, 10)]]);
    let run = scratch.run("tune data --size 8m --cores 2");
    run.prints("parquet.block.size=8388608");
    assert_eq!(run.stdout.matches("parquet.block.size").count(), 1);
}

#[test]
fn a_maximum_below_the_count_is_explained() {
    let scratch = Scratch::new();
    scratch.write("listing", "2026-01-01 00:00:00 1073741824 t/a.parquet\n");
    let advised = "Spark takes maxPartitionNum as a hint";
    let run = scratch.run("tune --listing listing --cores 2 --partitions 8");
    assert!(!run.stdout.contains(advised));
    scratch.write("listing", LISTING_OF_FOUR_FILES);
    scratch
        .run("tune --listing listing --cores 150 --partitions 150")
        .prints(advised)
        .prints("a path to the files on this machine");
}

#[test]
fn each_kind_of_target_is_met_where_row_groups_are_small() {
    let scratch = table_of_small_groups();
    for target in ["--rows 400,000", "--size 32m", "--partitions 8"] {
        let advice = &tune(&scratch, &format!("data {target}"))["advice"];
        assert_eq!(advice["reached"], true, "{target}");
        assert_eq!(rows_with(&scratch, advice), [400_000; 8], "{target}");
    }
}

#[test]
fn a_target_below_one_row_group_gives_each_group_a_task() {
    let scratch = table_of_small_groups();
    for target in ["--rows 1", "--size 1k", "--partitions 1000000"] {
        let advice = &tune(&scratch, &format!("data {target}"))["advice"];
        assert_eq!(advice["reached"], false, "{target}");
        assert_eq!(rows_with(&scratch, advice), [100_000; 32], "{target}");
    }
}

#[test]
fn a_sweep_shows_tasks_with_rows_and_empty_ones() {
    let scratch = table(&[vec![group(100 * MIB, 5000)]]);
    let tuned = tune(&scratch, "data");
    let points = items(&tuned["sweep"]["points"]);
    let point = points.iter().find(|point| point["value"] == 32 * MIB);
    // 32 + 32 + 32 + 4 MiB, and the second chunk holds the middle.
    let records = json!({"min": 5000, "median": 5000, "max": 5000, "skew": 1.0});
    assert_eq!(
        point.unwrap()["tasks"],
        json!({"with_records": 1, "empty": 3, "records": records, "upper_bound": false})
    );
    scratch.run("tune data").prints("with rows  empty");
}

#[test]
fn without_rows_no_smaller_chunks_are_advised_and_no_evenness_is_claimed() {
    let scratch = Scratch::new();
    write_encrypted_parquet(scratch.path("data/a.parquet"), 1024 * MIB);
    scratch.write("listing", "2026-01-01 00:00:00 1073741824 t/a.parquet\n");
    for (input, cause) in [
        ("data", "encrypted"),
        ("data --no-records", "--no-records"),
        ("--listing listing", "a listing holds no contents"),
    ] {
        for target in ["--size 32m", "--partitions 32"] {
            let tuned = tune(&scratch, &format!("{input} {target}"));
            assert_eq!(tuned["advice"]["reached"], false, "{input}");
            assert_eq!(tuned["advice"]["sizes"]["max"], 128 * MIB, "{input}");
            assert!(tuned["records_unknown"].is_string(), "{input}");
        }
        for target in ["--size 32m", ""] {
            let run = scratch.run(&format!("tune {input} {target} --cores 2"));
            run.prints(cause).prints("  unknown");
        }
        let larger = tune(&scratch, &format!("{input} --size 256m"));
        assert_eq!(larger["advice"]["conf"][MAX_BYTES], "256m", "{input}");
        let run = scratch.run(&format!("tune {input} --rows 1000"));
        run.fails(2, cause);
    }
}

#[test]
fn long_lines_are_not_cut_into_empty_tasks() {
    let scratch = Scratch::new();
    scratch.write(
        "data/a.txt",
        format!("{}\n{}\n", "x".repeat(6999), "y".repeat(4999)),
    );
    let tuned = tune(&scratch, "data --api textFile --records --partitions 12");
    assert_eq!(tuned["advice"]["partitions"], 2);
    assert_eq!(tuned["advice"]["reached"], false);

    let short_lines = Scratch::new();
    short_lines.write("data/a.txt", "123456789\n".repeat(1200));
    let tuned = tune(&short_lines, "data --api textFile --records --rows 100");
    assert_eq!(tuned["advice"]["tasks"]["with_records"], 12);
    assert_eq!(tuned["advice"]["reached"], true);
    short_lines
        .run("tune data --rows 100")
        .fails(2, "--records");
}

#[test]
fn a_target_in_rows_is_a_whole_number_above_zero() {
    assert_eq!(Goal::parse("500,000 Rows"), Ok(Goal::Rows(500_000)));
    assert_eq!(Goal::parse("1row"), Ok(Goal::Rows(1)));
    let scratch = table_of_small_groups();
    scratch.run("tune data --rows 0").fails(2, "1 row or more");
    scratch.run("tune data --rows 1g").fails(2, "whole number");
    assert_eq!(Goal::rows("500k"), Ok(Goal::Rows(500_000)));
    assert_eq!(Goal::parse("5M rows"), Ok(Goal::Rows(5_000_000)));
    for text in ["k", "0k", "-1m", "1.5m", "9223372036854775807k"] {
        assert!(Goal::rows(text).is_err(), "{text}");
    }
    scratch
        .run("tune data --rows 5 --size 1m")
        .fails(2, "--size");
}

#[test]
fn snippets_carry_the_clause_as_one_string() {
    let scratch = table_of_small_groups();
    let clause = "day = 1 AND\nnote <> \"a\\\\b\" AND `$x` = 'é'";
    let mut command = scratch.command("tune data --rows 400000 --cores 2 --format json --where");
    let tuned = Run::of(command.arg(clause), b"").json();
    assert_eq!(tuned["advice"]["tasks"]["with_records"], 4);
    assert_eq!(tuned["advice"]["tasks"]["upper_bound"], true);
    for language in ["pyspark", "scala"] {
        let code = tuned["snippets"][language].as_str().unwrap();
        let call = r#").where("day = 1 AND\nnote <> \"a\\\\b\" AND `$x` = 'é'")"#;
        assert!(code.contains(call), "{code}");
    }
}

#[test]
fn snippets_of_paths_have_an_alias_where_the_clause_needs_one() {
    let scratch = Scratch::with(&[("day=1/a", 10)]);
    for (reader, clause, alias) in [
        ("json", "o.day = 1", r#".alias("o")"#),
        ("csv", "o.amount = 1", r#".alias("o")"#),
        ("json", "day = 1 AND address.city = 1", ""),
    ] {
        scratch
            .run(&format!("tune data --api read.{reader} --where '{clause}'"))
            .prints(&format!(r#"data"){alias}.where("{clause}")"#));
    }
}

#[test]
fn snippets_drop_a_closing_semicolon() {
    Scratch::with(&[("day=1/a.csv", 10)])
        .run(r#"tune data --where "WHERE day = 1 AND note = ';' ; ""#)
        .prints(r#".where("day = 1 AND note = ';'")"#);
}

fn files() -> impl Strategy<Value = Vec<Vec<Group>>> {
    let groups = (1..90_u64, 1..1000_u64).prop_map(|(size, rows)| group(size * MIB, rows));
    prop::collection::vec(prop::collection::vec(groups, 1..5), 1..5)
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn advice_keeps_its_promise_and_adds_no_empty_task_for_nothing(
        files in files(),
        flag in prop::sample::select(vec!["--partitions ", "--rows 5", "--size 400000"]),
        figure in 1..30_u64,
    ) {
        let scratch = table(&files);
        let advice = &tune(&scratch, &format!("data {flag}{figure}"))["advice"];
        let before = rows_with(&scratch, &json!({"conf": {}}));
        let after = rows_with(&scratch, advice);
        let empty = |rows: &[u64]| rows.iter().filter(|&&count| count == 0).count();
        assert_eq!(advice["tasks"]["empty"], empty(&after));
        assert_eq!(advice["tasks"]["records"]["max"], *after.iter().max().unwrap());
        let joins_tasks = after.len() - empty(&after) < before.len() - empty(&before);
        let is_shorter = after.iter().max() < before.iter().max();
        assert!(empty(&after) <= empty(&before) || joins_tasks || is_shorter);
    }
}

#[test]
fn the_explorer_takes_a_target_in_rows_and_compares_by_rows() {
    let scratch = table_of_small_groups();
    Terminal::explore(&scratch.path(""), "data --cores 2", 132, 44)
        .sees("read.parquet")
        .press("t")
        .sees("tasks with rows by")
        .press("a400000 rows\r")
        .sees("For partitions of 400,000 rows")
        .press("A")
        .sees("read.parquet 8 partitions")
        .press("p")
        .sees_line(&["most rows", "400,000   400,000"]);
}

#[test]
fn a_target_above_all_the_rows_joins_even_a_tiny_file() {
    let scratch = Scratch::new();
    for (name, amount) in [("a", 100_000), ("b", 100_000), ("c", 10), ("d", 10)] {
        write_parquet(
            scratch.path(&format!("data/{name}.parquet")),
            &[group(amount, amount)],
        );
    }
    let tuned = scratch
        .run("tune data --cores 40 --rows 5m --format json")
        .json();
    assert_eq!(tuned["advice"]["partitions"], 1);
}
