//! Lakes of many datasets, and the causes of small files.

mod causes;
mod explorer;
mod finding;
mod inputs;
mod limits;
#[cfg(feature = "network")]
mod stores;
