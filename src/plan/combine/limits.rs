//! The maximum and the two minimums of a combining reader.

use crate::plan::planner::Job;
use crate::plan::{Failure, Limits, MaxSize};
use crate::settings::{Key, Reader};
use crate::text::compared_sizes;

pub fn of(job: &Job) -> Result<Limits, Failure> {
    let settings = job.settings;
    let (computed, source) = computed_max(job)?;
    // Spark lowers a minimum by setting it on the format, where 0 means "use the key" again.
    let minimum = |key| -> Result<(i64, bool), Failure> {
        let given = settings.number(key)?;
        Ok(if computed != 0 && computed < given {
            (computed, given != 0)
        } else {
            (given, false)
        })
    };
    let ((min_node, node_lowered), (min_rack, rack_lowered)) =
        (minimum(Key::MinPerNode)?, minimum(Key::MinPerRack)?);
    let (max_size, source) = if computed == 0 {
        (settings.number(Key::SplitMax)?, MaxSize::SplitMax)
    } else {
        (computed, source)
    };

    let check = |applies: bool, (key, low): (Key, i64), (limit_name, high): (&str, i64)| {
        if !applies || low <= high {
            return Ok(());
        }
        let (low, high) = if high < 0 {
            (low.to_string(), high.to_string())
        } else {
            compared_sizes(low as u64, high as u64)
        };
        let place = if key == Key::MinPerNode {
            "node"
        } else {
            "rack"
        };
        let message =
            format!("the minimum per {place}, {low}, is larger than the {limit_name}, {high}");
        Err(Failure::in_spark(
            message,
            format!("Lower or drop --conf {}.", key.full_name()),
        )
        .cured_by(key))
    };
    check(
        min_node != 0 && max_size != 0,
        (Key::MinPerNode, min_node),
        ("maximum split size", max_size),
    )?;
    check(
        min_rack != 0 && max_size != 0,
        (Key::MinPerRack, min_rack),
        ("maximum split size", max_size),
    )?;
    check(
        min_rack != 0,
        (Key::MinPerNode, min_node),
        ("minimum per rack", min_rack),
    )?;
    Ok(Limits {
        max_size,
        min_node,
        min_rack,
        node_lowered,
        rack_lowered,
        source,
    })
}

/// The maximum that Spark sets before Hadoop looks at its own key; 0 if none.
fn computed_max(job: &Job) -> Result<(i64, MaxSize), Failure> {
    let settings = job.settings;
    Ok(match job.reader {
        Reader::WholeTextFiles => {
            let min_partitions = settings.min_partitions()?;
            let divisor = if min_partitions == 0 {
                1
            } else {
                min_partitions
            };
            (
                (job.selection.bytes as f64 / divisor as f64).ceil() as i64,
                MaxSize::Share { min_partitions },
            )
        }
        Reader::BinaryFiles => {
            let (max_bytes, open_cost) = (
                settings.number(Key::FilesMaxBytes)?,
                settings.number(Key::FilesOpenCost)?,
            );
            let tasks = settings.parallelism()?.max(settings.min_partitions()?);
            let per_core = job.bytes_per_task(open_cost, tasks, Key::FilesOpenCost)?;
            (
                max_bytes.min(open_cost.max(per_core)),
                MaxSize::PerCore {
                    tasks,
                    per_core,
                    open_cost,
                    max_bytes,
                },
            )
        }
        _ => (0, MaxSize::SplitMax),
    })
}
