//! A clause that does less, or more, than was meant.

use super::asking::{Findings, findings};
use crate::support::Scratch;

fn under(clause: &str, flags: &str) -> Findings {
    let scratch = Scratch::with(&[("day=1/region=eu/a.csv", 9), ("day=2/region=us/b.csv", 9)]);
    findings(
        &scratch,
        &format!("data --api read.csv --where \"{clause}\" {flags}"),
    )
}

#[test]
fn pruned_files_are_not_lost_data() {
    for clause in ["day = 1", "day > 0", "day = 1 AND id = 5"] {
        let found = under(clause, "");
        assert!(found.0.is_empty(), "{clause}: {found:#?}");
    }
}

#[test]
fn a_clause_on_data_columns_prunes_nothing() {
    let kind = "filter_prunes_nothing";
    under("id = 5", "").has("info", kind, "no key of the folders (day and region)");
    under("day = 1 OR id = 5", "").has("info", kind, "every folder can hold rows that pass");
    under("id = 5", "--recursive")
        .has("info", kind, "no key=value folders")
        .are_all_info();
    under("day = 1", "--recursive").has("warning", "key_columns_lost", "--where fails the job");
}

#[test]
fn a_name_that_is_nearly_a_key() {
    let kind = "filter_misspelt_key";
    under("reigon = 'eu'", "")
        .has("warning", kind, "Did you mean region?")
        .lacks("filter_prunes_nothing");
    under("day = 1 AND regoin = 'eu'", "").has("warning", kind, "regoin");
    under("REGION = 'eu'", "").lacks(kind);
    under("reason = 'eu'", "").lacks(kind);
}

#[test]
fn a_clause_that_keeps_no_row() {
    let kind = "filter_keeps_no_row";
    under("day = 3", "")
        .has(
            "warning",
            kind,
            "rules out every key=value folder (2 folders)",
        )
        .lacks("schema_assumed");
    under("1 = 2", "")
        .has("warning", kind, "false or null for every row")
        .lacks("schema_assumed");
}
