//! A reader's answer in a few words: `textFile 6 partitions`.

use std::fmt;

use crate::plan::NoPlan;
use crate::settings::Reader;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Headline {
    pub reader: Reader,
    pub verdict: Verdict,
    /// Spark makes the partitions, and then fails to read one of them.
    pub job_fails: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Partitions(usize),
    /// Spark fails before it has partitions.
    Fails,
    NotPlanned,
}

impl Verdict {
    pub(super) fn of(no_plan: &NoPlan) -> Self {
        if no_plan.is_spark_failure() {
            Self::Fails
        } else {
            Self::NotPlanned
        }
    }

    /// What follows the count, or stands in its place.
    pub fn words(self) -> &'static str {
        match self {
            Self::Partitions(1) => "partition",
            Self::Partitions(_) => "partitions",
            Self::Fails => "fails",
            Self::NotPlanned => "not planned",
        }
    }
}

impl fmt::Display for Headline {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} ", self.reader.name())?;
        if let Verdict::Partitions(count) = self.verdict {
            write!(formatter, "{count} ")?;
        }
        formatter.write_str(self.verdict.words())
    }
}
