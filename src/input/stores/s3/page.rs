//! Reads one answer to `ListObjectsV2`.

use std::io;

use jiff::Timestamp;
use percent_encoding::percent_decode_str;
use serde::Deserialize;

use super::archive::{ListedArchives, archive_class};
use crate::input::stores::http::Response;
use crate::input::stores::keys::{KeyPage, ListedKey};
use crate::input::stores::objects::parse_xml;
use crate::spark::files::Obstacle;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct ListBucketResult {
    /// It has no default, so that some other server's page is not taken for an empty bucket.
    is_truncated: bool,
    next_continuation_token: Option<String>,
    encoding_type: Option<String>,
    #[serde(default)]
    contents: Vec<S3Object>,
    #[serde(default)]
    common_prefixes: Vec<CommonPrefix>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct S3Object {
    key: String,
    size: u64,
    #[serde(default)]
    last_modified: String,
    #[serde(default)]
    storage_class: String,
    restore_status: Option<RestoreStatus>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct RestoreStatus {
    is_restore_in_progress: Option<bool>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct CommonPrefix {
    prefix: String,
}

pub fn parse(response: &Response, listed_archives: ListedArchives) -> io::Result<KeyPage> {
    let document: ListBucketResult = parse_xml(response)?;
    let is_escaped = document.encoding_type.as_deref() == Some("url");
    let decode = |key: String| {
        if !is_escaped || !key.contains(['%', '+']) {
            return key;
        }
        let with_spaces = key.replace('+', " ");
        percent_decode_str(&with_spaces).decode_utf8_lossy().into()
    };
    let mut page = KeyPage::default();
    if document.is_truncated {
        let token = document.next_continuation_token;
        page.next_token = token.filter(|token| !token.is_empty());
        if page.next_token.is_none() {
            return Err(response.unreadable("it has more keys, but no token to ask for them"));
        }
    }
    for object in document.contents {
        let modified = object.last_modified.parse();
        let archive = archive_class(&object.storage_class);
        let status = object.restore_status;
        let is_restored = status.is_some_and(|status| status.is_restore_in_progress == Some(false));
        page.keys.push(ListedKey {
            key: decode(object.key),
            size: object.size,
            modified: modified.map_or(0, Timestamp::as_millisecond),
            is_folder: false,
            obstacle: archive.filter(|_| !is_restored).map(Obstacle::Archived),
            is_skipped_archive: archive.is_some() && listed_archives.skips(is_restored),
        });
    }
    for common in document.common_prefixes {
        page.prefixes.push(decode(common.prefix));
    }
    Ok(page)
}
