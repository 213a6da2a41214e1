//! A table in memory, and the commits that the tests write to it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::{fs, io};

use anyhow::Result;
use serde_json::{Value, json};

use crate::input::progress::Progress;
use crate::input::stores::{Store, StoreEntry, StoreFile};
use crate::input::tables::delta::reader::DeltaReader;
use crate::input::tables::folder::TableFolder;
use crate::input::tables::log_reader::{LogReader, StatisticsWanted, TableRequest};
use crate::spark::files::Location;
use crate::spark::files::table_log::TableSnapshot;
use crate::spark::settings::{Key, Settings, SparkVersion};
use crate::support::cancel::Cancel;

const LOG: &str = "/table/_delta_log/";

#[derive(Default)]
pub struct Contents {
    /// By their paths below the log's folder, with the times of writing.
    pub files: BTreeMap<String, (Vec<u8>, i64)>,
    /// The paths of the data files that exist.
    pub data: Vec<&'static str>,
    pub opened: Vec<String>,
    /// This one is listed, and goes when it is opened.
    pub vanishing: Option<String>,
    clock: i64,
}

#[derive(Clone, Default)]
pub struct Log(pub Arc<Mutex<Contents>>);

impl Log {
    /// One of `tests/tables/delta`.
    pub fn recorded(name: &str) -> Self {
        let log = Self::default();
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join(format!("tests/tables/delta/{name}/_delta_log"));
        for entry in walkdir::WalkDir::new(&folder).sort_by_file_name() {
            let path = entry.unwrap().into_path();
            if path.is_file() {
                let name = path.strip_prefix(&folder).unwrap().to_str().unwrap();
                log.write(name, fs::read(&path).unwrap());
            }
        }
        log
    }

    /// Each file is written a second after the last.
    pub fn write(&self, name: &str, bytes: impl Into<Vec<u8>>) {
        let mut contents = self.0.lock().unwrap();
        contents.clock += 1_000;
        let file = (bytes.into(), contents.clock);
        contents.files.insert(name.to_owned(), file);
    }

    pub fn commit(&self, version: i64, actions: &[Value]) {
        self.write(&commit_name(version), lines(actions));
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        self.0.lock().unwrap().files[name].0.clone()
    }

    pub fn names(&self) -> Vec<String> {
        self.0.lock().unwrap().files.keys().cloned().collect()
    }

    pub fn remove_where(&self, goes: impl Fn(&str) -> bool) {
        self.0.lock().unwrap().files.retain(|name, _| !goes(name));
    }

    /// The files that were opened since the last call.
    pub fn take_opened(&self) -> Vec<String> {
        let mut opened = std::mem::take(&mut self.0.lock().unwrap().opened);
        opened.sort();
        opened
    }

    pub fn folder(&self) -> TableFolder {
        TableFolder {
            store: Arc::new(self.clone()),
            root: Location::parse("/table"),
        }
    }

    pub fn reader(&self, options: &[(&str, &str)]) -> Result<DeltaReader> {
        DeltaReader::new(self.folder(), request(options))
    }

    pub fn snapshot(&self, options: &[(&str, &str)]) -> Result<TableSnapshot> {
        Ok(read(&mut self.reader(options)?)?.unwrap())
    }

    pub fn error(&self, options: &[(&str, &str)]) -> String {
        format!("{:#}", self.snapshot(options).unwrap_err())
    }
}

impl Store for Log {
    fn list(&self, _folder: &str, after: &str) -> io::Result<Vec<StoreEntry>> {
        let mut names = self.names();
        names.retain(|name| name.as_str() > after && !name.contains('/'));
        let entries = names
            .iter()
            .filter_map(|name| self.entry(&format!("{LOG}{name}")).transpose());
        entries.collect()
    }

    fn entry(&self, path: &str) -> io::Result<Option<StoreEntry>> {
        let contents = self.0.lock().unwrap();
        let Some(name) = path.strip_prefix(LOG) else {
            return Ok(contents.data.contains(&path).then(StoreEntry::default));
        };
        Ok(contents
            .files
            .get(name)
            .map(|(bytes, modified)| StoreEntry {
                name: name.to_owned(),
                size: bytes.len() as u64,
                modified: *modified,
                ..StoreEntry::default()
            }))
    }

    fn open(&self, path: &str) -> io::Result<Box<dyn StoreFile>> {
        let name = path.strip_prefix(LOG).unwrap();
        let mut contents = self.0.lock().unwrap();
        contents.opened.push(name.to_owned());
        if contents.vanishing.as_deref() == Some(name) {
            contents.files.remove(name);
        }
        let (bytes, _) = contents.files.get(name).ok_or(io::ErrorKind::NotFound)?;
        Ok(Box::new(bytes.clone()))
    }

    fn parallel_reads(&self) -> usize {
        2
    }

    fn cheap_read_size(&self) -> u64 {
        0
    }
}

pub fn request(options: &[(&str, &str)]) -> TableRequest {
    let mut settings = Settings::new(SparkVersion::default(), 2);
    // The commits are of 1970.
    settings.set(Key::DeltaRetentionCheck, Some(0));
    for (name, text) in options {
        settings.set_option(name, text);
    }
    TableRequest {
        settings,
        statistics: StatisticsWanted::All,
        log_file: None,
    }
}

pub fn read(reader: &mut DeltaReader) -> Result<Option<TableSnapshot>> {
    reader.read(&Progress::default(), &Cancel::default())
}

pub fn commit_name(version: i64) -> String {
    format!("{version:020}.json")
}

pub fn lines(actions: &[Value]) -> String {
    actions
        .iter()
        .map(|action| action.to_string() + "\n")
        .collect()
}

pub fn protocol() -> Value {
    json!({"protocol": {"minReaderVersion": 1, "minWriterVersion": 2}})
}

pub fn metadata(properties: &Value) -> Value {
    let schema = json!({"type": "struct", "fields": [{"name": "id", "type": "long"}]});
    json!({"metaData": {"schemaString": schema.to_string(), "partitionColumns": [], "configuration": properties}})
}

pub fn add(path: &str) -> Value {
    let stats = json!({"numRecords": 10, "minValues": {"id": 1}, "maxValues": {"id": 9}, "nullCount": {"id": 0}});
    json!({"add": {"path": path, "size": 100, "partitionValues": {}, "stats": stats.to_string()}})
}

pub fn remove(path: &str) -> Value {
    json!({"remove": {"path": path, "deletionTimestamp": 1_000}})
}

/// Version 0 of a table with the one file `a`.
pub fn new_table() -> Log {
    let log = Log::default();
    log.commit(0, &[protocol(), metadata(&json!({})), add("a")]);
    log
}

/// Its files, sorted, and relative to the table's folder if they are in it.
pub fn paths(snapshot: &TableSnapshot) -> Vec<&str> {
    let files = snapshot.files.iter();
    let mut paths: Vec<&str> = files
        .map(|file| file.path.trim_start_matches("/table/"))
        .collect();
    paths.sort_unstable();
    paths
}
