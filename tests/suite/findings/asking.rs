//! Runs `plan` and looks at its findings.

use std::fmt::Write;

use serde_json::Value;

use crate::support::{Scratch, items};

/// The findings of every plan of one call.
#[derive(Debug)]
pub struct Findings(pub Vec<Value>);

pub fn findings(scratch: &Scratch, arguments: &str) -> Findings {
    let answer = scratch.plan(arguments);
    let plans = items(&answer["plans"]).iter();
    Findings(
        plans
            .flat_map(|plan| items(&plan["findings"]))
            .cloned()
            .collect(),
    )
}

pub fn message(finding: &Value) -> &str {
    finding["message"].as_str().unwrap()
}

impl Findings {
    /// Asserts that one has this severity and kind, and these words in its message.
    #[track_caller]
    pub fn has(&self, severity: &str, kind: &str, words: &str) -> &Self {
        let is_it = |finding: &Value| {
            finding["severity"] == severity
                && finding["kind"] == kind
                && message(finding).contains(words)
        };
        assert!(
            self.0.iter().any(is_it),
            "no {severity} {kind} says \"{words}\": {self:#?}"
        );
        self
    }

    #[track_caller]
    pub fn lacks(&self, kind: &str) -> &Self {
        assert!(
            self.0.iter().all(|finding| finding["kind"] != kind),
            "{kind} is in {self:#?}"
        );
        self
    }

    #[track_caller]
    pub fn never_says(&self, words: &str) -> &Self {
        for finding in &self.0 {
            let text = message(finding).to_lowercase();
            assert!(
                !text.contains(&words.to_lowercase()),
                "\"{words}\" is in {finding}"
            );
        }
        self
    }

    #[track_caller]
    pub fn are_all_info(&self) -> &Self {
        for finding in &self.0 {
            assert_eq!(finding["severity"], "info", "{finding}");
        }
        self
    }
}

/// Two folders, `data/odd` and `data/clean`, that differ in one file.
pub fn beside_a_clean_folder(name: &str, size: u64) -> Scratch {
    let odd_file = format!("odd/{name}");
    Scratch::with(&[("odd/a.txt", 10), (&odd_file, size), ("clean/a.txt", 10)])
}

/// With the file `listing`, as `hadoop fs -ls -R` prints these files.
pub fn with_listing(root: &str, files: &[(&str, u64)]) -> Scratch {
    let mut text = String::new();
    for (name, size) in files {
        writeln!(
            text,
            "-rw-rw-rw-   1 etl etl {size} 2026-01-01 00:00 {root}/{name}"
        )
        .unwrap();
    }
    let scratch = Scratch::new();
    scratch.write("listing", text);
    scratch
}
