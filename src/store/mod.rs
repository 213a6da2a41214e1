//! Where files are kept, behind one small interface that only ever lists and reads.

mod interface;
mod local;
mod sequential;

pub use interface::{Store, StoreEntry, StoreFile};
pub use local::LocalStore;
pub use sequential::SequentialReader;
