//! An HTTP server that can be slow, fail, stop and start again. It holds its own sockets, since a library's server
//! will not drop a connection or cut a body.

use std::collections::{BTreeMap, VecDeque};
use std::fmt::Write as _;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use percent_encoding::percent_decode_str;

/// A request, with its path and its parameters decoded.
#[derive(Clone, Debug, Default)]
pub struct Received {
    pub method: String,
    pub path: String,
    /// From the query, and from a form in the body.
    pub parameters: BTreeMap<String, String>,
    /// Names are in lower case.
    pub headers: BTreeMap<String, String>,
    pub body: String,
}

impl Received {
    /// Empty if there is none.
    pub fn parameter(&self, name: &str) -> &str {
        self.parameters.get(name).map_or("", String::as_str)
    }

    /// Empty if there is none.
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", String::as_str)
    }
}

#[derive(Clone, Debug)]
pub struct Reply {
    status: u16,
    headers: String,
    body: Vec<u8>,
    announced_length: Option<usize>,
}

impl Reply {
    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self {
            status,
            headers: String::new(),
            body: body.into(),
            announced_length: None,
        }
    }

    /// The answer to HEAD.
    pub fn without_body(length: u64) -> Self {
        Self {
            announced_length: Some(length as usize),
            ..Self::new(200, "")
        }
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        write!(self.headers, "{name}: {value}\r\n").unwrap();
        self
    }
}

/// What happens to one request.
#[derive(Clone, Debug)]
pub enum Fault {
    /// It is answered as usual.
    None,
    Status(u16),
    Reply(Reply),
    DropConnection,
    /// Half of the body is sent.
    CutBody,
    /// The connection stays open, and nothing is sent.
    Silence,
    /// A body of spaces comes a byte at a time, and never ends.
    Trickle,
}

pub trait Stream: Read + Write {}

impl<T: Read + Write> Stream for T {}

type Encryption = fn(TcpStream) -> Box<dyn Stream>;

#[derive(Default)]
struct State {
    encryption: Option<Encryption>,
    is_stopped: bool,
    latency: Duration,
    next_faults: VecDeque<Fault>,
    lasting_fault: Option<Fault>,
    is_denied: Option<fn(&Received) -> bool>,
    received: Vec<Received>,
    connections: Vec<TcpStream>,
}

struct Shared {
    answer: Box<dyn Fn(&Received) -> Reply + Send + Sync>,
    state: Mutex<State>,
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }
}

pub struct Server {
    address: SocketAddr,
    shared: Arc<Shared>,
    acceptor: Mutex<Option<JoinHandle<()>>>,
}

impl Server {
    pub fn start(answer: impl Fn(&Received) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            address: listener.local_addr().unwrap(),
            shared: Arc::new(Shared {
                answer: Box::new(answer),
                state: Mutex::default(),
            }),
            acceptor: Mutex::default(),
        };
        server.accept(listener);
        server
    }

    /// Such as `http://127.0.0.1:40123`.
    pub fn url(&self) -> String {
        match self.shared.state().encryption {
            Some(_) => format!("https://{}", self.address),
            None => format!("http://{}", self.address),
        }
    }

    /// Changes its [`Self::url`].
    pub fn encrypt(&self, encryption: Encryption) {
        self.shared.state().encryption = Some(encryption);
    }

    pub fn set_latency(&self, latency: Duration) {
        self.shared.state().latency = latency;
    }

    /// One fault for each of the next requests.
    pub fn inject(&self, faults: impl IntoIterator<Item = Fault>) {
        self.shared.state().next_faults.extend(faults);
    }

    /// For every request after those of `inject`. `Fault::None` ends it.
    pub fn keep_failing(&self, fault: Fault) {
        self.shared.state().lasting_fault = Some(fault);
    }

    /// Answers 403 to these requests, as a policy would.
    pub fn deny(&self, is_denied: fn(&Received) -> bool) {
        self.shared.state().is_denied = Some(is_denied);
    }

    pub fn received(&self) -> Vec<Received> {
        self.shared.state().received.clone()
    }

    pub fn requests(&self) -> usize {
        self.shared.state().received.len()
    }

    /// Since the last start.
    pub fn connections(&self) -> usize {
        self.shared.state().connections.len()
    }

    /// As if it was killed: open connections drop, and new ones are refused.
    pub fn stop(&self) {
        let Some(acceptor) = self.acceptor.lock().unwrap().take() else {
            return;
        };
        self.shared.state().is_stopped = true;
        // Only a connection ends the wait for one.
        let _ = TcpStream::connect(self.address);
        acceptor.join().unwrap();
        for connection in self.shared.state().connections.drain(..) {
            let _ = connection.shutdown(Shutdown::Both);
        }
    }

    /// On the same port.
    pub fn restart(&self) {
        self.stop();
        self.shared.state().is_stopped = false;
        let listener = crate::support::wait_for(|| TcpListener::bind(self.address).ok());
        self.accept(listener.unwrap());
    }

    fn accept(&self, listener: TcpListener) {
        let shared = Arc::clone(&self.shared);
        let acceptor = thread::spawn(move || {
            for connection in listener.incoming().flatten() {
                let mut state = shared.state();
                if state.is_stopped {
                    return;
                }
                state.connections.push(connection.try_clone().unwrap());
                let shared = Arc::clone(&shared);
                thread::spawn(move || {
                    // A client may leave at any time.
                    let _ = serve(&connection, &shared);
                    let _ = connection.shutdown(Shutdown::Both);
                });
            }
        });
        *self.acceptor.lock().unwrap() = Some(acceptor);
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop();
    }
}

fn serve(socket: &TcpStream, shared: &Shared) -> io::Result<()> {
    socket.set_nodelay(true)?;
    let encryption = shared.state().encryption;
    let stream = match encryption {
        Some(encrypt) => encrypt(socket.try_clone()?),
        None => Box::new(socket.try_clone()?),
    };
    let mut reader = BufReader::new(stream);
    loop {
        reader.get_mut().flush()?;
        let request = read_request(&mut reader)?;
        let connection = reader.get_mut();
        let mut state = shared.state();
        state.received.push(request.clone());
        let fault = state.next_faults.pop_front();
        let fault = fault.or_else(|| state.lasting_fault.clone());
        let is_denied = state.is_denied.is_some_and(|is_denied| is_denied(&request));
        let fault = fault.or(is_denied.then_some(Fault::Status(403)));
        let latency = state.latency;
        drop(state);
        thread::sleep(latency);

        let is_cut = matches!(fault, Some(Fault::CutBody));
        let reply = match fault {
            Some(Fault::DropConnection) => return Ok(()),
            Some(Fault::Silence) => continue,
            Some(Fault::Trickle) => return trickle(connection),
            Some(Fault::Status(status)) => Reply::new(status, ""),
            Some(Fault::Reply(reply)) => reply,
            Some(Fault::None | Fault::CutBody) | None => (shared.answer)(&request),
        };
        let length = reply.announced_length.unwrap_or(reply.body.len());
        let head = format!(
            "HTTP/1.1 {} Mock\r\nContent-Length: {length}\r\n{}\r\n",
            reply.status, reply.headers
        );
        connection.write_all(head.as_bytes())?;
        if is_cut {
            return connection.write_all(&reply.body[..length / 2]);
        }
        if request.method != "HEAD" {
            connection.write_all(&reply.body)?;
        }
    }
}

fn trickle(connection: &mut impl Write) -> io::Result<()> {
    connection.write_all(b"HTTP/1.1 200 Mock\r\n\r\n")?;
    loop {
        connection.write_all(b" ")?;
        thread::sleep(Duration::from_millis(20));
    }
}

fn read_request(reader: &mut impl BufRead) -> io::Result<Received> {
    let mut lines = reader.by_ref().lines();
    let first_line = lines.next().ok_or(io::ErrorKind::UnexpectedEof)??;
    let mut words = first_line.split(' ');
    let mut request = Received {
        method: words.next().unwrap_or_default().to_owned(),
        ..Received::default()
    };
    for line in lines {
        let line = line?;
        let Some((name, value)) = line.split_once(':') else {
            break;
        };
        let value = value.trim().to_owned();
        request.headers.insert(name.to_ascii_lowercase(), value);
    }
    let length = request.header("content-length").parse().unwrap_or(0);
    Read::take(reader, length).read_to_string(&mut request.body)?;

    let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let target = words.next().unwrap_or_default();
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    request.path = decode(path);
    for pair in query.split('&').chain(request.body.split('&')) {
        if let Some((name, value)) = pair.replace('+', " ").split_once('=') {
            request.parameters.insert(decode(name), decode(value));
        }
    }
    Ok(request)
}
