//! What the reports for people are written to: headings, lines, tables and code, as plain text or as Markdown.

mod escaping;
mod markdown;

use std::collections::HashSet;
use std::io::{Result, Write};

use crate::support::text::{aligned_columns, printable};
use markdown::Markdown;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Plain,
    Markdown,
}

/// An `indent` is the plain form's, in spaces. In Markdown, an indented line is an item of a list.
pub struct Page<'a> {
    out: &'a mut dyn Write,
    /// `None` for plain text.
    markdown: Option<Markdown>,
    causes_told: HashSet<String>,
}

/// A row of a table that the plain form lays out in a way of its own.
pub(super) struct TableRow {
    pub cells: Vec<String>,
    /// What the plain form shows in place of the cells, each with its indent.
    pub lines: Vec<(usize, String)>,
}

impl TableRow {
    /// Headings that the plain form does without.
    pub fn headings(headings: &[&str]) -> Self {
        Self {
            cells: headings.iter().map(|&text| text.to_owned()).collect(),
            lines: vec![],
        }
    }
}

impl<'a> Page<'a> {
    pub fn new(form: Form, out: &'a mut dyn Write) -> Self {
        Self {
            out,
            markdown: (form == Form::Markdown).then(Markdown::default),
            causes_told: HashSet::new(),
        }
    }

    /// Notes that the page gives this cause of a failure.
    pub(super) fn mark_told(&mut self, cause: &str) {
        self.causes_told.insert(cause.to_owned());
    }

    pub fn into_told_causes(self) -> HashSet<String> {
        self.causes_told
    }

    /// What the report is about, and its main facts.
    pub(super) fn title(&mut self, name: &str, facts: &str) -> Result<()> {
        match &mut self.markdown {
            Some(markdown) => {
                markdown.title(self.out, name)?;
                markdown.paragraph(self.out, facts)
            }
            None => self.line(0, &format!("{name}: {facts}")),
        }
    }

    /// A title that the plain form does without.
    pub(super) fn caption(&mut self, text: &str) -> Result<()> {
        match &mut self.markdown {
            Some(markdown) => markdown.title(self.out, text),
            None => Ok(()),
        }
    }

    /// An empty line. Markdown parts its blocks by itself.
    pub(super) fn gap(&mut self) -> Result<()> {
        self.in_plain_form("\n")
    }

    /// Makes a comment of the next line, so that plain text can be pasted together with the code around it.
    pub(super) fn comment_mark(&mut self) -> Result<()> {
        self.in_plain_form("# ")
    }

    fn in_plain_form(&mut self, text: &str) -> Result<()> {
        match self.markdown {
            Some(_) => Ok(()),
            None => self.out.write_all(text.as_bytes()),
        }
    }

    pub(super) fn heading(&mut self, indent: usize, text: &str) -> Result<()> {
        match &mut self.markdown {
            Some(markdown) => markdown.heading(self.out, indent > 0, text),
            None => self.line(indent, text),
        }
    }

    /// A heading after a gap.
    pub(super) fn section(&mut self, indent: usize, text: &str) -> Result<()> {
        self.gap()?;
        self.heading(indent, text)
    }

    pub(super) fn line(&mut self, indent: usize, text: &str) -> Result<()> {
        match &mut self.markdown {
            Some(markdown) if indent == 0 => markdown.paragraph(self.out, text),
            Some(markdown) => markdown.item(self.out, text),
            None => writeln!(self.out, "{:indent$}{}", "", printable(text)),
        }
    }

    /// The first row holds the headings.
    pub(super) fn table(&mut self, indent: usize, rows: Vec<Vec<String>>) -> Result<()> {
        self.laid_out_table(in_columns(indent, rows))
    }

    /// The first row holds the headings.
    pub(super) fn laid_out_table(
        &mut self,
        rows: impl IntoIterator<Item = TableRow>,
    ) -> Result<()> {
        let rows = rows.into_iter();
        match &mut self.markdown {
            Some(markdown) => markdown.table(self.out, rows.map(|row| row.cells)),
            None => rows
                .flat_map(|row| row.lines)
                .try_for_each(|(indent, text)| self.line(indent, &text)),
        }
    }

    /// `language` is the name by which Markdown highlights it.
    pub(super) fn code(
        &mut self,
        indent: usize,
        language: &str,
        lines: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<()> {
        let mut lines = lines.into_iter();
        match &mut self.markdown {
            Some(markdown) => markdown.code(self.out, language, lines),
            None => lines.try_for_each(|text| self.line(indent, text.as_ref())),
        }
    }
}

/// Rows that the plain form aligns.
pub(super) fn in_columns(indent: usize, rows: Vec<Vec<String>>) -> Vec<TableRow> {
    let texts = aligned_columns(&rows);
    let with_line = |(cells, text)| TableRow {
        cells,
        lines: vec![(indent, text)],
    };
    rows.into_iter().zip(texts).map(with_line).collect()
}
