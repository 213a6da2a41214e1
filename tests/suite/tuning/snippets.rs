//! The code that `tune` prints.

use serde_json::json;

use crate::support::{MIB, Scratch};

const S3_LISTING: &str = "2026-01-01 00:00:00 1048576 t/a\n";

struct Snippets {
    pyspark: String,
    scala: String,
    spark_submit: String,
}

impl Snippets {
    fn of(scratch: &Scratch, arguments: &str) -> Self {
        let tuned = scratch
            .run(&format!("tune {arguments} --format json"))
            .json();
        let code = |language: &str| tuned["snippets"][language].as_str().unwrap().to_owned();
        Self {
            pyspark: code("pyspark"),
            scala: code("scala"),
            spark_submit: code("spark_submit"),
        }
    }

    fn of_listing(listing: &str, arguments: &str) -> Self {
        let scratch = Scratch::new();
        scratch.write("listing", listing);
        Self::of(&scratch, &format!("--listing listing {arguments}"))
    }

    #[track_caller]
    fn both_have(&self, text: &str) -> &Self {
        assert_has(&self.pyspark, text);
        assert_has(&self.scala, text);
        self
    }

    #[track_caller]
    fn none_has(&self, text: &str) -> &Self {
        for code in [&self.pyspark, &self.scala, &self.spark_submit] {
            assert!(!code.contains(text), "{text} in\n{code}");
        }
        self
    }
}

#[track_caller]
fn assert_has(code: &str, text: &str) {
    assert!(code.contains(text), "no {text} in\n{code}");
}

fn hdfs_ls(path: &str) -> String {
    format!("-rw-r--r--   1 etl etl 5242880 2026-01-01 00:00 {path}\n")
}

#[test]
fn paths_are_quoted_and_defaults_left_out() {
    let listing = json!({ "root": "hdfs://nn:8020/it's \"a\"\n$x", "files": [{ "path": "a", "size": 1024 * MIB }] });
    let arguments = "--partitions 4 --cores 2 --conf spark.hadoopRDD.ignoreEmptySplits=true";
    let snippets = Snippets::of_listing(&listing.to_string(), arguments);
    let key = "mapreduce.input.fileinputformat.split.minsize";
    snippets
        .both_have(r#".textFile("hdfs://nn:8020/it's \"a\"\n$x")"#)
        .both_have(&format!(r#".set("{key}", "268435456")"#))
        .none_has("config(");
    assert_eq!(
        snippets.spark_submit,
        format!("--conf spark.hadoop.{key}=268435456")
    );
}

#[test]
fn a_default_that_overrides_the_properties_file_is_stated() {
    let scratch = Scratch::with(&[("a", 2048 * MIB)]);
    scratch.write("defaults.conf", "spark.sql.files.maxPartitionBytes 16m\n");
    Snippets::of(
        &scratch,
        "data --api read.csv --size 128m --cores 2 --properties-file defaults.conf",
    )
    .both_have(r#""spark.sql.files.maxPartitionBytes", "128m""#);
}

#[test]
fn one_listed_file_is_read_without_its_folder() {
    Snippets::of_listing(&hdfs_ls("/one/big.txt"), "--cores 2")
        .both_have(r#"textFile("/one/big.txt")"#);
    Snippets::of_listing(&(hdfs_ls("/two/a") + &hdfs_ls("/two/b")), "--cores 2")
        .both_have(r#"textFile("/two")"#);
}

#[test]
fn a_path_names_its_own_file_system() {
    let elsewhere = "--conf spark.hadoop.fs.defaultFS=hdfs://nn:8020";
    Snippets::of(&Scratch::with(&[("a", 9)]), &format!("data {elsewhere}"))
        .both_have(r#"textFile("file:///"#);
    Snippets::of_listing(&hdfs_ls("/d/a"), elsewhere).both_have(r#""hdfs://nn:8020/d/a""#);
    Snippets::of_listing(&hdfs_ls("abfss://c@a.example.org/d/a"), "")
        .both_have(r#""abfss://c@a.example.org/d/a""#);
    Snippets::of_listing(S3_LISTING, "").both_have("s3a://BUCKET/t");
    Snippets::of_listing(S3_LISTING, "s3a://lake/t/").both_have(r#""s3a://lake/t""#);
}

#[test]
fn several_paths_are_passed_as_each_language_and_reader_takes_them() {
    let listing = json!({ "root": "/d", "files": [{ "path": "a/1", "size": 9 }, { "path": "b/1", "size": 9 }] });
    for (api, python, scala) in [
        (
            "textFile",
            r#"textFile("/d/a,/d/b")"#,
            r#"textFile("/d/a,/d/b")"#,
        ),
        ("csv", r#"csv(["/d/a", "/d/b"])"#, r#"csv("/d/a", "/d/b")"#),
        (
            "parquet",
            r#"parquet("/d/a", "/d/b")"#,
            r#"parquet("/d/a", "/d/b")"#,
        ),
        (
            "avro",
            r#"format("avro").load(["/d/a", "/d/b"])"#,
            r#"format("avro").load("/d/a", "/d/b")"#,
        ),
        (
            "binaryFile",
            r#"format("binaryFile").load(["#,
            r#"format("binaryFile").load("/d/a""#,
        ),
        (
            "xml",
            r#"option("rowTag", "ROW").xml(["#,
            r#"option("rowTag", "ROW").xml("/d/a""#,
        ),
    ] {
        let snippets =
            Snippets::of_listing(&listing.to_string(), &format!("a b --api {api} --cores 2"));
        assert_has(&snippets.pyspark, python);
        assert_has(&snippets.scala, scala);
    }
}

#[test]
fn whatever_shaped_the_plan_is_passed_on() {
    let for_the_bucket = "spark.hadoop.fs.s3a.bucket.b.block.size";
    let codecs = "spark.hadoop.io.compression.codecs=com.hadoop.compression.lzo.LzopCodec";
    let arguments = format!(
        "--conf {for_the_bucket}=1M --conf {codecs} --conf spark.hadoop.fs.gs.block.size=9"
    );
    let snippets = Snippets::of_listing(&hdfs_ls("s3a://b/d/a"), &arguments);
    assert_has(&snippets.spark_submit, codecs);
    snippets.both_have(for_the_bucket).none_has("fs.gs");

    let options = "--option multiLine=false --option rowTag=book --option pathGlobFilter=a*";
    Snippets::of(
        &Scratch::with(&[("a", 9)]),
        &format!("data --api xml {options}"),
    )
    .both_have(r#".option("multiLine", "false")"#)
    .both_have(r#".option("rowTag", "book")"#)
    .both_have(r#".option("pathGlobFilter", "a*")"#)
    .none_has("ROW");
}

#[test]
fn the_cores_become_the_narrowest_setting_that_will_do() {
    let scratch = Scratch::with_many(6, 100 * MIB);
    for (arguments, expected) in [
        (
            "--api csv --cores 1001",
            r#""spark.sql.files.minPartitionNum", "1001""#,
        ),
        (
            "--api csv --conf spark.default.parallelism=50",
            r#""spark.sql.files.minPartitionNum", "50""#,
        ),
        ("--api binaryFiles --cores 1001", "minPartitions=1001"),
        ("--api textFile --cores 1", "minPartitions=1"),
    ] {
        Snippets::of(&scratch, &format!("data {arguments}"))
            .both_have(expected)
            .none_has("default.parallelism");
    }
}

#[test]
fn no_snippet_holds_a_secret() {
    let secrets = "--option fs.s3a.secret.key=hush --option sasToken=hush --conf spark.hadoop.fs.s3a.secret.key=hush";
    Snippets::of_listing(
        &hdfs_ls("s3a://id:hush@b/d/a"),
        &format!("--api csv --option header=true {secrets}"),
    )
    .both_have(r#".option("header", "true").csv("s3a://b/d/a")"#)
    .both_have("Add your other options")
    .none_has("hush");
}

#[test]
fn the_text_gives_pyspark_alone_unless_asked_for_others() {
    let scratch = Scratch::new();
    let headings = |flags: &str| -> Vec<String> {
        let text = scratch.run(&format!("tune --demo {flags}")).stdout;
        let names = ["# PySpark", "# Scala", "# spark-submit", "# SQL"];
        let found = text.lines().filter(|line| names.contains(line));
        found.map(str::to_owned).collect()
    };
    assert_eq!(headings(""), ["# PySpark"]);
    assert_eq!(
        headings("--code spark-submit,scala"),
        ["# spark-submit", "# Scala"]
    );
    scratch.run("tune --demo --code java").fails(2, "PySpark");
}
