//! Azure's storage accounts, through the Data Lake API or the Blob API.

mod az;
mod container;
mod credentials;
mod identity;
mod options;
mod page;
mod paths;
mod signature;

pub use container::Container;
