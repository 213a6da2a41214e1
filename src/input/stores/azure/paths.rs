//! Asks the Data Lake API's `List Paths` for a page, and reads its answer.

use std::io;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use serde::Deserialize;
use serde_json::Value;

use crate::input::stores::http::{Response, query_string};
use crate::input::stores::keys::{KeyPage, ListedKey, PageQuery};
use crate::input::stores::objects::error_code;

#[derive(Deserialize)]
struct PathList {
    paths: Vec<Path>,
}

/// Azure writes these numbers and booleans as text, although its documents do not.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Path {
    name: String,
    #[serde(default)]
    is_directory: Value,
    #[serde(default)]
    content_length: Value,
    #[serde(default)]
    last_modified: String,
}

/// This API lists folders, and not prefixes. So for a prefix that is no folder's, the page has only the file or the
/// folder of exactly that name.
fn names_one_entry(query: &PageQuery) -> bool {
    !query.prefix.is_empty() && !query.prefix.ends_with('/')
}

pub fn query(query: &PageQuery) -> String {
    let is_recursive = !query.by_folder && !names_one_entry(query);
    query_string(&[
        ("continuation", query.token.as_deref().unwrap_or("")),
        ("directory", query.prefix.trim_end_matches('/')),
        (
            "maxResults",
            if names_one_entry(query) { "1" } else { "5000" },
        ),
        ("recursive", if is_recursive { "true" } else { "false" }),
        ("resource", "filesystem"),
    ])
}

/// A missing folder is an error here, where the other APIs give an empty page. One that goes while its pages are
/// fetched stays an error.
pub fn is_of_missing_folder(response: &Response, query: &PageQuery) -> bool {
    query.token.is_none() && response.status == 404 && error_code(response) == "PathNotFound"
}

pub fn parse(response: &Response, query: &PageQuery) -> io::Result<KeyPage> {
    let document: PathList = response.json()?;
    let token = response.header("x-ms-continuation");
    let mut page = KeyPage {
        next_token: token.filter(|token| !token.is_empty()).map(Into::into),
        ..KeyPage::default()
    };
    for path in document.paths {
        let is_folder = path.is_directory == true || path.is_directory == "true";
        // A file that is listed as if it were a folder gives itself.
        let is_wanted = if names_one_entry(query) {
            path.name == query.prefix && !is_folder
        } else {
            path.name.starts_with(&query.prefix)
        };
        if !is_wanted {
            continue;
        }
        if is_folder && query.by_folder {
            page.prefixes.push(path.name + "/");
            continue;
        }
        let length = &path.content_length;
        let size = length.as_u64().or_else(|| length.as_str()?.parse().ok());
        let size = size.or(is_folder.then_some(0));
        let modified = DateTimeParser::new().parse_timestamp(&path.last_modified);
        page.keys.push(ListedKey {
            key: path.name,
            size: size.ok_or_else(|| response.unreadable("a size is not a number"))?,
            modified: modified.map_or(0, Timestamp::as_millisecond),
            is_folder,
            ..ListedKey::default()
        });
    }
    if names_one_entry(query) {
        page.next_token = None;
        if page.keys.is_empty() {
            page.prefixes.push(format!("{}/", query.prefix));
        }
    }
    Ok(page)
}
