//! What S3, GCS and Azure have in common.

mod issuers;
mod oauth;
mod object_store;
mod refusal;
mod renewing;
mod xml;

pub use issuers::{Issuers, from_reqsign, signing_context};
pub use oauth::{ask_for_token, post_form, read_secret_file};
pub use object_store::{ObjectStore, Service};
pub use refusal::{error_code, is_refused_as, refusal};
pub use renewing::{Expiring, Renewing};
pub use xml::{element, parse_xml};
