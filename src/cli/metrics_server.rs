//! Serves one page over HTTP, for Prometheus to scrape.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::output::scrubbed;

const MOST_CONNECTIONS: usize = 64;
const MOST_REQUEST_BYTES: u64 = 16 << 10;
/// For each read and write.
const TIMEOUT: Duration = Duration::from_secs(5);
const WAIT_AFTER_ERROR: Duration = Duration::from_millis(100);

/// `None` until the first scan ends.
type SharedPage = Mutex<Option<Vec<u8>>>;

pub struct MetricsServer {
    pub address: SocketAddr,
    page: Arc<SharedPage>,
}

impl MetricsServer {
    /// Its thread runs until the program ends.
    pub fn start(address: &str) -> Result<Self> {
        let listener =
            TcpListener::bind(address).with_context(|| format!("cannot listen on {address}"))?;
        let server = Self {
            address: listener.local_addr()?,
            page: Arc::default(),
        };
        let page = server.page.clone();
        std::thread::spawn(move || serve(&listener, &page));
        Ok(server)
    }

    pub fn publish(&self, page: Vec<u8>) {
        *lock(&self.page) = Some(page);
    }
}

fn lock(page: &SharedPage) -> MutexGuard<'_, Option<Vec<u8>>> {
    page.lock().expect("nothing panics under this lock")
}

fn serve(listener: &TcpListener, page: &Arc<SharedPage>) {
    for connection in listener.incoming() {
        match connection {
            // Each connection's thread holds the page.
            Ok(_) if Arc::strong_count(page) > MOST_CONNECTIONS => {}
            Ok(stream) => {
                let page = page.clone();
                // A client that fails concerns nobody else.
                std::thread::spawn(move || drop(answer(&stream, &page)));
            }
            Err(_) => std::thread::sleep(WAIT_AFTER_ERROR),
        }
    }
}

fn answer(mut stream: &TcpStream, page: &SharedPage) -> io::Result<()> {
    stream.set_read_timeout(Some(TIMEOUT))?;
    stream.set_write_timeout(Some(TIMEOUT))?;
    let mut lines = BufReader::new(stream.take(MOST_REQUEST_BYTES)).lines();
    let request = lines.next().transpose()?.unwrap_or_default();
    // Closing with headers unread would reset the connection.
    while lines
        .next()
        .transpose()?
        .is_some_and(|line| !line.is_empty())
    {}

    let mut words = request.split([' ', '?']);
    let method = words.next();
    let is_for_metrics = matches!(method, Some("GET" | "HEAD")) && words.next() == Some("/metrics");
    let (status, body) = match lock(page).clone() {
        _ if !is_for_metrics => ("404 Not Found", b"Only GET /metrics is served.\n".into()),
        None => ("503 Service Unavailable", b"Still scanning.\n".into()),
        Some(page) => ("200 OK", scrubbed(&page).into_owned()),
    };
    let mut response = format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/plain; version=0.0.4; charset=utf-8\r\n\
         Content-Length: {}\r\nConnection: close\r\n\r\n",
        body.len()
    )
    .into_bytes();
    if method != Some("HEAD") {
        response.extend(body);
    }
    stream.write_all(&response)
}
