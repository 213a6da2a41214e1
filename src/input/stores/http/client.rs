//! Sends requests and counts them. Nothing reaches the network but through here.

use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::echo::hide_echoes;
use super::message::{Request, Response};
use super::metadata::is_for_metadata;
use super::network::{Network, NetworkRoute, Transport, timeout};
use super::retry::Retries;
use crate::input::stores::access::Access;

pub struct Client {
    transport: Arc<dyn Transport>,
    requests: AtomicU64,
    retries: Retries,
    asks_instance: bool,
}

impl Client {
    /// With the proxy and the certificates that the environment names.
    pub fn new(access: &Access) -> io::Result<Self> {
        Self::by_route(access, NetworkRoute::default())
    }

    pub fn by_route(access: &Access, route: NetworkRoute) -> io::Result<Self> {
        Self::over(access, Arc::new(Network::new(route)?))
    }

    pub(super) fn over(access: &Access, transport: Arc<dyn Transport>) -> io::Result<Self> {
        Ok(Self {
            transport,
            requests: AtomicU64::new(0),
            retries: Retries::new(access, timeout()?),
            asks_instance: access.asks_instance,
        })
    }

    /// For a caller that has other servers to turn to, and so does the retrying itself.
    pub fn without_retries(self) -> (Self, Retries) {
        let retries = self.retries.for_another_server();
        (self.with_most_tries(1), retries)
    }

    #[must_use]
    fn with_most_tries(mut self, most_tries: u32) -> Self {
        self.retries.most_tries = most_tries;
        self
    }

    /// It takes the same route, but its requests do not count as the store's.
    #[must_use]
    pub fn for_credentials(&self) -> Self {
        let client = Self {
            transport: Arc::clone(&self.transport),
            requests: AtomicU64::new(0),
            retries: self.retries.for_another_server(),
            asks_instance: self.asks_instance,
        };
        client.with_most_tries(4)
    }

    /// Retries included.
    pub fn requests(&self) -> u64 {
        self.requests.load(Ordering::Relaxed)
    }

    /// Gives the response whatever its status: a redirect, a refusal, or the last of several that said to slow down.
    /// An error means that no whole response came. Its kind is never `NotFound`, nor `UnexpectedEof`.
    pub fn send(&self, request: &Request) -> io::Result<Response> {
        if !self.asks_instance && is_for_metadata(request) {
            let message = format!(
                "{} is this machine's metadata address. Allow that with --instance-credentials",
                request.shown_url()
            );
            return Err(io::Error::new(ErrorKind::Unsupported, message));
        }
        let mut response = self.retries.run(request, || {
            self.requests.fetch_add(1, Ordering::Relaxed);
            self.transport.exchange(request)
        })?;
        if !response.is_success() {
            hide_echoes(request, &mut response);
        }
        Ok(response)
    }
}
