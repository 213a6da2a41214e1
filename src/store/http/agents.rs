//! The pools of connections, which all stores share.

use std::io;
use std::sync::{Arc, LazyLock};

use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Proxy};

/// As many as a listing has requests under way, so that none pays for a new connection.
const KEPT_CONNECTIONS: usize = 64;

/// Plain http is for servers nearby, so it takes no proxy.
static PLAIN: LazyLock<Agent> = LazyLock::new(|| agent(TlsConfig::default(), None));

/// Reading the system's roots takes milliseconds, which only https should pay.
static SECURE: LazyLock<Option<Agent>> = LazyLock::new(|| {
    let roots = rustls_native_certs::load_native_certs().certs;
    if roots.is_empty() {
        return None;
    }
    let roots = roots.iter();
    let roots: Vec<_> = roots
        .map(|root| Certificate::from_der(root).to_owned())
        .collect();
    #[allow(
        deprecated,
        reason = "ring has no post-quantum key exchange, but the provider that has takes over a minute to compile"
    )]
    let provider = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::new_with_certs(&roots))
        .unversioned_rustls_crypto_provider(Arc::new(provider))
        .build();
    Some(agent(tls, Proxy::try_from_env()))
});

pub fn agent_for(url: &str) -> io::Result<&'static Agent> {
    let scheme = url.split(':').next().unwrap_or_default();
    if !scheme.eq_ignore_ascii_case("https") {
        return Ok(&PLAIN);
    }
    SECURE.as_ref().ok_or_else(|| {
        io::Error::other(
            "this system has no root certificates: install them, or name a file of them in SSL_CERT_FILE",
        )
    })
}

fn agent(tls: TlsConfig, proxy: Option<Proxy>) -> Agent {
    Agent::config_builder()
        .tls_config(tls)
        .proxy(proxy)
        .http_status_as_error(false)
        // A redirect could take a credential to another host, so each store decides for itself.
        .max_redirects(0)
        .max_idle_connections(2 * KEPT_CONNECTIONS)
        .max_idle_connections_per_host(KEPT_CONNECTIONS)
        .user_agent(concat!("splitscope/", env!("CARGO_PKG_VERSION")))
        .build()
        .new_agent()
}
