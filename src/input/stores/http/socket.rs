//! A plain connection for a protocol that is not HTTP, under the same guard and deadlines.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};

use super::failure::RequestFailure;
use super::metadata::is_metadata_host;
use super::network::{time_for, timeout};
use crate::input::stores::access::Access;

/// A metastore says nothing until its database has found the whole answer.
const TIMEOUTS_OF_SILENCE: u32 = 4;

pub struct Socket {
    stream: TcpStream,
    silence: Duration,
    /// These three are of the current exchange.
    start: Instant,
    received: u64,
    longest_answer: u64,
}

impl Socket {
    /// An IPv6 address can be in brackets.
    pub fn connect(host: &str, port: u16, access: &Access) -> io::Result<Self> {
        let timeout = timeout()?;
        let mut outcome = Err(io::Error::other("its name has no address"));
        for address in (host.trim_matches(['[', ']']), port).to_socket_addrs()? {
            if !access.asks_instance && is_metadata_host(&address.ip().to_string()) {
                return Err(io::Error::other("that is this machine's metadata address"));
            }
            outcome = TcpStream::connect_timeout(&address, timeout);
            if outcome.is_ok() {
                break;
            }
        }
        let stream = outcome?;
        let silence = TIMEOUTS_OF_SILENCE * timeout;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(silence))?;
        stream.set_write_timeout(Some(silence))?;
        Ok(Self {
            stream,
            silence,
            start: Instant::now(),
            received: 0,
            longest_answer: 0,
        })
    }

    /// Whether an idle connection can take another question: the server has neither closed it nor sent anything.
    pub fn is_open(&self) -> bool {
        let peek = || {
            self.stream.set_nonblocking(true)?;
            let peeked = self.stream.peek(&mut [0]);
            self.stream.set_nonblocking(false)?;
            peeked
        };
        peek().is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
    }

    /// Call it before each question.
    pub fn start_exchange(&mut self, longest_answer: u64) {
        self.start = Instant::now();
        self.received = 0;
        self.longest_answer = longest_answer;
    }

    pub fn bytes_received(&self) -> u64 {
        self.received
    }
}

impl Read for Socket {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let timed_out =
            |failure: RequestFailure| io::Error::new(ErrorKind::TimedOut, failure.to_string());
        let bytes = self.received as usize;
        let time = time_for(bytes, self.silence);
        if self.start.elapsed() > time {
            return Err(timed_out(RequestFailure::TooSlow { bytes, time }));
        }
        if self.received > self.longest_answer {
            let failure = RequestFailure::LongerThan(self.longest_answer);
            return Err(io::Error::other(failure.to_string()));
        }
        let length = self
            .stream
            .read(buffer)
            .map_err(|error| match error.kind() {
                ErrorKind::WouldBlock | ErrorKind::TimedOut => {
                    timed_out(RequestFailure::Silent(self.silence))
                }
                _ => error,
            })?;
        self.received += length as u64;
        Ok(length)
    }
}

impl Write for Socket {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}
