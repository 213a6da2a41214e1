//! Reads the XML in which S3 and Azure answer.

use std::io;

use serde::de::DeserializeOwned;

use crate::input::stores::http::Response;

pub fn parse_xml<T: DeserializeOwned>(response: &Response) -> io::Result<T> {
    let text = str::from_utf8(&response.body).map_err(|error| response.unreadable(error))?;
    // The parser's own words can quote the text, and with it a secret.
    quick_xml::de::from_str(text)
        .map_err(|_| response.unreadable("it is not the XML that such a service sends"))
}

/// What stands in the first element of this name, wherever it is, and still escaped.
pub fn element<'a>(response: &'a Response, name: &str) -> Option<&'a str> {
    let text = str::from_utf8(&response.body).ok()?;
    let (_, rest) = text.split_once(&format!("<{name}>"))?;
    rest.split('<').next()
}
