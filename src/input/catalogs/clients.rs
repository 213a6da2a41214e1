//! Makes the client for a catalog's server, or says that this build has none.

use anyhow::Result;

use super::catalog::{IcebergCatalog, Metastore};
#[cfg(feature = "network")]
use super::glue::Glue;
#[cfg(feature = "network")]
use super::metastore::HiveMetastore;
use super::properties::CatalogProperties;
#[cfg(feature = "network")]
use super::rest::RestCatalog;
use crate::input::stores::Access;

/// Where a metastore is.
#[derive(Clone, PartialEq)]
pub enum Server {
    /// With its addresses.
    Hive(String),
    /// Through Hive's client for it.
    GlueAsHive,
    /// Through Iceberg's.
    Glue,
}

#[cfg(feature = "network")]
pub fn metastore(
    server: Server,
    properties: &CatalogProperties,
    access: &Access,
) -> Result<Box<dyn Metastore>> {
    Ok(match server {
        Server::Hive(addresses) => Box::new(HiveMetastore::new(&addresses, access)?),
        Server::GlueAsHive => Box::new(Glue::as_hives_client(access)?),
        Server::Glue => Box::new(Glue::as_icebergs_client(properties, access)?),
    })
}

#[cfg(feature = "network")]
pub fn rest(properties: &CatalogProperties, access: &Access) -> Result<Box<dyn IcebergCatalog>> {
    Ok(Box::new(RestCatalog::new(properties, access)?))
}

#[cfg(not(feature = "network"))]
const NO_NETWORK: &str = "the catalog cannot be asked, because this splitscope was built without its network \
    feature. Install it again without --no-default-features";

#[cfg(not(feature = "network"))]
pub fn metastore(_: Server, _: &CatalogProperties, _: &Access) -> Result<Box<dyn Metastore>> {
    anyhow::bail!(NO_NETWORK)
}

#[cfg(not(feature = "network"))]
pub fn rest(_: &CatalogProperties, _: &Access) -> Result<Box<dyn IcebergCatalog>> {
    anyhow::bail!(NO_NETWORK)
}
