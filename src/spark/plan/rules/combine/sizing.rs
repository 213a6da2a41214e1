//! The maximum and the two minimums of a combining reader.
//!
//! Mirrors `setMinPartitions` in Spark's `WholeTextFileInputFormat` and `StreamFileInputFormat`, and the checks at the
//! start of `CombineFileInputFormat.getSplits`.

use super::trace::{CombineFormula, MaxSize, Minimum};
use crate::spark::plan::failure::{Failure, FailureKind, NoPlan};
use crate::spark::plan::rules::input::RuleInput;
use crate::spark::plan::rules::share::SharePerCore;
use crate::spark::settings::{Key, MaxSizeFrom};
use crate::support::text::compared_sizes;

pub fn formula(rule: &RuleInput, maximum: MaxSizeFrom) -> Result<CombineFormula, NoPlan> {
    let (sparks_maximum, source) = maximum_set_by_spark(rule, maximum)?;
    let mut formula = CombineFormula {
        max_size: sparks_maximum,
        source,
        per_node: minimum(rule.settings.number(Key::MinPerNode)?, sparks_maximum),
        per_rack: minimum(rule.settings.number(Key::MinPerRack)?, sparks_maximum),
    };
    if sparks_maximum == 0 {
        formula.max_size = rule.settings.number(Key::SplitMax)?;
        formula.source = MaxSize::SplitMax;
    }

    let per_node = formula.per_node.size;
    let per_rack = formula.per_rack.size;
    if formula.max_size != 0 {
        for (key, size) in [(Key::MinPerNode, per_node), (Key::MinPerRack, per_rack)] {
            if size != 0 && size > formula.max_size {
                return Err(too_large(key, size, "maximum split size", formula.max_size));
            }
        }
    }
    if per_rack != 0 && per_node > per_rack {
        return Err(too_large(
            Key::MinPerNode,
            per_node,
            "minimum per rack",
            per_rack,
        ));
    }
    Ok(formula)
}

/// 0 where Spark sets none, and so leaves it to Hadoop's own key.
fn maximum_set_by_spark(rule: &RuleInput, maximum: MaxSizeFrom) -> Result<(i64, MaxSize), NoPlan> {
    let settings = rule.settings;
    match maximum {
        MaxSizeFrom::MinPartitions => {
            let min_partitions = settings.min_partitions()?;
            let divisor = if min_partitions == 0 {
                1
            } else {
                min_partitions
            };
            let size = (rule.inputs.bytes as f64 / divisor as f64).ceil() as i64;
            Ok((size, MaxSize::ByMinPartitions(min_partitions)))
        }
        MaxSizeFrom::SharePerCore => {
            let tasks = settings.parallelism()?.max(settings.min_partitions()?);
            let share = SharePerCore::of(rule, Key::FilesMaxBytes, Key::FilesOpenCost, tasks)?;
            Ok((share.size(), MaxSize::PerCore(share)))
        }
        MaxSizeFrom::SplitMax => Ok((0, MaxSize::SplitMax)),
    }
}

/// Spark lowers a minimum that is above its maximum. Lowered to 0 it counts as unset, so Hadoop reads the key again.
fn minimum(given: i64, sparks_maximum: i64) -> Minimum {
    if sparks_maximum != 0 && sparks_maximum < given {
        Minimum {
            size: sparks_maximum,
            is_lowered: given != 0,
        }
    } else {
        Minimum {
            size: given,
            is_lowered: false,
        }
    }
}

fn too_large(key: Key, size: i64, limit_name: &str, limit: i64) -> NoPlan {
    let (size, limit) = if limit < 0 {
        (size.to_string(), limit.to_string())
    } else {
        compared_sizes(size as u64, limit as u64)
    };
    let place = if key == Key::MinPerNode {
        "node"
    } else {
        "rack"
    };
    let failure = Failure::new(
        FailureKind::MinimumAboveMaximum,
        format!("the minimum per {place}, {size}, is larger than the {limit_name}, {limit}"),
        format!("Lower or drop --conf {}.", key.full_name()),
    );
    failure.mended_by(key).in_spark()
}
