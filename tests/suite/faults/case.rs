//! A call of splitscope, its input, and what must be true of the answer.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};

use regex::RegexBuilder;
use serde_json::Value;

use crate::support::{Run, Scratch, items};

/// The end of a valid Parquet file with no rows, so that a sparse file does not look damaged.
const PARQUET_FOOTER: &[u8] = b"\x15\x04\x19,5\x00\x18\x06schema\x15\x02\x00\x15\x0c%\x02\x18\x05\
    value%\x00L\x1c\x00\x00\x00\x16\x00\x19\x0c\x00(\x00\x00\x00PAR1";

type Claim = Box<dyn Fn(&Value) -> bool>;

pub struct Case {
    right: &'static str,
    command: String,
    scratch: Scratch,
    statuses: Vec<i32>,
    count: Option<u64>,
    claim: Option<Claim>,
    says: Option<&'static str>,
    never_says: Option<&'static str>,
    refusal: Option<&'static str>,
}

impl Case {
    /// `right` is the right behaviour. The command must exit with 0, unless `exits` says otherwise.
    pub fn new(right: &'static str, command: impl Into<String>) -> Self {
        Self {
            right,
            command: command.into(),
            scratch: Scratch::new(),
            statuses: vec![0],
            count: None,
            claim: None,
            says: None,
            never_says: None,
            refusal: None,
        }
    }

    /// Adds a sparse file.
    pub fn file(self, name: &str, size: u64) -> Self {
        self.scratch.file(name, size);
        let path = self.scratch.path(name);
        if path.extension().is_some_and(|suffix| suffix == "parquet") {
            let mut file = File::options().write(true).open(path).unwrap();
            file.write_all(b"PAR1").unwrap();
            let footer_start = size - PARQUET_FOOTER.len() as u64;
            file.seek(SeekFrom::Start(footer_start)).unwrap();
            file.write_all(PARQUET_FOOTER).unwrap();
        }
        self
    }

    /// Adds a text file, in which `$DATA` stands for the full path of the folder `data`.
    pub fn text(self, name: &str, text: &str) -> Self {
        let data = self.scratch.path("data");
        let text = text.replace("$DATA", data.to_str().unwrap());
        self.scratch.write(name, text);
        self
    }

    /// Adds the file `listing`.
    pub fn listing(self, text: &str) -> Self {
        self.text("listing", text)
    }

    /// Adds the files that several cases share.
    pub fn with(self, add_files: impl FnOnce(Self) -> Self) -> Self {
        add_files(self)
    }

    /// The exit status must be one of these.
    pub fn exits(mut self, statuses: &[i32]) -> Self {
        self.statuses = statuses.to_vec();
        self
    }

    /// The first plan must have this many partitions.
    pub fn partitions(mut self, count: u64) -> Self {
        self.count = Some(count);
        self
    }

    /// The claim must be true of the JSON output.
    pub fn holds(mut self, claim: impl Fn(&Value) -> bool + 'static) -> Self {
        self.claim = Some(Box::new(claim));
        self
    }

    /// A finding above `info` must name the cause.
    pub fn warns_of(self, cause: &'static str) -> Self {
        self.holds(move |answer| {
            items(&answer["plans"][0]["findings"])
                .iter()
                .filter(|finding| finding["severity"] != "info")
                .any(|finding| matches(cause, finding["message"].as_str().unwrap()))
        })
    }

    /// An assumption must name the subject.
    pub fn assumes(self, subject: &'static str) -> Self {
        self.holds(move |answer| matches(subject, &answer["assumed"].to_string()))
    }

    pub fn says(mut self, pattern: &'static str) -> Self {
        self.says = Some(pattern);
        self
    }

    pub fn never_says(mut self, pattern: &'static str) -> Self {
        self.never_says = Some(pattern);
        self
    }

    /// To exit with 2 and say this is right too.
    pub fn or_refuses(mut self, pattern: &'static str) -> Self {
        self.refusal = Some(pattern);
        self
    }

    fn run(&self) -> Run {
        if self.count.is_some() || self.claim.is_some() {
            return self.scratch.run(&format!("{} --format json", self.command));
        }
        self.scratch.run(&self.command)
    }

    fn judge(&self, run: &Run) -> Result<(), String> {
        let said = format!("{}{}", run.stdout, run.stderr);
        if run.status == 2 && self.refusal.is_some_and(|pattern| matches(pattern, &said)) {
            return Ok(());
        }
        if !self.statuses.contains(&run.status) {
            return Err(format!("exits {}, not {:?}", run.status, self.statuses));
        }
        if let Some(count) = self.count {
            let made = &run.json()["plans"][0]["partition_count"];
            if *made != count {
                return Err(format!("makes {made} partitions, not {count}"));
            }
        }
        if self.claim.as_ref().is_some_and(|claim| !claim(&run.json())) {
            return Err("gives JSON of which the claim is false".into());
        }
        if let Some(pattern) = self.says
            && !matches(pattern, &said)
        {
            return Err(format!("does not say /{pattern}/"));
        }
        if let Some(pattern) = self.never_says
            && matches(pattern, &said)
        {
            return Err(format!("says /{pattern}/"));
        }
        Ok(())
    }
}

/// Patterns are regular expressions, in any letter case.
fn matches(pattern: &str, text: &str) -> bool {
    let regex = RegexBuilder::new(pattern).case_insensitive(true).build();
    regex.unwrap().is_match(text)
}

/// Runs every case, and then fails with all that are wrong.
#[track_caller]
pub fn check(cases: &[Case]) {
    let mut wrong = Vec::new();
    for case in cases {
        let run = case.run();
        if let Err(problem) = case.judge(&run) {
            wrong.push(format!(
                "{}\n  `splitscope {}` {problem}\n  {:.600}{}",
                case.right, case.command, run.stdout, run.stderr
            ));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n\n"));
}
