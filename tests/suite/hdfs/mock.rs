//! A stand-in for a NameNode and a DataNode, with answers in the forms that Hadoop 3.5 gives.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::support::cloud::{Received, Reply, Server};

pub const BLOCK_SIZE: usize = 1024;
const PAGE_SIZE: usize = 3;
/// The user whom the folder `/private` lets in.
pub const OWNER: &str = "etl";

/// By absolute path.
type Files = BTreeMap<String, Vec<u8>>;

pub struct MockHdfs {
    files: Arc<Mutex<Files>>,
    pub name_node: Server,
    pub data_node: Server,
}

impl MockHdfs {
    pub fn new() -> Self {
        let files = Arc::new(Mutex::new(Files::new()));
        let stored = files.clone();
        let data_node = Server::start(move |request| read(request, &stored.lock().unwrap()));
        let name_node = Server::start(answers(files.clone(), data_node.url()));
        Self {
            files,
            name_node,
            data_node,
        }
    }

    /// The NameNode's, for a server that stands before it.
    pub fn answers(&self) -> impl Fn(&Received) -> Reply + use<> {
        answers(self.files.clone(), self.data_node.url())
    }

    pub fn put(&self, path: &str, bytes: impl Into<Vec<u8>>) {
        self.files
            .lock()
            .unwrap()
            .insert(path.to_owned(), bytes.into());
    }

    pub fn remove(&self, path: &str) {
        self.files.lock().unwrap().remove(path);
    }

    /// The NameNode's web address, as `HOST:PORT`.
    pub fn address(&self) -> String {
        self.name_node.url().replace("http://", "")
    }

    pub fn count_of(&self, operation: &str) -> usize {
        let received = self.name_node.received();
        received
            .iter()
            .filter(|request| request.parameter("op") == operation)
            .count()
    }
}

pub fn exception(status: u16, name: &str, message: &str) -> Reply {
    let body = json!({"RemoteException": {"exception": name, "message": message}});
    Reply::new(status, body.to_string())
}

fn ok(body: &Value) -> Reply {
    Reply::new(200, body.to_string())
}

fn path_in(request: &Received) -> &str {
    request
        .path
        .trim_start_matches("/webhdfs/v1")
        .trim_end_matches('/')
}

fn answers(files: Arc<Mutex<Files>>, data_url: String) -> impl Fn(&Received) -> Reply {
    move |request| answer(request, &files.lock().unwrap(), &data_url)
}

fn answer(request: &Received, files: &Files, data_url: &str) -> Reply {
    match &*request.path {
        "/jmx" => return live_nodes(),
        "/fsck" => return fsck(request.parameter("path"), files),
        _ => {}
    }
    let path = path_in(request);
    let operation = request.parameter("op");
    if path.ends_with("/private")
        && operation != "GETFILESTATUS"
        && request.parameter("user.name") != OWNER
    {
        return exception(
            403,
            "AccessControlException",
            "Permission denied: access=READ_EXECUTE",
        );
    }
    if !path.is_empty() && !files.contains_key(path) && names_in(path, files).is_empty() {
        return exception(
            404,
            "FileNotFoundException",
            &format!("File does not exist: {path}"),
        );
    }
    match operation {
        "GETFILESTATUS" => ok(&json!({"FileStatus": status("", files.get(path))})),
        "LISTSTATUS_BATCH" => batch(path, request.parameter("startafter"), files),
        "GET_BLOCK_LOCATIONS" => locations(&files[path]),
        "OPEN" => {
            let offset = request.parameter("offset");
            if offset.parse::<usize>().unwrap() >= files[path].len() {
                return exception(
                    403,
                    "IOException",
                    &format!("Offset={offset} out of the range"),
                );
            }
            let length = request.parameter("length");
            let path = path
                .replace('%', "%25")
                .replace(' ', "%20")
                .replace('?', "%3F")
                .replace('#', "%23");
            ok(
                &json!({"Location": format!("{data_url}/webhdfs/v1{path}?op=OPEN&offset={offset}&length={length}")}),
            )
        }
        _ => exception(
            400,
            "IllegalArgumentException",
            "Invalid value for webhdfs parameter \"op\"",
        ),
    }
}

fn read(request: &Received, files: &Files) -> Reply {
    let number = |name| request.parameter(name).parse::<usize>().unwrap();
    let bytes = files[path_in(request)]
        .iter()
        .skip(number("offset"))
        .take(number("length"));
    Reply::new(200, bytes.copied().collect::<Vec<u8>>())
}

fn names_in<'a>(folder: &str, files: &'a Files) -> BTreeSet<&'a str> {
    let below = files
        .keys()
        .filter_map(|path| path.strip_prefix(folder)?.strip_prefix('/'));
    below.filter_map(|rest| rest.split('/').next()).collect()
}

fn status(name: &str, bytes: Option<&Vec<u8>>) -> Value {
    json!({
        "pathSuffix": name,
        "type": if bytes.is_some() { "FILE" } else { "DIRECTORY" },
        "length": bytes.map_or(0, Vec::len),
        "blockSize": bytes.map_or(0, |_| BLOCK_SIZE),
        "modificationTime": 1_772_356_200_000_i64,
    })
}

fn batch(folder: &str, after: &str, files: &Files) -> Reply {
    let signed = |name: &str| name.bytes().map(u8::cast_signed).collect::<Vec<i8>>();
    let mut names: Vec<&str> = names_in(folder, files).into_iter().collect();
    names.sort_by_cached_key(|name| signed(name));
    names.retain(|name| signed(name) > signed(after));
    let page = names.iter().take(PAGE_SIZE);
    let mut statuses: Vec<Value> = page
        .map(|name| status(name, files.get(&format!("{folder}/{name}"))))
        .collect();
    if files.contains_key(folder) {
        statuses.push(status("", files.get(folder)));
    }
    ok(&json!({"DirectoryListing": {
        "partialListing": {"FileStatuses": {"FileStatus": statuses}},
        "remainingEntries": names.len().saturating_sub(PAGE_SIZE),
    }}))
}

/// Block N lies on the nodes N + 2 and N + 1, in that order. Each node has a rack of its own.
fn nodes_of(block: usize) -> [usize; 2] {
    [block + 2, block + 1]
}

fn locations(bytes: &[u8]) -> Reply {
    let node = |node| json!({"hostName": format!("node{node}"), "networkLocation": format!("/rack{node}")});
    let blocks = bytes.chunks(BLOCK_SIZE).enumerate().map(|(index, block)| {
        json!({"block": {"numBytes": block.len()}, "isCorrupt": block == b"corrupt", "locations": nodes_of(index).map(node)})
    });
    ok(&json!({"LocatedBlocks": {"locatedBlocks": blocks.collect::<Value>()}}))
}

/// The first four nodes, which share an address.
fn live_nodes() -> Reply {
    let node = |node| {
        (
            format!("node{node}:{node}"),
            json!({"xferaddr": format!("192.0.2.1:{node}")}),
        )
    };
    let nodes: Value = (1..=4).map(node).collect();
    ok(&json!({"beans": [{"LiveNodes": nodes.to_string()}]}))
}

fn fsck(folder: &str, files: &Files) -> Reply {
    let mut text = format!(
        "FSCK started by etl (auth:SIMPLE) from /192.0.2.9 for path {folder} at Thu Jan 01\n"
    );
    for (path, bytes) in files.iter().filter(|(path, _)| path.starts_with(folder)) {
        let blocks = bytes.chunks(BLOCK_SIZE);
        let size = bytes.len();
        writeln!(
            text,
            "{path} {size} bytes, replicated: replication=2, {} block(s):  OK",
            blocks.len()
        )
        .unwrap();
        for (index, block) in blocks.enumerate() {
            let nodes = nodes_of(index)
                .map(|node| format!("/rack{node}/192.0.2.1:{node}"))
                .join(", ");
            writeln!(
                text,
                "{index}. BP-1:blk_{index}_1 len={} Live_repl=2  [{nodes}]",
                block.len()
            )
            .unwrap();
        }
    }
    Reply::new(200, text + "\nStatus: HEALTHY\n")
}
