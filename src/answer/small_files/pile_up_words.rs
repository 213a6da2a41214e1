//! Says who makes a pile of small files, how, and what to change.

use super::pile_up::{Cause, PileUp};
use super::writes::Writer;
use crate::input::tables::{Compaction, format_of};
use crate::support::text::{counted, grouped, listed, size, string_literal, time_ago};

impl Cause {
    /// For programs.
    pub fn id(self) -> &'static str {
        match self {
            Self::ManyWrites => "many_writes",
            Self::ManyTasks => "many_tasks",
            Self::FinePartitions => "fine_partitions",
            Self::RowLimit => "row_limit",
            Self::Unknown => "unknown",
        }
    }

    fn title(self) -> &'static str {
        match self {
            Self::ManyWrites => "Many small writes",
            Self::ManyTasks => "Too many tasks for each write",
            Self::FinePartitions => "Partitioned too finely",
            Self::RowLimit => "Too few rows for each file",
            Self::Unknown => "Cause unknown",
        }
    }
}

impl Writer {
    /// `Spark 3.5.1 (MERGE, job nightly)`. `None` where nothing is known.
    pub fn text(&self) -> Option<String> {
        let mut details = Vec::from_iter(self.operation.clone());
        let says_streaming = details.iter().any(|own| own.contains("STREAMING"));
        if self.is_streaming && !says_streaming {
            details.push("streaming".to_owned());
        }
        details.extend(self.job.iter().map(|job| format!("job {job}")));
        let details = details.join(", ");
        match (&self.engine, details.is_empty()) {
            (None, true) => None,
            (None, false) => Some(format!("an unnamed engine ({details})")),
            (Some(engine), true) => Some(engine.clone()),
            (Some(engine), false) => Some(format!("{engine} ({details})")),
        }
    }

    fn is(&self, engine: &str) -> bool {
        self.engine
            .as_ref()
            .is_some_and(|own| own.starts_with(engine))
    }

    fn may_be_spark(&self) -> bool {
        self.engine.is_none() || self.is("Spark") || self.is("Databricks")
    }
}

impl PileUp {
    /// The main cause, for a column.
    pub fn label(&self) -> &'static str {
        match self.cause() {
            Cause::ManyWrites => "many writes",
            Cause::ManyTasks => "many tasks",
            Cause::FinePartitions if self.is_bucketed => "many buckets",
            Cause::FinePartitions => "many partitions",
            Cause::RowLimit => "row limit",
            Cause::Unknown => "unknown",
        }
    }

    /// Sentences on the main cause, and on who writes.
    pub fn explanation(&self) -> String {
        let evidence = match self.cause() {
            Cause::FinePartitions => self.describe_partitions(),
            _ => self.describe_typical_partition(),
        };
        let title = match self.cause() {
            Cause::FinePartitions if self.is_bucketed => "Too many buckets",
            cause => cause.title(),
        };
        let text = format!("{title}: {evidence}.");
        let writes = &self.typical.writes;
        let rhythm = writes.interval.map(|seconds| {
            let time = time_ago(seconds.into());
            format!("about every {}", time.trim_end_matches(" ago"))
        });
        match (writes.writer.text(), rhythm) {
            (Some(who), Some(rhythm)) => format!("{text} Written by {who}, {rhythm}."),
            (Some(who), None) => format!("{text} Written by {who}."),
            (None, Some(rhythm)) => {
                format!("{text} The names tell no writer; files come {rhythm}.")
            }
            (None, None) => text,
        }
    }

    /// Sentences on what to change for each cause, and on what compacting does for the main one.
    pub fn remedy(&self) -> String {
        let mut sentences = vec![format!("{}.", self.remedy_for(self.cause()))];
        sentences.push(match self.cause() {
            Cause::Unknown => return sentences.concat(),
            Cause::FinePartitions => format!(
                "Compacting still leaves a small file in each {}.",
                self.partition_noun()
            ),
            _ => "Compacting helps only until the next writes.".to_owned(),
        });
        for &cause in &self.causes[1..] {
            sentences.push(match cause {
                Cause::FinePartitions => format!("Also, {}.", self.describe_partitions()),
                Cause::Unknown => continue,
                _ => format!(
                    "Also {}: {}.",
                    cause.title().to_lowercase(),
                    uncapitalized(&self.remedy_for(cause))
                ),
            });
        }
        sentences.join(" ")
    }

    fn partition_noun(&self) -> &'static str {
        if self.is_bucketed {
            "bucket"
        } else {
            "partition"
        }
    }

    fn describe_partitions(&self) -> String {
        let text = format!(
            "{} hold only about {} each",
            counted(self.small_partitions, self.partition_noun()),
            size(self.small_partition_size)
        );
        let keys = self.keys.iter();
        let keys: Vec<String> = keys
            .map(|key| format!("{} of {}", counted(key.values, "value"), key.name))
            .collect();
        match &self.keys[..] {
            [] => text,
            [only] if !self.is_bucketed => format!("{text}, one for each {}", only.name),
            _ => format!("{text}, from {}", listed(keys, 0)),
        }
    }

    fn describe_typical_partition(&self) -> String {
        let typical = &self.typical;
        let place = match (typical.folder.as_str(), self.is_bucketed) {
            ("", true) => "one bucket".to_owned(),
            ("", false) if self.table.is_some() && self.small_partitions > 1 => {
                "one partition".to_owned()
            }
            ("", false) => "it".to_owned(),
            (folder, true) => format!("one bucket of {folder}"),
            (folder, false) => folder.to_owned(),
        };
        let mut files = format!("{place} has {}", counted(typical.small_files, "small file"));
        if typical.judged.files < typical.small_files {
            files = format!("{files}, the newest {}", grouped(typical.judged.files));
        }
        let about = if typical.writes.is_exact {
            ""
        } else {
            "about "
        };
        let writes = format!("{about}{}", counted(typical.writes.count, "write"));
        match (self.cause(), typical.tasks()) {
            (Cause::Unknown, _) => {
                format!("{files}, whose names and times do not tell how they were written")
            }
            (Cause::RowLimit, _) => format!(
                "{files}, and their tasks began {} of them after filling another",
                grouped(typical.writes.continuations)
            ),
            (_, 1) => format!("{files} from {writes}"),
            (_, tasks) => format!("{files} from {writes} of {}", counted(tasks, "task")),
        }
    }

    fn remedy_for(&self, cause: Cause) -> String {
        let writer = &self.typical.writes.writer;
        match cause {
            Cause::ManyTasks if writer.may_be_spark() => return self.remedy_for_spark_tasks(),
            Cause::ManyTasks => "Write with fewer tasks, or send each partition's rows to one",
            Cause::ManyWrites if writer.is_streaming && writer.may_be_spark() => {
                "Write less often, with a longer trigger(processingTime=…)"
            }
            Cause::ManyWrites if writer.is("Flink") => {
                "Write less often, with a longer checkpoint interval"
            }
            Cause::ManyWrites => "Write less often, in larger batches",
            Cause::FinePartitions if self.is_bucketed => "Rewrite it with fewer buckets",
            Cause::FinePartitions => "Rewrite it with fewer or coarser partition keys",
            Cause::RowLimit => "Raise or unset maxRecordsPerFile",
            Cause::Unknown => "Ask whoever delivers them for fewer, larger files",
        }
        .to_owned()
    }

    fn remedy_for_spark_tasks(&self) -> String {
        if self.is_bucketed {
            return "Before the write, repartition by the bucket columns, into as many tasks as buckets".to_owned();
        }
        if self.keys.is_empty() {
            let bytes_of_a_write = self.typical.judged.bytes / self.typical.writes.count;
            let tasks = bytes_of_a_write.div_ceil(self.sizes.target).max(1);
            return format!("Before the write, add repartition({tasks})");
        }
        let compaction = self.table.and_then(|kind| format_of(kind).compaction());
        if let Some(remedy) = compaction.and_then(Compaction::remedy_for_many_tasks) {
            return remedy.to_owned();
        }
        let keys: Vec<String> = self
            .keys
            .iter()
            .map(|key| string_literal(&key.name))
            .collect();
        format!("Before the write, add repartition({})", keys.join(", "))
    }
}

/// Each remedy starts with a word in ASCII.
fn uncapitalized(sentence: &str) -> String {
    let (first, rest) = sentence.split_at(1);
    first.to_lowercase() + rest
}
