//! Makes a listing of the lines of one fsck report, or of several in a row.

use std::collections::BTreeMap;
use std::mem;

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexSet;

use super::file::{BlockSize, ReportedFile, StoredFile};
use super::summary::{self, CountedFiles};
use super::syntax::{self, BlockLine, COMMAND, FIRST_LINE, FileLine};
use crate::input::listings::import::draft::Draft;
use crate::input::listings::import::lines::Line;
use crate::input::listings::import::text_format::{LineUse, TextFormat};
use crate::input::listings::import::words::CommonFolder;
use crate::spark::files::{
    Layout, Listing, ListingFormat, ListingInfo, Location, Metadata, SavedPaths,
};
use crate::support::text::counted;

#[derive(Default)]
pub struct Report {
    /// The path that each report names in its first line.
    asked_paths: IndexSet<String>,
    /// The folder that holds every entry: the asked path, or its parent if that is a file.
    root: CommonFolder,
    current_file: Option<ReportedFile>,
    /// These are stored last, when the racks of the nodes to which they are being written are known.
    open_files: Vec<ReportedFile>,
    stored_files: Vec<StoredFile>,
    lists_replicas: bool,
    listed_files: u64,
    counted_files: CountedFiles,
    is_in_summary: bool,
}

impl TextFormat for Report {
    fn command(&self) -> &'static str {
        "hdfs fsck"
    }

    fn read_line(&mut self, line: &Line, draft: &mut Draft) -> Result<LineUse> {
        let text = &*line.text;
        if BlockLine::starts_at(text) {
            self.read_block(text, draft)?;
        } else if text.starts_with('/') {
            return self.read_path_line(line, draft);
        } else if text.starts_with(FIRST_LINE) {
            self.start_report(text, draft)?;
        } else if syntax::is_about_corrupt_files_only(text) {
            bail!("-list-corruptfileblocks does not list the files; run {COMMAND}");
        } else if summary::starts_at(text) {
            self.end_file(draft)?;
            self.is_in_summary = true;
        } else if self.is_in_summary && summary::continues_at(text) {
            self.counted_files.read_line(text, self.listed_files)?;
        } else if !syntax::is_remark(text) && !self.is_progress(text) {
            return Ok(LineUse::Foreign);
        }
        Ok(LineUse::Read)
    }

    fn finish(mut self: Box<Self>, mut draft: Draft) -> Result<Listing> {
        self.end_file(&mut draft)?;
        for file in mem::take(&mut self.open_files) {
            self.stored_files.extend(file.store(&mut draft)?);
        }
        if self.root.is_empty() {
            ensure!(
                self.is_in_summary,
                "line {}: the listing is cut off before its first entry",
                draft.line
            );
            let asked = self.asked_paths.last().map_or("/", String::as_str);
            self.root.include_folder(asked);
        }

        let root = self.root.path();
        let mut info = ListingInfo {
            block_size: self.commonest_block_size(),
            assumed: self.assumptions(),
            ..ListingInfo::imported(ListingFormat::Fsck, Location::parse(root))
        };
        if !self.asked_paths.is_empty() && !self.asked_paths.contains(root) {
            info.select = Some(SavedPaths::exactly(self.asked_paths.iter().cloned()));
        }
        for file in &self.stored_files {
            let layout = Layout {
                block_size: file.block_size.beside(info.block_size(), file.is_striped),
                blocks: file.blocks.clone(),
                lists_replicas: self.lists_replicas && !file.lacks_replicas,
            };
            draft.set_layout(file.entry, layout);
        }
        draft.finish(root, info)
    }
}

impl Report {
    fn start_report(&mut self, line: &str, draft: &mut Draft) -> Result<()> {
        self.end_file(draft)?;
        self.is_in_summary = false;
        let Some((_, path_and_date)) = line.split_once(" for path ") else {
            bail!("this line is cut off, or the report is of -blockId; run {COMMAND}");
        };
        let (path, _) = path_and_date
            .rsplit_once(" at ")
            .context("this line is cut off")?;
        self.asked_paths
            .insert(Location::parse(path).absolute_path());
        Ok(())
    }

    /// Without `-files`, fsck prints dots as it goes. Among entries, dots stand for some that were left out.
    fn is_progress(&self, line: &str) -> bool {
        self.root.is_empty() && line.bytes().all(|byte| byte == b'.')
    }

    fn read_path_line(&mut self, line: &Line, draft: &mut Draft) -> Result<LineUse> {
        let text = &*line.text;
        if let Some(file) = FileLine::parse(text) {
            self.start_entry(line, draft)?;
            self.start_file(&file, draft)?;
        } else if let Some(path) = text.strip_suffix(" <dir>") {
            self.start_entry(line, draft)?;
            if !self.is_in_snapshot(path) {
                self.root.include_folder(path);
                draft.add_folder(path, None)?;
            }
        } else if text.ends_with(" <symlink>") {
            bail!(
                "the listing does not say where this link leads, so what Spark reads there is unknown"
            );
        } else if let Some(id) = syntax::corrupt_block(text) {
            if let Some(file) = &mut self.current_file {
                file.note_corrupt_block(id)?;
            }
        } else if !syntax::is_remark(text) {
            ensure!(self.is_in_summary, "this entry is cut off or damaged");
            return Ok(LineUse::Foreign);
        }
        Ok(LineUse::Read)
    }

    fn start_entry(&mut self, line: &Line, draft: &mut Draft) -> Result<()> {
        line.check_encoding()?;
        self.is_in_summary = false;
        self.end_file(draft)
    }

    fn start_file(&mut self, file: &FileLine, draft: &mut Draft) -> Result<()> {
        self.listed_files += 1;
        let mut entry = None;
        if !self.is_in_snapshot(file.path) {
            let metadata = Metadata {
                size: file.size,
                ..Metadata::default()
            };
            self.root.include(file.path);
            entry = Some(draft.add_file(file.path, metadata)?);
        }
        self.current_file = Some(ReportedFile::new(file, entry, draft.line));
        Ok(())
    }

    /// `-includeSnapshots` lists a folder's `.snapshot`, which Spark sees only if its path names it.
    fn is_in_snapshot(&self, path: &str) -> bool {
        let names_snapshot =
            |path: &str| path.contains("/.snapshot/") || path.ends_with("/.snapshot");
        let asked = self.asked_paths.last();
        names_snapshot(path) && !asked.is_some_and(|asked| names_snapshot(asked))
    }

    fn read_block(&mut self, line: &str, draft: &mut Draft) -> Result<()> {
        const DAMAGED: &str = "this block's line is cut off or damaged";
        let file = self.current_file.as_mut();
        let file = file.context("a block stands before any file")?;
        let block = BlockLine::parse(line).context(DAMAGED)?;
        let has_lost_its_list = self.lists_replicas && !block.lists_replicas() && !block.is_missing;
        ensure!(!has_lost_its_list, DAMAGED);
        self.lists_replicas |= block.lists_replicas();
        file.add_block(&block, draft)
    }

    fn end_file(&mut self, draft: &mut Draft) -> Result<()> {
        let Some(file) = self.current_file.take() else {
            return Ok(());
        };
        file.check_complete()?;
        if file.is_open {
            self.open_files.push(file);
        } else {
            self.stored_files.extend(file.store(draft)?);
        }
        Ok(())
    }

    fn commonest_block_size(&self) -> Option<u64> {
        let mut files_by_size: BTreeMap<u64, u64> = BTreeMap::new();
        for file in &self.stored_files {
            if let BlockSize::Shown(size) = file.block_size {
                *files_by_size.entry(size).or_default() += 1;
            }
        }
        let (size, _) = files_by_size.into_iter().max_by_key(|&(_, files)| files)?;
        Some(size)
    }

    fn assumptions(&self) -> Vec<String> {
        let mut unknown_sizes = 0;
        let mut without_replicas = 0;
        for file in &self.stored_files {
            unknown_sizes += u64::from(matches!(file.block_size, BlockSize::AtLeast(_)));
            without_replicas += u64::from(file.lacks_replicas);
        }
        let mut assumed = vec![];
        if !self.is_in_summary {
            assumed.push("no more files (no summary)".to_owned());
        }
        if unknown_sizes > 0 {
            let files = counted(unknown_sizes, "file");
            assumed.push(format!("the block size of {files} (not shown by fsck)"));
        }
        if self.lists_replicas && without_replicas > 0 {
            let files = counted(without_replicas, "file");
            assumed.push(format!("{files} on localhost (no replicas listed)"));
        }
        assumed
    }
}
