//! Signs a request with AWS's Signature Version 4.

use std::io;
use std::time::SystemTime;

use aws_credential_types::Credentials;
use aws_sigv4::http_request::{
    self, PayloadChecksumKind, PercentEncodingMode, SignableBody, SignableRequest, SigningSettings,
    UriPathNormalizationMode,
};
use aws_sigv4::sign::v4::SigningParams;

use crate::input::stores::http::{Request, malformed};

#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub service: &'a str,
    pub region: &'a str,
    pub time: SystemTime,
}

pub fn sign(mut request: Request, keys: &Credentials, scope: Scope) -> io::Result<Request> {
    let mut settings = SigningSettings::default();
    // S3 takes a key as it is, `//` included.
    if scope.service == "s3" {
        settings.percent_encoding_mode = PercentEncodingMode::Single;
        settings.uri_path_normalization_mode = UriPathNormalizationMode::Disabled;
        settings.payload_checksum_kind = PayloadChecksumKind::XAmzSha256;
    }
    let identity = keys.clone().into();
    let parameters = SigningParams::builder()
        .identity(&identity)
        .name(scope.service)
        .region(scope.region)
        .time(scope.time)
        .settings(settings)
        .build()
        .map_err(io::Error::other)?
        .into();
    let headers = request.headers.iter();
    let headers = headers.map(|(name, value)| (name.as_str(), value.as_str()));
    let body = SignableBody::Bytes(request.body.as_bytes());
    let signed = SignableRequest::new(request.method.as_str(), &request.url, headers, body)
        .and_then(|signable| http_request::sign(signable, &parameters))
        .map_err(malformed)?;
    for (name, value) in signed.output().headers() {
        request = request.header(name, value);
    }
    Ok(request)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The inputs and the result are those of the example "GET Object" in AWS's documentation.
    #[test]
    fn signs_as_aws_does() {
        let secret = "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY";
        let keys = Credentials::new("AKIAIOSFODNN7EXAMPLE", secret, None, None, "example");
        let time: jiff::Timestamp = "2013-05-24T00:00:00Z".parse().unwrap();
        let scope = Scope {
            service: "s3",
            region: "us-east-1",
            time: time.try_into().unwrap(),
        };
        let request = Request::get("https://examplebucket.s3.amazonaws.com/test.txt").range(0, 10);
        let signature = "f0e8bdb87c964420e857bd35b5d6ed310bd44f0170aba48dd91039c6036bdb41";
        let signed = sign(request, &keys, scope).unwrap();
        assert!(signed.headers["authorization"].ends_with(signature));
    }
}
