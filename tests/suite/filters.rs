//! What `--where` takes and what it refuses. The recorded suite in `conformance/` covers ordinary clauses.
//!
//! The expected folders are those that Spark 4.3.0 reads.

mod tables;

use serde_json::json;

use crate::support::{Run, Scratch, items};

const FOLDERS: [&str; 4] = [
    "day=2026-01-30/city=Oslo/hour=07",
    "day=2026-01-31/city=New York/hour=09",
    "day=2026-02-01/city=O'Neil/hour=10",
    "day=__HIVE_DEFAULT_PARTITION__/city=a%2Fb/hour=23",
];

fn plan(version: &str, clause: &str) -> Run {
    let scratch = Scratch::new();
    for folder in FOLDERS {
        scratch.file(&format!("data/{folder}/part"), 100);
    }
    let mut command = scratch.command("plan data --api read.csv --cores 2 --format json");
    command.args(["--spark-version", version, "--where", clause]);
    Run::of(&mut command, b"")
}

/// Each folder has an hour of its own.
fn hours_read(version: &str, clause: &str) -> Vec<u32> {
    let run = plan(version, clause);
    assert_eq!(run.status, 0, "{clause}: {run:?}");
    let report = run.json();
    let mut hours = vec![];
    for partition in items(&report["plans"][0]["partitions"]) {
        for chunk in items(&partition["chunks"]) {
            let (_, rest) = chunk["path"].as_str().unwrap().split_once("hour=").unwrap();
            hours.push(rest[..2].parse().unwrap());
        }
    }
    hours.sort_unstable();
    hours.dedup();
    hours
}

fn assert_stops(clause: &str, status: i32, message: &str) {
    let run = plan("4.3", clause);
    let names_cause = run.stdout.contains(message) || run.stderr.contains(message);
    assert!(run.status == status && names_cause, "{message}: {run:?}");
}

#[test]
fn a_clause_is_read_as_people_type_it() {
    for (clause, hours) in [
        (r#"city = "Oslo""#, &[7][..]),
        ("hour == 7", &[7]),
        ("hour <> 7", &[9, 10, 23]),
        ("city in ('Oslo') or hour between 9 and 9", &[7, 9]),
        // Spark's answer to the clause without the keyword.
        ("WHERE hour = 7", &[7]),
        ("`city` = 'Oslo'", &[7]),
        ("day = DATE '2026-01-31'", &[9]),
        ("day >= date'2026-01-31'", &[9, 10]),
        (r"city = 'O\'Neil'", &[10]),
        (r"city = '\117slo'", &[7]),
        ("hour = 7 -- morning", &[7]),
        ("hour = 7 /* x /* y */ */", &[7]),
        (r"city = 'O' 'slo' OR city = r'a\'", &[7]),
        (r"city = '\u004fslo'", &[7]),
        ("hour = 7L OR hour = 9bd OR hour = 1e1", &[7, 9, 10]),
        ("hour !> 9", &[7, 9]),
        ("!hour = 7", &[9, 10, 23]),
        ("hour::string = '7'", &[7]),
        ("split(city, 's')[hour % 1] = 'O'", &[7]),
        ("hour || 2 * 3 = 76", &[7]),
        ("city LIKE ANY ('Os%', 'a%')", &[7, 23]),
        ("city NOT LIKE ALL ('Os%', 'a%')", &[9, 10]),
        ("city NOT LIKE SOME ('O%', '%l')", &[7, 9, 23]),
        ("city LIKE 'a//_' ESCAPE '/'", &[23]),
        ("substring(city FROM 2 FOR 1) = 's'", &[7]),
        ("IDENTIFIER('hour') = 7 AS early", &[7]),
    ] {
        assert_eq!(hours_read("4.3", clause), hours, "{clause}");
    }
}

#[test]
fn any_test_of_data_columns_is_read_and_prunes_nothing() {
    for test in [
        "floor = 1 AND interval > 2 AND end < date AND trim = case AND 1st = text",
        "ts > now() - INTERVAL 1 DAY -2 HOURS + INTERVAL '1 week' - INTERVAL -'1-2' YEAR TO MONTH",
        "timestampadd(HOUR, 1, ts) > TIMESTAMP_NTZ '2026-01-01 00:00:00'",
        "exists(tags, hour -> hour = 1) AND NOT exists(tags, x -> x IS NULL)",
        "aggregate(sizes, 0, (sum, x) -> sum + x) > 3",
        "items[0].price * tax['eu'] > 5 AND from_json(s, 'a INT').a = 1",
        "CAST(s AS ARRAY<STRUCT<a: INT, b: MAP<STRING, ARRAY<INT>>>>) IS NULL",
        "try_cast(s AS INTERVAL DAY TO SECOND) IS NULL AND s::decimal(9, 2) > 1",
        "CASE s WHEN 'a' THEN 1 ELSE 2 END = v DIV 2",
        "(v & 1 | ~w ^ 2) >>> 1 = v << 2",
        "trim(LEADING '0' FROM s) = trim(BOTH FROM t) || overlay(s PLACING 'x' FROM 1)",
        "position('a' IN s) = extract(DOW FROM ts) + ceil(v, 1) + floor(v)",
        "s NOT RLIKE '^a' AND t REGEXP 'b' AND s ILIKE ALL ('a%', '%b')",
        "(v, w) IN ((1, 2), (3, 4)) AND struct(v AS a) = named_struct('a', 1)",
        "s COLLATE UTF8_LCASE = 'a' AND payload:a.b[0]::int = 1 AND bytes = X'1F'",
        "v IN (SELECT id FROM other WHERE day > '2026') AND w > (SELECT max(id) FROM other)",
        "db.my_function(s, size => 3) AND array_contains(array(1, 2), v)",
    ] {
        let clause = format!("hour = 7 AND {test}");
        assert_eq!(hours_read("4.3", &clause), [7], "{test}");
    }
}

#[test]
fn casts_nulls_and_data_columns_prune_as_in_spark() {
    for (clause, hours) in [
        ("month(day) = 1", &[7, 9][..]),
        ("day <=> null", &[23]),
        ("day = '2026-1-30'", &[7]),
        ("day like '2026-01%'", &[7, 9]),
        ("day between '2026-01' and '2026-02'", &[7, 9, 10]),
        ("hour not in (7, null)", &[]),
        ("city ilike 'o%'", &[7, 10]),
        ("not (hour = 7 or value = 'x')", &[9, 10, 23]),
    ] {
        assert_eq!(hours_read("4.3", clause), hours, "{clause}");
    }
}

#[test]
fn a_cast_that_fails_is_an_error_in_spark_4_and_null_in_spark_3() {
    for clause in ["day = 'junk'", "hour = 'x'", "city = 7"] {
        assert_stops(clause, 1, "bad_filter");
        assert!(hours_read("3.5", clause).is_empty(), "{clause}");
    }
    assert_stops("day = 2026-01-30", 1, "compares DATE with INT");
}

#[test]
fn what_cannot_be_evaluated_is_refused_by_name() {
    for (clause, cause) in [
        ("hour = 7 OR md5(city) = 'a'", "md5 (list the keys"),
        ("dayofweak(day) = 1", "did you mean dayofweek?"),
        ("date_format(day, 'z') = 'UTC'", "in the pattern 'z'"),
        // These are names of types, and no casts.
        ("long(hour) = 7", "long"),
        ("to_char(hour) = '7'", "to_char"),
        ("hour IN (SELECT id FROM hours)", "a subquery"),
        ("e.hour = 7 AND d.hour = 9", "two tables, e and d"),
        ("day = v AND v > '2026'", "can differ in type"),
        ("value = 1 AND value = 2", "can contradict"),
        ("city = ‘Oslo’", "typographic quote"),
        ("city = 'Oslo", "not closed"),
    ] {
        assert_stops(clause, 2, cause);
    }
}

/// As Spark 3.5.10 and 4.3.0 plan them.
#[test]
fn a_second_test_of_a_data_column_prunes_only_where_spark_works_it_out() {
    let all = &[7, 9, 10, 23][..];
    let none = &[][..];
    for (clause, in_spark_3, in_spark_4) in [
        ("s = 'x' AND s IS NOT NULL", all, all),
        ("s = 'x' AND s IS NULL", all, all),
        ("s = 'x' AND s = 'x'", all, all),
        ("s = 'x' AND s <> 'y'", all, all),
        ("s = 'x' AND s IN ('y', 'z')", all, all),
        ("s = 'x' AND s LIKE 'y%'", all, all),
        ("s = 'x' AND (s = 'x' OR hour = 7)", all, all),
        ("v = 1 AND v BETWEEN 0 AND 5", all, all),
        ("v = 1 AND v > w", all, all),
        ("s = 'x' AND s <> 'x'", none, none),
        ("v > 2 AND v <= 2", none, none),
        ("s = 'x' AND upper(s) = 'Y'", none, none),
        ("s = 'x' AND (s = 'y' OR hour = 7)", &[7], &[7]),
        ("NOT (s = 'x' AND s = 'y') AND hour = 7", &[7], &[7]),
        ("s = 'x' AND s = 'y'", all, none),
        ("s = 'x' AND s > 'y'", all, none),
        ("s = 'x' AND s IN ('y')", all, none),
        ("s = 'x' AND length(s) > 3", all, none),
        ("v = '1' AND v > '2'", all, none),
        ("(s = 'x' AND s = 'y') OR hour = 7", all, &[7]),
    ] {
        assert_eq!(hours_read("3.5", clause), in_spark_3, "{clause}");
        assert_eq!(hours_read("4.3", clause), in_spark_4, "{clause}");
    }
}

#[test]
fn a_clause_that_cannot_be_read_gives_one_error_that_points_at_the_place() {
    for (clause, message, line, column) in [
        (
            "hour = = 7",
            "expected a column or a value, and found =",
            1,
            8,
        ),
        (
            "WHERE hour IN (7, 9",
            "expected ), and the clause ends",
            1,
            20,
        ),
        (
            "hour = 7\n  AND city = 'Oslo",
            "a quote is not closed",
            2,
            14,
        ),
        (
            "city = 'é' hour = 7",
            "expected AND, OR or the end, and found hour",
            1,
            12,
        ),
        (
            "CASE WHEN hour = 7 true END",
            "expected THEN, and found true",
            1,
            20,
        ),
        (
            "day = :day",
            "this stands for a value that the job fills in; write that value",
            1,
            7,
        ),
    ] {
        let run = plan("4.3", clause);
        let error =
            json!({"kind": "bad_clause", "message": message, "line": line, "column": column});
        assert_eq!(run.json(), json!({"where": clause, "error": error}));
        assert_eq!((run.status, run.stderr.matches(message).count()), (2, 1));
    }
    let stderr = plan("4.3", "hour = = 7").stderr;
    assert!(
        stderr.ends_with("(column 8)\n  hour = = 7\n         ^\n"),
        "{stderr}"
    );
}

#[test]
fn a_comment_at_the_end_of_one_clause_does_not_hide_the_next() {
    let scratch = Scratch::with(&[("data/k=1/a.csv", 9), ("data/k=2/a.csv", 9)]);
    let report = scratch.plan("data --where 'k > 0 -- all' --where 'k < 2'");
    assert_eq!(report["plans"][0]["filter"]["folders_read"], 1);
}

/// Spark adds `IS NOT NULL` for a key that is compared, and follows an equation. The last folder's day is null.
#[test]
fn a_key_that_is_tested_against_a_data_column_prunes_as_in_spark() {
    let all = &[7, 9, 10, 23][..];
    let dated = &[7, 9, 10][..];
    for (clause, in_spark_3, in_spark_4) in [
        ("day = v", dated, dated),
        ("v BETWEEN day AND w", dated, dated),
        ("array_contains(days, day)", dated, dated),
        ("day <=> v", all, all),
        ("day IN (v, w)", all, all),
        ("coalesce(day, v) = w", all, all),
        ("day = v OR hour = 7", all, all),
        ("(day = v AND hour = 7) OR hour = 9", &[7, 9], &[7, 9]),
        ("hour = v AND v = 7", &[7], &[7]),
        ("hour = v AND v = w AND w = 7", &[7], &[7]),
        ("hour = v AND v > 9", &[10, 23], &[10, 23]),
        ("hour = v AND v IN (7, 9)", &[7, 9], &[7, 9]),
        ("hour = v AND (v = 7 OR w = 9)", all, all),
        ("city = s AND s LIKE 'O%'", &[7, 10], &[7, 10]),
        ("hour > v AND v = 9", all, &[10, 23]),
        ("hour = 7 OR v + NULL > 1", &[7], &[7]),
        ("city = 'O''Neil'", &[], &[10]),
    ] {
        assert_eq!(hours_read("3.5", clause), in_spark_3, "{clause}");
        assert_eq!(hours_read("4.3", clause), in_spark_4, "{clause}");
    }
}

/// As Spark 3.5.10, 4.1.4 and 4.3.0 read it. The switch came with the change, in 4.1.0.
#[test]
fn a_doubled_quote_is_a_quote_from_spark_4_1_unless_it_is_switched_off() {
    let clause = "city = 'O''Neil'";
    assert_eq!(hours_read("4.0", clause), [0; 0]);
    assert_eq!(hours_read("4.1", clause), [10]);

    let scratch = Scratch::new();
    scratch.file("data/city=O'Neil/part", 100);
    scratch.file("data/city=ONeil/part", 100);
    let mut command = scratch.command(
        "plan data --api read.csv --format json --conf spark.sql.legacy.consecutiveStringLiterals.enabled=true",
    );
    command.args(["--spark-version", "4.1", "--where", clause]);
    let report = Run::of(&mut command, b"").json();
    let chunks = items(&report["plans"][0]["partitions"][0]["chunks"]);
    assert_eq!(chunks.len(), 1);
    assert!(chunks[0]["path"].as_str().unwrap().contains("city=ONeil"));
}

/// Spark 3.5.10 and 4.3.0 leave out files by each of these.
#[test]
fn a_test_by_which_spark_chooses_single_files_is_refused() {
    for clause in [
        "_metadata.file_name = 'a.csv'",
        "hour = 7 AND e._metadata.file_path LIKE '%a.csv'",
        "_METADATA.FILE_SIZE > 150",
        "_metadata['file_size'] > 150",
        "_metadata.file_modification_time < TIMESTAMP '2001-01-01'",
        "_metadata.file_name = value AND value = 'a.csv'",
        "_metadata.file_block_start IS NULL",
    ] {
        assert_stops(clause, 2, "pathGlobFilter");
    }
}

/// As Spark 3.5.10 and 4.3.0 plan them.
#[test]
fn a_test_of_blocks_or_of_input_file_name_chooses_no_files() {
    let all = &[7, 9, 10, 23][..];
    for (clause, hours) in [
        ("_metadata.file_block_length > 150", all),
        ("_metadata.file_block_start > 0 AND hour = 7", &[7]),
        ("input_file_name() LIKE '%a.csv'", all),
        ("input_file_name() LIKE '%a.csv' AND hour = 7", &[7]),
        ("input_file_name() LIKE '%a.csv' OR hour = 7", all),
        ("input_file_name() IS NULL", &[]),
    ] {
        assert_eq!(hours_read("3.5", clause), hours, "{clause}");
        assert_eq!(hours_read("4.3", clause), hours, "{clause}");
    }
}

#[test]
fn a_condition_with_a_random_part_or_a_join_prunes_nothing() {
    let all = &[7, 9, 10, 23][..];
    for (clause, hours) in [
        ("rand() < 0.1 AND hour = 7", &[7][..]),
        ("NOT (hour = 7 OR uuid() = s)", &[9, 10, 23]),
        ("(hour = 7 AND rand() < 0.1) OR hour = 9", all),
        ("(hour = 7 AND rand() < 0.1) OR (hour = 7 AND v = 2)", &[7]),
        ("(hour = 7 AND rand() < 0.1) OR hour = 3 + 4", &[7]),
        ("hour > rand() * 20", all),
        ("hour = 7 OR rand() > 2", &[7]),
        ("(hour = 7 AND v IN (SELECT id FROM t)) OR hour = 9", all),
        (
            "(hour = 7 AND v = (SELECT max(id) FROM t)) OR hour = 9",
            &[7, 9],
        ),
        ("hour = 7 AND EXISTS (SELECT 1 FROM t WHERE id = v)", &[7]),
    ] {
        assert_eq!(hours_read("4.3", clause), hours, "{clause}");
    }
}

#[test]
fn a_key_prunes_after_the_tables_name_or_alias() {
    let all = &[7, 9, 10, 23][..];
    for (clause, hours) in [
        ("e.hour = 7", &[7][..]),
        ("E.hour > 7 AND `e`.`day` < '2026-02-01'", &[9]),
        ("lake.db.t.hour > 7 AND t.city LIKE 'O%'", &[10]),
        ("e.hour > 7 AND e.place.hour = 9", &[9, 10, 23]),
        ("place['hour'] = 7", all),
        ("`e.hour` = 7", all),
    ] {
        assert_eq!(hours_read("4.3", clause), hours, "{clause}");
    }
}

#[test]
fn a_mistake_is_named_with_what_was_meant() {
    assert_stops("city = Oslo", 0, "Did you mean 'Oslo'?");
    assert_stops("e.huor = 7", 0, "Did you mean hour?");
    assert_stops("hour = 7 AND day = 20260131", 1, ", in day = 20260131");
}

#[test]
fn runs_of_equations_keep_their_meaning() {
    for (clause, hours) in [
        (
            "hour = 23 OR hour = 7.0 OR hour = 8 OR city = 'New York'",
            &[7, 9, 23][..],
        ),
        (
            "(hour = 9 AND city = 'x') OR (hour = 7 AND city = 'x') OR hour = 9",
            &[9],
        ),
        (
            "(hour = 7 AND city = 'x') OR (hour = 7 AND city = 'Oslo')",
            &[7],
        ),
        ("day <> '2026-02-01' AND day <> '2026-01-30'", &[9]),
        (
            "(hour, city) IN ((23, 'a/b'), (9, 'x'), (7, 'Oslo'))",
            &[7, 23],
        ),
        (
            "(day, hour) NOT IN ((DATE '2026-01-30', 7), (date(NULL), 23))",
            &[9, 10],
        ),
        (
            "hour NOT IN (23, 1, 7) AND hour IN (10, 99, 7, 9)",
            &[9, 10],
        ),
    ] {
        assert_eq!(hours_read("4.3", clause), hours, "{clause}");
    }
}

#[test]
fn a_clause_past_a_limit_is_refused() {
    for level in ["(", "NOT ", "lower(", "1 + "] {
        assert_stops(&(level.repeat(5_000) + "1"), 2, "more than 100 levels");
    }
    for operator in [" + 1", " DIV 1", "[0]", " IS NULL", "::int"] {
        let chain = format!("hour{}", operator.repeat(15_000));
        assert_stops(&chain, 2, "more than 100 levels");
    }
    let doubling = "(".repeat(40) + "hour" + &" BETWEEN 1 AND 2)".repeat(40);
    assert_stops(&doubling, 2, "1,000,000 parts");
}

#[test]
fn a_clause_within_the_limits_is_evaluated() {
    let deep = "(".repeat(99) + "hour = 7" + &")".repeat(99);
    assert_eq!(hours_read("4.3", &deep), [7]);
    let long = "hour = 7 OR ".repeat(8_000) + "hour = 9";
    assert_eq!(hours_read("4.3", &long), [7, 9]);
}

#[test]
fn a_branch_that_is_never_taken_must_still_have_a_fitting_type() {
    // Spark 3.5.10 says DATATYPE_MISMATCH.DATA_DIFF_TYPES.
    let clause = "string(CASE 3 WHEN 1 THEN 'a' ELSE (2 IN (1, 3)) END) IS NULL";
    plan("3.5", clause).fails(1, "no one type");
}
