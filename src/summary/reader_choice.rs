//! The readers to plan: those that were asked for, or else those that the files call for.

use super::usual_file::UsualFile;
use crate::listing::{FileFormat, InputTree};
use crate::settings::{Reader, Settings, SparkVersion};

pub struct ReaderChoice {
    /// Never empty.
    pub readers: Vec<Reader>,
    reason: Reason,
    /// Why files that may be of any format were taken for text.
    why_unread: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Reason {
    Asked,
    Table,
    Format(FileFormat),
    KeyFolders,
    /// Only a DataFrame has columns to filter by.
    Clause,
    /// Neither the names nor the folders point to a DataFrame reader.
    PlainFiles(FileFormat),
}

impl ReaderChoice {
    pub fn of(asked: &[Reader], tree: &InputTree, settings: &Settings) -> Self {
        if !asked.is_empty() {
            return Self {
                readers: asked.to_vec(),
                reason: Reason::Asked,
                why_unread: None,
            };
        }
        if let Some(reader) = reader_of_table(tree) {
            return Self {
                readers: vec![reader],
                reason: Reason::Table,
                why_unread: None,
            };
        }
        let usual = UsualFile::of(tree);
        let reason = if usual.format.is_binary() {
            Reason::Format(usual.format)
        } else if usual.is_in_key_folder {
            Reason::KeyFolders
        } else if settings.clause.is_some() {
            Reason::Clause
        } else {
            Reason::PlainFiles(usual.format)
        };
        let reader = usual.format.dataframe_reader();
        let readers = if matches!(reason, Reason::PlainFiles(_)) {
            Reader::HEADLINE.to_vec()
        } else if reader.spec().first_version <= settings.version {
            vec![reader]
        } else {
            vec![Reader::Text]
        };
        let why_unread = tree.format_sample.why_unread.clone();
        Self {
            readers,
            reason,
            why_unread: why_unread.filter(|_| usual.format == FileFormat::Unknown),
        }
    }

    pub fn is_from_files(&self) -> bool {
        self.reason != Reason::Asked
    }

    /// Where nobody named a reader and another may have been meant, how to get that.
    pub fn note(&self) -> Option<String> {
        if let Some(why) = &self.why_unread {
            return Some(format!(
                "The files are assumed to be text, since their first bytes could not be read ({why}); --api picks another reader."
            ));
        }
        let cause = match self.reason {
            Reason::Format(format @ (FileFormat::Sequence | FileFormat::RcFile)) => {
                return Some(format!(
                    "splitscope does not model the readers of {} records. This plan reads each file whole, as bytes.",
                    format.name()
                ));
            }
            Reason::PlainFiles(format @ (FileFormat::Csv | FileFormat::Json)) => {
                let reader = format.dataframe_reader().name();
                return Some(format!("For spark.{reader}, add --api {reader}."));
            }
            Reason::Asked | Reason::Table | Reason::PlainFiles(_) => return None,
            Reason::Format(format) => format!("{} files", format.name()),
            Reason::KeyFolders => "key=value folders".to_owned(),
            Reason::Clause => "filter".to_owned(),
        };
        let reader = self.readers[0].name();
        Some(format!(
            "{reader} was chosen for the {cause}; --api picks another."
        ))
    }
}

/// A table whose log was read has its own reader. So has one that splitscope cannot plan, since a plain reader's count
/// would pass for the table's.
fn reader_of_table(tree: &InputTree) -> Option<Reader> {
    let format = tree.logged_format().or_else(|| tree.unplanned_table())?;
    Reader::of_table(format)
}

/// Every reader of folders that a release has.
pub fn readers_in(version: SparkVersion) -> impl Iterator<Item = Reader> {
    let readers = Reader::OF_FILES.iter().copied();
    readers.filter(move |reader| reader.spec().first_version <= version)
}

/// The readers that can be planned from a tree. One that was made from a table's log serves only that table's.
pub fn readers_for(tree: &InputTree, version: SparkVersion) -> Vec<Reader> {
    match tree.logged_format() {
        Some(format) => Vec::from_iter(Reader::of_table(format)),
        None => readers_in(version).collect(),
    }
}
