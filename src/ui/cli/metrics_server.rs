//! Serves one page over HTTP, for Prometheus to scrape.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::future::ready;
use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, Result};
use bytes::Bytes;
use http::header::CONTENT_TYPE;
use http::{Method, Request, Response, StatusCode};
use http_body_util::Full;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime;
use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use crate::support::output::scrubbed;

/// One more closes the oldest, so that idle clients cannot keep a scrape out.
const MOST_CONNECTIONS: usize = 128;
const MOST_REQUEST_BYTES: usize = 16 << 10;
/// For a client's whole request and its answer.
const DEADLINE: Duration = Duration::from_secs(5);
const WAIT_AFTER_ERROR: Duration = Duration::from_millis(100);

/// `None` until the first scan ends.
type Page = Option<Vec<u8>>;

pub struct MetricsServer {
    pub address: SocketAddr,
    page: watch::Sender<Page>,
}

impl MetricsServer {
    /// Its thread runs until the program ends.
    pub fn start(address: &str) -> Result<Self> {
        let runtime = runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        let listener = runtime
            .block_on(TcpListener::bind(address))
            .with_context(|| format!("cannot listen on {address}"))?;
        let address = listener.local_addr()?;
        let (page, latest) = watch::channel(None);
        std::thread::spawn(move || runtime.block_on(accept(listener, latest)));
        Ok(Self { address, page })
    }

    pub fn publish(&self, page: Vec<u8>) {
        self.page.send_replace(Some(page));
    }
}

async fn accept(listener: TcpListener, page: watch::Receiver<Page>) {
    let mut connections: VecDeque<JoinHandle<()>> = VecDeque::new();
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            sleep(WAIT_AFTER_ERROR).await;
            continue;
        };
        connections.retain(|connection| !connection.is_finished());
        if connections.len() == MOST_CONNECTIONS
            && let Some(oldest) = connections.pop_front()
        {
            oldest.abort();
        }
        connections.push_back(tokio::spawn(serve(stream, page.clone())));
    }
}

async fn serve(stream: TcpStream, page: watch::Receiver<Page>) {
    let service = service_fn(|request| ready(Ok::<_, Infallible>(answer(&request, &page))));
    let connection = http1::Builder::new()
        .keep_alive(false)
        // `nc` and the like close their side once they have sent the request.
        .half_close(true)
        .max_buf_size(MOST_REQUEST_BYTES)
        .title_case_headers(true)
        .serve_connection(TokioIo::new(stream), service);
    // A client that fails concerns nobody else.
    let _ = timeout(DEADLINE, connection).await;
}

fn answer(request: &Request<Incoming>, page: &watch::Receiver<Page>) -> Response<Full<Bytes>> {
    let is_for_metrics = matches!(*request.method(), Method::GET | Method::HEAD)
        && request.uri().path() == "/metrics";
    let (status, body) = match &*page.borrow() {
        _ if !is_for_metrics => (
            StatusCode::NOT_FOUND,
            "Only GET /metrics is served.\n".into(),
        ),
        None => (StatusCode::SERVICE_UNAVAILABLE, "Still scanning.\n".into()),
        Some(page) => (StatusCode::OK, scrubbed(page).into_owned().into()),
    };
    Response::builder()
        .status(status)
        .header(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")
        .body(body)
        .expect("the header is valid")
}
