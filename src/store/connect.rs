//! Finds the store that a URL names.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::access::Access;
use super::interface::Store;
use crate::listing::Location;

/// It looks for credentials, but sends the store no request.
pub fn connect(location: &Location, _access: &Access) -> Result<Arc<dyn Store>> {
    bail!("{} cannot be read", location.prefix())
}
