//! The drawing that panes share.

mod areas;
mod border;
mod chart;
mod table;
mod text;

pub use areas::{padded, split_bottom, split_top};
pub use border::Border;
pub use chart::{ChartMark, LineChart, Quantity, Tick};
pub use table::{Content, ListRow, RowMark, TableColumn, WindowedTable};
pub use text::{bar, hanging, put, put_wrapped, scrolled, wrapped};
