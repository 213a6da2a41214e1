//! The explorer's state. Keys change the [`choices::Choices`], and [`Explorer::advance`] starts the work that they call for.

mod background;
mod choices;
mod counting;
mod cursors;
mod explorer;
mod feed;
mod file_rows;
mod history;
mod job_queue;
mod pictures;
mod picturing;
mod playback;
mod prompt;
mod scene;
mod setting_lists;
mod small_files;
mod stage_timing;
mod tuning;
mod view;

pub use choices::Sort;
pub use explorer::Explorer;
pub use feed::Feed;
pub use file_rows::{FileList, FileRow};
pub use history::HistoryPoints;
pub use playback::Playback;
pub use prompt::{Prompt, PromptFor};
pub use scene::Scene;
pub use setting_lists::{all_keys, table_term, value_text};
pub use small_files::{FolderRow, SmallFileView};
pub use tuning::{Jump, Pinned};
pub use view::{ClickArea, Clickable, FormerCount, NOTICE_TIME, Overlay, View};
