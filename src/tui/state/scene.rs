//! One consistent picture for the linked panes: an answer, and the rows of the file list.

use std::cmp::Reverse;
use std::sync::Arc;

use crate::cancel::Cancel;
use crate::listing::{EntryId, InputTree, NameGlob, Order};
use crate::plan::Plan;
use crate::settings::{Reader, Settings};
use crate::summary::{Analysis, Analyzer, ReaderResult};
use crate::tune::SparkCall;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Sort {
    #[default]
    AsSparkLists,
    Name,
    Largest,
    Smallest,
    Newest,
}

impl Sort {
    pub fn next(self) -> Self {
        [
            Self::Name,
            Self::Largest,
            Self::Smallest,
            Self::Newest,
            Self::AsSparkLists,
        ][self as usize]
    }

    pub fn label(self) -> &'static str {
        [
            "in Spark's order",
            "by name",
            "largest first",
            "smallest first",
            "newest first",
        ][self as usize]
    }
}

/// What the user has asked to see.
#[derive(Clone, PartialEq)]
pub struct Request {
    pub settings: Settings,
    pub reader: Reader,
    pub sort: Sort,
    pub filter: String,
}

impl Request {
    /// The headline's two, and the chosen one.
    pub fn readers(&self) -> Vec<Reader> {
        Reader::HEADLINE
            .into_iter()
            .chain(Some(self.reader).filter(|reader| !Reader::HEADLINE.contains(reader)))
            .collect()
    }

    fn rows_key(&self, tree: &InputTree) -> (Order, Sort, &str) {
        (
            if self.sort == Sort::Name {
                Order::Bytes
            } else {
                self.settings.on(&tree.listing).order()
            },
            self.sort,
            &self.filter,
        )
    }
}

#[derive(Clone)]
pub struct Scene {
    pub revision: u64,
    pub request: Request,
    pub analyzer: Arc<Analyzer>,
    pub analysis: Arc<Analysis>,
    pub rows: Arc<Vec<EntryId>>,
}

impl Scene {
    /// Whatever of the earlier scene still holds is shared with it.
    pub fn build(
        revision: u64,
        analyzer: Arc<Analyzer>,
        request: Request,
        earlier: Option<Scene>,
        cancel: &Cancel,
    ) -> Self {
        let (earlier, tree) = (
            earlier.filter(|earlier| earlier.revision == revision),
            analyzer.tree(),
        );
        let analysis = match earlier.as_ref().filter(|earlier| {
            earlier.request.settings == request.settings
                && earlier.request.readers() == request.readers()
        }) {
            Some(earlier) => earlier.analysis.clone(),
            None => Arc::new(analyzer.analyze_with(
                &request.readers(),
                &request.settings,
                cancel,
                Plan::prepare_look_ups,
            )),
        };
        let rows = match earlier
            .filter(|earlier| earlier.request.rows_key(tree) == request.rows_key(tree))
        {
            Some(earlier) => earlier.rows,
            None => rows(tree, request.rows_key(tree)),
        };
        Self {
            revision,
            request,
            analyzer,
            analysis,
            rows,
        }
    }

    pub fn tree(&self) -> &InputTree {
        &self.analysis.tree
    }

    pub fn outcome(&self) -> &ReaderResult {
        self.analysis
            .outcome(self.request.reader)
            .expect("the chosen reader is always planned")
    }

    pub fn spark_call(&self) -> Option<SparkCall> {
        Some(SparkCall::of(
            self.tree(),
            &self.request.settings,
            self.plan()?,
        ))
    }

    pub fn plan(&self) -> Option<&Plan> {
        self.outcome().planned().map(|planned| &planned.plan)
    }
}

fn rows(tree: &InputTree, (order, sort, filter): (Order, Sort, &str)) -> Arc<Vec<EntryId>> {
    if (order, sort, filter) == (Order::AsListed, Sort::AsSparkLists, "") {
        return tree.leaves.clone();
    }
    let (listing, mut rows) = (&tree.listing, tree.leaves_in(order));
    if !filter.is_empty() {
        let (text, glob) = (
            filter.to_lowercase(),
            NameGlob::new(filter)
                .ok()
                .filter(|_| filter.contains(['*', '?'])),
        );
        rows.retain(|&id| {
            let path = tree.short_path(id);
            glob.as_ref().map_or_else(
                || path.to_lowercase().contains(&text),
                |glob| glob.matches(listing.name(id)) || glob.matches(&path),
            )
        });
    }
    match sort {
        Sort::AsSparkLists | Sort::Name => {}
        Sort::Largest => rows.sort_by_cached_key(|&id| Reverse(listing.size(id))),
        Sort::Smallest => rows.sort_by_cached_key(|&id| listing.size(id)),
        Sort::Newest => rows.sort_by_cached_key(|&id| Reverse(listing.metadata(id).arrived)),
    }
    Arc::new(rows)
}
