//! Asks the Blob API's `List Blobs` for a page, and reads its answer.

use std::io;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use percent_encoding::percent_decode_str;
use serde::Deserialize;

use crate::input::stores::http::{Response, query_string};
use crate::input::stores::keys::{KeyPage, ListedKey, PageQuery};
use crate::input::stores::objects::parse_xml;
use crate::spark::files::Obstacle;

pub const ARCHIVED: Obstacle = Obstacle::Archived("Archive tier");

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct BlobList {
    blobs: Blobs,
    #[serde(default)]
    next_marker: String,
}

#[derive(Deserialize)]
struct Blobs {
    /// The two kinds come mixed.
    #[serde(default, rename = "$value")]
    items: Vec<Item>,
}

#[derive(Deserialize)]
#[serde(rename_all_fields = "PascalCase")]
enum Item {
    Blob {
        name: Name,
        properties: Properties,
        #[serde(default)]
        metadata: Metadata,
    },
    BlobPrefix {
        name: Name,
    },
}

#[derive(Deserialize)]
struct Name {
    /// It has a character that XML cannot hold.
    #[serde(default, rename = "@Encoded")]
    is_escaped: bool,
    #[serde(rename = "$text")]
    text: String,
}

impl Name {
    fn into_key(self) -> String {
        if self.is_escaped {
            return percent_decode_str(&self.text).decode_utf8_lossy().into();
        }
        self.text
    }
}

#[derive(Deserialize)]
struct Properties {
    #[serde(rename = "Content-Length")]
    size: u64,
    #[serde(default, rename = "Last-Modified")]
    modified: String,
    #[serde(default, rename = "ResourceType")]
    kind: String,
    /// It stays `Archive` until the blob is rehydrated.
    #[serde(default, rename = "AccessTier")]
    tier: String,
}

#[derive(Default, Deserialize)]
struct Metadata {
    /// Mirrors `AzureNativeFileSystemStore.retrieveFolderAttribute`, which takes the older name too.
    #[serde(default, alias = "Hdi_isfolder")]
    hdi_isfolder: String,
    #[serde(default)]
    asv_isfolder: String,
}

pub fn query(query: &PageQuery) -> String {
    query_string(&[
        ("comp", "list"),
        ("delimiter", if query.by_folder { "/" } else { "" }),
        ("include", "metadata"),
        ("marker", query.token.as_deref().unwrap_or("")),
        ("prefix", &query.prefix),
        ("restype", "container"),
    ])
}

pub fn parse(response: &Response) -> io::Result<KeyPage> {
    let document: BlobList = parse_xml(response)?;
    let mut page = KeyPage::default();
    if !document.next_marker.is_empty() {
        page.next_token = Some(document.next_marker);
    }
    for item in document.blobs.items {
        match item {
            Item::BlobPrefix { name } => page.prefixes.push(name.into_key()),
            Item::Blob {
                name,
                properties,
                metadata,
            } => {
                let modified = DateTimeParser::new().parse_timestamp(&properties.modified);
                page.keys.push(ListedKey {
                    key: name.into_key(),
                    size: properties.size,
                    modified: modified.map_or(0, Timestamp::as_millisecond),
                    is_folder: properties.kind == "directory"
                        || metadata.hdi_isfolder.eq_ignore_ascii_case("true")
                        || metadata.asv_isfolder.eq_ignore_ascii_case("true"),
                    obstacle: (properties.tier == "Archive").then_some(ARCHIVED),
                    is_skipped_archive: false,
                });
            }
        }
    }
    Ok(page)
}
