//! Why no setting reaches a goal, and what would.

use std::cmp::Ordering;

use crate::plan::Plan;
use crate::settings::Reader;
use crate::text::counted;

/// `plan` is the nearest that was found, and `side` says whether it has too few partitions or too many.
pub fn explain(plan: &Plan, side: Ordering, wanted: u64) -> String {
    let (reader, inputs, count) = (plan.reader, &plan.inputs, plan.partition_count());
    let (name, files) = (
        reader.name(),
        inputs.sizes.iter().filter(|&&size| size > 0).count(),
    );
    let uncuttable = inputs
        .sized()
        .filter(|&(input, size)| size > 0 && plan.kept_whole(input).is_some())
        .count();
    let repartition =
        format!("repartition({wanted}) after reading gives any count, at the cost of a shuffle");
    let file_count = counted(files as u64, "file");
    match side {
        _ if files == 0 => {
            "No file with bytes in it is read, so no setting changes the count.".to_owned()
        }
        Ordering::Greater if reader == Reader::TextFile && count <= inputs.files.len() => {
            format!(
                "textFile never joins files, and it reads {file_count}. wholeTextFiles, combineText and read.text do join them; \
             or compact the files, or call coalesce({wanted})."
            )
        }
        Ordering::Greater if count == 1 => {
            format!("All the data, {file_count}, is smaller than that.")
        }
        Ordering::Less
            if reader.keeps_files_whole() && (wanted > files as u64 || count >= files) =>
        {
            format!(
                "{name} never cuts a file, and it reads {file_count}. textFile and read.text cut files, and {repartition}."
            )
        }
        Ordering::Less
            if matches!(
                plan.all_kept_whole(),
                Some(crate::plan::KeptWhole::ByOption(_))
            ) =>
        {
            format!(
                "An option keeps files whole, and {name} reads {file_count}. Drop the option, or else {repartition}."
            )
        }
        Ordering::Less
            if uncuttable > 0 && !reader.is_columnar() && !reader.keeps_files_whole() =>
        {
            format!(
                "{} cannot be cut. Store the data as .bz2, which can, or unpacked; or else {repartition}.",
                counted(uncuttable as u64, "compressed file")
            )
        }
        Ordering::Less if wanted > inputs.bytes => {
            format!(
                "There are only {} to share out; {repartition}.",
                counted(inputs.bytes, "byte")
            )
        }
        _ => format!(
            "With these file sizes {name} steps past that. Another reader steps differently, and {repartition}."
        ),
    }
}
