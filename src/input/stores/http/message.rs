//! A request and its response. Neither has `Debug`, since both can hold secrets.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::time::Duration;

use bytes::Bytes;
use http::request::Parts;
use http::{HeaderMap, Method, StatusCode};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::de::DeserializeOwned;

/// No page of a listing comes near this.
const LONGEST_BODY: u64 = 64 << 20;
/// Room for an error's text where only a few bytes were asked for.
const LONGEST_ERROR: u64 = 1 << 20;

pub const CHECK_CREDENTIALS: &str = "; check the credentials";
pub(super) const MALFORMED: &str =
    "the address or a credential holds a character that HTTP does not allow";

const IN_A_VALUE: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');
const IN_A_PATH: &AsciiSet = &IN_A_VALUE.remove(b'/');

pub fn escape(value: &str) -> String {
    utf8_percent_encode(value, IN_A_VALUE).to_string()
}

pub fn escape_path(path: &str) -> String {
    utf8_percent_encode(path, IN_A_PATH).to_string()
}

/// Leaves out the pairs whose value is empty.
pub fn query_string(pairs: &[(&str, &str)]) -> String {
    let given = pairs.iter().filter(|(_, value)| !value.is_empty());
    let written: Vec<String> = given
        .map(|(name, value)| format!("{name}={}", escape(value)))
        .collect();
    written.join("&")
}

/// Stands for a parser's error, whose own words can repeat the URL or a header.
pub fn malformed(_: impl Display) -> io::Error {
    io::Error::other(MALFORMED)
}

#[derive(Clone)]
pub struct Request {
    pub method: Method,
    /// Escaped already.
    pub url: String,
    /// Names are in lower case.
    pub headers: BTreeMap<String, String>,
    pub body: String,
    pub(super) longest_body: u64,
    pub(super) patience: Duration,
}

impl Request {
    pub fn get(url: impl Into<String>) -> Self {
        Self {
            method: Method::GET,
            url: url.into(),
            headers: BTreeMap::new(),
            body: String::new(),
            longest_body: LONGEST_BODY,
            patience: Duration::ZERO,
        }
    }

    /// Only for a service that gives credentials. A store is sent nothing but GET.
    #[must_use]
    pub fn with_body(mut self, method: Method, body: String) -> Self {
        self.method = method;
        self.body = body;
        self
    }

    #[must_use]
    pub fn header(mut self, name: &str, value: impl Into<String>) -> Self {
        self.headers.insert(name.to_owned(), value.into());
        self
    }

    /// A longer response is an error.
    #[must_use]
    pub fn longest_body(mut self, bytes: u64) -> Self {
        self.longest_body = bytes.max(LONGEST_ERROR);
        self
    }

    /// For an answer that takes the server long to make: it may be silent for this long, if that is more than usual.
    #[must_use]
    pub fn patience(mut self, silence: Duration) -> Self {
        self.patience = silence;
        self
    }

    /// `length` must not be 0. [`Response::fill`] takes the answer.
    #[must_use]
    pub fn range(self, offset: u64, length: u64) -> Self {
        let last = offset.saturating_add(length - 1);
        self.header("range", format!("bytes={offset}-{last}"))
            .longest_body(length)
    }

    /// One that a library has made.
    pub fn from_http(request: http::Request<Bytes>) -> io::Result<Self> {
        let (head, body) = request.into_parts();
        let body = String::from_utf8(body.into()).map_err(malformed)?;
        Self::get("")
            .with_body(head.method.clone(), body)
            .with_head(&head)
    }

    /// The method, the URL and the headers, as libraries take them.
    pub fn head(&self) -> io::Result<Parts> {
        let mut builder = http::Request::builder().method(&self.method).uri(&self.url);
        for (name, value) in &self.headers {
            builder = builder.header(name, value);
        }
        Ok(builder.body(()).map_err(malformed)?.into_parts().0)
    }

    /// Takes the URL and the headers from a library.
    pub fn with_head(mut self, head: &Parts) -> io::Result<Self> {
        self.url = head.uri.to_string();
        for (name, value) in &head.headers {
            self = self.header(name.as_str(), value.to_str().map_err(malformed)?);
        }
        Ok(self)
    }

    /// The URL without its user and its query, either of which can hold a secret.
    pub fn shown_url(&self) -> String {
        let url = self.url.split(['?', '#']).next().unwrap_or_default();
        let (scheme, rest) = url.split_once("://").unwrap_or(("", url));
        let authority = rest.split('/').next().unwrap_or_default();
        let host_start = authority.rfind('@').map_or(0, |at| at + 1);
        format!("{scheme}://{}", &rest[host_start..])
    }
}

pub struct Response {
    pub status: u16,
    pub body: Vec<u8>,
    pub(super) headers: HeaderMap,
    pub(super) shown_url: String,
}

impl Response {
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// `None` too if it is not UTF-8.
    pub fn header(&self, name: &str) -> Option<&str> {
        str::from_utf8(self.headers.get(name)?.as_bytes()).ok()
    }

    /// The error for a status that is not success. `detail` is the server's reason, and must hold no secret.
    pub fn refusal(&self, detail: &str) -> io::Error {
        let kind = match self.status {
            400 | 501 => ErrorKind::InvalidInput,
            401 | 403 => ErrorKind::PermissionDenied,
            404 => ErrorKind::NotFound,
            416 => ErrorKind::UnexpectedEof,
            _ => ErrorKind::Other,
        };
        let status = StatusCode::from_u16(self.status).ok();
        let reason = match detail {
            "" => status.and_then(|status| status.canonical_reason()),
            detail => Some(detail),
        };
        let reason = reason.unwrap_or("with no reason");
        let mut message = format!("{} answered {} {reason}", self.shown_url, self.status);
        if self.status == 401 {
            message += CHECK_CREDENTIALS;
        }
        io::Error::new(kind, message)
    }

    /// For a library.
    pub fn into_http(self) -> io::Result<http::Response<Bytes>> {
        let builder = http::Response::builder().status(self.status);
        let mut response = builder.body(self.body.into()).map_err(io::Error::other)?;
        *response.headers_mut() = self.headers;
        Ok(response)
    }

    /// The error for a body that is not what was asked for.
    pub fn unreadable(&self, why: impl Display) -> io::Error {
        let message = format!("the answer of {} cannot be read: {why}", self.shown_url);
        io::Error::new(ErrorKind::InvalidData, message)
    }

    pub fn json<T: DeserializeOwned>(&self) -> io::Result<T> {
        // The parser's own words can quote the text, and with it a secret.
        serde_json::from_slice(&self.body)
            .map_err(|_| self.unreadable("it is not the JSON that such a service sends"))
    }

    /// Takes a successful answer to [`Request::range`].
    pub fn fill(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        // A server may ignore the range, and send the whole file.
        let start = if self.status == 206 { 0 } else { offset };
        let rest = self.body.get(start as usize..).unwrap_or_default();
        let bytes = rest.get(..buffer.len()).ok_or_else(|| {
            let message = format!("{} is shorter than expected", self.shown_url);
            io::Error::new(ErrorKind::UnexpectedEof, message)
        })?;
        buffer.copy_from_slice(bytes);
        Ok(())
    }
}
