//! Settings that do nothing, or not what was meant.

use std::fmt::Write;

use super::asking::{Findings, findings, with_listing};
use crate::support::{MIB, Scratch};

const NO_EFFECT: &str = "setting_without_effect";

/// The findings for one small file.
fn under(arguments: &str) -> Findings {
    findings(&Scratch::with(&[("a", 10)]), &format!("data {arguments}"))
}

#[test]
fn a_setting_of_another_reader() {
    under("--api textFile --conf $SPLITmaxsize=5").has(
        "warning",
        NO_EFFECT,
        "no effect on textFile",
    );
    under("--api combineText --conf $SPLITmaxsize=5").lacks(NO_EFFECT);
    under("--api textFile --option pathGlobFilter=x").has("warning", NO_EFFECT, "pathGlobFilter");
    under("--option header=true").has("warning", NO_EFFECT, "--api read.csv");
    under("--api read.csv --option header=true").lacks(NO_EFFECT);
    under("--racks 2").has("warning", NO_EFFECT, "--nodes");
    under("--racks 2 --nodes 4").lacks(NO_EFFECT);
}

#[test]
fn a_key_that_the_release_lacks() {
    let key = "--api read.csv --conf spark.sql.files.maxPartitionNum=5";
    under(&format!("{key} --spark-version 3.4")).has(
        "warning",
        NO_EFFECT,
        "It came with Spark 3.5",
    );
    under(&format!("{key} --spark-version 3.5")).lacks(NO_EFFECT);
}

#[test]
fn cluster_keys_that_the_master_ignores() {
    for (master, key, why) in [
        ("--conf spark.master=yarn", "cores.max", "on YARN"),
        ("", "cores.max", "without a standalone master"),
        (
            "--conf spark.master=spark://m:7077",
            "executor.instances",
            "standalone",
        ),
        (
            "--conf spark.master=local",
            "executor.cores",
            "local master",
        ),
        (
            "--conf 'spark.master=local[*]'",
            "executor.instances",
            "local master",
        ),
        (
            "--conf spark.master=yarn",
            "dynamicAllocation.minExecutors",
            "enabled",
        ),
    ] {
        under(&format!("{master} --conf spark.{key}=8")).has("warning", NO_EFFECT, why);
    }
    for conf in [
        "spark.master=spark://m:7077 --conf spark.cores.max=8 --conf spark.executor.cores=4",
        "spark.master=yarn --conf spark.executor.instances=8",
        "spark.executor.instances=8",
        "spark.dynamicAllocation.enabled=true --conf spark.dynamicAllocation.minExecutors=8",
    ] {
        under(&format!("--conf {conf}")).lacks(NO_EFFECT);
    }
}

#[test]
fn the_block_size_keys_of_stores() {
    let on = |root: &str, key: &str, size: u64| {
        let arguments = format!(
            "--listing listing --api textFile --conf spark.hadoop.fs.{key}.block.size={size}"
        );
        findings(&with_listing(root, &[("a", 10)]), &arguments)
    };
    let azure = "abfss://c@a.dfs.core.windows.net/d";
    on("gs://b/d", "s3a", MIB).has("warning", NO_EFFECT, "fs.gs.block.size");
    on("gs://b/d", "gs", MIB).are_all_info();
    on("gs://b/d", "oss", MIB).has("info", NO_EFFECT, "another file system");
    on("oss://b/d", "oss", MIB).has("warning", "plug_in_assumed_idle", "--block-size");
    on("s3a://b/d", "s3a.bucket.b", MIB)
        .are_all_info()
        .lacks(NO_EFFECT);
    on(azure, "azure", 257 * MIB).has("warning", "block_size_capped", "256 MiB");
    on(azure, "azure", 256 * MIB).are_all_info();
}

#[test]
fn misspelt_keys_and_options() {
    for (arguments, meant) in [
        (
            "--conf spark.sql.files.maxPartitonBytes=5",
            "spark.sql.files.maxPartitionBytes?",
        ),
        (
            "--conf maxPartitionBytes=5",
            "spark.sql.files.maxPartitionBytes?",
        ),
        ("--conf $SPLITminSize=5", "split.minsize?"),
        (
            "--conf spark.hadop.fs.s3a.block.size=5",
            "spark.hadoop.fs.s3a.block.size?",
        ),
        ("--option recursiveFileLokup=true", "recursiveFileLookup?"),
        (
            "--option maxPartitionBytes=5",
            "--conf spark.sql.files.maxPartitionBytes",
        ),
    ] {
        under(&format!("--api read.csv {arguments}")).has("warning", "unknown_key", meant);
    }
    under("--conf mapreduce.input.fileinputformat.split.minsize=5").has(
        "warning",
        "missing_hadoop_prefix",
        "spark.hadoop.mapreduce",
    );
}

#[test]
fn real_keys_are_not_unknown() {
    for key in [
        "spark.executor.memory",
        "spark.driver.cores",
        "spark.sql.files.maxRecordsPerFile",
        "spark.sql.files.ignoreMissingFiles",
        "spark.files.ignoreCorruptFiles",
        "spark.hadoop.fs.s3.block.size",
    ] {
        under(&format!(
            "--api read.csv --option header=true --conf {key}=1"
        ))
        .are_all_info();
    }
}

#[test]
fn a_value_that_hadoop_ignores() {
    under("--conf $INPUTdir.recursive=yes").has("warning", "bad_value", "\"yes\"");
    under("--conf $INPUTdir.recursive=true").lacks("bad_value");
}

#[test]
fn plug_ins_other_than_those_of_tables() {
    let delta = "io.delta.sql.DeltaSparkSessionExtension";
    let extensions = format!("--api read.csv --conf spark.sql.extensions={delta}");
    under(&extensions).are_all_info();
    under(&format!("{extensions},com.example.Scans")).has(
        "warning",
        "plug_in_assumed_idle",
        "assumes",
    );
    under("--api read.csv --conf spark.plugins=com.example.Gpu")
        .has("warning", "plug_in_assumed_idle", "spark.plugins")
        .never_says("com.example");
}

#[test]
fn the_values_of_other_keys_are_never_shown() {
    under(
        "--api read.csv --conf fs.s3a.secret.key=hush --conf spark.mastre=hush --option pathh=hush",
    )
    .has("warning", "unknown_key", "fs.s3a.secret.key")
    .never_says("hush");
}

#[test]
fn a_byte_order_mark_costs_the_first_key() {
    let scratch = Scratch::with(&[("a", 10)]);
    scratch.write("conf", "\u{feff}spark.executor.memory 4g\n");
    findings(&scratch, "data --properties-file conf").has(
        "warning",
        "byte_order_mark",
        "byte-order mark",
    );
}

#[test]
fn thousands_of_bad_keys_make_ten_findings_and_a_note() {
    let scratch = Scratch::with(&[("a", 10)]);
    let mut properties = String::new();
    for number in 0..5_000 {
        writeln!(properties, "key{number} 1").unwrap();
    }
    scratch.write("conf", properties);
    let found = findings(&scratch, "data --api textFile --properties-file conf");
    found.has("info", NO_EFFECT, "Only the first 10");
    assert_eq!(found.0.len(), 11);
}
