//! Decides which servers' certificates are trusted.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
};
use rustls_native_certs::{load_certs_from_paths, load_native_certs};

use crate::input::stores::given::first_variable;

/// The clouds' own tools take these. `load_native_certs` takes `SSL_CERT_FILE` and `SSL_CERT_DIR`.
const BUNDLE_VARIABLES: [&str; 2] = ["REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"];

pub fn config(bundle: Option<PathBuf>) -> Result<ClientConfig, Error> {
    #[allow(
        deprecated,
        reason = "ring has no post-quantum key exchange, but the provider that has needs more than a C compiler on Windows"
    )]
    let provider = rustls::crypto::ring::default_provider();
    let verifier = Verifier {
        algorithms: provider.signature_verification_algorithms,
        bundle: bundle.or_else(|| first_variable(&BUNDLE_VARIABLES).map(PathBuf::from)),
        trusted: OnceLock::new(),
    };
    Ok(ClientConfig::builder_with_provider(Arc::new(provider))
        .with_safe_default_protocol_versions()?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier))
        .with_no_client_auth())
}

#[derive(Debug)]
struct Trusted {
    certificates: Vec<CertificateDer<'static>>,
    roots: RootCertStore,
}

/// It checks what rustls would. But as OpenSSL and Java do, it also accepts a server that shows a trusted certificate
/// itself, although `openssl req -x509` marks that as an authority's and gives it only a common name.
#[derive(Debug)]
struct Verifier {
    algorithms: WebPkiSupportedAlgorithms,
    bundle: Option<PathBuf>,
    /// Reading them takes milliseconds, which only https should pay.
    trusted: OnceLock<Result<Trusted, String>>,
}

impl Verifier {
    fn load(&self) -> Result<Trusted, String> {
        let mut certificates = load_native_certs().certs;
        if let Some(bundle) = &self.bundle {
            let named = if bundle.is_dir() {
                load_certs_from_paths(None, Some(bundle))
            } else {
                load_certs_from_paths(Some(bundle), None)
            };
            if named.certs.is_empty() {
                let path = bundle.display();
                return Err(format!("no certificate can be read from {path}"));
            }
            certificates.extend(named.certs);
        }
        if certificates.is_empty() {
            return Err("this system has no root certificates: install them, or name a file of them in SSL_CERT_FILE".into());
        }
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(certificates.iter().cloned());
        Ok(Trusted {
            certificates,
            roots,
        })
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        shown: &CertificateDer,
        intermediates: &[CertificateDer],
        server: &ServerName,
        _ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let trusted = self.trusted.get_or_init(|| self.load()).as_ref();
        let trusted = trusted.map_err(|why| Error::General(why.clone()))?;
        let is_itself_trusted = trusted.certificates.iter().any(|one| one == shown);
        let parsed = ParsedCertificate::try_from(shown)?;
        let (roots, algorithms) = (&trusted.roots, self.algorithms.all);
        match verify_server_cert_signed_by_trust_anchor(
            &parsed,
            roots,
            intermediates,
            now,
            algorithms,
        ) {
            // The dates are checked before this is.
            Err(error) if is_of_an_authority(&error) && is_itself_trusted => {}
            Err(error) if is_of_an_authority(&error) => {
                return Err(CertificateError::UnknownIssuer.into());
            }
            outcome => outcome?,
        }
        match verify_server_name(&parsed, server) {
            Err(error)
                if is_itself_trusted && names_no_host(&error) && has_common_name(shown, server) => {
            }
            outcome => outcome?,
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

fn is_of_an_authority(error: &Error) -> bool {
    let Error::InvalidCertificate(CertificateError::Other(other)) = error else {
        return false;
    };
    other.0.downcast_ref() == Some(&webpki::Error::CaUsedAsEndEntity)
}

fn names_no_host(error: &Error) -> bool {
    matches!(
        error,
        Error::InvalidCertificate(CertificateError::NotValidForNameContext { presented, .. }) if presented.is_empty()
    )
}

fn has_common_name(certificate: &CertificateDer, server: &ServerName) -> bool {
    /// In DER: the attribute 2.5.4.3, and the tag of a UTF-8 string.
    const COMMON_NAME: [u8; 6] = [0x06, 0x03, 0x55, 0x04, 0x03, 0x0c];
    let name = server.to_str();
    let attribute = [&COMMON_NAME[..], &[name.len() as u8], name.as_bytes()].concat();
    webpki::EndEntityCert::try_from(certificate)
        .is_ok_and(|parsed| memchr::memmem::find(parsed.subject(), &attribute).is_some())
}
