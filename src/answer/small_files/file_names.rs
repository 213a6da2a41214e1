//! What a file's name tells of the engine, the write and the task that made it.

use std::sync::LazyLock;

use regex::Regex;

const UUID: &str = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";

/// An engine's way to name its files.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Naming {
    /// `part-00042-UUID.c000.snappy.parquet`.
    Spark,
    /// `00042-17-UUID-0-00001.parquet`.
    Iceberg,
    /// `part-UUID-3`.
    Flink,
    /// `part-00042` or `part-r-00042.gz`.
    Hadoop,
    /// `000042_0_copy_3`.
    Hive,
    /// `20260101_120000_00042_abcde_UUID`.
    Trino,
    /// `topic+3+0000001000.json`.
    KafkaConnect,
}

static PATTERNS: LazyLock<Vec<(Naming, Regex)>> = LazyLock::new(|| {
    let patterns = [
        (
            Naming::Spark,
            "^part-(?<task>[0-9]{5,})-(?:tid-[0-9]+-)?(?<write>UUID)(?:.*[.-]c(?<counter>[0-9]{3,}))?",
        ),
        (Naming::Iceberg, "^(?<task>[0-9]{5,})-[0-9]+-(?<write>UUID)"),
        (Naming::Flink, "^part-(?<task>UUID)-[0-9]+"),
        (
            Naming::Hadoop,
            r"^part-(?:[mr]-)?(?<task>[0-9]{5,})(?:\.|$)",
        ),
        (Naming::Hive, "^(?<task>[0-9]{6})_[0-9]"),
        (
            Naming::Trino,
            "^(?<write>[0-9]{8}_[0-9]{6}_[0-9]{5}_[a-z0-9]{5})[_-](?<task>.+)",
        ),
        (Naming::KafkaConnect, r"^(?<task>.+\+[0-9]+)\+[0-9]+\."),
    ];
    let compile = |(naming, pattern): (Naming, &str)| {
        let regex = Regex::new(&pattern.replace("UUID", UUID));
        (naming, regex.expect("the pattern is valid"))
    };
    patterns.into_iter().map(compile).collect()
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WrittenName<'a> {
    pub naming: Naming,
    pub write: Option<&'a str>,
    pub task: &'a str,
    /// Whether its task had already filled a file in the same folder.
    pub is_continuation: bool,
}

impl<'a> WrittenName<'a> {
    pub fn parse(name: &'a str) -> Option<Self> {
        PATTERNS.iter().find_map(|(naming, pattern)| {
            let parts = pattern.captures(name)?;
            let part = |name| Some(parts.name(name)?.as_str());
            Some(Self {
                naming: *naming,
                write: part("write"),
                task: part("task")?,
                is_continuation: part("counter").is_some_and(|counter| counter != "000"),
            })
        })
    }
}

impl Naming {
    /// `None` where several engines share the naming.
    pub fn engine(self) -> Option<&'static str> {
        match self {
            Self::Spark => Some("Spark"),
            Self::Iceberg => None,
            Self::Flink => Some("Flink"),
            Self::Hadoop => Some("an RDD or MapReduce job"),
            Self::Hive => Some("Hive"),
            Self::Trino => Some("Trino or Athena"),
            Self::KafkaConnect => Some("Kafka Connect"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ID: &str = "2bcb03c1-93e4-4c5e-8a3b-5f017311158d";

    #[test]
    fn each_engine_tells_its_task_and_some_their_write() {
        let query = "20260101_120000_00042_abcde";
        for (name, naming, write, task) in [
            (
                "part-00042-ID.c000.snappy.parquet",
                Naming::Spark,
                Some(ID),
                "00042",
            ),
            ("part-00042-ID-c000.json", Naming::Spark, Some(ID), "00042"),
            (
                "part-00042-ID_00003.c000.orc",
                Naming::Spark,
                Some(ID),
                "00042",
            ),
            (
                "part-00042-tid-81-ID-12-1-c000.csv",
                Naming::Spark,
                Some(ID),
                "00042",
            ),
            (
                "00042-17-ID-0-00001.parquet",
                Naming::Iceberg,
                Some(ID),
                "00042",
            ),
            ("part-ID-3", Naming::Flink, None, ID),
            ("part-r-00042.gz", Naming::Hadoop, None, "00042"),
            ("000042_0_copy_3", Naming::Hive, None, "000042"),
            (
                "20260101_120000_00042_abcde_ID",
                Naming::Trino,
                Some(query),
                ID,
            ),
            (
                "orders+3+0000001000.json",
                Naming::KafkaConnect,
                None,
                "orders+3",
            ),
        ] {
            let name = name.replace("ID", ID);
            let expected = WrittenName {
                naming,
                write,
                task,
                is_continuation: false,
            };
            assert_eq!(WrittenName::parse(&name), Some(expected), "{name}");
        }
        assert_eq!(WrittenName::parse("orders-17.csv"), None);
    }
}
