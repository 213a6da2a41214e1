//! Certificates are checked against the roots, which `SSL_CERT_FILE` replaces here.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use super::session::Session;
use crate::support::cloud::MockStore;

const CERTIFICATE: &str = include_str!("keys/loopback.crt");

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

#[test]
fn a_certificate_that_the_roots_do_not_hold_is_refused() {
    let certificate = CertificateDer::from_pem_slice(CERTIFICATE.as_bytes()).unwrap();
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
    session.write("roots", include_str!("keys/other.crt"));
    session.fails(
        "",
        &format!("no answer from {url}/lake/: invalid peer certificate"),
    );
    session.write("roots", "");
    session.fails("", "no root certificates");
    session.write("roots", CERTIFICATE);
    session.fails("", "answered 400 HeardOverTls");
}
