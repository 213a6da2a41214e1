//! What to write instead of a function that splitscope does not evaluate.

use super::{function_names, unsupported};
use crate::spark::sql::error::FilterError;

const VALUES: &str = "list the keys that it selects with IN";

/// Names, with spaces between them, and the advice for those. Some are other databases', which Spark lacks too.
const INSTEAD: [(&str, &str); 13] = [
    ("current_timezone", "write the zone, as 'Europe/Oslo'"),
    (
        "current_user user session_user current_catalog current_database current_schema version",
        "write its value in quotes",
    ),
    (
        "current_time make_time to_time try_to_time time_trunc time_diff",
        "use hour, minute or date_format on a timestamp",
    ),
    ("to_number try_to_number", "use CAST or try_cast"),
    ("getdate sysdate", "use current_timestamp()"),
    ("today", "use current_date()"),
    ("strftime format_date format_datetime", "use date_format"),
    ("strptime date_parse parse_date str_to_date", "use to_date"),
    ("charindex strpos", "use instr"),
    ("iif iff", "use if"),
    ("time_bucket window", "use date_trunc"),
    (
        "named_struct struct",
        "compare each field, or use (a, b) IN ((1, 2))",
    ),
    ("xxhash64 md5 sha sha1 sha2", VALUES),
];

pub fn of_name(name: &str) -> FilterError {
    let mut known = INSTEAD.iter();
    let advice = match known.find(|(names, _)| names.split(' ').any(|one| one == name)) {
        Some((_, advice)) => (*advice).to_owned(),
        None => match nearest(name) {
            Some(near) => format!("did you mean {near}? If not, {VALUES}"),
            None => format!("write its result if that is constant, or {VALUES}"),
        },
    };
    unsupported(format!("{name} ({advice})"))
}

fn nearest(name: &str) -> Option<&'static str> {
    let mut names = function_names().into_iter().flat_map(|(_, names)| names);
    names.find(|known| name.len() > 5 && strsim::osa_distance(name, known) == 1)
}
