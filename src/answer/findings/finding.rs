//! One finding, its kind and its severity.

use std::cmp::Reverse;

use serde::Serialize;
use strum::VariantArray;

use crate::spark::files::FileTotals;

/// The worst comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// There is no plan, or there is one and Spark's job then fails.
    Error,
    /// The job runs, but not on the data or in the way that was meant.
    Warning,
    Info,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
        }
    }
}

/// Scripts see these names, as a finding's `kind`. `docs/findings.md` says when each is raised.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    // There is no plan.
    SparkFails,
    NotPlanned,
    // Files that break the job.
    ColonInName,
    CompressedFileCut,
    EmptyCompressedFile,
    FileTooLarge,
    MissingBlock,
    TextAmongColumnar,
    OtherFormat,
    DamagedFooter,
    Archived,
    GzipEncoded,
    // Tables and streaming logs.
    TableReadAsFiles,
    TableMetadataRead,
    TableLogInconsistent,
    CommitLogIgnored,
    CommitLogAssumed,
    NotCommitted,
    // Tables in a catalog.
    FileWithoutBucket,
    FolderNotInCatalog,
    HiveBucketsUnused,
    HiveReader,
    PartitionFolderGone,
    // Files that are left out.
    ArchivedLeftOut,
    BesideKeyFolders,
    BrokenLink,
    CopyInProgress,
    DoubleSlash,
    FilteredOut,
    HiddenFile,
    HiddenFolder,
    NameNotUtf8,
    NoSuchBucket,
    OpenFilesNotListed,
    RoutineFiles,
    SubfolderLeftOut,
    UnknownFolder,
    // Files that are read by mistake.
    CompressedAsText,
    LzoIndexRead,
    PartialCopyRead,
    ReadTwice,
    // The work is spread badly, or the rows are not as the plan suggests.
    ChangedSinceListing,
    CutBelowRowGroup,
    EmptyTasks,
    FileCannotBeCut,
    FooterUnreadable,
    FootersNotFetched,
    KeyColumnsLost,
    ManySmallFiles,
    OnePartition,
    RowGroupTooLarge,
    RowSkew,
    RowsHidden,
    SchemaAssumed,
    // The `where` clause.
    FilterAliasAssumed,
    FilterHidesKey,
    FilterKeepsNoRow,
    FilterMisspeltKey,
    FilterPrunesNothing,
    FilterSkipsNothing,
    FilterUnknownColumn,
    // Settings.
    BadValue,
    BlockSizeCapped,
    ByteOrderMark,
    MissingHadoopPrefix,
    PlugInAssumedIdle,
    SettingWithoutEffect,
    UnknownKey,
    // Paths.
    CommaInPath,
    FileHidesFolder,
    GlobInPath,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub kind: FindingKind,
    pub severity: Severity,
    /// The first file or folder that it is about.
    pub path: Option<String>,
    /// What happens, and what to do about it.
    pub message: String,
    pub touched: FileTotals,
    /// The job fails only because the files, which may be sound, are of another format.
    pub(super) blames_reader: bool,
}

impl Finding {
    pub(super) fn new(kind: FindingKind, severity: Severity, message: impl Into<String>) -> Self {
        Self {
            kind,
            severity,
            path: None,
            message: message.into(),
            touched: FileTotals::default(),
            blames_reader: false,
        }
    }

    pub(super) fn at(mut self, path: String) -> Self {
        self.path = Some(path);
        self
    }

    pub(super) fn touching(mut self, files: FileTotals) -> Self {
        self.touched = files;
        self
    }

    /// Whether it says why there is no plan.
    pub fn is_failure(&self) -> bool {
        matches!(self.kind, FindingKind::SparkFails | FindingKind::NotPlanned)
    }

    /// Whether it says that nothing is wrong with the files, and that this reader is the wrong one for them.
    pub fn says_reader_is_unsuited(&self) -> bool {
        match self.kind {
            FindingKind::FileTooLarge => true,
            FindingKind::TextAmongColumnar | FindingKind::OtherFormat => {
                self.severity == Severity::Info
            }
            _ => self.blames_reader,
        }
    }

    /// For a comparison of all readers, in which a healthy folder must not alarm.
    pub fn lower_if_reader_is_unsuited(&mut self) {
        if self.says_reader_is_unsuited() {
            self.severity = Severity::Info;
        }
    }

    /// `tune` leaves out routine findings, and those whose remedy is to run `tune`.
    pub fn matters_to_tuning(&self) -> bool {
        !matches!(
            self.kind,
            FindingKind::RoutineFiles | FindingKind::OnePartition
        )
    }

    /// Sorts the worst first: by severity, then by bytes.
    pub fn rank(&self) -> impl Ord + use<> {
        (self.severity, Reverse(self.touched.bytes))
    }
}
