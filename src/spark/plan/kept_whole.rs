//! Whether a file may be cut, decided here alone. Mirrors `isSplitable` in each of Hadoop's and Spark's formats.

use super::codec::Codec;
use super::failure::NoPlan;
use super::input_files::{InputFiles, InputId};
use crate::spark::settings::{Key, Reader, Settings};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KeptWhole {
    ByReader,
    /// An option of the reader, given or at its default.
    ByOption(Key),
    ByCodec(Codec),
    /// Some file of the Delta table has a deletion vector, and Delta cannot tell at which row a chunk starts.
    ByDeletionVectors,
    ByBucketedScan,
}

#[derive(Clone, Copy)]
pub struct Cutting {
    /// What keeps every file whole.
    pub all_kept_whole: Option<KeptWhole>,
    ignores_codecs: bool,
}

impl Cutting {
    pub fn of(reader: Reader, settings: &Settings, inputs: &InputFiles) -> Result<Self, NoPlan> {
        let all_kept_whole = if reader.records().are_whole_files() {
            Some(KeptWhole::ByReader)
        } else if inputs
            .buckets()
            .is_some_and(|buckets| buckets.is_bucketed_scan)
        {
            Some(KeptWhole::ByBucketedScan)
        } else if vectors_forbid_cutting(settings, inputs)? {
            Some(KeptWhole::ByDeletionVectors)
        } else {
            whole_file_option(reader, settings)?.map(KeptWhole::ByOption)
        };
        Ok(Self {
            all_kept_whole,
            ignores_codecs: reader.records().are_in_groups(),
        })
    }

    /// `None` for a file that is cut if it is large enough.
    #[inline]
    pub fn kept_whole(self, inputs: &InputFiles, input: InputId) -> Option<KeptWhole> {
        if self.all_kept_whole.is_some() || self.ignores_codecs {
            return self.all_kept_whole;
        }
        let codec = inputs.codecs[input]?;
        (!codec.can_be_cut()).then_some(KeptWhole::ByCodec(codec))
    }
}

/// Mirrors `DeltaParquetFileFormat.isSplitable`. `PreprocessTableWithDVs` looks at every file, whatever the clause.
fn vectors_forbid_cutting(settings: &Settings, inputs: &InputFiles) -> Result<bool, NoPlan> {
    let details = inputs.table.as_ref().map(|table| &table.snapshot.details);
    if !details.is_some_and(|details| details.get().has_deletion_vectors()) {
        return Ok(false);
    }
    let has_row_index = settings.version.behaviour().delta_has_row_index;
    Ok(!(has_row_index && settings.is_on(Key::DeltaRowIndex)?))
}

fn whole_file_option(reader: Reader, settings: &Settings) -> Result<Option<Key>, NoPlan> {
    if let Some(key) = reader.whole_file_key() {
        // An XML record spans lines, so that reader alone has multiLine on by default.
        let is_on_by_default = reader == Reader::Xml && settings.get(key).is_none();
        if settings.is_on(key)? || is_on_by_default {
            return Ok(Some(key));
        }
    }
    let key = Key::ExplodeEmbeddedArray;
    Ok((reader.uses(key) && settings.text(key).is_some()).then_some(key))
}
