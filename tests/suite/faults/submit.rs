//! `--submit`. The flags and their order are those of `SparkSubmitOptionParser` and `SparkSubmitArguments`.
//!
//! Six files of 1 GiB make 48 partitions by default, 96 at 64 MiB, 192 at 32 MiB and 384 at 16 MiB.

use crate::support::terminal::Terminal;
use crate::support::{BINARY, MIB, Run, Scratch, counts};

const SIZE: &str = "spark.sql.files.maxPartitionBytes";
const SECRET: &str = "hunter2";

fn machine() -> Scratch {
    let scratch = Scratch::new();
    for number in 0..6 {
        scratch.file(&format!("data/{number}.csv"), 1024 * MIB);
    }
    scratch.write("job.conf", format!("{SIZE} 32m\nspark.executor.cores 3\n"));
    scratch.write("more.conf", format!("{SIZE} 16m\n"));
    scratch.write(
        "conf/spark-defaults.conf",
        format!("{SIZE} 64m\nspark.executor.instances 7\n"),
    );
    scratch
}

/// `SIZE` and `SECRET` in the line stand for those constants.
fn written_out(line: &str) -> String {
    line.replace("SIZE", SIZE).replace("SECRET", SECRET)
}

fn run(scratch: &Scratch, arguments: &str, line: &str) -> Run {
    let mut command = scratch.command(&written_out(arguments));
    let run = Run::of(command.arg("--submit").arg(written_out(line)), b"");
    assert!(!format!("{run:?}").contains(SECRET), "{run:?}");
    run
}

fn assert_plans(scratch: &Scratch, flags: &str, line: &str, cores: u64, partitions: u64) {
    let run = run(scratch, &format!("plan data --api csv {flags}"), line);
    run.prints(&format!("read.csv {partitions} partitions"));
    run.prints(&format!("{cores} cores"));
}

#[test]
fn a_command_counts_however_it_is_written() {
    let scratch = machine();
    for line in [
        "spark-submit --master yarn --num-executors 10 --executor-cores 4 -c SIZE=64m job.py --executor-cores 99",
        "spark-submit \\\n  --num-executors=10 \\\n  --executor-cores=4 \\\n  --conf=SIZE=64m \\\n  job.jar \\",
        "spark-submit \\ \r\n\t--num-executors 10 \\\t\r\n# --executor-cores 9 \\\r\n--executor-cores 4 -c 'SIZE=64m'\r\n",
        "spark-submit \\ --num-executors 10 \\   --executor-cores 4 `# it's enough` -c SIZE=64m job.py",
        "$ A=/x/pyspark B='c d' sudo -u etl $SPARK_HOME/bin/spark3-submit -v --num-executors 10 --executor-cores 4 -c SIZE=64m $JAR day",
        "spark-submit --name a_$(date -d \"1 day\" +%F) --num-executors 10 --queue {{ q }} --executor-cores 4 --jars `ls *.jar` -c SIZE=64m $DIR/a.py $DAY",
        "spark-submit --master k8s://https://$HOST --name '' --num-executors 10 --executor-cores 4 -c spark.a=$B -c SIZE=64m a.py",
        "spark-submit --master spark://a:7077 --total-executor-cores 42 --executor-cores 4 -c SIZE=64m a.py",
        "spark-sql -S -e \"$QUERY\" --num-executors 10 --hivevar a=b --executor-cores 4 --hiveconf SIZE=64m > out",
        "spark-shell -i a.scala --num-executors 10 --executor-cores 4 --driver-java-options '-Da=b -DSIZE=64m'",
        "SPARK_EXECUTOR_CORES=4 pyspark --num-executors 10 --conf SIZE=64m",
    ] {
        assert_plans(&scratch, "", line, 40, 96);
    }
}

#[test]
fn spark_s_order_holds_and_our_flags_win() {
    let scratch = machine();
    let plain = "spark-submit --num-executors 5 --executor-cores 4 -c spark.executor.cores=9 -c SIZE=1m -c SIZE=64m a.py";
    for (flags, line, cores, partitions) in [
        ("", plain, 20, 96),
        (
            "--conf spark.executor.cores=2 --conf SIZE=32m",
            plain,
            10,
            192,
        ),
        (
            "--num-executors 3 --properties-file more.conf",
            plain,
            12,
            96,
        ),
        (
            "",
            "SPARK_EXECUTOR_CORES=9 spark-submit --properties-file job.conf --driver-java-options -DSIZE=1m a.py",
            6,
            192,
        ),
        (
            "",
            "spark-submit -c SIZE=64m --properties-file job.conf a.py",
            6,
            96,
        ),
        (
            "",
            "spark-submit --extra-properties-file more.conf --properties-file job.conf a.py",
            6,
            384,
        ),
        (
            "--properties-file job.conf",
            "spark-submit --properties-file $FAR/job.conf a.py",
            6,
            192,
        ),
        ("", "SPARK_CONF_DIR=conf spark-submit a.py", 7, 96),
        (
            "",
            "SPARK_CONF_DIR=conf spark-submit --properties-file job.conf a.py",
            6,
            192,
        ),
        (
            "",
            "SPARK_CONF_DIR=conf spark-submit --properties-file job.conf --load-spark-defaults a.py",
            21,
            192,
        ),
        (
            "--num-executors 6",
            "spark-submit --num-executors $N a.py",
            6,
            48,
        ),
        (
            "--cores 5",
            "spark-submit --master $M --num-executors $N a.py",
            5,
            48,
        ),
    ] {
        assert_plans(&scratch, flags, line, cores, partitions);
    }
}

#[test]
fn the_driver_s_time_zone_prunes() {
    let scratch = Scratch::with(&[("at=2026-01-01 06%3A00%3A00/a.csv", 1)]);
    // Six o'clock comes before 05:00 UTC in Tokyo, and after it in London.
    let plan = "plan data --format json --where \"at < TIMESTAMP '2026-01-01 05:00:00Z'\"";
    for (line, partitions) in [
        ("TZ=Asia/Tokyo spark-submit a.py", 1),
        (
            "TZ=UTC spark-submit -c spark.driver.extraJavaOptions=-Duser.timezone=Asia/Tokyo a.py",
            1,
        ),
        (
            "TZ=Asia/Tokyo spark-submit -c spark.sql.session.timeZone=UTC a.py",
            0,
        ),
    ] {
        assert_eq!(
            counts(&run(&scratch, plan, line).json()),
            [Some(partitions)],
            "{line}"
        );
    }
}

#[test]
fn what_cannot_be_read_is_named_and_no_secret_with_it() {
    let scratch = machine();
    for (line, cause) in [
        (
            "spark-submit --num-executors $N a.py",
            "spark.executor.instances depends on $N",
        ),
        (
            "spark-submit -c SIZE=${MB:-SECRET}m a.py",
            "depends on $MB,",
        ),
        (
            "spark-submit --executor-cores $(ask SECRET) a.py",
            "depends on $(…)",
        ),
        ("MASTER=$M spark-submit a.py", "spark.master depends on $M"),
        (
            "spark-submit --conf \"$MORE\" a.py",
            "--conf has $MORE for a key",
        ),
        ("spark-submit $FLAGS a.py", "$FLAGS could hold flags"),
        (
            "spark-submit \"${FLAGS[@]}\" $JAR",
            "$FLAGS could hold flags",
        ),
        ("pyspark $FLAGS", "$FLAGS could hold flags"),
        (
            "spark-submit --properties-file $DIR/a.conf a.py",
            "has $DIR",
        ),
        (
            "spark-submit --properties-file far.conf a.py",
            "far.conf is not on this machine",
        ),
        (
            "HADOOP_CONF_DIR=conf spark-submit a.py",
            "Set that variable",
        ),
        (
            "spark-submit --password=SECRET a.py",
            "--password is not a flag",
        ),
        (
            "spark-submit -pSECRET",
            "neither a flag nor the application",
        ),
        (
            "spark-submit -c spark.a=b SECRET --num-executors 3 a.py",
            "a word after -c",
        ),
        ("spark-submit --conf SECRET a.py", "takes KEY=VALUE"),
        (
            "spark-submit --conf 'spark.a=SECRET a.py",
            "a quote is not closed",
        ),
        (
            "spark-submit --name SECRET --master",
            "--master has no value",
        ),
        ("pyspark --remote 'sc://a/;token=SECRET'", "Spark Connect"),
        ("python a.py SECRET", "it has no spark-submit"),
        ("spark-submit", "as one word"),
    ] {
        run(&scratch, "plan data --api csv", line).fails(2, cause);
    }
    let cut = scratch.run(&written_out(
        "plan --submit 'spark-submit -c 'spark.a=b SECRET' a.py s3a://a/b'",
    ));
    cut.fails(2, "as one word");
    assert!(!cut.stderr.contains(SECRET), "{cut:?}");
}

const WITH_SECRETS: &str = "PASSWORD=SECRET spark-submit --master k8s://https://me:SECRET@host \
    -c spark.hadoop.fs.s3a.secret.key=SECRET -c spark.executorEnv.A=SECRET --driver-java-options -Dpin=SECRET \
    --num-executors 10 --executor-cores 4 -c SIZE=64m a.py SECRET";

#[test]
fn every_command_takes_it_and_shows_no_secret() {
    let scratch = machine();
    for (arguments, text) in [
        (
            "plan data --api csv --format json",
            "\"partition_count\":96",
        ),
        ("tune data --api csv --partitions 192", "192 partitions"),
        ("export data", "5.csv"),
    ] {
        run(&scratch, arguments, WITH_SECRETS).prints(text);
    }
    for command in ["watch data", "scans log"] {
        run(&scratch, command, "spark-submit --nothing").fails(2, "--nothing is not a flag");
    }
}

#[test]
fn the_command_printed_on_quitting_gives_the_same_plan() {
    let scratch = machine();
    let both_files =
        "SPARK_CONF_DIR=conf spark-submit --properties-file job.conf --load-spark-defaults a.py";
    for (line, headline, cores) in [
        (WITH_SECRETS, "read.csv 96 partitions", "40 cores"),
        (both_files, "read.csv 192 partitions", "21 cores"),
    ] {
        let call = [
            BINARY,
            "data",
            "--api",
            "csv",
            "--submit",
            &written_out(line),
        ];
        let mut terminal =
            Terminal::start(&scratch.path(""), call.map(str::to_owned).into(), 400, 50);
        terminal.sees(headline).press("q");
        assert_eq!(terminal.status(), 0);
        let text = terminal.sees("splitscope plan").screen().contents();
        assert!(!terminal.output().contains(SECRET));
        let (_, command) = text.rsplit_once("\nsplitscope ").unwrap();
        scratch.run(command).prints(headline).prints(cores);
    }
}
