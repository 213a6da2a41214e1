//! The site files in `HADOOP_CONF_DIR`. Which value counts was seen with `spark-submit` of Spark 3.5 and 4.3.

use std::fmt::Write;

use crate::support::{Run, Scratch, items};

const BLOCK_SIZE: &str = "fs.local.block.size";
const MIN_SIZE: &str = "mapreduce.input.fileinputformat.split.minsize";
const FINAL: &str = "</value><final>true</final><value>";

pub fn site_file(properties: &[(&str, &str)]) -> String {
    let mut xml = "<?xml version=\"1.0\"?>\n<configuration>\n".to_owned();
    for (name, value) in properties {
        writeln!(
            xml,
            "<property><name>{name}</name><value>{value}</value></property>"
        )
        .unwrap();
    }
    xml + "</configuration>\n"
}

/// A file of 12,000 bytes, and the folder `conf`.
struct Site(Scratch);

impl Site {
    fn new() -> Self {
        Self(Scratch::with(&[("a", 12_000)]))
    }

    fn with(self, file: &str, properties: &[(&str, &str)]) -> Self {
        self.with_text(file, &site_file(properties))
    }

    fn with_text(self, file: &str, text: &str) -> Self {
        self.0.write(&format!("conf/{file}"), text);
        self
    }

    fn run(&self, arguments: &str) -> Run {
        let mut command = self.0.command(arguments);
        command.env("HADOOP_CONF_DIR", self.0.path("conf"));
        command.env("THOUSANDS", "3").env_remove("UNSET");
        Run::of(&mut command, b"")
    }

    fn plan(&self, arguments: &str) -> Run {
        self.run(&format!(
            "plan data --api textFile --min-partitions 1 {arguments}"
        ))
    }

    #[track_caller]
    fn split_size(&self, arguments: &str) -> usize {
        let report = self.plan(&format!("--format json {arguments}")).json();
        12_000 / items(&report["plans"][0]["partitions"]).len()
    }
}

#[test]
fn each_file_overrides_those_that_spark_loads_before_it() {
    let mut site = Site::new();
    for (file, size) in [
        ("core", 1000),
        ("mapred", 2000),
        ("yarn", 3000),
        ("hdfs", 4000),
        ("hive", 6000),
    ] {
        let file = format!("{file}-site.xml");
        site = site.with(&file, &[(BLOCK_SIZE, &size.to_string())]);
        assert_eq!(site.split_size(""), size);
        site.plan("").prints(&format!("(from {file})"));
    }
}

#[test]
fn a_final_value_yields_only_to_spark_s_own_key() {
    let site = Site::new()
        .with("core-site.xml", &[(BLOCK_SIZE, &format!("1000{FINAL}"))])
        .with("hdfs-site.xml", &[(BLOCK_SIZE, "2000")]);
    assert_eq!(site.split_size(""), 1000);
    assert_eq!(
        site.split_size("--conf spark.hadoop.fs.local.block.size=3000"),
        3000
    );
}

#[test]
fn hadoop_s_own_default_overrides_a_split_size_in_core_site() {
    let in_core =
        |size: &str| Site::new().with("core-site.xml", &[(BLOCK_SIZE, "1000"), (MIN_SIZE, size)]);
    assert_eq!(in_core("4000").split_size(""), 1000);
    assert_eq!(in_core(&format!("4000{FINAL}")).split_size(""), 4000);
    let older_name = [("mapred.min.split.size", "3000"), (BLOCK_SIZE, "")];
    assert_eq!(
        in_core("4000")
            .with("mapred-site.xml", &older_name)
            .split_size(""),
        3000
    );
}

#[test]
fn variables_are_replaced_or_refused_by_name() {
    let sized = |size: &str| {
        Site::new().with(
            "core-site.xml",
            &[
                (BLOCK_SIZE, size),
                ("my.size", "${my.digit}000"),
                ("my.digit", "2"),
            ],
        )
    };
    assert_eq!(sized("${my.size}").split_size(""), 2000);
    assert_eq!(
        sized("${my.size}").split_size("--conf spark.hadoop.my.digit=4"),
        4000
    );
    assert_eq!(sized("${env.THOUSANDS}000").split_size(""), 3000);
    assert_eq!(sized("${env.UNSET:-6}000").split_size(""), 6000);
    for unknown in ["${a.system.property}", "${fs.local.block.size}"] {
        let run = sized(unknown).plan("");
        assert_eq!(run.status, 2);
        assert!(format!("{run:?}").contains(unknown), "{run:?}");
    }
}

#[test]
fn includes_are_followed_or_refused_by_name() {
    let including = |element: &str| {
        let xml = format!(
            "<configuration xmlns:xi=\"http://www.w3.org/2001/XInclude\">\n{element}</configuration>"
        );
        Site::new().with_text("core-site.xml", &xml).with(
            "more/sizes.xml",
            &[(BLOCK_SIZE, "2<!-- two -->0<![CDATA[0]]>&#48;")],
        )
    };
    assert_eq!(
        including(r#"<xi:include href="more/sizes.xml"/>"#).split_size(""),
        2000
    );
    let fallback = r#"<xi:include href="none.xml"><xi:fallback>
        <property name="fs.local.block.size" value="3000"/></xi:fallback></xi:include>"#;
    assert_eq!(including(fallback).split_size(""), 3000);
    for (element, cause) in [
        (
            r#"<xi:include href="none.xml"/>"#,
            "line 2: it includes none.xml",
        ),
        (
            r#"<xi:include href="core-site.xml"/>"#,
            "more than 100 includes",
        ),
        (
            r#"<xi:include href="http://127.0.0.1:1/a.xml"/>"#,
            "includes a URL",
        ),
        ("&sizes;", "an entity"),
        ("<property>", "cut off or damaged"),
    ] {
        including(element).plan("").fails(2, cause);
    }
}

#[test]
fn other_keys_raise_no_finding_and_no_secret_is_shown() {
    let properties = [
        ("fs.s3a.secret.key", "invented-secret"),
        ("fs.defaultFS", "s3a://id:invented-secret@lake"),
        ("fs.s3a.block.size", "64M"),
        ("dfs.blocksize", "268435456"),
        ("mapreduce.input.fileinputformat.split.maxsize", "1000"),
        ("mapreduce.input.fileinputformat.split.minsze", "1000"),
    ];
    let site = Site::new().with("hdfs-site.xml", &properties);
    assert!(items(&site.plan("--format json").json()["plans"][0]["findings"]).is_empty());
    let mut runs = vec![
        site.plan(""),
        site.run("export data"),
        site.run("tune data --api textFile --partitions 4"),
    ];
    assert!(runs.iter().all(|run| run.status == 0), "{runs:?}");

    let site = site.with("mapred-site.xml", &[(MIN_SIZE, "${fs.s3a.secret.key}")]);
    runs.push(site.plan(""));
    let site = site.with_text("core-site.xml", "<configuration><value>a</invented-secret>");
    runs.push(site.plan(""));
    assert!(!format!("{runs:?}").contains("invented-secret"), "{runs:?}");
}
