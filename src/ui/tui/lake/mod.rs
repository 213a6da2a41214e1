//! The list of a lake's datasets, from which one is opened in the usual panes.

mod launch;
mod list;
mod screen;

pub use launch::LakeLaunch;
pub use list::DatasetList;
pub use screen::draw;
