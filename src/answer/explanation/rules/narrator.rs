//! What the captions of all rules share: names for files, places and sizes.

use crate::answer::stepping::Position;
use crate::spark::files::InputTree;
use crate::spark::plan::{Chunk, Decision, Place, Plan, Step};
use crate::spark::settings::Settings;
use crate::support::text::{compared_sizes, counted, fit_path, grouped, listed, signed_size, size};

/// In a sentence, a longer path loses its middle.
const LONGEST_PATH: usize = 40;

pub struct Caption {
    /// What this step did.
    pub event: String,
    /// The rule behind it. It can be empty.
    pub lesson: String,
}

impl Caption {
    pub(super) fn new(event: impl Into<String>, lesson: impl Into<String>) -> Self {
        Self {
            event: event.into(),
            lesson: lesson.into(),
        }
    }
}

pub struct Narrator<'a> {
    pub tree: &'a InputTree,
    pub settings: &'a Settings,
    pub position: Position<'a>,
    /// A list names at most this many, and counts the rest.
    pub most_names: usize,
}

impl Narrator<'_> {
    /// What a plan gathers: files, unless it cuts some.
    pub(super) fn noun(&self) -> &'static str {
        if self.position.plan.cuts_any_file() {
            "chunk"
        } else {
            "file"
        }
    }

    pub(super) fn path(&self, chunk: Chunk) -> String {
        let path = self.tree.short_path(self.position.plan.file(chunk));
        fit_path(&path, LONGEST_PATH).trim_end().to_owned()
    }

    /// `a.log`, or `chunk 2 of a.log`.
    pub(super) fn name(&self, chunk: Chunk) -> String {
        let plan = self.position.plan;
        if plan.is_whole_file(chunk) {
            return self.path(chunk);
        }
        let number = plan.file_chunks(chunk.input).index_at(chunk.offset) + 1;
        format!("chunk {} of {}", grouped(number as u64), self.path(chunk))
    }

    /// `a.log, b.log and 4 more files`.
    pub(super) fn chunks_of(&self, step: Step<impl Decision>) -> String {
        let chunks = self.position.plan.step_chunks(step);
        self.list(chunks.map(|chunk| self.name(chunk)), self.noun())
    }

    pub(super) fn list(&self, names: impl ExactSizeIterator<Item = String>, noun: &str) -> String {
        let count = names.len();
        let mut parts: Vec<String> = names.take(self.most_names.max(1)).collect();
        if count > parts.len() {
            let rest = (count - parts.len()) as u64;
            parts.push(counted(rest, &format!("more {noun}")));
        }
        listed(parts, 0)
    }

    pub(super) fn dropped(&self, step: Step<impl Decision>) -> Caption {
        Caption::new(
            format!(
                "The partition for {} would be empty, so Spark drops it.",
                self.chunks_of(step)
            ),
            "That is the work of spark.hadoopRDD.ignoreEmptySplits.",
        )
    }
}

/// A rack's name loses the slash that all of them start with.
pub fn place_name(plan: &Plan, place: Place) -> &str {
    let topology = plan.placement.topology();
    match place {
        Place::Node(host) => topology.host(host),
        Place::Rack(rack) => topology.rack(rack).trim_start_matches('/'),
        Place::Leftovers => "leftovers",
    }
}

/// A size and the limit that a rule compares it with, worded so that they look equal only if they are.
pub struct Compared {
    pub size: String,
    pub limit: String,
}

impl Compared {
    pub fn new(bytes: u64, limit: i64) -> Self {
        let (size, limit) = match u64::try_from(limit) {
            Ok(limit) => compared_sizes(bytes, limit),
            Err(_) => (size(bytes), signed_size(limit)),
        };
        Self { size, limit }
    }
}
