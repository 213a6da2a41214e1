//! Certificates are checked against the roots, which `SSL_CERT_FILE` replaces here. All are of one invented key.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use super::session::Session;
use crate::support::cloud::MockStore;

const CERTIFICATE: &str = include_str!("keys/loopback.crt");
const OTHER: &str = include_str!("keys/other.crt");
/// As `openssl req -x509` makes them: marked as an authority's, with the address as an alternative or a common name.
const SELF_SIGNED: &str = include_str!("keys/self-signed.crt");
const COMMON_NAME: &str = include_str!("keys/common-name.crt");
pub const HEARD: &str = "answered 400 HeardOverTls";

/// Refuses every request, with a code that shows that the request came through.
fn refuse(connection: TcpStream, config: &Arc<ServerConfig>) -> io::Result<()> {
    let tls = ServerConnection::new(Arc::clone(config)).unwrap();
    let mut stream = StreamOwned::new(tls, connection);
    for line in BufReader::new(&mut stream).lines() {
        if line?.is_empty() {
            break;
        }
    }
    let body = "<Error><Code>HeardOverTls</Code></Error>";
    let head = "HTTP/1.1 400 Mock\r\nConnection: close\r\nContent-Length";
    write!(stream, "{head}: {}\r\n\r\n{body}", body.len())?;
    stream.flush()
}

/// Its store shows this certificate, and its roots are in the file `roots`.
fn session_with(certificate: &str) -> Session {
    let certificate = CertificateDer::from_pem_slice(certificate.as_bytes()).unwrap();
    let key = PrivateKeyDer::from_pem_slice(include_bytes!("keys/invented.key")).unwrap();
    #[allow(deprecated, reason = "it takes ring, the only provider that is built")]
    let config = ServerConfig::builder().with_no_client_auth();
    let config = Arc::new(config.with_single_cert(vec![certificate], key).unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for connection in listener.incoming().flatten() {
            let _ = refuse(connection, &config);
        }
    });

    let mut session = Session::logged_in(MockStore::s3());
    session.set("AWS_ENDPOINT_URL", &url);
    session.set("SSL_CERT_FILE", "$HOME/roots");
    session.write("roots", OTHER);
    session
}

pub fn trusting_session() -> Session {
    let session = session_with(CERTIFICATE);
    session.write("roots", CERTIFICATE);
    session
}

#[test]
fn a_certificate_is_trusted_only_where_the_roots_hold_it() {
    for certificate in [CERTIFICATE, SELF_SIGNED, COMMON_NAME] {
        let session = session_with(certificate);
        let url = &session.variables["AWS_ENDPOINT_URL"];
        session.fails(
            "",
            &format!("no answer from {url}/lake/: invalid peer certificate"),
        );
        session.write("roots", "");
        session.fails("", "no root certificates");
        session.write("roots", certificate);
        session.fails("", HEARD);
    }
}

#[test]
fn a_trusted_certificate_must_still_be_for_this_host_and_this_time() {
    for (certificate, cause) in [
        (include_str!("keys/elsewhere.crt"), "not valid for name"),
        (include_str!("keys/expired.crt"), "expired"),
    ] {
        let session = session_with(certificate);
        session.write("roots", certificate);
        session.fails("", cause);
    }
}

#[test]
fn the_bundles_of_other_tools_add_to_the_roots() {
    for variable in ["AWS_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"] {
        let mut session = session_with(SELF_SIGNED);
        session.set(variable, "bundle");
        session.fails("", "no certificate can be read from bundle");
        session.write("bundle", SELF_SIGNED);
        session.fails("", HEARD);
    }
}
