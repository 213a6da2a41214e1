//! Why there is no plan.

use super::MAX_CHUNKS;
use crate::listing::{Dataset, Fault, FolderId};
use crate::settings::{BadValue, Key, Reader};
use crate::text::grouped;

#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    /// Spark might succeed, but splitscope will not say how.
    pub is_refusal: bool,
    pub message: String,
    pub cure: String,
    /// The setting that the cure changes.
    pub key: Option<Key>,
    pub path: Option<String>,
}

impl Failure {
    pub(super) fn in_spark(message: impl Into<String>, cure: impl Into<String>) -> Self {
        Self {
            is_refusal: false,
            message: message.into(),
            cure: cure.into(),
            key: None,
            path: None,
        }
    }

    pub fn refusal(message: impl Into<String>, cure: impl Into<String>) -> Self {
        Self {
            is_refusal: true,
            ..Self::in_spark(message, cure)
        }
    }

    /// What follows the reader's name in a headline.
    pub fn verb(&self) -> &'static str {
        if self.is_refusal {
            "not planned"
        } else {
            "fails"
        }
    }

    /// The reader, the cause and the cure.
    pub fn sentence(&self, reader: Reader) -> String {
        format!(
            "{} {}: {}",
            reader.name(),
            self.verb(),
            self.cause_and_cure()
        )
    }

    pub fn cause_and_cure(&self) -> String {
        format!("{}. {}", self.message, self.cure)
    }

    pub(super) fn cured_by(self, key: Key) -> Self {
        Self {
            key: Some(key),
            ..self
        }
    }

    pub(super) fn at(self, path: String) -> Self {
        Self {
            path: Some(path),
            ..self
        }
    }

    pub(super) fn cancelled() -> Self {
        Self::refusal("planning was cancelled", "")
    }

    pub(super) fn check_chunks(chunks: u64, cure: &str, key: Key) -> Result<(), Self> {
        if chunks <= MAX_CHUNKS {
            return Ok(());
        }
        let message = format!(
            "the plan would have {} chunks, and the limit is {}",
            grouped(chunks),
            grouped(MAX_CHUNKS)
        );
        Err(Self::refusal(message, cure).cured_by(key))
    }

    /// Fails if a reader needs to look into a folder whose contents are unknown.
    pub(super) fn check_known(dataset: &Dataset, folder: FolderId) -> Result<(), Self> {
        let folder = dataset.listing.folder(folder);
        let Some(fault) = &folder.fault else {
            return Ok(());
        };
        let path = dataset.full_path(folder.entry);
        let failure = match fault {
            Fault::Unreadable(why) => Self::in_spark(
                format!("cannot list {path}: {why}"),
                "Give this user the right to read and enter it.",
            ),
            Fault::LinkCycle => Self::refusal(
                format!("link cycle: {path} leads back to a folder above it"),
                "Remove the link, or Spark reads the same files again and again.",
            ),
            Fault::TooManyLinks => Self::refusal(
                format!(
                    "links expand without bound at {path}: they lead to the same folders again and again"
                ),
                "Remove the links, or name a narrower path.",
            ),
            Fault::NotListed => Self::refusal(
                format!("the listing does not show what is in {path}"),
                "List again with hdfs dfs -ls -R, or aws s3 ls --recursive.",
            ),
        };
        Err(failure.at(path))
    }
}

impl From<BadValue> for Failure {
    fn from(bad: BadValue) -> Self {
        let message = format!(
            "{} is \"{}\", which Spark cannot read",
            bad.key.full_name(),
            bad.text
        );
        let instead = bad
            .key
            .parse(&bad.text)
            .ok()
            .map(|value| format!(": {}", bad.key.spell(value)))
            .unwrap_or_default();
        Self::in_spark(message, format!("Give it {}{instead}.", bad.expected)).cured_by(bad.key)
    }
}
