//! Why one try of a request brought no whole response.

use std::error::Error;
use std::fmt;
use std::io::{self, ErrorKind};
use std::iter::successors;
use std::time::Duration;

use super::message::Request;

pub const TIMEOUT_VARIABLE: &str = "SPLITSCOPE_TIMEOUT";

pub enum RequestFailure {
    Silent(Duration),
    /// The body was still coming at the deadline.
    TooSlow {
        bytes: usize,
        time: Duration,
    },
    LongerThan(u64),
    /// The request cannot be put into HTTP.
    Malformed(&'static str),
    Tls(rustls::Error),
    Connection(String),
    ProxyRefuses(String),
}

impl RequestFailure {
    /// Whether another try can end otherwise.
    pub fn can_pass(&self) -> bool {
        matches!(
            self,
            Self::Silent(_) | Self::TooSlow { .. } | Self::Connection(_)
        )
    }

    pub fn into_error(self, request: &Request, tries: u32) -> io::Error {
        let kind = match self {
            Self::Silent(_) | Self::TooSlow { .. } => ErrorKind::TimedOut,
            _ => ErrorKind::Other,
        };
        let url = request.shown_url();
        let message = match tries {
            1 => format!("no answer from {url}: {self}"),
            _ => format!("no answer from {url} in {tries} tries: {self}"),
        };
        io::Error::new(kind, message)
    }
}

impl From<reqwest::Error> for RequestFailure {
    /// Only the last cause is shown. Those before it say little, and can repeat the whole URL.
    fn from(error: reqwest::Error) -> Self {
        let error = error.without_url();
        let first: &dyn Error = &error;
        let cause = successors(Some(first), |&error| cause_of(error)).last();
        let cause = cause.unwrap_or(first);
        if let Some(of_tls) = cause.downcast_ref::<rustls::Error>() {
            return Self::Tls(of_tls.clone());
        }
        let cause = cause.to_string();
        // hyper does not export the type of this error.
        match (cause.strip_prefix("tunnel error: "), error.proxy_url()) {
            (Some(why), _) => {
                Self::ProxyRefuses(format!("the proxy refuses to connect to it ({why})"))
            }
            (None, Some(proxy)) => Self::Connection(format!("the proxy {proxy} fails: {cause}")),
            (None, None) => Self::Connection(cause),
        }
    }
}

/// `io::Error::source` passes over the error that it wraps.
fn cause_of<'a>(error: &'a (dyn Error + 'static)) -> Option<&'a (dyn Error + 'static)> {
    match error.downcast_ref::<io::Error>() {
        Some(of_io) => Some(of_io.get_ref()?),
        None => error.source(),
    }
}

impl fmt::Display for RequestFailure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Silent(time) => write!(
                f,
                "it was silent for {} s ({TIMEOUT_VARIABLE} changes that)",
                time.as_secs_f64()
            ),
            Self::TooSlow { bytes, time } => write!(
                f,
                "it sent only {bytes} bytes in {:.1} s ({TIMEOUT_VARIABLE} allows more time)",
                time.as_secs_f64()
            ),
            Self::LongerThan(bytes) => write!(f, "the response is larger than {bytes} bytes"),
            Self::Malformed(why) => f.write_str(why),
            Self::Tls(rustls::Error::General(why))
            | Self::Connection(why)
            | Self::ProxyRefuses(why) => f.write_str(why),
            Self::Tls(cause @ rustls::Error::InvalidCertificate(_)) => write!(
                f,
                "{cause}. Certificates are checked against the system's roots, or those in SSL_CERT_FILE"
            ),
            Self::Tls(cause) => write!(f, "{cause}. If the server has no TLS, write http://"),
        }
    }
}
