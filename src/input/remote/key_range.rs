//! Divides the keys that are still to be listed into ranges that can be listed at once.
//!
//! A store gives one page after another, and says nothing of what lies ahead. So the page at hand is taken for a
//! sample. After `part-00000` to `part-00999`, the ranges are the rest of `part-00`, then `part-01` to `part-09`, and
//! all that comes later. The ranges leave no gap and never overlap, so a bad guess costs one request and no key.
//! That holds on a store that lists in the order of UTF-8 bytes, which `order_check` sees to.

use std::fmt;

use crate::input::stores::{KeyPage, PageQuery};

/// It sorts after nearly every character, and every store takes it in a request.
pub const LATE_CHARACTER: char = '\u{fffd}';

#[derive(Clone, Debug, Default)]
pub struct KeyRange {
    pub query: PageQuery,
    /// The least key that belongs here. A store can only start after a key, so it may give a few earlier ones.
    from: String,
    /// The last key that it gave, for an error to name.
    reached: String,
}

impl fmt::Display for KeyRange {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.reached.is_empty() {
            let start = self.from.as_str().max(&self.query.prefix);
            write!(formatter, "the page from the key {start}")
        } else {
            write!(formatter, "the page after the key {}", self.reached)
        }
    }
}

/// The names at both ends of a page that has another after it.
#[derive(Clone, Copy)]
struct Sample<'a> {
    first: &'a str,
    last: &'a str,
}

impl<'a> Sample<'a> {
    /// `None` for a page that is empty.
    fn of(page: &'a KeyPage) -> Option<Self> {
        Some(Self {
            first: page.names().min()?,
            last: page.names().max()?,
        })
    }
}

impl KeyRange {
    pub fn of(prefix: String, by_folder: bool) -> Self {
        Self {
            query: PageQuery {
                prefix,
                by_folder,
                ..PageQuery::default()
            },
            ..Self::default()
        }
    }

    /// Whether a listed key or subfolder lies within this range.
    pub fn holds(&self, key: &str) -> bool {
        key.starts_with(&self.query.prefix) && *key > *self.query.after && *key >= *self.from
    }

    /// Whether the page follows on from the last one, in the order of bytes.
    pub fn goes_on_in_order(&self, page: &KeyPage) -> bool {
        page.is_in_order_from(self.reached.as_str().max(&self.query.after))
    }

    /// What is left after a page, as one range and at most `most_new` more.
    pub fn rest_after(mut self, page: &KeyPage, token: String, most_new: usize) -> Vec<Self> {
        let mut ranges = vec![];
        if let Some(sample) = Sample::of(page) {
            ranges = self.divide(sample, most_new);
            sample.last.clone_into(&mut self.reached);
        }
        self.query.token = ranges.is_empty().then_some(token);
        ranges.push(self);
        ranges
    }

    fn divide(&mut self, sample: Sample, most_new: usize) -> Vec<Self> {
        let mut ranges = vec![];
        if self.query.token.is_none()
            && !self.from.is_empty()
            && let Some(at) = self.place_of_jump(sample)
        {
            self.divide_at(sample.last, at, most_new, &mut ranges);
        }
        if let Some((at, character)) = self.last_shared_character(sample) {
            // A digit is probably part of a counter. A letter may be part of a fixed word, so it gets only one new range.
            let mut room = most_new - ranges.len();
            if !character.is_ascii_digit() {
                room = room.min(1);
            }
            self.divide_at(sample.last, at, room, &mut ranges);
        }
        ranges
    }

    /// Where the first key found differs from the keys before this range. Names are known to vary there.
    fn place_of_jump(&self, sample: Sample) -> Option<usize> {
        let at = shared_start(&self.from, sample.first).len();
        let character = sample.last.get(at..)?.chars().next()?;
        (at >= self.query.prefix.len() && character.is_alphanumeric()).then_some(at)
    }

    /// The last letter or digit that the whole page shares, with its place. Each other value may hold as many keys.
    fn last_shared_character(&self, sample: Sample) -> Option<(usize, char)> {
        let mut characters = shared_start(sample.first, sample.last).char_indices();
        let (at, character) = characters.rfind(|(_, character)| character.is_alphanumeric())?;
        (at >= self.query.prefix.len()).then_some((at, character))
    }

    /// Keeps the keys that are like `last` up to and with the character at `at`, and adds ranges for the later ones.
    fn divide_at(&mut self, last: &str, at: usize, most_new: usize, ranges: &mut Vec<Self>) {
        let (stem, rest) = last.split_at(at);
        let Some(own) = rest.chars().next() else {
            return;
        };
        if most_new == 0 {
            return;
        }
        let mut highest = own;
        for sibling in (own..=end_of_its_kind(own)).skip(1).take(most_new - 1) {
            ranges.push(Self::of(format!("{stem}{sibling}"), self.query.by_folder));
            highest = sibling;
        }
        let next = (highest..)
            .nth(1)
            .expect("a letter is not the last character");
        let mut later = Self::of(self.query.prefix.clone(), self.query.by_folder);
        later.from = format!("{stem}{next}");
        // The range must not start before `last`, or the same keys could be listed for ever.
        later.query.after = format!("{stem}{highest}{LATE_CHARACTER}").max(last.to_owned());
        ranges.push(later);
        self.query.prefix = format!("{stem}{own}");
        last.clone_into(&mut self.query.after);
    }
}

fn end_of_its_kind(character: char) -> char {
    match character {
        '0'..='9' => '9',
        'A'..='Z' => 'Z',
        'a'..='z' => 'z',
        other => other,
    }
}

fn shared_start<'a>(one: &'a str, other: &str) -> &'a str {
    let pairs = one.chars().zip(other.chars());
    let shared = pairs.take_while(|(one, other)| one == other);
    &one[..shared.map(|(character, _)| character.len_utf8()).sum()]
}
