//! Looks for the odd orders that would hide keys from a divided listing.
//!
//! Ranges of keys are complete only where a store lists in the order of UTF-8 bytes, and servers that speak S3's
//! protocol need not. Most other orders show in the ranges' own pages, since the last range runs on to the store's end.
//! Two can put keys where no range looks, so each is asked about where a listing is divided:
//!
//! - with letter case ignored, `PART-5` lies among the ranges `part-1` to `part-9`;
//! - folder by folder, `logs-old/` comes after `logs/`, though its bytes say that it has been listed already.

use std::collections::HashSet;

use super::found::Found;
use super::key_range::LATE_CHARACTER;
use crate::input::stores::{KeyPage, PageQuery};

/// One request that tests the order.
pub struct Probe {
    pub query: PageQuery,
    subject: Subject,
}

enum Subject {
    /// The query starts at this name with one letter in the other case.
    LetterCase { name: String },
    /// The query is for the names that start as a folder's does.
    Namesakes,
}

#[derive(Default)]
pub struct OrderCheck {
    has_asked_about_case: bool,
    folders_asked_about: HashSet<String>,
    /// Keys and prefixes that the probes saw, and that the ranges must therefore find.
    must_be_found: Vec<String>,
}

impl OrderCheck {
    /// What has yet to be asked, if the listing of `query` is divided after the name `last`.
    pub fn probes_at(&mut self, query: &PageQuery, last: &str) -> Vec<Probe> {
        let mut probes = vec![];
        let past_the_prefix = last
            .char_indices()
            .skip_while(|&(at, _)| at < query.prefix.len());
        for (at, character) in past_the_prefix {
            let stem = &last[..at];
            if character == '/' && self.folders_asked_about.insert(stem.to_owned()) {
                probes.push(Probe::of_namesakes(stem));
            } else if character.is_ascii_alphabetic() && !self.has_asked_about_case {
                self.has_asked_about_case = true;
                probes.push(Probe::of_letter_case(query, last, stem, character));
            }
        }
        probes
    }

    /// Whether the answer to a probe is as the order of bytes has it, as far as can be told yet.
    pub fn accepts(&mut self, probe: &Probe, page: &KeyPage) -> bool {
        if !page.is_in_order_from(&probe.query.after) {
            return false;
        }
        match &probe.subject {
            Subject::LetterCase { name } => {
                let has_passed_it = page.names().any(|other| other > name.as_str());
                let is_still_to_come = page.next_token.is_some() && !has_passed_it;
                *name < probe.query.after
                    || is_still_to_come
                    || page.names().any(|other| other == name)
            }
            Subject::Namesakes => {
                let folder = format!("{}/", probe.query.prefix);
                let earlier = page.names().filter(|name| *name < folder.as_str());
                self.must_be_found.extend(earlier.map(str::to_owned));
                true
            }
        }
    }

    /// Whether the ranges found all that the probes saw. `found` is sorted.
    pub fn is_borne_out_by(&self, found: &Found) -> bool {
        let mut names = self.must_be_found.iter();
        names.all(|name| found.has_path_that_starts_with(&format!("/{name}")))
    }
}

impl Probe {
    /// By bytes, `name` comes after this query's start if its letter is small, and before it if it is a capital. With
    /// case ignored, it is the other way round.
    fn of_letter_case(query: &PageQuery, name: &str, stem: &str, letter: char) -> Self {
        let after = if letter.is_ascii_lowercase() {
            format!("{stem}{}{LATE_CHARACTER}", letter.to_ascii_uppercase())
        } else {
            format!("{stem}{}", letter.to_ascii_lowercase())
        };
        Self {
            query: PageQuery {
                after,
                token: None,
                ..query.clone()
            },
            subject: Subject::LetterCase {
                name: name.to_owned(),
            },
        }
    }

    fn of_namesakes(folder: &str) -> Self {
        Self {
            query: PageQuery {
                prefix: folder.to_owned(),
                by_folder: true,
                ..PageQuery::default()
            },
            subject: Subject::Namesakes,
        }
    }
}
