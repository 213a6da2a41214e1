//! The cluster as a combining reader empties it. A `Gathering` is prepared once, and gives the `Moment` at any position.

mod gathering;
mod holdings;
mod moment;

pub use gathering::{Gathering, Rack};
pub use moment::{Moment, Pass, Portion};
