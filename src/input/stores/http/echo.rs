//! Takes a request's own secrets out of its refusal, whose reason is shown and can repeat them.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};

use super::message::{Request, Response};
use crate::support::output::{REDACTED, is_secret_name};

/// Anything shorter would match ordinary words.
const SHORTEST_SECRET: usize = 8;

pub fn hide_echoes(request: &Request, refusal: &mut Response) {
    let mut text = String::from_utf8_lossy(&refusal.body).into_owned();
    for secret in secrets(request) {
        let unescaped = percent_decode_str(&secret).decode_utf8_lossy();
        for form in [Cow::from(&secret), unescaped] {
            if form.len() >= SHORTEST_SECRET {
                text = text.replace(&*form, REDACTED);
            }
        }
    }
    refusal.body = text.into_bytes();
}

/// From its headers, its query, and its body, which is a form or JSON.
fn secrets(request: &Request) -> Vec<String> {
    let headers = request.headers.iter();
    // The last word, which follows `Bearer` or the like.
    let headers = headers.filter_map(|(name, value)| Some((&**name, value.rsplit(' ').next()?)));
    let query = request.url.split_once('?').unwrap_or_default().1;
    let pairs = query.split('&').chain(request.body.split('&'));
    let pairs = pairs.filter_map(|pair| pair.split_once('='));
    let json: Map<String, Value> = serde_json::from_str(&request.body).unwrap_or_default();
    let fields = json
        .iter()
        .filter_map(|(name, value)| Some((&**name, value.as_str()?)));

    let others = [
        "authorization",
        "assertion",
        "client_assertion",
        "x-identity-header",
    ];
    let all = headers.chain(pairs).chain(fields);
    all.filter(|(name, _)| is_secret_name(name) || others.contains(name))
        .map(|(_, value)| value.to_owned())
        .collect()
}
