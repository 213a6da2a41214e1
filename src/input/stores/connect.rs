//! Finds the store that a URL names.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::access::Access;
use super::interface::Store;
use crate::spark::files::Location;

/// It looks for credentials, but sends the store no request.
#[cfg(feature = "network")]
pub fn connect(location: &Location, access: &Access) -> Result<Arc<dyn Store>> {
    use super::objects::{ObjectStore, Service};
    use super::{azure, gcs, s3, webhdfs};

    let service: Arc<dyn Service> = match location.scheme.as_deref().unwrap_or_default() {
        "s3" | "s3a" | "s3n" => Arc::new(s3::Bucket::new(bucket(location)?, access)?),
        "gs" => Arc::new(gcs::Bucket::new(bucket(location)?, access)?),
        "abfs" | "abfss" | "wasb" | "wasbs" => Arc::new(azure::Container::new(location, access)?),
        "hdfs" | "webhdfs" | "swebhdfs" => {
            return Ok(Arc::new(webhdfs::WebHdfs::new(location, access)?));
        }
        _ => bail!("{} cannot be read", location.prefix()),
    };
    Ok(Arc::new(ObjectStore::new(service, access)))
}

#[cfg(feature = "network")]
fn bucket(location: &Location) -> Result<&str> {
    let name = location.host().unwrap_or_default();
    if !super::given::is_plain_name(name) {
        bail!("{} does not name a bucket", location.prefix());
    }
    Ok(name)
}

#[cfg(not(feature = "network"))]
pub fn connect(location: &Location, _access: &Access) -> Result<Arc<dyn Store>> {
    bail!(
        "{} cannot be read, because this splitscope was built without its network feature. \
         Install it again without --no-default-features, or pipe in a listing",
        location.prefix()
    )
}
