//! What each step of `textFile` did.

use super::narrator::{Caption, Narrator};
use crate::plan::{Chunk, CutFormula, CutRule, Decision, KeptWhole};
use crate::text::{exact_size, size};

pub fn caption(narrator: &Narrator, formula: &CutFormula) -> Caption {
    let position = narrator.position;
    let (Some(step), Some(chunk)) = (position.step(), position.chunk()) else {
        return Caption::new(
            "textFile lays a ruler along each file and marks off one chunk after another. Each chunk is a partition.",
            "It never joins files, so even the smallest has a partition of its own. The last chunk of a file may be up \
             to 1.1 times the size, which spares a tiny partition.",
        );
    };
    let Decision::Cut(rule) = step.decision else {
        return narrator.dropped(step);
    };
    let plan = position.plan;
    let path = narrator.path(chunk);
    let partition = step.made_before;
    let split_size = formula.split_size(plan.placement.block_size_of(plan.file(chunk)));
    let left = plan.inputs.sizes[chunk.input] - chunk.offset;
    let measured = if chunk.offset == 0 {
        format!("{path} is {}", measure(left, split_size))
    } else {
        format!("What is left of {path} is {}", measure(left, split_size))
    };
    match rule {
        CutRule::Cut => Caption::new(
            format!(
                "{measured}. That is more than 1.1, so the next {} become P{partition}.",
                size(chunk.length)
            ),
            "A chunk can end in the middle of a line. Its task reads on to the end of that line.",
        ),
        CutRule::Rest => Caption::new(
            format!("{measured}. That is not more than 1.1, so all of it becomes P{partition}."),
            lesson_of_rest(chunk, split_size),
        ),
        CutRule::KeptWhole => Caption::new(
            format!(
                "{path} cannot be split, so all {} become P{partition}.",
                size(left)
            ),
            lesson_of_whole_file(plan.kept_whole(chunk.input)),
        ),
        CutRule::Empty => Caption::new(
            format!("{path} is empty, and still becomes P{partition}."),
            "With spark.hadoopRDD.ignoreEmptySplits on, Spark would drop it.",
        ),
    }
}

/// `300 MiB, or 2.34 chunks`. Just past 1.1, rounding must not hide which side it is on.
fn measure(left: u64, split_size: u64) -> String {
    let ratio = left as f64 / split_size as f64;
    if ratio > 1.1 && ratio < 1.105 {
        format!("{}, or just over 1.1 chunks", exact_size(left))
    } else if ratio < 0.005 {
        format!("{}, or less than 0.01 chunks", size(left))
    } else {
        format!("{}, or {ratio:.2} chunks", size(left))
    }
}

fn lesson_of_rest(chunk: Chunk, split_size: u64) -> String {
    if chunk.length > split_size {
        format!(
            "Why past the size? Hadoop allows a tenth more, rather than make a partition of just {}.",
            size(chunk.length - split_size)
        )
    } else if chunk.offset == 0 {
        "textFile never joins files, so a small file is a small partition.".to_owned()
    } else {
        "The end of a file is never joined to the next file.".to_owned()
    }
}

fn lesson_of_whole_file(reason: Option<KeptWhole>) -> String {
    match reason {
        Some(KeptWhole::ByCodec(codec)) => format!(
            "A {} file can be read only from its start, so one task reads it all.",
            codec.name()
        ),
        _ => String::new(),
    }
}
