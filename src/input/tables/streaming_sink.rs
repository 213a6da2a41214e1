//! The output folder of a Structured Streaming job. Spark's readers of files go by its log, which `commit_log` reads.

use super::format::{TableFormat, register};
use crate::spark::files::names::COMMIT_LOG;
use crate::spark::files::{LogUse, TableKind, TableSpec};
use crate::spark::settings::ReaderSpec;

const KIND: TableKind = TableKind(&TableSpec {
    log_use: LogUse::FileReaders,
    ..TableSpec::new("streaming-sink", "streaming", COMMIT_LOG)
});

struct StreamingSink;

register!(StreamingSink);

impl TableFormat for StreamingSink {
    fn kind(&self) -> TableKind {
        KIND
    }

    fn reader(&self) -> Option<&'static ReaderSpec> {
        None
    }

    fn compaction_note(&self) -> String {
        "A streaming job's log names these files, so compact them only into another folder: \
         in place, Spark would miss the new files and fail on the removed ones."
            .to_owned()
    }
}
