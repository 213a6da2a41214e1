//! `spark-defaults.conf`. Which file counts was read in `SparkSubmitArguments` and `Utils` of Spark 3.5 and 4.3.

use crate::support::terminal::Terminal;
use crate::support::{BINARY, MIB, Run, Scratch, words};

const SIZE: &str = "spark.sql.files.maxPartitionBytes";
const READ: &str = "data --api read.text --cores 4";

/// 800 MiB are 7 partitions by default, 50 under `conf` and 25 under `home`.
fn machine() -> Scratch {
    let scratch = Scratch::with(&[("a.txt", 800 * MIB)]);
    scratch.write("conf/spark-defaults.conf", format!("{SIZE} 16m\n"));
    scratch.write("home/conf/spark-defaults.conf", format!("{SIZE} 32m\n"));
    scratch.write("own.conf", "spark.app.name mine\n");
    scratch
}

fn run(scratch: &Scratch, conf_dir: &str, arguments: &str) -> Run {
    let mut command = scratch.command(arguments);
    command.env("SPARK_CONF_DIR", conf_dir);
    Run::of(command.env("SPARK_HOME", "home"), b"")
}

#[test]
fn the_file_is_found_and_overridden_as_by_spark_submit() {
    let scratch = machine();
    for (conf_dir, flags, partitions) in [
        ("conf", String::new(), 50),
        ("", String::new(), 25),
        ("data", String::new(), 7),
        ("conf", "--properties-file own.conf".to_owned(), 7),
        ("conf", "--properties-file /dev/null".to_owned(), 7),
        ("conf", format!("--conf {SIZE}=80m"), 10),
    ] {
        let run = run(&scratch, conf_dir, &format!("plan {READ} {flags}"));
        run.prints(&format!("read.text {partitions} partitions"));
        let names_file = run.stdout.contains("MiB (from spark-defaults.conf)");
        assert_eq!(names_file, partitions >= 25, "{run:?}");
    }
}

#[test]
fn a_file_that_is_not_text_is_named() {
    let scratch = machine();
    scratch.write("conf/spark-defaults.conf", "\0");
    run(&scratch, "conf", "plan data").fails(2, "(from SPARK_CONF_DIR or SPARK_HOME)");
}

#[test]
fn the_command_printed_on_quitting_gives_the_same_plan() {
    let scratch = machine();
    for (flags, keys, headline) in [
        ("", "", "read.text 50 partitions"),
        ("--properties-file own.conf", "", "read.text 7 partitions"),
        ("", "x", "read.text 7 partitions"),
    ] {
        let call = format!("env SPARK_CONF_DIR=conf '{BINARY}' {READ} {flags}");
        let mut terminal = Terminal::start(&scratch.path(""), words(&call), 200, 50);
        terminal.sees("a.txt").press(keys).sees(headline).press("q");
        assert_eq!(terminal.status(), 0);
        let text = terminal.sees("splitscope plan").screen().contents();
        let (_, command) = text.rsplit_once("\nsplitscope ").unwrap();
        run(&scratch, "conf", command).prints(headline);
    }
}
