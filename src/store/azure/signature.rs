//! Puts a credential on a GET request.

use std::collections::BTreeMap;
use std::fmt::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use jiff::Timestamp;
use percent_encoding::percent_decode_str;
use ring::hmac;

use crate::store::http::Request;

const API_VERSION: &str = "2021-12-02";

#[derive(Clone, PartialEq)]
pub enum Credential {
    Anonymous,
    AccountKey(Vec<u8>),
    /// A shared access signature: a query, escaped already.
    Sas(String),
    Token(String),
}

impl Credential {
    pub fn authorize(&self, request: Request, account: &str) -> Request {
        let now = Timestamp::now().strftime("%a, %d %b %Y %H:%M:%S GMT");
        let mut request = request
            .header("x-ms-date", now.to_string())
            .header("x-ms-version", API_VERSION);
        match self {
            Self::Anonymous => request,
            Self::AccountKey(key) => {
                let key = hmac::Key::new(hmac::HMAC_SHA256, key);
                let signature = hmac::sign(&key, text_to_sign(&request, account).as_bytes());
                let signature = BASE64_STANDARD.encode(signature);
                request.header("authorization", format!("SharedKey {account}:{signature}"))
            }
            Self::Sas(query) => {
                let separator = if request.url.contains('?') { '&' } else { '?' };
                request.url.push(separator);
                request.url.push_str(query.trim_start_matches('?'));
                request
            }
            Self::Token(token) => request.header("authorization", format!("Bearer {token}")),
        }
    }
}

/// As Azure's "Shared Key" scheme lays it out.
fn text_to_sign(request: &Request, account: &str) -> String {
    let (address, query) = request.url.split_once('?').unwrap_or((&request.url, ""));
    let path = address.splitn(4, '/').nth(3).unwrap_or_default();
    // Eleven standard headers have a line each, and only the last of them is ever sent.
    let range = request.headers.get("range").map_or("", String::as_str);
    let mut text = format!("GET{}{range}\n", "\n".repeat(11));
    for (name, value) in &request.headers {
        if name.starts_with("x-ms-") {
            let _ = writeln!(text, "{name}:{value}");
        }
    }
    let _ = write!(text, "/{account}/{path}");
    let pairs = query.split('&').filter_map(|pair| pair.split_once('='));
    for (name, value) in pairs.collect::<BTreeMap<_, _>>() {
        let value = percent_decode_str(value).decode_utf8_lossy();
        let _ = write!(text, "\n{name}:{value}");
    }
    text
}
