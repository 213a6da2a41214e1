//! Finds secrets by their form: the keys before a URL's host, a signed query, and a secret setting with its value.

use std::borrow::Cow;
use std::ops::Range;

use memchr::{memchr, memchr2, memmem, memrchr};

/// Stands for a secret. It needs no quoting in JSON, CSV or a shell.
pub const REDACTED: &str = "REDACTED";

const AFTER_SCHEME: &str = "://";
const SECRET_WORDS: [&str; 7] = [
    "credential",
    "key",
    "passw",
    "pwd",
    "secret",
    "signature",
    "token",
];
/// These are secret only as a whole name, or as a whole part of a dotted one.
const SECRET_NAMES: [&str; 3] = ["delegation", "sas", "sig"];

/// Whether a setting or a query parameter of this name is likely to hold a secret.
pub fn is_secret_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    SECRET_WORDS.iter().any(|word| name.contains(word))
        || name.split('.').any(|part| SECRET_NAMES.contains(&part))
}

/// Where the secrets of the URLs in running text stand, in order. None spans a quote, an escape or a comma, so JSON and
/// CSV stay valid without them.
pub fn secrets_in(text: &[u8]) -> Vec<Range<usize>> {
    let mut secrets = vec![];
    if memchr2(b'@', b'?', text).is_none() {
        return secrets;
    }
    let mut end = 0;
    for scheme_end in memmem::find_iter(text, AFTER_SCHEME) {
        let start = scheme_end + AFTER_SCHEME.len();
        let is_nested = start <= end;
        if !is_nested {
            let rest = &text[start..];
            let length = rest.iter().position(|&byte| ends_url(byte));
            end = start + length.unwrap_or(rest.len());
        }
        if let Some(length) = keys_length(&text[..scheme_end], &text[start..end]) {
            secrets.push(start..start + length);
        }
        if !is_nested {
            secrets.extend(query_secrets(&text[..end], start));
        }
    }
    merged(secrets)
}

pub(super) fn ends_url(byte: u8) -> bool {
    byte <= b' ' || matches!(byte, b'"' | b'\'' | b'\\' | b',' | b'<' | b'>' | b'`')
}

/// One argument or one setting's value, without its secrets. A URL's keys are dropped, so it still names its files.
///
/// The value's end is known, so here a password can hold any character.
pub fn without_secrets(value: &str) -> Cow<'_, str> {
    let mut value = Cow::Borrowed(value);
    if let Some(start) = secret_setting_value(&value) {
        value = format!("{}{REDACTED}", &value[..start]).into();
    }
    if value.contains(AFTER_SCHEME) {
        let urls: Vec<String> = urls_of_list(&value).map(url_without_secrets).collect();
        value = urls.join(",").into();
    }
    value
}

/// Cuts a comma list only before a URL, since a password can hold a comma.
fn urls_of_list(list: &str) -> impl Iterator<Item = &str> {
    let starts_with_scheme = |text: &str| {
        let is_in_scheme = |c: char| c.is_ascii_alphanumeric() || " +-.".contains(c);
        text.trim_start_matches(is_in_scheme)
            .starts_with(AFTER_SCHEME)
    };
    let commas = list.match_indices(',').map(|(at, _)| at);
    let cuts = commas.filter(move |&at| starts_with_scheme(&list[at + 1..]));
    let mut start = 0;
    cuts.chain([list.len()]).map(move |end| {
        let url = &list[start..end];
        start = end + 1;
        url
    })
}

fn url_without_secrets(url: &str) -> String {
    let mut url = url.to_owned();
    let mut start = 0;
    // One URL can hold another, as `k8s://https://host` does.
    while let Some(found) = url[start..].find(AFTER_SCHEME) {
        let scheme = &url.as_bytes()[..start + found];
        start = scheme.len() + AFTER_SCHEME.len();
        let rest = &url.as_bytes()[start..];
        let Some(length) = keys_length(scheme, rest) else {
            continue;
        };
        let keys = &url[start..start + length];
        // In `id:a@b/c@d`, the host is `b` or `d`. Guessing could show a password or address a stranger.
        let is_host_known = !keys.split_once('@').unwrap_or_default().1.contains('/');
        if is_host_known {
            url.replace_range(start..=start + length, "");
        } else {
            url.replace_range(start..start + length, REDACTED);
        }
    }
    let start = url.find(AFTER_SCHEME).unwrap_or(url.len());
    for secret in query_secrets(url.as_bytes(), start).into_iter().rev() {
        url.replace_range(secret, REDACTED);
    }
    url
}

/// The length of `id:secret` in `id:secret@host/path`. The secret can hold `/` and `@`, so it runs to the last `@`.
fn keys_length(scheme: &[u8], after_slashes: &[u8]) -> Option<usize> {
    let slash = memchr(b'/', after_slashes).unwrap_or(after_slashes.len());
    let authority = &after_slashes[..slash];
    let has_scheme = |names: &[&str]| names.iter().any(|name| scheme.ends_with(name.as_bytes()));
    let at = memrchr(b'@', authority);
    let Some(colon) = memrchr(b':', authority) else {
        // Azure's `container@account` is no secret, but on the web a lone user is a token.
        return at.filter(|_| has_scheme(&["http", "https"]));
    };
    let has_password = at.is_some_and(|at| authority[..at].contains(&b':'));
    let port = authority[colon + 1..].split(|byte| b",?".contains(byte));
    let is_port = port.take(1).any(|digits| {
        let is_number = str::from_utf8(digits).is_ok_and(|text| text.parse::<u16>().is_ok());
        is_number && !has_scheme(&["s3", "s3a", "s3n", "gs"])
    });
    let is_ipv6 = authority.starts_with(b"[");
    let is_nested_scheme = after_slashes[colon..].starts_with(AFTER_SCHEME.as_bytes());
    if !has_password && (is_port || is_ipv6 || is_nested_scheme) {
        return at.filter(|_| has_scheme(&["http", "https"]));
    }
    memrchr(b'@', after_slashes)
}

/// The values of the secret parameters in the URL that runs from `start` to the end of `text`.
fn query_secrets(text: &[u8], start: usize) -> Vec<Range<usize>> {
    let mut secrets = vec![];
    let Some(mark) = memchr(b'?', &text[start..]) else {
        return secrets;
    };
    let mut start = start + mark + 1;
    for parameter in text[start..].split(|byte| b"&?".contains(byte)) {
        // A sentence's punctuation can follow a URL.
        let last = parameter.iter().rposition(|byte| !b".:;)]".contains(byte));
        if let (Some(equals), Some(last)) = (memchr(b'=', parameter), last)
            && equals < last
        {
            let name = String::from_utf8_lossy(&parameter[..equals]);
            if !name.contains('/') && is_secret_name(name.trim_start_matches("amp;")) {
                secrets.push(start + equals + 1..start + last + 1);
            }
        }
        start += parameter.len() + 1;
    }
    secrets
}

/// Where the value starts, if a secret setting has strayed into the text, as when its own `--conf` was forgotten.
fn secret_setting_value(text: &str) -> Option<usize> {
    let is_separator = |c: char| c.is_whitespace() || "=:".contains(c);
    let starts = text
        .match_indices("spark.")
        .chain(text.match_indices("fs."));
    let values = starts.filter_map(|(start, _)| {
        let is_word = start == 0
            || text.starts_with('-')
            || text[..start].ends_with([' ', '\t', '\n', ',', ';']);
        let (name, rest) = text[start..].split_once(is_separator)?;
        let value = rest.trim_start_matches(is_separator);
        let is_secret = is_word && !name.contains('/') && is_secret_name(name);
        (is_secret && !value.is_empty()).then_some(text.len() - value.len())
    });
    values.min()
}

fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let overlaps = next.start <= kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    ranges
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_loses_its_secrets_and_nothing_else() {
        for (value, kept) in [
            ("s3a://id:pw@lake/d", "s3a://lake/d"),
            ("s3a://id:12/p+w@lake/d", "s3a://lake/d"),
            ("s3a://id:/p,\"é w@x@lake/d", "s3a://lake/d"),
            ("s3a://id:p@w/x@lake/d", "s3a://REDACTED@lake/d"),
            ("hdfs://me@corp:pw@nn:8020/d", "hdfs://nn:8020/d"),
            ("hdfs://me@corp:p/w@nn:8020/d", "hdfs://REDACTED@nn:8020/d"),
            ("s3://i:p@a/d,e,s3://i:q@b/d", "s3://a/d,e,s3://b/d"),
            ("k8s://https://me:pw@host:443", "k8s://https://host:443"),
            ("https://token@host/d", "https://host/d"),
            (
                "s3://a/d?X-Amz-Date=1&X-Amz-Signature=a/b,c&x=1",
                "s3://a/d?X-Amz-Date=1&X-Amz-Signature=REDACTED&x=1",
            ),
            ("wasb://c@a/d?sig=a%3D", "wasb://c@a/d?sig=REDACTED"),
            (
                "1m spark.hadoop.fs.s3a.secret.key=a b",
                "1m spark.hadoop.fs.s3a.secret.key=REDACTED",
            ),
        ] {
            assert_eq!(without_secrets(value), kept);
        }
    }

    #[test]
    fn ordinary_names_hold_no_secret() {
        for name in [
            "abfss://container@account.dfs.core.windows.net/a@b",
            "abfs://container@localhost:10000/a@b",
            "hdfs://nn:8020/mail/a@b",
            "hdfs://nn:8020,/mail/a@b",
            "hdfs://[::1]/a@b",
            "file:///10:30/a@b",
            "k8s://https://host:443/a@b",
            "s3a://lake/token=1/sig=2&key=3",
            "s3a://lake/day=0?/key=1",
            "s3a://lake/a?design=1",
            "token=1",
            "download?token=1",
            "logs/spark.key=1",
        ] {
            assert_eq!(without_secrets(name), name);
            assert!(secrets_in(name.as_bytes()).is_empty(), "{name}");
        }
    }
}
