//! Finds the setting that a misspelt name was meant for.

use std::sync::LazyLock;

use strum::VariantArray;

use crate::spark::settings::{HADOOP_PREFIX, Home, Key};

/// A name may have one typing error for each so many characters, up to [`MOST_TYPOS`].
const CHARACTERS_PER_TYPO: usize = 6;
const MOST_TYPOS: usize = 3;

/// Real keys of Spark and Hadoop that are spelled almost as one of ours.
const LOOK_ALIKES: [&str; 2] = [
    "spark.sql.files.ignoreCorruptFiles",
    "spark.files.ignoreCorruptFiles",
];

/// A name of a setting, in lower case.
struct Spelling {
    key: Key,
    name: String,
    letters: LetterCounts,
}

/// Each Hadoop key is here with and without its prefix, since the typing error can be in either part.
static SPELLINGS: LazyLock<Vec<Spelling>> = LazyLock::new(|| {
    let mut spellings = vec![];
    for &key in Key::VARIANTS {
        if key.spec().home != Home::Flag {
            spellings.push(Spelling::new(key, &key.full_name()));
        }
        if key.spec().home == Home::Hadoop {
            spellings.push(Spelling::new(key, key.spec().name));
        }
    }
    spellings
});

impl Spelling {
    fn new(key: Key, name: &str) -> Self {
        let name = name.to_lowercase();
        Self {
            key,
            letters: LetterCounts::of(&name),
            name,
        }
    }
}

/// The key or option that a `--conf` name is nearly, or is the end of. `None` for a real key that we do not need.
pub(super) fn nearest_conf_key(name: &str) -> Option<Key> {
    let without_prefix = name.strip_prefix(HADOOP_PREFIX).unwrap_or(name);
    if LOOK_ALIKES.contains(&name) {
        return None;
    }
    let typed = without_prefix.to_lowercase();
    let nearest = nearest(&typed, |_| true);
    if nearest.is_some() || typed.starts_with("spark.") {
        return nearest;
    }
    key_that_ends_with(&typed)
}

pub(super) fn nearest_option(name: &str) -> Option<Key> {
    let typed = name.to_lowercase();
    // These are delta-rs's and SQL's names. Spark ignores them and reads the newest version, so they need a warning.
    let time_travel = Key::TIME_TRAVEL
        .into_iter()
        .find(|key| key.spec().name.to_lowercase() == format!("{typed}asof"));
    time_travel.or_else(|| nearest(&typed, |key| key.spec().home == Home::ReadOption))
}

fn nearest(typed: &str, is_candidate: impl Fn(Key) -> bool) -> Option<Key> {
    let mut allowed_typos = (typed.len() / CHARACTERS_PER_TYPO).clamp(1, MOST_TYPOS);
    let letters = LetterCounts::of(typed);
    let mut nearest = None;
    for known in SPELLINGS.iter() {
        // These two bounds spare nearly every one of 100,000 keys the slow, exact distance.
        let could_be_near = typed.len().abs_diff(known.name.len()) <= allowed_typos
            && letters.fewest_edits_to(&known.letters) <= allowed_typos;
        if !could_be_near || !is_candidate(known.key) {
            continue;
        }
        let typos = strsim::osa_distance(typed, &known.name);
        if typos == 0 {
            return Some(known.key);
        }
        if typos <= allowed_typos {
            nearest = Some(known.key);
            allowed_typos = typos - 1;
        }
    }
    nearest
}

/// For a shortened name, such as `split.minsize` for Hadoop's long one. If several keys end so, Spark SQL's is taken.
fn key_that_ends_with(typed: &str) -> Option<Key> {
    let ends_so = |known: &&Spelling| {
        let start = known.name.strip_suffix(typed);
        start.is_some_and(|start| start.ends_with('.'))
    };
    let candidates = SPELLINGS.iter().filter(ends_so);
    let likeliest = candidates.min_by_key(|known| !known.name.starts_with("spark.sql."))?;
    Some(likeliest.key)
}

/// How often each letter occurs in a name. Other characters share the letters' counters.
struct LetterCounts([u8; 32]);

impl LetterCounts {
    fn of(name: &str) -> Self {
        let mut counts = [0_u8; 32];
        for byte in name.bytes() {
            let count = &mut counts[usize::from(byte) % 32];
            *count = count.saturating_add(1);
        }
        Self(counts)
    }

    /// A lower bound, since one edit changes at most two counts by one.
    fn fewest_edits_to(&self, other: &Self) -> usize {
        let pairs = self.0.iter().zip(&other.0);
        let difference: usize = pairs
            .map(|(ours, theirs)| usize::from(ours.abs_diff(*theirs)))
            .sum();
        difference.div_ceil(2)
    }
}
