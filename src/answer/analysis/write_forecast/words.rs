//! A forecast in words, for the text and the explorer alike.

use super::{OutputFiles, WriteForecast};
use crate::spark::settings::{Key, WriteKey};
use crate::support::text::{GIB, counted, grouped, listed, size, string_literal};

/// Above this, a file is worth a word, since one task writes all of it.
const LARGE_FILE: u64 = GIB;

impl WriteForecast {
    /// `Writing with partitionBy("day")`.
    pub fn title(&self) -> String {
        format!(
            "Writing with partitionBy({})",
            self.arguments(str::to_owned)
        )
    }

    /// Each way to write, with the files that it makes.
    pub fn outcomes(&self) -> [String; 2] {
        [
            format!("As it is read:     {}", self.describe(&self.as_read)),
            format!("With repartition:  {}", self.describe(&self.repartitioned)),
        ]
    }

    /// PySpark and Scala read it alike.
    pub fn code(&self) -> String {
        let write = format!("write.partitionBy({})", self.arguments(str::to_owned));
        if self.repartition_saves_nothing() {
            return format!("df.{write}");
        }
        // `repartition` takes a dot for the field of a struct, where `partitionBy` does not.
        let as_column = |name: &str| {
            if name.contains(['.', '`']) {
                format!("`{}`", name.replace('`', "``"))
            } else {
                name.to_owned()
            }
        };
        format!("df.repartition({}).{write}", self.arguments(as_column))
    }

    fn repartition_saves_nothing(&self) -> bool {
        self.exact(&self.as_read) == Some(self.repartitioned.least)
    }

    /// Why there are so many files, and what `repartition` changes.
    pub fn why(&self) -> String {
        let names = names_of(self.keys.iter());
        let limit = match self.rows_per_file {
            Some(rows) => format!(", and another after every {}", counted(rows, "row")),
            None => String::new(),
        };
        let tasks = counted(self.tasks as u64, "task");
        let rule = format!(
            "The scan has {tasks}, and each writes a file for every value of {names} that it holds{limit}."
        );
        let largest = self.repartitioned.sizes.map_or(0, |sizes| sizes.max);
        let effect = if self.repartition_saves_nothing() {
            "Here repartition would cost a shuffle and save no file.".to_owned()
        } else if largest > LARGE_FILE {
            format!(
                "repartition shuffles each value into one task, which then writes up to {} alone; {} would cut that file.",
                size(largest),
                Key::MaxRecordsPerFile.full_name()
            )
        } else {
            "repartition shuffles each value into one task.".to_owned()
        };
        format!("{rule} {effect}")
    }

    /// What the counts and the sizes rest on, in sentences.
    pub fn assumptions(&self) -> Vec<String> {
        let mut sentences = vec![];
        if !self.unknown_keys.is_empty() {
            sentences.push(self.unknown_keys_note());
        }
        if let Some(why) = &self.why_rows_are_unknown {
            let of_text = if self.is_text {
                ", and so is every MiB of text"
            } else {
                ""
            };
            sentences.push(format!(
                "Rows are unknown: {why}. Every file is taken to have a row{of_text}."
            ));
        }
        if self.filters_rows {
            sentences.push(
                "The filter drops rows inside the tasks. The upper end is for one that drops none."
                    .to_owned(),
            );
        }
        if self.has_varying_order {
            sentences.push("The table's manifests are taken in one order. In another, tasks can hold other values.".to_owned());
        }
        sentences.push(
            "The job is taken to have no other shuffle, and its files to take as many bytes as the input.".to_owned(),
        );
        sentences
    }

    fn unknown_keys_note(&self) -> String {
        let names = names_of(self.unknown_keys.iter());
        let unknown = format!("No folder's name or table's partition gives the values of {names}.");
        match self
            .unknown_keys
            .iter()
            .find(|key| key.value_count.is_none())
        {
            Some(key) => format!(
                "{unknown} The range runs from one value to another in every row. For a closer one, say how many there are, as in {}:100.",
                key.name
            ),
            None => format!(
                "{unknown} The range runs from an input that is sorted by them to one in which every task has them all, in equal shares."
            ),
        }
    }

    fn describe(&self, files: &OutputFiles) -> String {
        let least = grouped(files.least);
        let count = match files.most {
            None => format!("{least} or more files"),
            Some(most) if most > files.least => format!("{least} to {}", counted(most, "file")),
            Some(most) if self.exact(files).is_some() => counted(most, "file"),
            Some(most) => format!("probably {}", counted(most, "file")),
        };
        match files.sizes {
            None if files.bytes == 0 => count,
            None => format!("{count}, with {} in all", size(files.bytes)),
            Some(sizes) if files.most != Some(files.least) => {
                format!(
                    "{count}; at the upper end, the median is about {}",
                    size(sizes.median)
                )
            }
            Some(sizes) if size(sizes.min) == size(sizes.max) => {
                format!("{count} of about {}", size(sizes.median))
            }
            Some(sizes) => format!(
                "{count} of about {} to {}, median {}",
                size(sizes.min),
                size(sizes.max),
                size(sizes.median)
            ),
        }
    }

    fn arguments(&self, spell: impl Fn(&str) -> String) -> String {
        let literals: Vec<String> = self
            .keys
            .iter()
            .map(|key| string_literal(&spell(&key.name)))
            .collect();
        literals.join(", ")
    }
}

fn names_of<'a>(keys: impl Iterator<Item = &'a WriteKey>) -> String {
    listed(keys.map(|key| key.name.clone()).collect(), 0)
}
