//! Where files are kept, behind one small interface that only ever reads.

mod interface;
mod local;
mod sequential;

pub use interface::{Store, StoreFile};
pub use local::LocalStore;
pub use sequential::SequentialReader;
