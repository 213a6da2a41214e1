//! What S3, GCS and Azure have in common.

mod oauth;
mod object;
mod object_store;
mod renewing;
mod xml;

pub use oauth::{ask_for_token, post_form, read_secret_file};
pub use object_store::{ObjectStore, Service};
pub use renewing::{Expiring, Renewing, credentials_client};
pub use xml::{element, error_code, parse_xml};
