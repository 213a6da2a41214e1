//! Files that plan well and then break the job.

use super::file_set::{FileSet, Wording};
use super::finding::{Finding, FindingKind, Severity};
use super::misread::{reads_text, unpacks_long_suffixes};
use super::notable_files::{ReadFiles, is_empty_stream};
use crate::input::rows::ignores_corrupt_files;
use crate::spark::files::{FileSystem, InputTree};
use crate::spark::plan::{KeptWhole, Outcome, Plan};
use crate::spark::settings::{Key, Reader, Settings, SparkVersion};
use crate::support::text::signed_size;

/// The length of the longest Java array, and so of one record.
const LONGEST_RECORD: i64 = i32::MAX as i64;
/// Earlier releases take a missing block for a corrupt file, which `ignoreCorruptFiles` skips.
const FIRST_TO_FAIL_ON_ANY_MISSING_BLOCK: SparkVersion = SparkVersion::V3_5;

pub(super) fn find(
    tree: &InputTree,
    settings: &Settings,
    plan: &Plan,
    files: &ReadFiles,
) -> Vec<Finding> {
    let job = Job {
        tree,
        settings,
        plan,
        files,
    };
    let findings = [
        job.colon_in_name(),
        job.double_slash(),
        job.missing_block(),
        job.stream_that_is_cut(),
        job.empty_stream(),
        job.record_too_large(),
    ];
    findings.into_iter().flatten().collect()
}

/// The severity, and what a file does to the job. `is_ignored` is whether `ignoreCorruptFiles` catches its error.
pub(super) fn outcome_of_read_error(is_ignored: bool) -> (Severity, &'static str) {
    if is_ignored {
        (Severity::Warning, "will lose rows under ignoreCorruptFiles")
    } else {
        (Severity::Error, "will fail the job")
    }
}

/// A job that reads every partition of a plan.
struct Job<'a> {
    tree: &'a InputTree,
    settings: &'a Settings,
    plan: &'a Plan,
    files: &'a ReadFiles,
}

/// Why some files cannot be read.
struct ReadError<'a> {
    kind: FindingKind,
    cause: &'a str,
    remedy: &'a str,
    /// Whether `ignoreCorruptFiles` catches this error.
    can_be_ignored: bool,
}

impl Job<'_> {
    fn report(&self, files: &FileSet, error: &ReadError) -> Option<Finding> {
        let is_ignored =
            error.can_be_ignored && ignores_corrupt_files(self.plan.reader, self.settings);
        let (severity, outcome) = outcome_of_read_error(is_ignored);
        let wording = Wording {
            kind: error.kind,
            severity,
            what_happens: &format!("{outcome}: {}.", error.cause),
            remedy: error.remedy,
        };
        files.finding(self.tree, &wording)
    }

    /// Hadoop's `Path` drops the second slash, and so names a key that does not exist.
    fn double_slash(&self) -> Option<Finding> {
        let is_ignored = match self.settings.other_option("ignoreMissingFiles") {
            Some(value) => value.trim().eq_ignore_ascii_case("true"),
            None => self.settings.get(Key::SqlIgnoreMissingFiles) == Some(1),
        };
        let (severity, outcome) = if is_ignored {
            (Severity::Warning, "will lose rows under ignoreMissingFiles")
        } else {
            (Severity::Error, "will fail the job")
        };
        let wording = Wording {
            kind: FindingKind::DoubleSlash,
            severity,
            what_happens: &format!(
                "{outcome}: Spark lists a key with // in it, and then looks for it with one slash."
            ),
            remedy: "Copy it to a key with one slash, and delete it.",
        };
        self.files.with_double_slash.finding(self.tree, &wording)
    }

    /// Mirrors `ChecksumFileSystem.getChecksumFile`, which takes such a name for a URI.
    fn colon_in_name(&self) -> Option<Finding> {
        if *self.settings.on(&self.tree.listing).file_system() != FileSystem::LOCAL {
            return None;
        }
        let files = &self.files.with_colon;
        let cause = if self.plan.reader == Reader::BinaryFiles {
            "Hadoop cannot open a local file with a colon in its name, and PySpark's collect() may just end early"
        } else {
            "Hadoop cannot open a local file with a colon in its name"
        };
        let error = ReadError {
            kind: FindingKind::ColonInName,
            cause,
            remedy: files.word("Rename it.", "Rename them."),
            can_be_ignored: self.plan.reader.is_dataframe(),
        };
        self.report(files, &error)
    }

    fn missing_block(&self) -> Option<Finding> {
        if !self.settings.on(&self.tree.listing).keeps_recorded_blocks() {
            return None;
        }
        let files = &self.files.with_unreadable_block;
        let error = ReadError {
            kind: FindingKind::MissingBlock,
            cause: "a block is missing or corrupt on every node",
            remedy: files.word("Restore or remove it.", "Restore or remove them."),
            can_be_ignored: self.settings.version < FIRST_TO_FAIL_ON_ANY_MISSING_BLOCK
                && self.plan.reader != Reader::BinaryFiles,
        };
        self.report(files, &error)
    }

    fn stream_that_is_cut(&self) -> Option<Finding> {
        let plan = self.plan;
        if !unpacks_long_suffixes(plan.reader, self.settings) || !plan.cuts_any_file() {
            return None;
        }
        let mut files = FileSet::default();
        for &input in &self.files.with_long_suffix {
            if plan.file_chunks(input).chunks().len() > 1 {
                files.add(self.tree, plan.inputs.files[input]);
            }
        }
        let error = ReadError {
            kind: FindingKind::CompressedFileCut,
            cause: "Spark splits .gzip and .zstd files like text, and then tries to unpack each chunk",
            remedy: "Use the suffix .gz or .zst.",
            can_be_ignored: true,
        };
        self.report(&files, &error)
    }

    fn empty_stream(&self) -> Option<Finding> {
        let reader = self.plan.reader;
        if !reads_text(reader) || ignores_corrupt_files(reader, self.settings) {
            return None;
        }
        let files = self.empty_streams_that_are_opened();
        let error = ReadError {
            kind: FindingKind::EmptyCompressedFile,
            cause: "a compressed file of no bytes cannot be unpacked",
            remedy: files.word("Remove it.", "Remove them."),
            can_be_ignored: false,
        };
        self.report(&files, &error)
    }

    /// An empty file is never opened if Spark drops its partition.
    fn empty_streams_that_are_opened(&self) -> FileSet {
        let plan = self.plan;
        let all = &self.files.empty_streams;
        let mut steps = plan.steps();
        if all.is_empty() || !steps.any(|step| matches!(step.decision, Outcome::Dropped(_))) {
            return all.clone();
        }
        let mut opened = FileSet::default();
        for partition in 0..plan.partition_count() {
            for chunk in plan.chunks(partition) {
                if is_empty_stream(&plan.inputs, chunk.input) {
                    opened.add(self.tree, plan.file(chunk));
                }
            }
        }
        opened
    }

    fn record_too_large(&self) -> Option<Finding> {
        let is_whole_text = self.plan.all_kept_whole() == Some(KeptWhole::ByOption(Key::WholeText));
        match self.plan.reader {
            Reader::BinaryFile => self.above_max_length(),
            Reader::BinaryFiles => self.too_large_for_an_array(),
            Reader::WholeTextFiles => self.too_large_for_a_string(),
            _ if is_whole_text => self.too_large_for_a_string(),
            _ => None,
        }
    }

    fn too_large_for_a_string(&self) -> Option<Finding> {
        let error = ReadError {
            kind: FindingKind::FileTooLarge,
            cause: "each file becomes one record, and a record cannot hold 2 GiB",
            remedy: "Read by lines, or write smaller files.",
            can_be_ignored: false,
        };
        self.report(&self.files_longer_than(LONGEST_RECORD), &error)
    }

    /// It is no error, since a job that streams the file succeeds.
    fn too_large_for_an_array(&self) -> Option<Finding> {
        let wording = Wording {
            kind: FindingKind::FileTooLarge,
            severity: Severity::Warning,
            what_happens: "will fail the job in PySpark, or with toArray(): an array cannot hold 2 GiB.",
            remedy: "Stream with open() in Scala, or write smaller files.",
        };
        self.files_longer_than(LONGEST_RECORD)
            .finding(self.tree, &wording)
    }

    /// Mirrors `BinaryFileFormat.buildReader`.
    fn above_max_length(&self) -> Option<Finding> {
        let key = Key::BinaryFileMaxLength;
        let max_length = self.settings.number(key).ok()?;
        let error = ReadError {
            kind: FindingKind::FileTooLarge,
            cause: &format!("{} is {}", key.full_name(), signed_size(max_length)),
            remedy: "Leave out the column content, or write smaller files.",
            can_be_ignored: false,
        };
        self.report(&self.files_longer_than(max_length), &error)
    }

    fn files_longer_than(&self, length: i64) -> FileSet {
        let inputs = &self.plan.inputs;
        let mut files = FileSet::default();
        if inputs.bytes as i64 <= length {
            return files;
        }
        for (input, size) in inputs.sized() {
            if size as i64 <= length {
                continue;
            }
            let id = inputs.files[input];
            let is_first_reading =
                self.files.read_again.is_empty() || inputs.inputs_of(id).next() == Some(input);
            if is_first_reading {
                files.add(self.tree, id);
            }
        }
        files
    }
}
