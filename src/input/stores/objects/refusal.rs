//! Finds a service's own reason for a refusal, in the forms that the three clouds use.

use std::io;

use serde_json::Value;

use super::xml::element;
use crate::input::stores::http::{CHECK_CREDENTIALS, Response};

/// S3 and Azure answer 400 or 403 to bad credentials, as they do to much else.
const OF_BAD_CREDENTIALS: [&str; 8] = [
    "AuthenticationFailed",
    "ExpiredToken",
    "InvalidAccessKeyId",
    "InvalidClientTokenId",
    "InvalidSecurity",
    "InvalidToken",
    "SignatureDoesNotMatch",
    "TokenRefreshRequired",
];
const LONGEST_MESSAGE: usize = 400;

/// Where JSON has it: in GCS, in Google's other services, in Azure, in Iceberg's catalogs, in OAuth, and in Glue.
const CODE_IN_JSON: [&str; 6] = [
    "/error/errors/0/reason",
    "/error/status",
    "/error/code",
    "/error/type",
    "/error",
    "/__type",
];
const MESSAGE_IN_JSON: [&str; 4] = [
    "/error/message",
    "/error_description",
    "/message",
    "/Message",
];

/// Such as `AccessDenied`, or else empty.
pub fn error_code(response: &Response) -> String {
    let code = field(response, "Code", &CODE_IN_JSON);
    let code = code.or_else(|| response.header("x-ms-error-code").map(str::to_owned));
    code.unwrap_or_default()
}

/// AWS can put a namespace before a code.
pub fn is_refused_as(response: &Response, code: &str) -> bool {
    !response.is_success() && error_code(response).rsplit('#').next() == Some(code)
}

/// The error for a status that is not success.
pub fn refusal(response: &Response) -> io::Error {
    let code = error_code(response);
    let message = field(response, "Message", &MESSAGE_IN_JSON).unwrap_or_default();
    // Azure goes on with the request's id and time.
    let first_line = message.lines().next().unwrap_or_default();
    let message: String = first_line.chars().take(LONGEST_MESSAGE).collect();
    let message = message.trim().trim_end_matches('.');
    let mut reason = match (code.as_str(), message) {
        ("", only) | (only, "") => only.to_owned(),
        _ if message.replace(' ', "") == code => code.clone(),
        _ => format!("{code}: {message}"),
    };
    if response.status != 401 && OF_BAD_CREDENTIALS.contains(&code.as_str()) {
        reason += CHECK_CREDENTIALS;
    }
    response.refusal(&reason)
}

fn field(response: &Response, in_xml: &str, in_json: &[&str]) -> Option<String> {
    let Ok(json) = serde_json::from_slice::<Value>(&response.body) else {
        let text = quick_xml::escape::unescape(element(response, in_xml)?).ok()?;
        return Some(text.into_owned());
    };
    let text = in_json.iter().find_map(|path| json.pointer(path)?.as_str());
    text.map(str::to_owned)
}
