//! Small inputs on which a wrong answer looks plausible, one file for each kind.
//!
//! Each case opens with the right behaviour and, in brackets, how that is known. "Spark" means seen
//! on real Spark 4, and "source" means read in the connector's source. The other values follow from
//! the split rules by arithmetic. All names and sizes are invented.

mod case;
mod inputs;

mod advice;
mod clouds;
mod cores;
mod hdfs;
mod incomplete;
mod logs;
mod readers;
mod secrets;
mod settings;
mod spark_defaults;
mod stores;
mod submit;
mod tables;
mod typing;
mod values;
