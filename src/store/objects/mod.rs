//! What S3, GCS and Azure have in common.

mod given;
mod oauth;
mod object;
mod object_store;
mod renewing;
mod xml;

pub use given::{
    endpoint_url, first_variable, hadoop_key, home_file, is_plain_name, is_true, variable,
};
pub use oauth::{ask_for_token, post_form, read_secret_file};
pub use object_store::{ObjectStore, Service};
pub use renewing::{Expiring, Renewing, credentials_client};
pub use xml::{element, error_code, parse_xml};
