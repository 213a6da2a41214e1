//! Sends requests, counts them, and tries again where that can help.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use ureq::{Agent, Error, RequestExt};

use super::agents::agent_for;
use super::message::{Request, Response};
use crate::cancel::Cancel;

const TIMEOUT_VARIABLE: &str = "SPLITSCOPE_TIMEOUT";
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(15);
const MOST_TRIES: u32 = 8;
/// It doubles with each try, so that all the waits come to between 3 and 6 seconds.
const FIRST_WAIT: Duration = Duration::from_millis(50);
const CANCEL_CHECK: Duration = Duration::from_millis(20);

pub struct Client {
    requests: AtomicU64,
    cancel: Cancel,
    /// How long a server may be silent. No try starts later than twice this after the first.
    timeout: Duration,
    most_tries: u32,
}

impl Client {
    pub fn new(cancel: &Cancel) -> io::Result<Self> {
        Ok(Self {
            requests: AtomicU64::new(0),
            cancel: cancel.clone(),
            timeout: timeout()?,
            most_tries: MOST_TRIES,
        })
    }

    /// For a caller that has another server to turn to.
    #[must_use]
    pub fn with_most_tries(mut self, most_tries: u32) -> Self {
        self.most_tries = most_tries;
        self
    }

    /// Retries included.
    pub fn requests(&self) -> u64 {
        self.requests.load(Ordering::Relaxed)
    }

    /// Gives the response whatever its status: a redirect, a refusal, or the last of several that said to slow down.
    /// An error means that no whole response came. Its kind is never `NotFound`, nor `UnexpectedEof`.
    pub fn send(&self, request: &Request) -> io::Result<Response> {
        let agent = agent_for(&request.url)?;
        let start = Instant::now();
        let mut tries = 0;
        loop {
            if self.cancel.is_requested() {
                return Err(io::Error::other("cancelled"));
            }
            let outcome = self.send_once(agent, request);
            tries += 1;
            let can_pass = match &outcome {
                Ok(response) => matches!(response.status, 408 | 429 | 500 | 502 | 503 | 504),
                Err(error) => can_pass(error),
            };
            let wait = wait_after(tries);
            let is_too_late = start.elapsed() + wait > 2 * self.timeout;
            if !can_pass || tries >= self.most_tries || is_too_late {
                return outcome.map_err(|error| self.failure(request, &error, tries));
            }
            self.sleep(wait);
        }
    }

    fn send_once(&self, agent: &Agent, request: &Request) -> Result<Response, Error> {
        let mut builder = ureq::http::Request::builder()
            .method(request.method.clone())
            .uri(&request.url);
        for (name, value) in &request.headers {
            builder = builder.header(name, value);
        }
        let timeout = self.timeout.max(request.patience);
        let response = if request.method == ureq::http::Method::GET {
            self.run(agent, builder.body(())?, timeout)
        } else {
            self.run(agent, builder.body(request.body.as_str())?, timeout)
        };
        let (head, body) = response?.into_parts();
        // ureq refuses a body that is exactly as long as its limit.
        let limit = request.longest_body.saturating_add(1);
        Ok(Response {
            status: head.status.as_u16(),
            body: body.into_with_config().limit(limit).read_to_vec()?,
            headers: head.headers,
            shown_url: request.shown_url(),
        })
    }

    fn run(
        &self,
        agent: &Agent,
        request: ureq::http::Request<impl ureq::AsSendBody>,
        timeout: Duration,
    ) -> Result<ureq::http::Response<ureq::Body>, Error> {
        self.requests.fetch_add(1, Ordering::Relaxed);
        let timeout = Some(timeout);
        request
            .with_agent(agent)
            .configure()
            .timeout_connect(Some(self.timeout))
            .timeout_recv_response(timeout)
            .timeout_per_read(timeout)
            .timeout_per_write(timeout)
            .run()
    }

    fn sleep(&self, wait: Duration) {
        let start = Instant::now();
        while start.elapsed() < wait && !self.cancel.is_requested() {
            std::thread::sleep(CANCEL_CHECK);
        }
    }

    fn failure(&self, request: &Request, error: &Error, tries: u32) -> io::Error {
        let mut kind = ErrorKind::Other;
        let cause = match error {
            Error::Timeout(_) => {
                kind = ErrorKind::TimedOut;
                let seconds = self.timeout.max(request.patience).as_secs_f64();
                format!("it was silent for {seconds} s ({TIMEOUT_VARIABLE} changes that)")
            }
            Error::Io(cause) if is_about_tls(cause) => format!(
                "{cause}. Certificates are checked against the system's roots, or those in SSL_CERT_FILE"
            ),
            Error::Io(cause) if cause.kind() == ErrorKind::UnexpectedEof => {
                "it closed the connection".to_owned()
            }
            Error::Io(cause) => cause.to_string(),
            // Their own words can repeat the URL or a header.
            Error::BadUri(_) | Error::Http(_) => {
                "the address or a credential holds a character that HTTP does not allow".to_owned()
            }
            other => other.to_string(),
        };
        let url = request.shown_url();
        let message = match tries {
            1 => format!("no answer from {url}: {cause}"),
            _ => format!("no answer from {url} in {tries} tries: {cause}"),
        };
        io::Error::new(kind, message)
    }
}

fn timeout() -> io::Result<Duration> {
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

fn can_pass(error: &Error) -> bool {
    match error {
        Error::Io(cause) => !is_about_tls(cause),
        Error::Timeout(_) | Error::ConnectionFailed | Error::Protocol(_) => true,
        _ => false,
    }
}

fn is_about_tls(error: &io::Error) -> bool {
    let cause = error.get_ref();
    cause.is_some_and(<dyn std::error::Error + Send + Sync>::is::<rustls::Error>)
}

/// Between half and all of the doubled wait, so that requests that were throttled together do not return together.
fn wait_after(tries: u32) -> Duration {
    let chance = RandomState::new().hash_one(tries) as f64 / u64::MAX as f64;
    (FIRST_WAIT * (1 << (tries - 1).min(MOST_TRIES))).mul_f64(f64::midpoint(chance, 1.0))
}
