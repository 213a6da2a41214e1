//! Azure's Data Lake API, which the session's issuer plays as its documents describe it.

use serde_json::{Value, json};

use super::session::Session;
use crate::support::cloud::{Fault, MockStore, Received, Reply};

/// A folder's name ends in a slash here.
const PATHS: [&str; 8] = [
    "data/",
    "data/empty/",
    "data/p=1/",
    "data/p=1/a b.csv",
    "data/p=1/b.csv",
    "data/p=2/",
    "data/p=2/c.csv",
    "data2.csv",
];
const CONTENTS: &str = "1\n2\n3\n";
const PAGE_SIZE: usize = 2;

fn missing(code: &str) -> Reply {
    Reply::new(404, json!({"error": {"code": code}}).to_string())
}

fn described(path: &str) -> Value {
    let modified = "Tue, 14 Nov 2023 22:13:20 GMT";
    match path.strip_suffix('/') {
        Some(name) => {
            json!({"name": name, "isDirectory": "true", "contentLength": "0", "lastModified": modified})
        }
        None => {
            json!({"name": path, "contentLength": CONTENTS.len().to_string(), "lastModified": modified})
        }
    }
}

fn answer(request: &Received) -> Reply {
    if request.path != "/lake" {
        return Reply::new(200, CONTENTS);
    }
    if request.parameter("resource") != "filesystem" {
        return Reply::new(400, "");
    }
    let directory = request.parameter("directory");
    let folder = format!("{directory}/");
    if PATHS.contains(&directory) {
        return Reply::new(200, json!({"paths": [described(directory)]}).to_string());
    }
    if !PATHS.contains(&&*folder) {
        return missing("PathNotFound");
    }
    let is_recursive = request.parameter("recursive") == "true";
    let is_listed = |path: &&str| {
        let name = path.strip_prefix(&folder).unwrap_or_default();
        !name.is_empty() && (is_recursive || !name.trim_end_matches('/').contains('/'))
    };
    let all: Vec<Value> = PATHS.into_iter().filter(is_listed).map(described).collect();
    let start = request.parameter("continuation").parse().unwrap_or(0);
    let end = all.len().min(start + PAGE_SIZE);
    let next = if end < all.len() {
        end.to_string()
    } else {
        String::new()
    };
    Reply::new(200, json!({"paths": all[start..end]}).to_string())
        .header("x-ms-continuation", &next)
}

fn session() -> Session {
    let mut session = Session::new(MockStore::azure(), answer);
    let connection = "AccountName=invented;AccountKey=$SECRET;DfsEndpoint=$ISSUER";
    session.set("AZURE_STORAGE_CONNECTION_STRING", connection);
    session
}

#[test]
fn abfs_lists_and_reads_folders_wildcards_and_files_there() {
    let session = session();
    for (path, files) in [
        ("data", 3),
        ("data/p=*", 3),
        ("data/p=1", 2),
        ("data/p=2/c.csv", 1),
    ] {
        let plan = session
            .run_on(path, "plan --api read.csv --records --format json")
            .json();
        assert_eq!(plan["files"], files, "{path}");
        assert_eq!(plan["plans"][0]["records"]["total"], files * 3, "{path}");
    }
    assert_eq!(session.store.server.requests(), 0);
}

#[test]
fn a_missing_folder_is_told_from_a_missing_container() {
    let session = session();
    session.run_on("dat", "plan").fails(1, "does not exist");
    session
        .issuer
        .keep_failing(Fault::Reply(missing("FilesystemNotFound")));
    session.fails("", "answered 404 FilesystemNotFound");
}

#[test]
fn wasb_and_a_public_container_stay_with_the_blob_api() {
    let mut session = session();
    session.plans("--anonymous");
    session.store.root = "wasbs://lake@invented.blob.core.windows.net";
    session.plans("");
    assert_eq!(session.issuer.requests(), 0);
}

#[test]
fn the_blob_api_may_refuse_a_prefix_that_runs_through_a_file() {
    let mock = MockStore::azure();
    mock.put("data/a.csv", CONTENTS);
    let store = mock.connect();
    for status in [400, 404, 409] {
        mock.server.inject([Fault::Status(status)]);
        assert_eq!(store.list("/data/a.csv", "").unwrap(), []);
        mock.server.inject([Fault::Status(status)]);
        assert!(store.list("/data", "").is_err());
    }
}
