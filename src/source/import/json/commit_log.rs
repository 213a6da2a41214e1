//! The field `commit_log`, which can name as many files as the listing has.

use std::fmt;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, EnumAccess, VariantAccess, Visitor};

use super::bounded::{Allowance, EachElement};
use crate::listing::{CommitLog, CommittedFile};

#[derive(Deserialize)]
#[serde(variant_identifier, rename_all = "lowercase")]
enum Outcome {
    Files,
    Error,
}

pub struct CommitLogSeed<'a>(pub &'a Allowance);

impl<'de> DeserializeSeed<'de> for CommitLogSeed<'_> {
    type Value = CommitLog;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<CommitLog, D::Error> {
        deserializer.deserialize_enum("commit_log", &["files", "error"], self)
    }
}

impl<'de> Visitor<'de> for CommitLogSeed<'_> {
    type Value = CommitLog;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("the files of a commit log, or an error")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, log: A) -> Result<CommitLog, A::Error> {
        let (outcome, content) = log.variant()?;
        if let Outcome::Error = outcome {
            return Ok(Err(content.newtype_variant()?));
        }
        let mut files: Vec<CommittedFile> = vec![];
        content.newtype_variant_seed(EachElement::new(|(path, size): (String, u64)| {
            if files.last().is_none_or(|last| last.path != path) {
                self.0.renew();
            }
            files.push(CommittedFile { path, size });
            Ok(())
        }))?;
        Ok(Ok(files))
    }
}
