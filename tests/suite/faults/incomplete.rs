//! A listing with entries missing is refused, and one that is only decorated is read.

use super::case::{Case, check};
use super::inputs::{GIB, TEXT_FILE, hadoop_ls, s3_ls};

const EXPIRED: &str = "aws: [ERROR]: An error occurred (ExpiredToken) when calling it";
const DROPPED: &str = "*** WARNING: max output size exceeded, skipping output. ***";
const DENIED: &str = "\
ls: Permission denied: user=etl, access=READ_EXECUTE, inode=\"/t/day=1\":ops:ops:drwx------
drwx------   - ops ops 0 2026-01-01 00:00 /t/day=1
drwxr-xr-x   - etl etl 0 2026-01-01 00:00 /t/day=2
-rw-rw-rw-   1 etl etl       1000 2026-01-01 00:00 /t/day=2/b.csv
";

#[test]
fn an_incomplete_listing_is_refused_with_its_line() {
    let first = s3_ls(&[("a.csv", GIB)]);
    let second = s3_ls(&[("b.csv", GIB)]);
    let after_grep = hadoop_ls("/d", &[("a.csv.gz", GIB), ("b.csv.gz", GIB)])
        .replace("gz", "\x1b[01;31m\x1b[Kgz\x1b[m\x1b[K");
    check(&[
        Case::new("AWS CLI 2 broke off", TEXT_FILE)
            .listing(&format!("{first}\n{EXPIRED}\n"))
            .exits(&[2])
            .says("line 3"),
        Case::new("A notebook dropped lines", TEXT_FILE)
            .listing(&format!("{first}{DROPPED}\n{second}"))
            .exits(&[2])
            .says("line 2"),
        Case::new(
            "A folder could not be listed",
            "plan --listing listing --api read.csv --cores 2",
        )
        .listing(DENIED)
        .exits(&[2])
        .says("denied|day=1"),
        Case::new("Colour inside a line is not part of the name", TEXT_FILE)
            .listing(&after_grep)
            .partitions(2),
    ]);
}
