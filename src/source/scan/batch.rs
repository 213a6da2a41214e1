//! Some of a folder's entries, in order: the unit of work for a thread.

use std::io;
use std::ops::Range;

use super::examine::Examined;
use crate::ids;
use crate::listing::EntryId;

/// One entry of a folder.
#[derive(Clone, Copy)]
pub enum Found<'a> {
    /// It is as the earlier listing has it.
    Trusted(EntryId),
    Examined {
        name: &'a str,
        examined: Examined,
        /// The entry of this name in the earlier listing.
        earlier: Option<EntryId>,
    },
}

enum Part {
    /// Entries of the earlier listing, which are not copied until the new one is put together.
    Trusted(Range<EntryId>),
    Named(Named),
}

struct Named {
    name_length: u32,
    earlier: Option<EntryId>,
    /// `None` until it is examined, and afterwards if it is gone.
    examined: Option<Examined>,
}

#[derive(Default)]
pub struct Batch {
    /// The names of the named parts, end to end.
    names: String,
    parts: Vec<Part>,
}

impl Batch {
    /// A run of trusted entries counts as one.
    pub fn len(&self) -> usize {
        self.parts.len()
    }

    pub fn push_trusted(&mut self, ids: Range<EntryId>) {
        match self.parts.last_mut() {
            Some(Part::Trusted(run)) if run.end == ids.start => run.end = ids.end,
            _ => self.parts.push(Part::Trusted(ids)),
        }
    }

    /// Adds a name for [`Self::examine`].
    pub fn push_pending(&mut self, name: &str, earlier: Option<EntryId>) {
        self.push_named(name, earlier, None);
    }

    pub fn push_examined(&mut self, name: &str, examined: Examined) {
        self.push_named(name, None, Some(examined));
    }

    fn push_named(&mut self, name: &str, earlier: Option<EntryId>, examined: Option<Examined>) {
        self.names.push_str(name);
        self.parts.push(Part::Named(Named {
            name_length: name.len() as u32,
            earlier,
            examined,
        }));
    }

    /// Moves the entries to a batch of just their size, and keeps the room for the next folder.
    pub fn take(&mut self) -> Self {
        Self {
            names: self.names.drain(..).as_str().to_owned(),
            parts: self.parts.drain(..).collect(),
        }
    }

    /// Examines the pending names. An error leaves the folder's contents unknown.
    pub fn examine(
        &mut self,
        examine: impl Fn(&str) -> io::Result<Option<Examined>>,
    ) -> io::Result<()> {
        let mut names = self.names.as_str();
        for part in &mut self.parts {
            let Part::Named(entry) = part else { continue };
            let name = take_name(&mut names, entry);
            if entry.examined.is_none() {
                entry.examined = examine(name)?;
            }
        }
        Ok(())
    }

    /// Visits the entries that are not gone.
    pub fn try_for_each<E>(&self, mut visit: impl FnMut(Found) -> Result<(), E>) -> Result<(), E> {
        let mut names = self.names.as_str();
        for part in &self.parts {
            match part {
                Part::Trusted(run) => {
                    for id in ids::each(run.clone()) {
                        visit(Found::Trusted(id))?;
                    }
                }
                Part::Named(entry) => {
                    let name = take_name(&mut names, entry);
                    if let Some(examined) = entry.examined {
                        visit(Found::Examined {
                            name,
                            examined,
                            earlier: entry.earlier,
                        })?;
                    }
                }
            }
        }
        Ok(())
    }
}

fn take_name<'a>(names: &mut &'a str, entry: &Named) -> &'a str {
    let (name, rest) = names.split_at(entry.name_length as usize);
    *names = rest;
    name
}
