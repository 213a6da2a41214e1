//! The snapshot that the read options choose. Mirrors `IcebergSource` and `SparkCatalog.loadTable`.

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::metadata::{Metadata, Snapshot};
use crate::spark::settings::{Key, Settings, SparkVersion};
use crate::spark::sql::{self, DataType, Value};

/// With these Spark reads only what some commits added.
const INCREMENTAL_OPTIONS: [&str; 2] = ["start-snapshot-id", "end-snapshot-id"];

pub enum Travel {
    Current,
    SnapshotId(i64),
    /// A branch or a tag.
    Reference(String),
    /// Milliseconds since 1970.
    Time(i64),
}

pub struct Chosen<'a> {
    /// A new table has none.
    pub snapshot: Option<&'a Snapshot>,
    /// `None` for the table's current schema, by which a branch is read too.
    pub schema_id: Option<i64>,
}

impl Travel {
    pub fn of(settings: &Settings) -> Result<Self> {
        for option in INCREMENTAL_OPTIONS {
            let is_given = settings.other_option(option).is_some();
            ensure!(
                !is_given,
                "splitscope does not plan Iceberg's incremental reads, which {option} asks for"
            );
        }
        ensure!(
            !settings.other_conf().contains_key("spark.wap.branch"),
            "splitscope does not follow spark.wap.branch; give --option branch=NAME in its place"
        );
        let mut given = Key::TIME_TRAVEL
            .into_iter()
            .filter_map(|key| Some((key, settings.text(key)?)));
        let Some((key, text)) = given.next() else {
            return Ok(Self::Current);
        };
        let name = key.full_name();
        if let Some((other, _)) = given.next() {
            bail!(
                "{name} and {} each choose a snapshot; give only one",
                other.full_name()
            );
        }
        if let Some(successor) = successor(key)
            && settings.version >= SparkVersion::V4_1
        {
            bail!(
                "from Spark 4.1 on, Iceberg fails on the option {name}; give {}, or an earlier --spark-version",
                successor.full_name()
            );
        }
        let number = text.parse();
        let not_a_number = || format!("{name} is \"{text}\", which is not a whole number");
        Ok(match key {
            Key::VersionAsOf => number.map_or(Self::Reference(text.to_owned()), Self::SnapshotId),
            Key::TimestampAsOf => Self::Time(milliseconds(text, settings)?),
            Key::SnapshotId => Self::SnapshotId(number.with_context(not_a_number)?),
            Key::AsOfTimestamp => Self::Time(number.with_context(not_a_number)?),
            _ => Self::Reference(text.to_owned()),
        })
    }

    pub fn choose<'a>(&self, metadata: &'a Metadata) -> Result<Chosen<'a>> {
        let mut is_branch = false;
        let id = match self {
            Self::Reference(name) if name != "main" => {
                let reference = metadata.refs.get(name);
                let reference =
                    reference.with_context(|| format!("it has no branch or tag \"{name}\""))?;
                is_branch = reference.kind.eq_ignore_ascii_case("branch");
                Some(reference.snapshot_id)
            }
            Self::Current | Self::Reference(_) => {
                is_branch = true;
                metadata.current_snapshot_id()
            }
            Self::SnapshotId(id) => Some(*id),
            Self::Time(time) => Some(current_at(*time, metadata)?),
        };
        let find = |id| {
            let found = metadata.snapshots.iter().find(|snapshot| snapshot.id == id);
            found.with_context(|| format!("it has no snapshot {id}; an Iceberg version is a snapshot's id, a branch or a tag"))
        };
        let snapshot = id.map(find).transpose()?;
        let schema_id = if is_branch {
            None
        } else {
            snapshot.and_then(|snapshot| snapshot.schema_id)
        };
        Ok(Chosen {
            snapshot,
            schema_id,
        })
    }
}

/// Mirrors `Spark3Util.validateNoLegacyTimeTravel`.
fn successor(key: Key) -> Option<Key> {
    match key {
        Key::SnapshotId | Key::Tag => Some(Key::VersionAsOf),
        Key::AsOfTimestamp => Some(Key::TimestampAsOf),
        _ => None,
    }
}

/// Digits alone are seconds. Mirrors `DataSourceV2Utils.loadV2Source`.
fn milliseconds(text: &str, settings: &Settings) -> Result<i64> {
    if text.bytes().all(|byte| byte.is_ascii_digit())
        && let Ok(seconds) = text.parse::<i64>()
    {
        return Ok(seconds.saturating_mul(1000));
    }
    let rules = settings.sql_rules();
    let rules = rules.map_err(|bad| anyhow!("{} must be {}", bad.key.full_name(), bad.expected))?;
    let given = Value::String(text.to_owned());
    match sql::cast(&given, DataType::String, DataType::Timestamp, &rules) {
        Ok(Value::Timestamp(microseconds)) => Ok(microseconds / 1000),
        _ => bail!("timestampAsOf is \"{text}\", which is not a time such as 2026-01-31 12:00:00"),
    }
}

/// Mirrors `SnapshotUtil.snapshotIdAsOfTime`.
fn current_at(time: i64, metadata: &Metadata) -> Result<i64> {
    let mut log = metadata.snapshot_log.iter();
    let entry = log.rfind(|entry| entry.timestamp_ms <= time);
    let entry = entry.context("it has no snapshot as old as the time that was asked for")?;
    Ok(entry.snapshot_id)
}
