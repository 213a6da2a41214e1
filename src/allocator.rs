pub use crate::platform::allocator::*;
