//! Long clauses: an `IN` list or a chain of `OR`s may take at most 1.5 times as long as a short one.

use crate::fixtures;
use crate::measure::{paired, run, splitscope};

const FOLDERS: u64 = 50_000;
const MANY_VALUES: u64 = 10_000;
const FEW_VALUES: u64 = 3;

pub fn measure() {
    let folder = fixtures::keyed(FOLDERS);
    let plan =
        |clause: &str| run(splitscope("plan --api read.text", &folder).args(["--where", clause]));
    for (name, start, separator, end) in [
        ("an IN list", "k IN (", ",", ")"),
        ("a chain of ORs", "k=", " OR k=", ""),
    ] {
        // Linux takes at most 128 KiB in one argument.
        let clause = |count: u64| {
            let values = (0..count).map(|number| (number * (FOLDERS / count)).to_string());
            format!("{start}{}{end}", values.collect::<Vec<_>>().join(separator))
        };
        let (long, short) = (clause(MANY_VALUES), clause(FEW_VALUES));
        paired(
            &format!("{name} of 10,000 values, 50,000 folders"),
            "one of 3 values",
            || plan(&long),
            || plan(&short),
        );
    }
}
