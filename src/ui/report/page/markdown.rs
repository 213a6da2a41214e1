//! The blocks of a page, in GitHub's Markdown.

use std::io::{Result, Write};

use unicode_width::UnicodeWidthStr;

use super::escaping::{backticks_around, block_text, cell_text};
use crate::support::text::printable;

/// One long cell must not widen every row of the unrendered table.
const MOST_PADDED_WIDTH: usize = 60;
/// A wider cell is a sentence, even if it starts with a number.
const WIDEST_FIGURE: usize = 24;
const LEAST_FENCE: usize = 3;

#[derive(Default)]
pub(super) struct Markdown {
    has_started: bool,
    is_in_list: bool,
}

struct Column {
    place: usize,
    width: usize,
    holds_figures: bool,
}

impl Markdown {
    fn start_block(&mut self, out: &mut dyn Write) -> Result<()> {
        if self.has_started {
            writeln!(out)?;
        }
        self.has_started = true;
        self.is_in_list = false;
        Ok(())
    }

    fn block(&mut self, out: &mut dyn Write, mark: &str, text: &str) -> Result<()> {
        self.start_block(out)?;
        writeln!(out, "{mark}{}", block_text(text))
    }

    /// The first level is left to the ticket.
    pub fn title(&mut self, out: &mut dyn Write, text: &str) -> Result<()> {
        self.block(out, "## ", text)
    }

    pub fn heading(&mut self, out: &mut dyn Write, is_minor: bool, text: &str) -> Result<()> {
        if !self.has_started {
            return self.title(out, text);
        }
        self.block(out, if is_minor { "#### " } else { "### " }, text)
    }

    pub fn paragraph(&mut self, out: &mut dyn Write, text: &str) -> Result<()> {
        self.block(out, "", text)
    }

    pub fn item(&mut self, out: &mut dyn Write, text: &str) -> Result<()> {
        if text.is_empty() {
            return Ok(());
        }
        if !self.is_in_list {
            self.start_block(out)?;
            self.is_in_list = true;
        }
        writeln!(out, "- {}", block_text(text))
    }

    pub fn code(
        &mut self,
        out: &mut dyn Write,
        language: &str,
        lines: impl Iterator<Item = impl AsRef<str>>,
    ) -> Result<()> {
        let mut code = String::new();
        for line in lines {
            code += &printable(line.as_ref());
            code.push('\n');
        }
        let fence = backticks_around(&code, LEAST_FENCE);
        self.start_block(out)?;
        writeln!(out, "{fence}{language}\n{code}{fence}")
    }

    /// A column with nothing under its heading is left out, and so is a table that has only those.
    pub fn table(
        &mut self,
        out: &mut dyn Write,
        rows: impl Iterator<Item = Vec<String>>,
    ) -> Result<()> {
        let escaped = |row: Vec<String>| row.iter().map(|text| cell_text(text)).collect();
        let rows: Vec<Vec<String>> = rows.map(escaped).collect();
        let Some((headings, body)) = rows.split_first() else {
            return Ok(());
        };
        let columns: Vec<Column> = (0..headings.len())
            .filter_map(|place| Column::of(place, &headings[place], body))
            .collect();
        if columns.is_empty() {
            return Ok(());
        }
        self.start_block(out)?;
        write_row(out, columns.iter().map(|column| column.padded(headings)))?;
        write_row(out, columns.iter().map(Column::rule))?;
        for row in body {
            write_row(out, columns.iter().map(|column| column.padded(row)))?;
        }
        Ok(())
    }
}

impl Column {
    fn of(place: usize, heading: &str, body: &[Vec<String>]) -> Option<Self> {
        let cells = body.iter().filter_map(|row| row.get(place));
        let mut cells = cells.filter(|cell| !cell.is_empty());
        let widest = cells.clone().map(|cell| cell.width()).max()?;
        let starts_figure = |c: char| c.is_ascii_digit() || "+->".contains(c);
        Some(Self {
            place,
            width: widest.max(heading.width()).clamp(3, MOST_PADDED_WIDTH),
            holds_figures: place > 0
                && widest <= WIDEST_FIGURE
                && cells.all(|cell| cell.starts_with(starts_figure)),
        })
    }

    fn padded(&self, row: &[String]) -> String {
        let cell = row.get(self.place).map_or("", String::as_str);
        let padding = " ".repeat(self.width.saturating_sub(cell.width()));
        if self.holds_figures {
            padding + cell
        } else {
            format!("{cell}{padding}")
        }
    }

    fn rule(&self) -> String {
        "-".repeat(self.width - 1) + if self.holds_figures { ":" } else { "-" }
    }
}

fn write_row(out: &mut dyn Write, cells: impl Iterator<Item = String>) -> Result<()> {
    writeln!(out, "| {} |", cells.collect::<Vec<_>>().join(" | "))
}
