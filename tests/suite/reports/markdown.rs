//! `--format markdown`: its blocks, and names that stay text.

use regex::Regex;

use crate::event_logs::whole_job::nightly;
use crate::support::{MIB, Scratch};

fn has_line(markdown: &str, pattern: &str) -> bool {
    let pattern = Regex::new(&format!("(?m)^{pattern}$")).unwrap();
    pattern.is_match(markdown)
}

#[track_caller]
fn assert_lines(scratch: &Scratch, call: &str, patterns: &[&str]) {
    let run = scratch.run(&format!("{call} --format markdown"));
    assert_eq!(run.status, 0, "{run:?}");
    for pattern in patterns {
        assert!(has_line(&run.stdout, pattern), "{pattern}:\n{}", run.stdout);
    }
}

#[test]
fn a_plan_has_headings_a_list_a_table_and_code() {
    let scratch = Scratch::with(&[("a.log", 40 * MIB)]);
    assert_lines(
        &scratch,
        "plan data --api textFile --min-partitions 2 --show partitions,log",
        &[
            "## data\n\n1 file · 40 MiB.*",
            "### textFile 2 partitions\n\n- .*",
            r"#### Partitions\n\n\| partition \| +size \| chunks .*\n\| -+ \| -+: \| .*",
            r"\| P1 +\| 20 MiB \| .*",
            "#### Allocation\n\n```text",
        ],
    );
    let heading = r"\| reader +\| partitions \|.*";
    assert_lines(&scratch, "plan data --api all", &[heading]);
}

#[test]
fn advice_has_a_table_and_fenced_code() {
    assert_lines(
        &Scratch::with(&[("a.log", 40 * MIB)]),
        "tune data --api textFile --cores 2 --partitions 4 --code pyspark,spark-submit",
        &[
            r"\| partitions +\| +2 \| +4 \|",
            "### PySpark\n\n```python",
            "### spark-submit\n\n```sh",
        ],
    );
}

#[test]
fn a_job_and_a_change_have_tables() {
    let scratch = Scratch::new();
    scratch.write("old", nightly("before-3.5"));
    scratch.write("new", nightly("after-3.5"));
    let worth = r"\| time +\| step +\| cause +\|";
    assert_lines(
        &scratch,
        "scans old",
        &[worth, "### Scan 1: .*", "```python"],
    );
    let change = r"\| .* files 120 → 10 .*\|";
    assert_lines(&scratch, "scans new --against old", &[change]);
}

#[test]
fn the_names_of_a_lake_s_datasets_stay_text() {
    let names = [
        ("a|b", r"`a\|b`"),
        ("`a`", "`` `a` ``"),
        ("<b>a", "`<b>a`"),
        ("@name", "`@name`"),
        ("#12", "`#12`"),
        ("$a$", "`$a$`"),
        ("a\nb", r"`a\nb`"),
    ];
    let scratch = Scratch::new();
    for (name, _) in names {
        scratch.file(&format!("lake/{name}/day=1/part-0.csv"), 10);
    }
    let run = scratch.run("plan lake --format markdown");
    for (_, cell) in names {
        run.prints(&format!("\n| {cell} "));
    }
}
