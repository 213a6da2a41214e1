//! Finds the store that a URL names.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::access::Access;
use super::interface::Store;
use crate::listing::Location;

/// It looks for credentials, but sends the store no request.
#[cfg(feature = "network")]
pub fn connect(location: &Location, access: &Access) -> Result<Arc<dyn Store>> {
    use super::objects::ObjectStore;
    use super::s3;

    let host = location.host().unwrap_or_default();
    match location.scheme.as_deref().unwrap_or_default() {
        "s3" | "s3a" | "s3n" => Ok(Arc::new(ObjectStore(Arc::new(s3::Bucket::new(
            host, access,
        )?)))),
        _ => bail!("{} cannot be read", location.prefix()),
    }
}

#[cfg(not(feature = "network"))]
pub fn connect(location: &Location, _access: &Access) -> Result<Arc<dyn Store>> {
    bail!(
        "{} cannot be read, because this splitscope was built without its network feature. \
         Install it again without --no-default-features, or pipe in a listing",
        location.prefix()
    )
}
