//! The number of a file that is read.

use index_vec::define_index_type;

define_index_type! {
    /// A place in the order of reading. A file that is named twice has two.
    pub struct InputId = u32;
}
