//! The JSON that `aws s3api list-objects-v2`, `az storage blob list` and `az storage fs file list` print. Entries are
//! taken one at a time.

use std::collections::HashMap;
use std::io::Read;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use regex::bytes::Regex;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::azure::{AzureNames, LIST_ALL};
use super::objects::{Objects, seconds_of};
use crate::input::listings::import::draft::Draft;
use crate::input::listings::import::harmless;
use crate::input::listings::import::lines::Lines;
use crate::spark::files::{Listing, ListingFormat, WhyUnlisted};

const DAMAGED: &str = "its JSON is cut off or damaged";
const NO_SIZE: &str = "this JSON entry has no name or no size; list again without --query";

/// An array, or an object that starts with one of the fields of S3's answer.
static START: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"^(\[\s*[{\]]|\{\s*"(Contents|CommonPrefixes|IsTruncated|NextToken|RequestCharged|ResponseMetadata)")"#;
    Regex::new(pattern).expect("the pattern is valid")
});

pub fn is_at_records(ahead: &[u8]) -> bool {
    START.is_match(ahead)
}

/// An entry of any of the three tools.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Record {
    #[serde(rename = "Key")]
    key: Option<String>,
    #[serde(rename = "Prefix")]
    prefix: Option<String>,
    name: Option<String>,
    #[serde(alias = "Size")]
    content_length: Option<u64>,
    #[serde(alias = "LastModified")]
    last_modified: Option<String>,
    is_directory: Option<bool>,
    properties: Option<BlobProperties>,
    metadata: Option<HashMap<String, String>>,
    deleted: Option<bool>,
    snapshot: Option<String>,
    version_id: Option<String>,
    is_current_version: Option<bool>,
    next_marker: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct BlobProperties {
    content_length: Option<u64>,
    last_modified: Option<String>,
}

impl Record {
    /// `--include` can add deleted blobs, snapshots and old versions.
    fn is_seen_by_spark(&self) -> bool {
        let is_old_version = self.version_id.is_some() && self.is_current_version != Some(true);
        self.deleted != Some(true) && self.snapshot.is_none() && !is_old_version
    }

    fn marks_folder(&self) -> bool {
        let mut metadata = self.metadata.iter().flatten();
        metadata.any(|(name, value)| name.eq_ignore_ascii_case("hdi_isfolder") && value == "true")
    }
}

struct Records<'a, R> {
    lines: Lines<R>,
    draft: Draft<'a>,
    s3: Option<Objects>,
    azure: Option<AzureNames>,
}

/// Several documents count as one listing.
pub fn read_records(lines: Lines<impl Read>, draft: Draft) -> Result<Listing> {
    let mut records = Records {
        lines,
        draft,
        s3: None,
        azure: None,
    };
    let result = records.read_all();
    result.with_context(|| format!("line {}", records.draft.line))?;
    match (records.s3, records.azure) {
        (Some(objects), None) => objects.finish(records.draft),
        (None, Some(names)) => names.finish(records.draft),
        (None, None) => bail!("it is empty: the folder has no files"),
        (Some(_), Some(_)) => bail!("its JSON has entries from aws and from az; give one listing"),
    }
}

impl<R: Read> Records<'_, R> {
    fn read_all(&mut self) -> Result<()> {
        loop {
            if is_at_records(self.ahead()?) {
                if self.take(b'{')? {
                    self.read_items(b'}', Self::read_field)?;
                } else {
                    self.read_array()?;
                }
            } else if let Some(line) = self.lines.read_line()? {
                harmless::check(&line.text)?;
            } else {
                return Ok(());
            }
        }
    }

    fn ahead(&mut self) -> Result<&[u8]> {
        self.draft.line = self.lines.skip_space()?;
        Ok(self.lines.ahead()?)
    }

    fn take(&mut self, byte: u8) -> Result<bool> {
        let is_next = self.ahead()?.first() == Some(&byte);
        if is_next {
            self.lines.pass(1)?;
        }
        Ok(is_next)
    }

    /// The parser's own errors are dropped, since they can quote a file that was given by mistake.
    fn value<T: DeserializeOwned>(&mut self) -> Result<T> {
        let mut values = serde_json::Deserializer::from_slice(self.ahead()?).into_iter();
        let value = values.next().and_then(Result::ok).context(DAMAGED)?;
        let length = values.byte_offset();
        self.lines.pass(length)?;
        Ok(value)
    }

    /// What stands between commas, up to the closing bracket.
    fn read_items(&mut self, end: u8, read_item: fn(&mut Self) -> Result<()>) -> Result<()> {
        if self.take(end)? {
            return Ok(());
        }
        loop {
            read_item(self)?;
            if !self.take(b',')? {
                ensure!(self.take(end)?, DAMAGED);
                return Ok(());
            }
        }
    }

    fn read_array(&mut self) -> Result<()> {
        ensure!(self.take(b'[')?, DAMAGED);
        self.read_items(b']', Self::read_record)
    }

    fn read_field(&mut self) -> Result<()> {
        let name: String = self.value()?;
        ensure!(self.take(b':')?, DAMAGED);
        if matches!(&*name, "Contents" | "CommonPrefixes") {
            return self.read_array();
        }
        match (&*name, self.value()?) {
            ("NextToken" | "NextContinuationToken" | "NextMarker", Value::String(_))
            | ("IsTruncated", Value::Bool(true)) => bail!(
                "{name} says that there are more pages; list again without --max-items, --max-keys or --no-paginate"
            ),
            ("ContinuationToken" | "StartAfter" | "Marker", Value::String(start))
                if !start.is_empty() =>
            {
                bail!("{name} says that earlier keys are left out; list again from the start")
            }
            ("Versions" | "DeleteMarkers", _) => {
                bail!("this lists versions; list again with aws s3api list-objects-v2")
            }
            // It shows the listed folder, where all keys lie deeper.
            ("Prefix", Value::String(prefix)) if prefix.ends_with('/') => match &mut self.s3 {
                Some(objects) => objects.add(&prefix, 0, 0, &mut self.draft),
                None => Ok(()),
            },
            _ => Ok(()),
        }
    }

    fn read_record(&mut self) -> Result<()> {
        let ahead = self.ahead()?;
        let is_marker = MARKER.is_match(ahead);
        let record: Record = self.value()?;
        let draft = &mut self.draft;
        if record.key.is_some() || record.prefix.is_some() {
            let new = || Objects::new(ListingFormat::S3);
            return add_s3(&record, self.s3.get_or_insert_with(new), draft);
        }
        if !is_marker {
            return add_azure(
                &record,
                self.azure.get_or_insert_with(AzureNames::new),
                draft,
            );
        }
        ensure!(
            record.next_marker.is_none_or(|marker| marker.is_empty()),
            "nextMarker says that there are more pages; {LIST_ALL}"
        );
        if let Some(names) = &mut self.azure {
            names.is_known_whole = true;
        }
        Ok(())
    }
}

/// The last element under `--show-next-marker`.
static MARKER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"^\{\s*"nextMarker""#).expect("the pattern is valid"));

fn add_s3(record: &Record, objects: &mut Objects, draft: &mut Draft) -> Result<()> {
    match (&record.key, record.content_length, &record.prefix) {
        (Some(key), Some(size), _) => {
            let modified = record.last_modified.as_deref().map_or(0, seconds_of);
            objects.add(key, size, modified, draft)
        }
        (None, _, Some(prefix)) => {
            objects.add_subfolder(prefix, Some(WhyUnlisted::NotListed), draft)
        }
        _ => bail!(NO_SIZE),
    }
}

fn add_azure(record: &Record, names: &mut AzureNames, draft: &mut Draft) -> Result<()> {
    let name = record.name.as_deref().context(NO_SIZE)?;
    if !record.is_seen_by_spark() {
        return Ok(());
    }
    if record.is_directory == Some(true) {
        return names.add_directory(name, draft);
    }
    if record.marks_folder() {
        return names.add(&format!("{name}/"), 0, 0, draft);
    }
    let (size, time) = match &record.properties {
        Some(blob) => (blob.content_length, blob.last_modified.as_deref()),
        None => (record.content_length, record.last_modified.as_deref()),
    };
    let Some(size) = size else {
        ensure!(name.ends_with('/'), NO_SIZE);
        return names.add_prefix(name, draft);
    };
    // A path's time is in UTC, and can lack the zone.
    let modified = time.map_or(0, |time| {
        seconds_of(time).max(seconds_of(&format!("{time}Z")))
    });
    names.add(name, size, modified, draft)
}
