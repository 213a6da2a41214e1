//! Why there is no plan.

use serde::Serialize;

use crate::spark::files::{FolderId, InputTree, WhyUnlisted};
use crate::spark::settings::{BadValue, Key, Reader};
use crate::spark::sql::FilterError;

#[derive(Clone, Debug, PartialEq)]
pub enum NoPlan {
    SparkFails(Box<Failure>),
    /// Spark might succeed, but splitscope will not say how.
    Refused(Box<Failure>),
    /// The plan was no longer wanted.
    Cancelled,
}

/// Scripts see these names, as `error.kind`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FailureKind {
    PathNotFound,
    OnlyHiddenMatches,
    IllegalGlob,
    ColonInGlob,
    UnreadableFolder,
    /// `textFile` meets a subfolder.
    NotAFile,
    SubfolderOnHdfs,
    MissingBlock,
    NoSuchReader,
    BadValue,
    NegativeMinPartitions,
    MinimumAboveMaximum,
    NegativeMaximum,
    ZeroSplitSize,
    ZeroParallelism,
    ConflictingFolders,
    ConflictingColumns,
    RepeatedColumn,
    EmptyColumn,
    BadBasePath,
    UnreadableLog,
    NotATable,
    /// Spark raises an error on the `where` clause.
    BadFilter,
    /// A partition's value in a catalog does not fit the type of its key.
    BadPartitionValue,
    InvalidBucketFile,
    /// Hive's reader cannot read an ORC file's footer.
    DamagedFooter,
    /// The job gives an option that the table has with another value.
    ConflictingOptions,
    // The rest are splitscope's own refusals.
    TooLarge,
    LinkCycle,
    TooManyLinks,
    NotListed,
    NotModelled,
    StaleLog,
    UnknownBucket,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub kind: FailureKind,
    /// The cause: a clause with no full stop.
    pub message: String,
    /// What to do about it: a whole sentence.
    pub remedy: String,
    /// The setting that the remedy changes.
    pub key: Option<Key>,
    pub path: Option<String>,
}

impl Failure {
    pub fn new(kind: FailureKind, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            remedy: remedy.into(),
            key: None,
            path: None,
        }
    }

    #[must_use]
    pub fn mended_by(mut self, key: Key) -> Self {
        self.key = Some(key);
        self
    }

    #[must_use]
    pub fn at(mut self, path: String) -> Self {
        self.path = Some(path);
        self
    }

    pub fn in_spark(self) -> NoPlan {
        NoPlan::SparkFails(Box::new(self))
    }

    pub fn refused(self) -> NoPlan {
        NoPlan::Refused(Box::new(self))
    }
}

impl NoPlan {
    pub fn failure(&self) -> Option<&Failure> {
        match self {
            Self::SparkFails(failure) | Self::Refused(failure) => Some(failure),
            Self::Cancelled => None,
        }
    }

    pub fn is_spark_failure(&self) -> bool {
        matches!(self, Self::SparkFails(_))
    }

    pub fn message(&self) -> &str {
        self.failure()
            .map_or("planning was cancelled", |failure| &failure.message)
    }

    pub fn remedy(&self) -> &str {
        self.failure().map_or("", |failure| &failure.remedy)
    }

    /// What follows the reader's name in a headline.
    pub fn verb(&self) -> &'static str {
        if self.is_spark_failure() {
            "fails"
        } else {
            "not planned"
        }
    }

    /// The reader, the cause and the remedy.
    pub fn sentence(&self, reader: Reader) -> String {
        let explanation = self.cause_and_remedy();
        format!("{} {}: {explanation}", reader.name(), self.verb())
    }

    pub fn cause_and_remedy(&self) -> String {
        format!("{}. {}", self.message(), self.remedy())
    }
}

/// Fails if a reader needs to look into a folder whose contents are unknown.
pub(super) fn check_listed(tree: &InputTree, folder: FolderId) -> Result<(), NoPlan> {
    let folder = tree.listing.folder(folder);
    let Some(why) = &folder.why_unlisted else {
        return Ok(());
    };
    let path = tree.full_path(folder.entry);
    let failure = match why {
        WhyUnlisted::Unreadable(reason) => {
            let message = format!("cannot list {path}: {reason}");
            let remedy = "Give this user the right to read and enter it.";
            let failure = Failure::new(FailureKind::UnreadableFolder, message, remedy);
            return Err(failure.at(path).in_spark());
        }
        WhyUnlisted::LinkCycle => Failure::new(
            FailureKind::LinkCycle,
            format!("link cycle: {path} leads back to a folder above it"),
            "Remove the link, or Spark reads the same files again and again.",
        ),
        WhyUnlisted::TooManyLinks => Failure::new(
            FailureKind::TooManyLinks,
            format!(
                "links expand without bound at {path}: they lead to the same folders again and again"
            ),
            "Remove the links, or name a narrower path.",
        ),
        WhyUnlisted::NotListed => Failure::new(
            FailureKind::NotListed,
            format!("the listing does not show what is in {path}"),
            "List its subfolders too, as hdfs dfs -ls -R, aws s3 ls --recursive and gsutil ls -l -r do.",
        ),
    };
    Err(failure.at(path).refused())
}

impl From<FilterError> for NoPlan {
    fn from(error: FilterError) -> Self {
        match error {
            FilterError::SparkFails(reason) => {
                let message = format!("the where clause is wrong: {reason}");
                Failure::new(FailureKind::BadFilter, message, "Correct the clause.").in_spark()
            }
            FilterError::NoSuchColumn { name, nearest } => {
                let message = format!("the where clause is wrong: the table has no column {name}");
                let remedy = nearest.map_or("Correct the clause.".to_owned(), |nearest| {
                    format!("Did you mean {nearest}?")
                });
                Failure::new(FailureKind::BadFilter, message, remedy).in_spark()
            }
            FilterError::Unsupported(what) => Failure::new(
                FailureKind::NotModelled,
                format!(
                    "splitscope cannot evaluate {what}, which may change the files that Spark reads"
                ),
                "Write that part of the clause with plain values.",
            )
            .refused(),
            FilterError::FileMetadata(name) => Failure::new(
                FailureKind::NotModelled,
                format!("Spark can choose files by {name}, which splitscope does not model"),
                "Leave that test out. In a folder, choose files by name with --option pathGlobFilter=GLOB, or give their paths.",
            )
            .refused(),
        }
    }
}

impl From<BadValue> for NoPlan {
    fn from(bad: BadValue) -> Self {
        let given = format!("{} is \"{}\"", bad.key.full_name(), bad.text);
        if bad.has_variable() {
            let message = format!("{given}, and only the cluster knows what ${{…}} stands for");
            let failure = Failure::new(FailureKind::NotModelled, message, "Give the value itself.");
            return failure.mended_by(bad.key).refused();
        }
        // Our own flags take more than Spark does, so what was meant can often be spelled for it.
        let remedy = match bad.key.parse(&bad.text) {
            Ok(value) => format!("Give it {}: {}.", bad.expected, bad.key.spell(value)),
            Err(_) => format!("Give it {}.", bad.expected),
        };
        let message = format!("{given}, which Spark cannot read");
        let failure = Failure::new(FailureKind::BadValue, message, remedy);
        failure.mended_by(bad.key).in_spark()
    }
}
