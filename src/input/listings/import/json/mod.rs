//! Our own JSON listing, in every released version. Files are taken one at a time, so a large listing is never held
//! twice.

mod bounded;
mod entries;
mod fields;
mod version_1;

pub use fields::read;
