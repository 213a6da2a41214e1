//! What every store must do, on the files of `contract.json` in the folder `contract`.

use std::collections::BTreeMap;
use std::io::ErrorKind;

use serde::Deserialize;
use splitscope::input::stores::{Access, KeyPages, LocalStore, PageQuery, Store, connect};
use splitscope::spark::files::Location;
use splitscope::spark::settings::{SetBy, Settings, SparkVersion};

use crate::support::Scratch;
use crate::support::cloud::MockStore;

const ODD_NAME: &str = " a b+c%41&d<é>?#.txt";

#[derive(Deserialize)]
struct Fixture {
    files: BTreeMap<String, String>,
    empty_files_in_many: usize,
}

/// Each one's text, by its path in the folder.
pub fn files() -> BTreeMap<String, String> {
    let mut fixture: Fixture = serde_json::from_str(include_str!("contract.json")).unwrap();
    for number in 0..fixture.empty_files_in_many {
        fixture
            .files
            .insert(format!("many/{number:04}"), String::new());
    }
    fixture.files
}

/// `root` is the path of the folder `contract`.
pub fn check(store: &dyn Store, root: &str) {
    check_lists(store, root);
    check_entries(store, root);
    check_reads(store, root);
    if let Some(keys) = store.keys() {
        check_keys(keys);
    }
    assert_ne!(store.requests(), Some(0));
}

fn check_lists(store: &dyn Store, root: &str) {
    let list = |folder: &str, after: &str| {
        let mut shown = vec![];
        for entry in store.list(&format!("{root}{folder}"), after).unwrap() {
            if entry.is_folder {
                shown.push(format!("{}/", entry.name));
            } else {
                shown.push(format!("{} {}", entry.name, entry.size));
            }
        }
        shown.sort();
        shown
    };
    assert_eq!(
        list("", ""),
        ["day=1-x 30", "day=1/", "empty 0", "many/", "odd/", "plain/"]
    );
    assert_eq!(list("", "many"), ["odd/", "plain/"]);
    assert_eq!(list("/day=1", ""), ["deep/", "part-0 1"]);
    assert_eq!(list("/odd", ""), [&format!("{ODD_NAME} 3"), "x y+z/"]);
    assert_eq!(list("/odd/x y+z", ""), ["inside 2"]);
    assert_eq!(list("/many", "").len(), 1010);
    assert_eq!(list("/many", "1007"), ["1008 0", "1009 0"]);
    match store.list(&format!("{root}/missing"), "") {
        Ok(entries) => assert_eq!(entries, []),
        Err(error) => assert_eq!(error.kind(), ErrorKind::NotFound),
    }
}

fn check_entries(store: &dyn Store, root: &str) {
    let entry = |path: &str| store.entry(&format!("{root}/{path}")).unwrap();
    let file = entry("plain/a.txt").unwrap();
    assert_eq!(
        (file.name.as_str(), file.size, file.is_folder),
        ("a.txt", 10, false)
    );
    // In milliseconds, a time between 2020 and 2100.
    assert!((1_577_836_800_000..4_102_444_800_000).contains(&file.modified));
    assert!(!entry("empty").unwrap().is_folder);
    assert_eq!(entry(&format!("odd/{ODD_NAME}")).unwrap().name, ODD_NAME);
    assert!(entry("day=1").unwrap().is_folder);
    assert!(store.entry("/").unwrap().is_some_and(|root| root.is_folder));
    for missing in ["missing", "plain/a", "many/0", "plain/a.txt/below"] {
        assert_eq!(entry(missing), None, "{missing}");
    }
}

fn check_reads(store: &dyn Store, root: &str) {
    let read = |path: &str, offset, length| {
        let file = store.open(&format!("{root}/{path}"));
        let bytes = file.and_then(|file| file.read_range(offset, length));
        bytes.map_err(|error| error.kind())
    };
    assert_eq!(read("plain/a.txt", 0, 10).unwrap(), b"0123456789");
    assert_eq!(read("plain/a.txt", 3, 4).unwrap(), b"3456");
    assert_eq!(read("plain/a.txt", 9, 1).unwrap(), b"9");
    assert_eq!(read(&format!("odd/{ODD_NAME}"), 0, 3).unwrap(), b"odd");
    assert_eq!(read("empty", 0, 0).unwrap(), b"");
    assert_eq!(read("plain/a.txt", 8, 3), Err(ErrorKind::UnexpectedEof));
    assert_eq!(read("plain/a.txt", 10, 1), Err(ErrorKind::UnexpectedEof));
    assert_eq!(read("missing", 0, 1), Err(ErrorKind::NotFound));
}

fn check_keys(pages: &dyn KeyPages) {
    let keys_after = |after: &str| {
        let mut query = PageQuery {
            prefix: "contract/".into(),
            after: after.into(),
            ..PageQuery::default()
        };
        let mut keys = vec![];
        loop {
            let page = pages.page(&query).unwrap();
            keys.extend(page.keys.into_iter().map(|listed| listed.key));
            query.token = page.next_token;
            if query.token.is_none() {
                keys.sort();
                return keys;
            }
        }
    };
    let all: Vec<String> = files()
        .keys()
        .map(|name| format!("contract/{name}"))
        .collect();
    assert_eq!(keys_after(""), all);
    if pages.can_start_after() {
        // A server may ignore where to start, as the emulator of GCS does, but must lose no later key.
        let mut later = keys_after(&all[4]);
        later.retain(|key| *key >= all[4]);
        assert_eq!(later, all[5..]);
    }
}

fn mocks() -> [MockStore; 3] {
    [MockStore::s3(), MockStore::gcs(), MockStore::azure()]
}

#[test]
fn the_local_store_keeps_it() {
    let scratch = Scratch::new();
    for (name, text) in files() {
        scratch.write(&format!("contract/{name}"), text);
    }
    check(&LocalStore, scratch.path("contract").to_str().unwrap());
}

#[test]
fn the_object_stores_keep_it_and_are_sent_only_get_and_head() {
    for mock in mocks() {
        for (name, text) in files() {
            mock.put(&format!("contract/{name}"), text);
        }
        mock.set_page_size(50);
        let store = mock.connect();
        check(&*store, "/contract");
        let received = mock.server.received();
        assert_eq!(store.requests(), Some(received.len() as u64));
        assert!(
            received
                .iter()
                .all(|request| matches!(&*request.method, "GET" | "HEAD"))
        );
    }
}

#[test]
fn markers_are_folders_and_a_key_can_be_a_folder_too() {
    for mock in mocks() {
        for key in [
            "d/",
            "d/hollow/",
            "d/full/",
            "d/full/a",
            "d//b",
            "d/w",
            "d/w-1",
            "d/w/a",
        ] {
            mock.put(key, "");
        }
        mock.set_page_size(1);
        let store = mock.connect();
        let entries = store.list("/d", "").unwrap();
        let mut shown: Vec<_> = entries
            .iter()
            .map(|entry| (entry.name.as_str(), entry.is_folder))
            .collect();
        shown.sort_unstable();
        let expected = [
            ("full", true),
            ("hollow", true),
            ("w", false),
            ("w", true),
            ("w-1", false),
        ];
        assert_eq!(shown, expected, "{}", mock.root);
        assert!(store.entry("/d/hollow").unwrap().unwrap().is_folder);
        assert!(!store.entry("/d/w").unwrap().unwrap().is_folder);
        // Now the folder's keys come only after the first page.
        mock.remove("d/w");
        assert!(store.entry("/d/w").unwrap().unwrap().is_folder);
    }
}

/// `CONTRACT_URL` is the store's root, and `CONTRACT_KEYS` a JSON object of the Hadoop keys that lead to it.
#[test]
#[ignore = "tests/conformance/store-contract starts the servers for it"]
fn a_real_server_keeps_it() {
    let url = std::env::var("CONTRACT_URL").unwrap();
    let keys = std::env::var("CONTRACT_KEYS").unwrap();
    assert!(
        keys.contains("127.0.0.1"),
        "the endpoint must be on loopback"
    );
    let mut settings = Settings::new(SparkVersion::default(), 4);
    for (name, value) in serde_json::from_str::<BTreeMap<String, String>>(&keys).unwrap() {
        settings.set_conf(&format!("spark.hadoop.{name}"), &value, SetBy::Conf);
    }
    let store = connect(&Location::parse(&url), &Access::new(&settings)).unwrap();
    check(&*store, "/contract");
}
