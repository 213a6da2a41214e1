//! Some of a folder's entries, in order: the unit of work for a thread.

use std::io;
use std::ops::Range;

use crate::listing::{EntryId, Listing, Metadata};

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Pending,
    /// Taken from the earlier listing.
    Trusted,
    Examined,
    ExaminedLink,
    Gone,
}

enum Part {
    /// Entries of the earlier listing, which are not copied until the new one is put together.
    Trusted(Range<EntryId>),
    Named {
        name_len: u32,
        state: State,
        item: Metadata,
        earlier: Option<EntryId>,
    },
}

pub struct Found<'a> {
    pub name: &'a str,
    pub state: State,
    pub item: Metadata,
    pub earlier: Option<EntryId>,
}

#[derive(Default)]
pub struct Batch {
    names: String,
    parts: Vec<Part>,
    /// An error that leaves the folder's contents unknown.
    pub error: Option<io::Error>,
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

    pub fn push(
        &mut self,
        Found {
            name,
            state,
            item,
            earlier,
        }: Found,
    ) {
        self.names.push_str(name);
        self.parts.push(Part::Named {
            name_len: name.len() as u32,
            state,
            item,
            earlier,
        });
    }

    /// Moves the entries to a batch of just their size, and keeps the room for the next folder.
    pub fn take(&mut self) -> Self {
        Self {
            names: self.names.drain(..).as_str().to_owned(),
            parts: self.parts.drain(..).collect(),
            error: self.error.take(),
        }
    }

    pub fn try_for_each<'a, E>(
        &'a self,
        earlier: Option<&'a Listing>,
        mut visit: impl FnMut(Found<'a>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut names = self.names.as_str();
        self.parts
            .iter()
            .try_for_each(|part| match (part, earlier) {
                (Part::Trusted(ids), Some(listing)) => {
                    crate::ids::each(ids.clone()).try_for_each(|id| {
                        visit(Found {
                            name: listing.name(id),
                            state: State::Trusted,
                            item: listing.metadata(id),
                            earlier: Some(id),
                        })
                    })
                }
                (Part::Trusted(_), None) => {
                    unreachable!("only an earlier listing's entries are trusted")
                }
                (
                    &Part::Named {
                        name_len,
                        state,
                        item,
                        earlier,
                    },
                    _,
                ) => {
                    let name;
                    (name, names) = names.split_at(name_len as usize);
                    if state == State::Gone {
                        Ok(())
                    } else {
                        visit(Found {
                            name,
                            state,
                            item,
                            earlier,
                        })
                    }
                }
            })
    }

    /// Examines the pending names. `now` is given when what is new should be stamped as such.
    pub fn examine(
        &mut self,
        now: Option<u32>,
        examine: impl Fn(&str) -> io::Result<Option<(Metadata, bool)>>,
    ) {
        let mut names = self.names.as_str();
        for part in &mut self.parts {
            let Part::Named {
                name_len,
                state,
                item,
                earlier,
            } = part
            else {
                continue;
            };
            let name;
            (name, names) = names.split_at(*name_len as usize);
            if *state != State::Pending {
                continue;
            }
            let Some((fresh, is_link)) = examine(name)
                .map_err(|error| self.error = Some(error))
                .ok()
                .flatten()
            else {
                *state = State::Gone;
                continue;
            };
            let (arrived, changed) = match (now, earlier) {
                (None, _) => (fresh.arrived, 0),
                (Some(now), None) => (now, now),
                (Some(now), Some(_)) => (
                    item.arrived,
                    if fresh.size == item.size {
                        item.changed
                    } else {
                        now
                    },
                ),
            };
            (*item, *state) = (
                Metadata {
                    arrived,
                    changed,
                    ..fresh
                },
                if is_link {
                    State::ExaminedLink
                } else {
                    State::Examined
                },
            );
        }
    }
}
