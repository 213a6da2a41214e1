//! Visits one folder, and then its subfolders in parallel.

use std::sync::OnceLock;
use std::sync::atomic::Ordering;

use rayon::prelude::*;

use super::batch::{Batch, Found, State};
use super::reach::Reach;
use super::read::{Reading, join};
use super::{Identity, Shared, Stamp};
use crate::listing::{EntryId, FolderId, Listing, TOP, WhyUnlisted};

/// Links to folders that another link has reached already. A few dozen can multiply into billions of paths.
const MAX_REPEATED_LINKS: usize = 10_000;

struct Visit<'a> {
    shared: &'a Shared<'a>,
    parent: Option<&'a Visit<'a>>,
    folder: FolderId,
    path: String,
    reach: Reach<'a>,
    earlier: Option<(&'a Listing, FolderId)>,
    /// How the parent found it. Only a trusted folder's earlier entries hold, and then only those that no event named.
    state: State,
    identity: OnceLock<Option<Identity>>,
}

pub fn top(shared: &Shared) -> anyhow::Result<()> {
    let earlier = shared
        .scan
        .earlier
        .map(|(earlier, _)| (&*earlier.listing, TOP));
    let is_trusted = shared
        .scan
        .earlier
        .is_some_and(|(_, changes)| !changes.everything);
    let (reach, state) = (
        Reach::of(shared.scan.spec),
        if is_trusted {
            State::Trusted
        } else {
            State::Examined
        },
    );
    Visit {
        shared,
        parent: None,
        folder: TOP,
        path: "/".to_owned(),
        reach,
        earlier,
        state,
        identity: OnceLock::new(),
    }
    .run()
}

impl Visit<'_> {
    fn run(&self) -> anyhow::Result<()> {
        anyhow::ensure!(
            !self.shared.scan.cancel.is_requested(),
            "the scan was cancelled"
        );
        let (contents, mut subfolders) = (self.contents(), vec![]);
        let mut builder = self
            .shared
            .builder
            .lock()
            .expect("nothing panics under this lock");
        builder.set_why_unlisted(self.folder, contents.as_ref().err().cloned());
        // Each batch is freed as it is copied.
        for batch in contents.unwrap_or_default() {
            batch.try_for_each(
                self.earlier.map(|(listing, _)| listing),
                |Found {
                     name,
                     state,
                     item,
                     earlier,
                 }| {
                    if let Some(folder) = builder.push(self.folder, name, item)? {
                        subfolders.push((folder, name.to_owned(), earlier, state));
                    }
                    anyhow::Ok(())
                },
            )?;
        }
        drop(builder);
        subfolders
            .into_par_iter()
            .try_for_each(|(folder, name, earlier, state)| {
                self.below(folder, &name, earlier, state).run()
            })
    }

    fn below(
        &self,
        folder: FolderId,
        name: &str,
        earlier: Option<EntryId>,
        state: State,
    ) -> Visit<'_> {
        let earlier = self
            .earlier
            .zip(earlier)
            .and_then(|((listing, _), id)| Some((listing, listing.as_folder(id)?)));
        let (path, reach) = (join(&self.path, name), self.reach.below(name));
        Visit {
            shared: self.shared,
            parent: Some(self),
            folder,
            path,
            reach,
            earlier,
            state,
            identity: OnceLock::new(),
        }
    }

    fn contents(&self) -> Result<Vec<Batch>, WhyUnlisted> {
        let is_trusted = self.state == State::Trusted;
        let fault = match self.earlier {
            _ if !self.reach.is_whole && !self.reach.has_routes() => Some(WhyUnlisted::NotListed),
            Some((listing, folder)) if is_trusted => listing.folder(folder).why_unlisted.clone(),
            _ => (self.state == State::ExaminedLink)
                .then(|| self.link_fault())
                .flatten(),
        };
        fault.map_or(Ok(()), Err)?;
        let announced = self
            .shared
            .scan
            .earlier
            .and_then(|(_, changes)| changes.names_in(&self.path));
        let reading = Reading {
            shared: self.shared,
            path: &self.path,
            earlier: self.earlier,
            is_trusted,
            announced,
        };
        let read = if self.reach.needs_listing() {
            reading.list()
        } else {
            Ok(vec![reading.look_up(self.reach.names())])
        };
        match read.and_then(|mut batches| {
            batches
                .iter_mut()
                .find_map(|batch| batch.error.take())
                .map_or(Ok(batches), Err)
        }) {
            // It has vanished since its parent was listed, and its files with it.
            Err(error)
                if matches!(
                    error.kind(),
                    std::io::ErrorKind::NotFound | std::io::ErrorKind::NotADirectory
                ) =>
            {
                Ok(vec![])
            }
            read => read.map_err(|error| WhyUnlisted::Unreadable(error.kind().to_string())),
        }
    }

    fn identity(&self) -> Option<Identity> {
        *self
            .identity
            .get_or_init(|| Stamp::at(&self.path).map(|stamp| stamp.identity))
    }

    fn link_fault(&self) -> Option<WhyUnlisted> {
        let (target, shared) = (self.identity()?, self.shared);
        // A glob goes round a cycle only as often as it has levels.
        if !self.reach.has_routes()
            && std::iter::successors(self.parent, |above| above.parent)
                .any(|above| above.identity() == Some(target))
        {
            return Some(WhyUnlisted::LinkCycle);
        }
        let is_repeat = !shared
            .link_targets
            .lock()
            .expect("nothing panics under this lock")
            .insert(target);
        (is_repeat && shared.repeated_links.fetch_add(1, Ordering::Relaxed) >= MAX_REPEATED_LINKS)
            .then_some(WhyUnlisted::TooManyLinks)
    }
}
