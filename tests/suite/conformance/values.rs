//! Replays the values and types that Spark gave to calls with constant arguments, as `tests/conformance/values` records them.

use std::collections::BTreeMap;
use std::fs;

use regex::Regex;
use serde::Deserialize;
use splitscope::spark::settings::{Moment, SetBy, Settings, SparkVersion};
use splitscope::spark::sql::{Clause, FilterError, Predicate, bind, function_names};

use crate::project_file;

/// Many arguments are odd on purpose, and splitscope may refuse those.
const MOST_REFUSED: f64 = 0.06;

#[derive(Deserialize)]
struct Case {
    spark: String,
    conf: BTreeMap<String, String>,
    now: String,
    /// It is true in Spark, unless there is an error.
    #[serde(rename = "where")]
    clause: String,
    error: Option<String>,
}

impl Case {
    /// `None` where splitscope refuses it.
    fn agrees(&self) -> Option<bool> {
        let mut settings = Settings::new(SparkVersion::parse(&self.spark).unwrap(), 2);
        settings.now = Moment::parse(&self.now).unwrap();
        for (name, value) in &self.conf {
            settings.set_conf(name, value, SetBy::Conf);
        }
        let clause = Clause::parse(&self.clause).unwrap();
        match bind(clause.expression(), &[], &settings.sql_rules().unwrap()) {
            Ok(Predicate::Constant(is_true)) => Some(is_true && self.error.is_none()),
            Err(FilterError::SparkFails(_)) => Some(self.error.is_some()),
            _ => None,
        }
    }
}

/// The clauses that have a value in Spark, and the same one here.
fn replay(file: &str) -> String {
    let path = project_file("tests/conformance/recorded/values").join(file);
    let recorded = fs::read_to_string(path).unwrap();
    let (mut agreed, mut refused, mut wrong) = (String::new(), 0, vec![]);
    for line in recorded.lines() {
        let case: Case = serde_json::from_str(line).unwrap();
        match case.agrees() {
            None => refused += 1,
            Some(false) => wrong.push(line),
            Some(true) if case.error.is_none() => agreed += &case.clause,
            Some(true) => {}
        }
    }
    let cases = recorded.lines().count();
    assert!(cases > 1_000, "{file} has only {cases} cases");
    assert!(wrong.is_empty(), "these differ:\n{}", wrong.join("\n"));
    assert!(
        f64::from(refused) <= MOST_REFUSED * cases as f64,
        "{refused} of {cases} are refused"
    );
    agreed
}

#[test]
fn functions_give_what_they_give_in_spark_3_5() {
    replay("3.5.jsonl");
}

/// `everyday.py` and `values` take their calls from one list, so neither can miss a function.
#[test]
fn every_function_gives_what_it_gives_in_spark_4_3() {
    let agreed = replay("4.3.jsonl");
    let call = Regex::new(r"(\w+)\(").unwrap();
    let called: Vec<&str> = call
        .captures_iter(&agreed)
        .map(|found| found.extract::<1>().1[0])
        .collect();
    let names = function_names().into_iter().flat_map(|(_, names)| names);
    let missing: Vec<&str> = names.filter(|name| !called.contains(name)).collect();
    assert!(
        missing.is_empty(),
        "tests/conformance/calls.py lacks {missing:?}"
    );
}
