//! Signs a GET request with AWS's Signature Version 4.

use std::fmt::Write;

use jiff::Timestamp;
use ring::{digest, hmac};

use crate::store::http::Request;

#[derive(Clone, PartialEq)]
pub struct Keys {
    pub id: String,
    pub secret: String,
    pub session_token: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub service: &'a str,
    pub region: &'a str,
    pub time: Timestamp,
}

/// The request's URL must be escaped as AWS escapes it, with its query sorted by name.
pub fn sign(request: Request, keys: &Keys, scope: Scope) -> Request {
    let url = request.url.clone();
    let address = url.split_once("://").map_or("", |(_, address)| address);
    let (address, query) = address.split_once('?').unwrap_or((address, ""));
    let (host, path) = address.split_once('/').unwrap_or((address, ""));
    let time = scope.time.strftime("%Y%m%dT%H%M%SZ").to_string();
    let empty_body = sha256("");

    let mut request = request
        .header("host", host)
        .header("x-amz-content-sha256", &empty_body)
        .header("x-amz-date", &time);
    if let Some(token) = &keys.session_token {
        request = request.header("x-amz-security-token", token);
    }
    let names: Vec<&str> = request.headers.keys().map(String::as_str).collect();
    let names = names.join(";");
    let mut canonical = format!("GET\n/{path}\n{query}\n");
    for (name, value) in &request.headers {
        let _ = writeln!(canonical, "{name}:{value}");
    }
    let _ = write!(canonical, "\n{names}\n{empty_body}");

    let steps = [&time[..8], scope.region, scope.service, "aws4_request"];
    let scope = steps.join("/");
    let to_sign = format!("AWS4-HMAC-SHA256\n{time}\n{scope}\n{}", sha256(&canonical));
    let mut signature = format!("AWS4{}", keys.secret).into_bytes();
    for step in steps.into_iter().chain([to_sign.as_str()]) {
        let key = hmac::Key::new(hmac::HMAC_SHA256, &signature);
        signature = hmac::sign(&key, step.as_bytes()).as_ref().to_vec();
    }
    let authorization = format!(
        "AWS4-HMAC-SHA256 Credential={}/{scope}, SignedHeaders={names}, Signature={}",
        keys.id,
        hex(&signature)
    );
    request.header("authorization", authorization)
}

fn sha256(text: &str) -> String {
    hex(digest::digest(&digest::SHA256, text.as_bytes()).as_ref())
}

fn hex(bytes: &[u8]) -> String {
    let mut text = String::new();
    for byte in bytes {
        let _ = write!(text, "{byte:02x}");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The inputs and the result are those of the example "GET Object" in AWS's documentation.
    #[test]
    fn signs_as_aws_does() {
        let keys = Keys {
            id: "AKIAIOSFODNN7EXAMPLE".into(),
            secret: "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY".into(),
            session_token: None,
        };
        let scope = Scope {
            service: "s3",
            region: "us-east-1",
            time: "2013-05-24T00:00:00Z".parse().unwrap(),
        };
        let request = Request::get("https://examplebucket.s3.amazonaws.com/test.txt").range(0, 10);
        let signature = "f0e8bdb87c964420e857bd35b5d6ed310bd44f0170aba48dd91039c6036bdb41";
        assert!(sign(request, &keys, scope).headers["authorization"].ends_with(signature));
    }
}
