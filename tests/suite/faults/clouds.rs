//! Each cloud's own tool gives the plan of its store.

use serde_json::json;

use super::case::{Case, check};
use super::inputs::{GIB, TEXT_FILE};
use crate::support::MIB;

#[test]
fn a_cloud_tool_s_listing_is_planned_as_its_store_behaves() {
    let gsutil = format!(
        "gs://b/d/:\n{GIB:10}  2026-01-01T00:00:00Z  gs://b/d/a.csv\nTOTAL: 1 objects, {GIB} bytes (1 GiB)\n"
    );
    let object = json!({"Key": "d/a.csv", "LastModified": "2026-01-01T00:00:00.000Z", "Size": GIB});
    let s3api = json!({"Contents": [object], "Prefix": "d/"});
    let first_page = json!({"Contents": [object], "NextToken": "abc"});
    let paths = json!([{"contentLength": GIB, "isDirectory": false, "name": "d/a.csv"}]);
    let file_info = |name: &str, size: u64| {
        format!(
            "FileInfo(path='dbfs:/out/{name}', name='{name}', size={size}, modificationTime=1710000000000)"
        )
    };
    let parts = ["a.csv", "b.csv", "c.csv"].map(|name| file_info(name, 90 * MIB));
    let dbutils = format!(
        "Out[2]: [{},\n {}]\n",
        file_info("_SUCCESS", 0),
        parts.join(",\n ")
    );
    check(&[
        Case::new("gsutil shows GCS, with 64 MiB blocks", TEXT_FILE)
            .listing(&gsutil)
            .partitions(16),
        Case::new("aws s3api shows S3, with 32 MiB blocks", TEXT_FILE)
            .listing(&format!("{s3api:#}"))
            .partitions(32),
        Case::new("A first page is not the whole folder", TEXT_FILE)
            .listing(&first_page.to_string())
            .exits(&[2])
            .says("NextToken says that there are more pages"),
        Case::new("az shows ABFS, with 256 MiB blocks", TEXT_FILE)
            .listing(&format!("{paths:#}"))
            .partitions(4),
        Case::new(
            "dbutils.fs.ls gives sizes, and each file is cut in three at a core's share",
            "plan --listing listing --api read.csv --cores 8",
        )
        .listing(&dbutils)
        .partitions(9),
    ]);
}
