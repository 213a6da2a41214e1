//! A selection in the making, with what both families of readers need to make one.

use std::sync::Arc;

use super::{Request, Selection, Verdict};
use crate::listing::{Dataset, EntryId, Kind, MatchError, Pattern, escape_glob};
use crate::plan::{Codec, Failure, MAX_CHUNKS};
use crate::text::shell_word;

pub struct Picking<'a> {
    pub dataset: &'a Dataset,
    pub request: &'a Request,
    pub files: Vec<EntryId>,
    pub subfolders: Vec<EntryId>,
    pub verdicts: Vec<Verdict>,
}

impl Picking<'_> {
    pub fn read(&mut self, file: EntryId) {
        self.files.push(file);
        self.verdicts[file as usize] = Verdict::Read;
    }

    /// A folder's verdict passes to everything in it that has none of its own.
    pub fn skip(&mut self, id: EntryId, why: Verdict) {
        if self.verdicts[id as usize] != Verdict::Read {
            self.verdicts[id as usize] = why;
        }
    }

    pub fn check_count(&self) -> Result<(), Failure> {
        if self.files.len() as u64 <= MAX_CHUNKS {
            return Ok(());
        }
        Err(too_many_matches())
    }

    pub fn matches(&self, pattern: &Pattern) -> Result<Vec<EntryId>, Failure> {
        match self.dataset.listing.matches(pattern) {
            Ok(found) => Ok(found),
            Err(MatchError::Illegal(message)) => Err(Failure::in_spark(
                message,
                self.literal_cure().unwrap_or("Mend the path.".into()),
            )),
            Err(MatchError::Colon(name)) => Err(Failure::in_spark(
                format!(
                    "Hadoop's path matching takes the name {name} for a URI, because of its colon"
                ),
                "Rename it without the colon.",
            )),
            Err(MatchError::Unknown(folder)) => {
                Failure::check_known(self.dataset, folder).map(|()| vec![])
            }
            Err(MatchError::TooMany) => Err(too_many_matches()),
        }
    }

    pub fn missing(&self, pattern: &Pattern) -> Failure {
        let what = if pattern.has_wildcard() {
            "matches nothing"
        } else {
            "does not exist"
        };
        let cure = self.literal_cure().unwrap_or("Check the path.".into());
        Failure::in_spark(format!("the input path {what}: {}", pattern.text), cure)
            .at(pattern.text.clone())
    }

    /// Where something has the very name that was given, how to make Spark see that.
    fn literal_cure(&self) -> Option<String> {
        let literal = &self.dataset.spec.literal.text;
        let id = self.dataset.listing.find(literal)?;
        Some(match self.dataset.listing.kind(id) {
            Kind::BrokenLink => "It is a broken link: mend its target.".to_owned(),
            _ => format!(
                "{literal} exists, but Spark takes that for a list or a glob: write {}.",
                shell_word(&escape_glob(literal))
            ),
        })
    }

    pub fn finish(self) -> Result<Selection, Failure> {
        let Self {
            dataset,
            request,
            files,
            subfolders,
            mut verdicts,
        } = self;
        let listing = &dataset.listing;
        for id in 1..listing.entry_count() as EntryId {
            if verdicts[id as usize] == Verdict::NotMatched {
                verdicts[id as usize] = match (
                    listing.kind(id),
                    verdicts[listing.folder(listing.parent(id)).entry as usize],
                ) {
                    (Kind::BrokenLink, _) => Verdict::BrokenLink,
                    (Kind::NotUtf8, _) => Verdict::NotUtf8,
                    (_, Verdict::Hidden) => Verdict::InHiddenFolder,
                    (_, inherited) => inherited,
                };
            }
        }
        let sizes: Arc<[u64]> = files.iter().map(|&id| listing.size(id)).collect();
        let bytes = sizes
            .iter()
            .try_fold(0_i64, |sum, &size| sum.checked_add(size as i64));
        let bytes = bytes.ok_or_else(|| {
            Failure::refusal("the files add up to 8 EiB or more", "Name fewer files.")
        })? as u64;
        let codec = |&id| {
            listing
                .traits(id)
                .looks_compressed()
                .then(|| Codec::of(listing.name(id), request.version))
                .flatten()
        };
        let codecs = files.iter().map(codec).collect();
        let (slots_by_file, by_falling_size) = Default::default();
        Ok(Selection {
            files,
            sizes,
            codecs,
            bytes,
            subfolders,
            verdicts,
            slots_by_file,
            by_falling_size,
        })
    }
}

fn too_many_matches() -> Failure {
    Failure::refusal(
        "the path expands to more than 20,000,000 files, which is the limit",
        "Name fewer files.",
    )
}
