//! Reads a file's bytes from the DataNode that the NameNode chooses, or from another if that one fails.

use std::collections::BTreeSet;
use std::io::{self, ErrorKind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use percent_encoding::{CONTROLS, utf8_percent_encode};

use super::addresses::WEBHDFS;
use super::answers::{self, Redirect};
use super::login::Login;
use super::name_node::NameNode;
use crate::input::stores::access::Access;
use crate::input::stores::http::{
    Client, Request, Response, Retries, Setback, Trouble, TryOutcome, escape_path,
};
use crate::input::stores::interface::StoreFile;

pub struct DataNodes {
    name_node: Arc<NameNode>,
    /// It tries once, since the next try is for another DataNode.
    client: Client,
    retries: Retries,
    /// Each `HOST:PORT` that has failed. A NameNode goes on choosing a dead one for ten minutes.
    excluded: Mutex<BTreeSet<String>>,
}

impl DataNodes {
    pub fn new(name_node: Arc<NameNode>, access: &Access) -> io::Result<Self> {
        let (client, retries) = Client::new(access)?.without_retries();
        Ok(Self {
            name_node,
            client,
            retries,
            excluded: Mutex::default(),
        })
    }

    pub fn requests(&self) -> u64 {
        self.client.requests()
    }

    fn excluded(&self) -> MutexGuard<'_, BTreeSet<String>> {
        self.excluded.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Knox hides the DataNodes behind its own address.
    fn is_behind_knox(&self) -> bool {
        matches!(self.name_node.login, Login::Knox(_))
    }

    /// Mirrors `WebHdfsFileSystem.ReadRunner`.
    fn try_read(&self, path: &str, offset: u64, length: u64) -> TryOutcome<Response> {
        let answer = match self.open(path, offset, length) {
            Ok(answer) if !has_the_bytes(&answer) => answer,
            outcome => return Ok(outcome),
        };
        let request = match self.redirected_request(&answer, path) {
            Ok(request) => request.longest_body(length),
            Err(error) => return Ok(Err(error)),
        };
        let (trouble, error) = match self.client.send(&request) {
            Ok(response) => match Trouble::of(&response) {
                None => return Ok(self.name_node.unless_refused(&request, response)),
                Some(trouble) => (trouble, self.name_node.refusal(&request, &response)),
            },
            Err(error) => (Trouble::Down, error),
        };
        if !self.is_behind_knox() {
            let server = request.shown_url().split('/').nth(2).map(str::to_owned);
            self.excluded().extend(server);
        }
        Err(Setback::error(trouble, error))
    }

    /// Asks the NameNode where to read.
    fn open(&self, path: &str, offset: u64, length: u64) -> io::Result<Response> {
        // A header would garble letters outside ASCII, so the address is asked for as JSON. But only in the header is
        // Knox sure to put its own address.
        let wants_json = if self.is_behind_knox() { "" } else { "true" };
        let ask = |excluded: &str| {
            let parameters = [
                ("op", "OPEN"),
                ("offset", &offset.to_string()),
                ("length", &length.to_string()),
                ("noredirect", wants_json),
                ("excludedatanodes", excluded),
            ];
            self.name_node.ask(path, &parameters)
        };
        let excluded = Vec::from_iter(self.excluded().clone()).join(",");
        match ask(&excluded) {
            // Every replica may be on an excluded node, and those may have come back.
            Err(error) if error.kind() == ErrorKind::Other && !excluded.is_empty() => {
                self.excluded().clear();
                ask("")
            }
            answer => answer,
        }
    }

    fn redirected_request(&self, redirect: &Response, path: &str) -> io::Result<Request> {
        let location = match redirect.header("location") {
            Some(location) => location.to_owned(),
            None => answers::parse::<Redirect>(redirect)?.location,
        };
        // HDFS leaves letters outside ASCII and `+` unescaped, so the path is written afresh.
        let url = match (location.split_once(WEBHDFS), location.split_once('?')) {
            (Some((server, _)), Some((_, query))) => {
                format!("{server}{WEBHDFS}{}?{query}", escape_path(path))
            }
            _ => location,
        };
        let request = Request::get(utf8_percent_encode(&url, CONTROLS).to_string());
        if self.name_node.uses_tls() && !url.starts_with("https:") && url.contains("delegation=") {
            return Err(io::Error::other(format!(
                "the NameNode redirects to {}, which would send a delegation token without TLS",
                request.shown_url()
            )));
        }
        Ok(self.name_node.login.authorize(request))
    }
}

/// An older HttpFS sends them in place of a redirect.
fn has_the_bytes(answer: &Response) -> bool {
    let kind = answer.header("content-type").unwrap_or_default();
    answer.status == 200 && kind.starts_with("application/octet-stream")
}

pub struct WebHdfsFile {
    pub data_nodes: Arc<DataNodes>,
    pub path: String,
}

impl StoreFile for WebHdfsFile {
    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        if buffer.is_empty() {
            return Ok(());
        }
        let length = buffer.len() as u64;
        let attempt = || self.data_nodes.try_read(&self.path, offset, length);
        let response = self.data_nodes.retries.keep_trying(attempt)?;
        let bytes = response.body.get(..buffer.len()).ok_or_else(|| {
            io::Error::new(
                ErrorKind::UnexpectedEof,
                format!("{} is shorter than expected", self.path),
            )
        })?;
        buffer.copy_from_slice(bytes);
        Ok(())
    }
}
