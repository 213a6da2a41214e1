//! Azure's storage accounts, through the Blob API, which serves those with a hierarchical namespace too.

mod container;
mod credentials;
mod identity;
mod options;
mod page;
mod signature;

pub use container::Container;
