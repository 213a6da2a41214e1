//! A store with one bucket, `lake`, and the ways to point splitscope at it.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, RwLock};

use splitscope::input::stores::{Access, Store, connect};
use splitscope::spark::files::Location;
use splitscope::spark::settings::{SetBy, Settings, SparkVersion};

use super::bucket::{Bucket, Object, Storage};
use super::odd_order::OddOrder;
use super::server::{Received, Reply, Server};
use super::{azure, gcs, s3};

/// Invented. It is valid as base64, which an Azure key must be.
pub const SECRET: &str = "inventedSecretForTests00";

pub struct MockStore {
    /// For latency, faults, the requests that came, and stopping.
    pub server: Server,
    /// Such as `s3a://lake`.
    pub root: &'static str,
    /// The variables that lead the binary here.
    pub variables: Vec<(&'static str, String)>,
    /// The Hadoop keys that do the same.
    pub keys: Vec<(&'static str, String)>,
    bucket: Arc<RwLock<Bucket>>,
}

impl MockStore {
    pub fn s3() -> Self {
        let mut mock = Self::start("s3a://lake", s3::answer);
        mock.variables = vec![
            ("AWS_EC2_METADATA_DISABLED", "true".into()),
            ("AWS_ENDPOINT_URL", mock.server.url()),
            ("AWS_ACCESS_KEY_ID", "invented".into()),
            ("AWS_SECRET_ACCESS_KEY", SECRET.into()),
        ];
        mock.keys = vec![
            ("fs.s3a.endpoint", mock.server.url()),
            ("fs.s3a.endpoint.region", "us-east-1".into()),
            ("fs.s3a.access.key", "invented".into()),
            ("fs.s3a.secret.key", SECRET.into()),
        ];
        mock
    }

    pub fn gcs() -> Self {
        let mut mock = Self::start("gs://lake", gcs::answer);
        mock.variables = vec![("STORAGE_EMULATOR_HOST", mock.server.url())];
        mock.keys = vec![
            ("fs.gs.storage.root.url", mock.server.url()),
            ("fs.gs.auth.type", "UNAUTHENTICATED".into()),
        ];
        mock
    }

    /// A key that ends in a slash is listed as Azure marks a folder.
    pub fn azure() -> Self {
        let mut mock = Self::start("abfss://lake@invented.dfs.core.windows.net", azure::answer);
        let connection = format!(
            "AccountName=invented;AccountKey={SECRET};BlobEndpoint={}/invented",
            mock.server.url()
        );
        mock.variables = vec![("AZURE_STORAGE_CONNECTION_STRING", connection)];
        mock.keys = vec![
            ("fs.azure.abfs.endpoint", mock.server.url()),
            (
                "fs.azure.account.key.invented.dfs.core.windows.net",
                SECRET.into(),
            ),
        ];
        mock
    }

    fn start(root: &'static str, answer: fn(&Bucket, &Received) -> Reply) -> Self {
        let bucket = Arc::new(RwLock::new(Bucket {
            objects: BTreeMap::new(),
            page_size: 1000,
            odd_order: None,
        }));
        let served = Arc::clone(&bucket);
        Self {
            server: Server::start(move |request| answer(&served.read().unwrap(), request)),
            root,
            variables: vec![],
            keys: vec![],
            bucket,
        }
    }

    pub fn put(&self, key: &str, contents: impl Into<Vec<u8>>) {
        let bytes = contents.into();
        self.insert(key, bytes.len() as u64, bytes);
    }

    /// It reads as zeros, and takes no memory.
    pub fn put_sized(&self, key: &str, size: u64) {
        self.insert(key, size, vec![]);
    }

    /// Copies every file below a folder to `PREFIX/…`.
    pub fn put_folder(&self, prefix: &str, folder: &Path) {
        for child in folder.read_dir().unwrap().map(Result::unwrap) {
            let key = format!("{prefix}/{}", child.file_name().display());
            if child.path().is_dir() {
                self.put_folder(&key, &child.path());
            } else {
                self.put(&key, std::fs::read(child.path()).unwrap());
            }
        }
    }

    fn insert(&self, key: &str, size: u64, bytes: Vec<u8>) {
        let mut bucket = self.bucket.write().unwrap();
        let storage = Storage {
            class: "STANDARD",
            ..Storage::default()
        };
        bucket.objects.insert(
            key.into(),
            Object {
                size,
                bytes,
                storage,
            },
        );
    }

    pub fn set_storage(&self, key: &str, storage: Storage) {
        let mut bucket = self.bucket.write().unwrap();
        bucket.objects.get_mut(key).unwrap().storage = storage;
    }

    pub fn remove(&self, key: &str) {
        self.bucket.write().unwrap().objects.remove(key);
    }

    pub fn set_page_size(&self, keys: usize) {
        self.bucket.write().unwrap().page_size = keys;
    }

    pub fn set_order(&self, order: OddOrder) {
        self.bucket.write().unwrap().odd_order = Some(order);
    }

    /// Clears the command's environment, so that it can find no real credential or endpoint, and points it here.
    pub fn configure<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env_clear().envs(self.variables.clone())
    }

    /// For a test that calls the library. These keys outrank the environment.
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::new(SparkVersion::default(), 4);
        for (name, value) in &self.keys {
            settings.set_conf(&format!("spark.hadoop.{name}"), value, SetBy::Conf);
        }
        settings
    }

    pub fn connect(&self) -> Arc<dyn Store> {
        connect(&Location::parse(self.root), &Access::new(&self.settings())).unwrap()
    }
}
