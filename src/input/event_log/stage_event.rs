//! What a stage is for, from the event that submits it.

use std::sync::Arc;

use anyhow::Result;

use super::field::Field;
use super::lineage::{self, Rdd};
use super::log::{Stage, StageKind, StageTotals};
use crate::support::output::{is_secret_name, without_secrets};

pub static STAGE: Field = Field::named("Stage ID");
static CALL_SITE: Field = Field::named("Stage Name");
static TASK_COUNT: Field = Field::named("Number of Tasks");
static QUERY: Field = Field::named("spark.sql.execution.id");
static DESCRIPTION: Field = Field::named("spark.job.description");
static SUBMITTED: Field = Field::named("Submission Time");
static RDDS: Field = Field::named("RDD Info");

/// How `HadoopFSUtils.parallelListLeafFiles` describes its job.
const LISTING: &str = "Listing leaf files and directories for ";
/// The methods that open a DataFrame. They run a job outside any query only to find its schema.
const OPENING_METHODS: [&str; 9] = [
    "load",
    "csv",
    "json",
    "xml",
    "parquet",
    "orc",
    "table",
    "createTable",
    "sql",
];
/// The call sites of PySpark's jobs, which name no line of the user's.
const REFLECTION: [&str; 4] = [
    "$anonfun$",
    "AccessorImpl.java",
    "HandleAccessor.java",
    "<unknown>",
];
/// A description can be a whole query, or a notebook's cell.
const LONGEST_LABEL: usize = 60;

/// `cores` are those alive now.
pub fn stage_of(line: &[u8], cores: Option<u32>) -> Result<Stage> {
    let rdds: Vec<Rdd> = RDDS.required(line)?;
    let inputs = lineage::inputs_of(&rdds);
    let query = QUERY.optional::<&str>(line)?;
    let call_site: String = CALL_SITE.optional(line)?.unwrap_or_default();
    let description = DESCRIPTION.optional::<Option<String>>(line)?.flatten();
    let listing = description.as_deref().and_then(listing_in);

    let method = call_site.split(" at ").next().unwrap_or_default();
    let reads_files = inputs.iter().any(|input| input.is_known_reader);
    let is_inference = query.is_none()
        && OPENING_METHODS.contains(&method)
        && (reads_files || rdds.iter().any(Rdd::is_parallelized));
    let description = description.filter(|_| listing.is_none());
    Ok(Stage {
        id: STAGE.required(line)?,
        kind: match listing {
            Some(listing) => listing,
            None if is_inference => StageKind::Inference,
            None => StageKind::Other,
        },
        query: query.and_then(|id| id.parse().ok()),
        description: label(&description.unwrap_or(call_site)),
        submitted: SUBMITTED.moment(line).unwrap_or(0),
        cores,
        inputs,
        uses_cache: rdds.iter().any(Rdd::is_cached),
        task_count: TASK_COUNT.optional(line)?.unwrap_or(0),
        totals: StageTotals::default(),
        tasks: vec![],
    })
}

/// From `Listing leaf files and directories for 40 paths:<br/>file:/a/day=1, ...`.
fn listing_in(description: &str) -> Option<StageKind> {
    let (count, rest) = description.strip_prefix(LISTING)?.split_once(' ')?;
    let (_, first) = rest.split_once("<br/>").unwrap_or_default();
    Some(StageKind::Listing {
        paths: count.parse().ok()?,
        first: first.trim_end_matches(", ...").to_owned(),
    })
}

/// The start of a text that the job chose, on one line. `None` if it says nothing, or could give a secret its value.
pub fn label(text: &str) -> Option<Arc<str>> {
    let words: Vec<&str> = text.split_whitespace().take(LONGEST_LABEL).collect();
    let whole = words.join(" ");
    let whole = without_secrets(&whole);
    let mut label: String = whole.chars().take(LONGEST_LABEL).collect();
    if label.len() < whole.len() {
        label.push('…');
    }
    let is_reflection = REFLECTION.iter().any(|sign| label.contains(sign));
    let may_hold_secret = is_secret_name(&label) && label.contains(['=', ':', '\'', '"']);
    (!label.is_empty() && !is_reflection && !may_hold_secret).then(|| label.into())
}
