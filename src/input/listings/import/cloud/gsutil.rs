//! The output of `gsutil ls -l` and `gcloud storage ls -l`, with or without `-r`.

use anyhow::{Context, Result, bail, ensure};

use super::objects::{Objects, seconds_of};
use crate::input::listings::import::draft::Draft;
use crate::input::listings::import::lines::Line;
use crate::input::listings::import::text_format::{LineUse, TextFormat};
use crate::input::listings::import::words::{has_shape, split_word, whole_number};
use crate::spark::files::{Listing, ListingFormat, WhyUnlisted};

const SCHEME: &str = "gs://";
const TIME: &str = "9999-99-99T99:99:99Z";

struct UrlLine<'a> {
    /// With its unit, if it has one.
    size: &'a str,
    time: &'a str,
    url: &'a str,
}

impl<'a> UrlLine<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (columns, url) = line.split_at(line.find(SCHEME)?);
        let (size, time) = columns.trim_ascii_end().rsplit_once([' ', '\t'])?;
        let is_object = size.starts_with(|c: char| c.is_ascii_digit()) && has_shape(time, TIME);
        is_object.then_some(Self {
            size: size.trim_ascii_end(),
            time,
            url,
        })
    }
}

/// What a `TOTAL` line sums up.
#[derive(Default, PartialEq)]
struct Total {
    objects: u64,
    bytes: u64,
}

impl Total {
    fn parse(text: &str) -> Option<Self> {
        let (objects, rest) = split_word(text);
        let (bytes, _) = split_word(rest.trim_ascii_start().strip_prefix("objects,")?);
        Some(Self {
            objects: whole_number(objects)?,
            bytes: whole_number(bytes)?,
        })
    }
}

pub struct GsutilLs {
    objects: Objects,
    since_last_total: Total,
}

impl GsutilLs {
    pub fn starting_at(line: &str) -> Option<Self> {
        let is_start = line.starts_with(SCHEME) || UrlLine::parse(line).is_some();
        is_start.then(|| Self {
            objects: Objects::new(ListingFormat::Gsutil),
            since_last_total: Total::default(),
        })
    }

    fn add_object(&mut self, object: &UrlLine, draft: &mut Draft) -> Result<()> {
        ensure!(
            !object.size.ends_with('B'),
            "the sizes are rounded; list again without -h or --readable-sizes"
        );
        ensure!(
            !object.url.contains(" metageneration="),
            "this lists old versions too, which Spark does not see; list again without -a"
        );
        let size = whole_number(object.size).context("this entry's size is not a number")?;
        self.since_last_total.objects += 1;
        self.since_last_total.bytes = self.since_last_total.bytes.saturating_add(size);
        let with_etag = object.url.rsplit_once("  etag=");
        let key = self
            .objects
            .key_in(with_etag.map_or(object.url, |(url, _)| url))?;
        self.objects.add(&key, size, seconds_of(object.time), draft)
    }

    /// A URL alone on its line. With a colon after it, the folder's entries follow.
    fn add_folder(&mut self, line: &str, draft: &mut Draft) -> Result<()> {
        let url = line.strip_suffix(':').unwrap_or(line);
        ensure!(
            url.ends_with('/'),
            "this entry has no size; list again with -l: gcloud storage ls -l -r gs://BUCKET/FOLDER/"
        );
        let key = self.objects.key_in(url)?;
        if line.ends_with(':') {
            return self.objects.add(&key, 0, 0, draft);
        }
        self.objects
            .add_subfolder(&key, Some(WhyUnlisted::NotListed), draft)
    }

    fn check_total(&mut self, text: &str) -> Result<()> {
        let counted = std::mem::take(&mut self.since_last_total);
        ensure!(
            Total::parse(text).is_some_and(|total| total == counted),
            "the entries above TOTAL give {} objects and {} bytes: the listing is cut off",
            counted.objects,
            counted.bytes
        );
        Ok(())
    }
}

impl TextFormat for GsutilLs {
    fn command(&self) -> &'static str {
        "gsutil ls or gcloud storage ls"
    }

    fn read_line(&mut self, line: &Line, draft: &mut Draft) -> Result<LineUse> {
        let text = &*line.text;
        if let Some(object) = UrlLine::parse(text) {
            line.check_encoding()?;
            self.add_object(&object, draft)?;
        } else if text.starts_with(SCHEME) {
            line.check_encoding()?;
            self.add_folder(text, draft)?;
        } else if let Some(total) = text.strip_prefix("TOTAL:") {
            self.check_total(total)?;
        } else {
            return Ok(LineUse::Foreign);
        }
        Ok(LineUse::Read)
    }

    fn finish(self: Box<Self>, draft: Draft) -> Result<Listing> {
        if self.since_last_total.objects > 0 {
            let line = draft.line;
            bail!("it ends at line {line} with no TOTAL line: the listing is cut off");
        }
        self.objects.finish(draft)
    }
}
