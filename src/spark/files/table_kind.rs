//! The kinds of table: what each is called, and how a listing shows one. Each format in `input::tables` registers its own.

use std::fmt;
use std::sync::LazyLock;

/// Which format a table has. Two are equal if their ids are.
#[derive(Clone, Copy)]
pub struct TableKind(pub &'static TableSpec);

pub struct TableSpec {
    /// As JSON documents and `spark.read.format` name it. No two formats have the same.
    pub id: &'static str,
    /// As people name it.
    pub name: &'static str,
    pub log_use: LogUse,
    /// The subfolder that holds the log, and so marks a table's root.
    pub marker_folder: &'static str,
    /// Anyone may call a folder `metadata` or `schema`, so such a marker must also hold a file that passes this test.
    pub marker_file: Option<fn(&str) -> bool>,
    /// The other subfolders of the root that hold no rows.
    pub metadata_folders: &'static [&'static str],
    /// Whether a file that lies among the data is the format's own bookkeeping.
    pub is_metadata_file: fn(&str) -> bool,
    /// Whether each partition's folder has such a file, hidden, so that a listing of partitions alone shows the format.
    pub marks_partitions: bool,
    /// Whether a path that goes on from `folder` by `name` looks like one from a table's root into its data.
    pub leads_into_data: fn(folder: &str, name: &str) -> bool,
}

/// Who goes by a table's log. Of two logs in one folder, the one whose use comes first here counts, and then the first
/// by id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LogUse {
    /// The format's own reader, which splitscope plans.
    Planned,
    /// The format's own reader, which splitscope refuses by name.
    Refused,
    /// Spark's readers of files, as for the output of a streaming job.
    FileReaders,
}

impl TableSpec {
    /// A planned format whose marker folder holds all its metadata, and whose partitions are `key=value` folders.
    pub const fn new(id: &'static str, name: &'static str, marker_folder: &'static str) -> Self {
        Self {
            id,
            name,
            log_use: LogUse::Planned,
            marker_folder,
            marker_file: None,
            metadata_folders: &[],
            is_metadata_file: |_| false,
            marks_partitions: false,
            leads_into_data: |_, name| name.contains('='),
        }
    }
}

/// How a format adds its kind to [`TableKind::all`].
pub struct RegisteredKind(pub fn() -> TableKind);

inventory::collect!(RegisteredKind);

impl TableKind {
    /// Of two logs in one folder, the one that comes first here counts.
    pub fn all() -> impl Iterator<Item = Self> {
        static ALL: LazyLock<Vec<TableKind>> = LazyLock::new(|| {
            let registered = inventory::iter::<RegisteredKind>();
            let mut kinds: Vec<TableKind> = registered.map(|kind| kind.0()).collect();
            kinds.sort_by_key(|kind| kind.rank());
            kinds
        });
        ALL.iter().copied()
    }

    pub fn used_as(log_use: LogUse) -> impl Iterator<Item = Self> {
        Self::all().filter(move |kind| kind.log_use() == log_use)
    }

    pub fn with_id(id: &str) -> Option<Self> {
        Self::all().find(|kind| kind.id() == id)
    }

    pub(super) fn rank(self) -> impl Ord {
        (self.log_use(), self.id())
    }

    pub fn id(self) -> &'static str {
        self.0.id
    }

    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// `a Delta table`, or `an Iceberg table`.
    pub fn a_table(self) -> String {
        let starts_with_vowel = self.name().starts_with(['A', 'E', 'I', 'O', 'U']);
        let article = if starts_with_vowel { "an" } else { "a" };
        format!("{article} {} table", self.name())
    }

    pub fn log_use(self) -> LogUse {
        self.0.log_use
    }

    pub fn is_stream_output(self) -> bool {
        match self.log_use() {
            LogUse::FileReaders => true,
            LogUse::Planned | LogUse::Refused => false,
        }
    }

    pub fn marker_folder(self) -> &'static str {
        self.0.marker_folder
    }

    /// Whether a folder named [`Self::marker_folder`], with these names in it, is this format's.
    pub fn is_marker(self, mut names: impl Iterator<Item = impl AsRef<str>>) -> bool {
        let test = self.0.marker_file;
        test.is_none_or(|passes| names.any(|name| passes(name.as_ref())))
    }
}

impl PartialEq for TableKind {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl fmt::Debug for TableKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.id())
    }
}

/// A table that a listing shows, whether or not its log is read.
#[derive(Clone, Debug, PartialEq)]
pub struct TableRoot {
    pub format: TableKind,
    /// The absolute path of its folder. If the listing shows only marked partitions, it is the first of those.
    pub root: String,
}
