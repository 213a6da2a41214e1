//! One try of a request, over reqwest's connections and within a deadline.

use std::io;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use reqwest::{Url, redirect, retry};
use tokio::runtime::{self, Runtime};
use tokio::time::{Instant, timeout_at};

use super::failure::{RequestFailure, TIMEOUT_VARIABLE};
use super::message::{MALFORMED, Request, Response};
use super::metadata::is_for_metadata;
use super::proxy::Proxy;
use super::{proxy, tls};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(15);
/// A whole request may take two timeouts, and one more for each so many bytes that have come. So a large read has
/// time on a slow line, and a body that only trickles does not.
const BYTES_PER_TIMEOUT: f64 = 65_536.0;
/// As many as a listing has requests under way, so that none pays for a new connection.
const KEPT_CONNECTIONS: usize = 64;
/// They only move bytes. Each response is parsed by the thread that asked for it.
const MOST_THREADS: usize = 4;

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    runtime::Builder::new_multi_thread()
        .worker_threads(cores.min(MOST_THREADS))
        .enable_all()
        .build()
        .expect("a few threads can be started")
});

/// Runs a library's asynchronous call. Within it, a blocking call must go through `spawn_blocking`.
pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    RUNTIME.block_on(future)
}

/// What a store's own settings say about the way to it.
#[derive(Default)]
pub struct NetworkRoute {
    /// It outranks the variables.
    pub proxy: Option<Proxy>,
    /// A file of certificates to trust beside the system's.
    pub certificates: Option<PathBuf>,
}

/// Lets a test put a recorder in the place of the network.
pub trait Transport: Send + Sync {
    fn exchange(&self, request: &Request) -> Result<Response, RequestFailure>;
}

pub struct Network {
    routed: reqwest::Client,
    /// A proxy would ask its own machine's metadata address, and not ours.
    direct: reqwest::Client,
    /// How long a server may be silent.
    timeout: Duration,
}

impl Network {
    pub fn new(route: NetworkRoute) -> io::Result<Self> {
        let timeout = timeout()?;
        let tls = tls::config(route.certificates).map_err(io::Error::other)?;
        let builder = || {
            reqwest::Client::builder()
                .tls_backend_preconfigured(tls.clone())
                .no_proxy()
                // A redirect could take a credential to another host, so each store decides for itself.
                .redirect(redirect::Policy::none())
                .retry(retry::never())
                .connect_timeout(2 * timeout)
                .pool_max_idle_per_host(KEPT_CONNECTIONS)
                .user_agent(concat!("splitscope/", env!("CARGO_PKG_VERSION")))
        };
        let routed = match proxy::choose(route.proxy)? {
            Some(proxy) => builder().proxy(proxy),
            None => builder(),
        };
        Ok(Self {
            routed: routed.build().map_err(io::Error::other)?,
            direct: builder().build().map_err(io::Error::other)?,
            timeout,
        })
    }

    async fn fetch(&self, request: &Request) -> Result<Response, RequestFailure> {
        let client = if is_for_metadata(request) {
            &self.direct
        } else {
            &self.routed
        };
        let silence = self.timeout.max(request.patience);
        let start = Instant::now();
        let head = timeout_at(start + silence, client.execute(for_reqwest(request)?)).await;
        let mut response = head.map_err(|_| RequestFailure::Silent(silence))??;

        let announced = response.content_length().unwrap_or(0);
        let mut body = Vec::with_capacity(announced.min(request.longest_body) as usize);
        loop {
            let time = time_for(body.len(), silence);
            let end_of_silence = Instant::now() + silence;
            let bytes = body.len();
            match timeout_at(end_of_silence.min(start + time), response.chunk()).await {
                Ok(Ok(Some(chunk))) => body.extend_from_slice(&chunk),
                Ok(Ok(None)) => break,
                Ok(Err(error)) => return Err(error.into()),
                Err(_) if end_of_silence < start + time => {
                    return Err(RequestFailure::Silent(silence));
                }
                Err(_) => return Err(RequestFailure::TooSlow { bytes, time }),
            }
            if body.len() as u64 > request.longest_body {
                return Err(RequestFailure::LongerThan(request.longest_body));
            }
        }
        Ok(Response {
            status: response.status().as_u16(),
            body,
            headers: std::mem::take(response.headers_mut()),
            shown_url: request.shown_url(),
        })
    }
}

impl Transport for Network {
    fn exchange(&self, request: &Request) -> Result<Response, RequestFailure> {
        block_on(self.fetch(request))
    }
}

/// How long an answer may take, once so many of its bytes have come.
pub fn time_for(bytes: usize, silence: Duration) -> Duration {
    silence.mul_f64(2.0 + bytes as f64 / BYTES_PER_TIMEOUT)
}

fn for_reqwest(request: &Request) -> Result<reqwest::Request, RequestFailure> {
    let head = request
        .head()
        .map_err(|_| RequestFailure::Malformed(MALFORMED))?;
    let url = Url::parse(&request.url).map_err(|_| RequestFailure::Malformed(MALFORMED))?;
    // `Url` resolves such names, and so would ask for another file.
    if url.path().len() < head.uri.path().len() {
        return Err(RequestFailure::Malformed(
            "a path with . or .. for a name cannot be asked for",
        ));
    }
    let mut built = reqwest::Request::new(request.method.clone(), url);
    *built.headers_mut() = head.headers;
    if request.method != http::Method::GET && request.method != http::Method::HEAD {
        *built.body_mut() = Some(request.body.clone().into());
    }
    Ok(built)
}

pub fn timeout() -> io::Result<Duration> {
    let Ok(text) = std::env::var(TIMEOUT_VARIABLE) else {
        return Ok(DEFAULT_TIMEOUT);
    };
    match text.trim().parse() {
        Ok(seconds) if (0.001..=86_400.0).contains(&seconds) => {
            Ok(Duration::from_secs_f64(seconds))
        }
        _ => Err(io::Error::other(format!(
            "{TIMEOUT_VARIABLE} must be a number of seconds, above 0 and at most 86400"
        ))),
    }
}
