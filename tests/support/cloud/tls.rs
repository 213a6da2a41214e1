//! The server's side of TLS, with a certificate for 127.0.0.1 and an invented key.

use std::net::TcpStream;
use std::sync::{Arc, LazyLock};

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use super::server::Stream;

/// For `SSL_CERT_FILE`.
pub const CERTIFICATE_FILE: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/tests/suite/stores/keys/loopback.crt"
);

static CONFIG: LazyLock<Arc<ServerConfig>> = LazyLock::new(|| {
    let certificate = CertificateDer::from_pem_file(CERTIFICATE_FILE).unwrap();
    let key = PrivateKeyDer::from_pem_slice(include_bytes!("../../suite/stores/keys/invented.key"));
    #[allow(deprecated, reason = "it takes ring, the only provider that is built")]
    let builder = ServerConfig::builder().with_no_client_auth();
    Arc::new(
        builder
            .with_single_cert(vec![certificate], key.unwrap())
            .unwrap(),
    )
});

/// For [`super::Server::encrypt`].
pub fn tls(connection: TcpStream) -> Box<dyn Stream> {
    let session = ServerConnection::new(CONFIG.clone()).unwrap();
    Box::new(StreamOwned::new(session, connection))
}
