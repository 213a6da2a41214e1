//! Listings as the usual tools print them, and the folders that several kinds of case share.

use std::fmt::Write;

use serde_json::json;

use super::case::Case;
use crate::support::MIB;

pub const GIB: u64 = 1 << 30;

pub const TEXT_FILE: &str = "plan --listing listing --api textFile --cores 2";
pub const WHOLE_TEXT_FILES: &str = "plan --listing listing --api wholeTextFiles --cores 2";
pub const READ_TEXT: &str = "plan data --api read.text";

/// As `hadoop fs -ls ROOT` prints these files.
pub fn hadoop_ls(root: &str, files: &[(&str, u64)]) -> String {
    let mut text = String::new();
    for (name, size) in files {
        let path = format!("{root}/{name}");
        writeln!(
            text,
            "-rw-rw-rw-   1 etl etl {size:10} 2026-01-01 00:00 {path}"
        )
        .unwrap();
    }
    text
}

/// As `aws s3 ls --recursive` prints these keys.
pub fn s3_ls(objects: &[(&str, u64)]) -> String {
    let mut text = String::new();
    for (key, size) in objects {
        writeln!(text, "2026-01-01 00:00:00 {size:10} {key}").unwrap();
    }
    text
}

pub fn six_files_of_100_mib(mut case: Case) -> Case {
    for number in 0..6 {
        case = case.file(&format!("data/part-{number}"), 100 * MIB);
    }
    case
}

/// A stream's output: two committed files, and one from a batch that failed.
pub fn streaming_sink(mut case: Case) -> Case {
    for batch in 0..2 {
        let entry = json!({
            "path": format!("file://$DATA/k=a/{batch}.csv"), "size": MIB, "isDir": false,
            "modificationTime": 0, "blockReplication": 1, "blockSize": 32 * MIB, "action": "add",
        });
        case = case.file(&format!("data/k=a/{batch}.csv"), MIB).text(
            &format!("data/_spark_metadata/{batch}"),
            &format!("v1\n{entry}"),
        );
    }
    case.file("data/k=a/1-failed.csv", MIB)
}

/// A Delta table of three versions. Each overwrites the one before, so one file of 100 MiB is live.
pub fn delta_table(mut case: Case) -> Case {
    let size = 100 * MIB;
    let column = json!({"name": "value", "type": "string", "nullable": true, "metadata": {}});
    let schema = json!({"type": "struct", "fields": [column]});
    for version in 0..3 {
        let earlier_actions = if version == 0 {
            let protocol = json!({"protocol": {"minReaderVersion": 1, "minWriterVersion": 2}});
            let table = json!({"metaData": {
                "id": "t", "format": {"provider": "parquet", "options": {}},
                "schemaString": schema.to_string(), "partitionColumns": [], "configuration": {},
            }});
            format!("{protocol}\n{table}")
        } else {
            let path = format!("part-{}.parquet", version - 1);
            json!({"remove": {"path": path, "dataChange": true}}).to_string()
        };
        let path = format!("part-{version}.parquet");
        let add = json!({"add": {
            "path": path, "size": size, "partitionValues": {},
            "modificationTime": 0, "dataChange": true,
        }});
        case = case.file(&format!("data/{path}"), size).text(
            &format!("data/_delta_log/{version:020}.json"),
            &format!("{earlier_actions}\n{add}\n"),
        );
    }
    case
}
