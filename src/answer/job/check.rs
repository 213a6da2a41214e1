//! How the prediction for a scan compares with what Spark did.

use std::sync::Arc;

use super::scan::Scan;
use super::setup::Setup;
use super::timing::Timing;
use super::whole_job::Job;
use crate::spark::settings::Reader;
use crate::support::text::counted;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Same,
    /// The files no longer have the count and the bytes that the job read.
    FilesChanged,
    /// The files could not be listed.
    Unreachable,
    /// The files are the same, and the tasks are not.
    Differs,
    /// The log leaves out something that the prediction needs, or splitscope has no rule for the scan.
    NotCompared,
}

impl Verdict {
    /// As JSON has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Same => "same",
            Self::FilesChanged => "files_changed",
            Self::Unreachable => "unreachable",
            Self::Differs => "differs",
            Self::NotCompared => "not_compared",
        }
    }

    pub fn words(self) -> String {
        self.name().replace('_', " ")
    }
}

pub struct ScanCheck {
    pub verdict: Verdict,
    /// Whole sentences.
    pub reason: String,
    pub setup: Setup,
    /// For the files as they are now.
    pub partition_count: Option<usize>,
    /// Whether the files are known to be those that the job read.
    pub has_same_files: bool,
    /// Whether each task's rows were held against the prediction.
    pub rows_compared: bool,
    /// The error is a clause that says why the run allows no estimate of time.
    pub timing: Result<Timing, &'static str>,
}

/// The scan that a command starts from.
pub struct CheckedScan {
    pub job: Arc<Job>,
    pub index: usize,
    pub check: ScanCheck,
}

impl CheckedScan {
    pub fn scan(&self) -> &Scan {
        &self.job.scans[self.index]
    }

    /// The partitions that the job had, if it used this reader and the prediction agrees.
    pub fn confirmed_count(&self, reader: Reader) -> Option<usize> {
        let scan = self.scan();
        let is_confirmed =
            self.check.verdict == Verdict::Same && self.check.setup.reader == Ok(reader);
        is_confirmed.then_some(scan.partitions)
    }
}

impl ScanCheck {
    pub(super) fn without_prediction(verdict: Verdict, reason: String, setup: Setup) -> Self {
        Self {
            verdict,
            reason,
            setup,
            partition_count: None,
            has_same_files: false,
            rows_compared: false,
            timing: Err("its tasks were not looked at"),
        }
    }

    /// Whether the setup's clause may keep files that the job's filter ruled out.
    pub fn has_doubtful_filter(&self) -> bool {
        self.setup.may_keep_too_many_files && !self.has_same_files
    }

    /// The verdict with its reason, then what was inferred.
    pub fn sentences(&self) -> Vec<String> {
        let mut sentences = vec![format!("{}: {}", self.verdict.words(), self.reason)];
        if let (Verdict::FilesChanged, Some(count)) = (self.verdict, self.partition_count) {
            let partitions = counted(count as u64, "partition");
            sentences[0] = format!("{} They make {partitions}.", sentences[0]);
        }
        if !self.setup.inferred.is_empty() {
            let inferred = self.setup.inferred.join(", ");
            sentences.push(format!("Inferred, since the log does not say: {inferred}."));
        }
        sentences
    }
}
