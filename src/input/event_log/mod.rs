//! Reads a Spark event log as a stream, and keeps only what it says of reads, listings and writes.
//!
//! `files` finds the log's files, `codec` unpacks them and `lines` splits them. `collector` gathers the events in an
//! [`EventLog`], which holds no setting but those that `conf` names.

mod codec;
mod collector;
mod conf;
mod field;
mod files;
mod lineage;
mod lines;
mod log;
mod plan_nodes;
mod read;
mod stage_event;
mod task_event;
mod write_node;
mod zipped;

pub use conf::LoggedConf;
pub use log::{
    EventLog, FileScan, ScanNode, Stage, StageInput, StageKind, StageTotals, Task, TaskCosts,
    WriteNode, WriteTarget,
};
pub use read::{check_is_no_event_log, read};
