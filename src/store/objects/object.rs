//! Reads one object, and notices if it is replaced meanwhile.

use std::io::{self, ErrorKind};
use std::sync::{Arc, OnceLock};

use super::object_store::Service;
use crate::listing::Obstacle;
use crate::store::http::Response;
use crate::store::interface::StoreFile;

pub struct ObjectFile {
    service: Arc<dyn Service>,
    key: String,
    /// `None` if it did not come from a listing.
    listed_size: Option<u64>,
    /// The first that an answer gave.
    entity_tag: OnceLock<String>,
}

impl ObjectFile {
    pub fn new(service: Arc<dyn Service>, path: &str, listed_size: Option<u64>) -> Self {
        Self {
            service,
            key: path.strip_prefix('/').unwrap_or(path).to_owned(),
            listed_size,
            entity_tag: OnceLock::new(),
        }
    }

    /// The listing's own entity tags are not kept, since an object of the listed size can be read like the listed one.
    fn has_changed(&self, response: &Response, listed_size: u64) -> bool {
        let has_other_size = whole_size(response).is_some_and(|size| size != listed_size);
        let is_not_the_first = |tag: &str| self.entity_tag.get_or_init(|| tag.to_owned()) != tag;
        has_other_size || response.header("etag").is_some_and(is_not_the_first)
    }
}

impl StoreFile for ObjectFile {
    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        // HTTP has no empty range.
        if buffer.is_empty() {
            return Ok(());
        }
        let answer = self.service.read(&self.key, offset, buffer.len() as u64);
        let Some(listed_size) = self.listed_size else {
            return answer?.fill(offset, buffer);
        };
        let response = answer.map_err(|error| match error.kind() {
            ErrorKind::NotFound => Obstacle::Deleted.into(),
            ErrorKind::UnexpectedEof if offset < listed_size => Obstacle::Changed.into(),
            _ => error,
        })?;
        if self.has_changed(&response, listed_size) {
            return Err(Obstacle::Changed.into());
        }
        response.fill(offset, buffer)
    }
}

/// The size of the whole object, from the answer to a range or to HEAD.
pub fn whole_size(response: &Response) -> Option<u64> {
    if response.status != 206 {
        return match response.header("content-length") {
            Some(length) => length.parse().ok(),
            None => Some(response.body.len() as u64),
        };
    }
    let (_, size) = response.header("content-range")?.rsplit_once('/')?;
    size.parse().ok()
}
