//! Reads a file's bytes from the DataNode that the NameNode chooses.

use std::io::{self, ErrorKind};
use std::sync::Arc;

use percent_encoding::{CONTROLS, utf8_percent_encode};

use super::answers::{self, Redirect};
use super::name_node::{NameNode, WEBHDFS};
use crate::store::http::{Client, Request, Response, escape_path};
use crate::store::interface::StoreFile;

pub struct WebHdfsFile {
    pub name_node: Arc<NameNode>,
    pub data_nodes: Arc<Client>,
    pub path: String,
}

impl StoreFile for WebHdfsFile {
    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        if buffer.is_empty() {
            return Ok(());
        }
        let length = buffer.len() as u64;
        let parameters = [
            ("op", "OPEN"),
            ("offset", &offset.to_string()),
            ("length", &length.to_string()),
            // A header would garble letters outside ASCII, so the address is asked for as JSON.
            ("noredirect", "true"),
        ];
        let redirect = self.name_node.ask(&self.path, &parameters)?;
        let request = Request::get(self.url_in(&redirect)?).longest_body(length);
        let response = self
            .name_node
            .unless_refused(self.data_nodes.send(&request)?)?;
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

impl WebHdfsFile {
    /// HDFS leaves letters outside ASCII and `+` unescaped, so the path is written afresh.
    fn url_in(&self, redirect: &Response) -> io::Result<String> {
        let location = match redirect.header("location") {
            Some(location) => location.to_owned(),
            None => answers::parse::<Redirect>(redirect)?.location,
        };
        let url = match (location.split_once(WEBHDFS), location.split_once('?')) {
            (Some((server, _)), Some((_, query))) => {
                format!("{server}{WEBHDFS}{}?{query}", escape_path(&self.path))
            }
            _ => location,
        };
        Ok(utf8_percent_encode(&url, CONTROLS).to_string())
    }
}
