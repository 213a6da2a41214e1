//! One consistent picture for the linked panes: an answer, and the rows of the file list.

use std::cmp::Reverse;
use std::sync::Arc;

use crate::cancel::Cancel;
use crate::listing::{Dataset, EntryId, NameGlob, Order};
use crate::plan::Plan;
use crate::settings::{Reader, Settings};
use crate::summary::{Analyst, Answer, Outcome};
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

    fn rows_key(&self, dataset: &Dataset) -> (Order, Sort, &str) {
        (
            if self.sort == Sort::Name {
                Order::ByName
            } else {
                self.settings.order(&dataset.listing.facts)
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
    pub analyst: Arc<Analyst>,
    pub answer: Arc<Answer>,
    pub rows: Arc<Vec<EntryId>>,
}

impl Scene {
    /// Whatever of the earlier scene still holds is shared with it.
    pub fn build(
        revision: u64,
        analyst: Arc<Analyst>,
        request: Request,
        earlier: Option<Scene>,
        cancel: &Cancel,
    ) -> Self {
        let (earlier, dataset) = (
            earlier.filter(|earlier| earlier.revision == revision),
            analyst.dataset(),
        );
        let answer = match earlier.as_ref().filter(|earlier| {
            earlier.request.settings == request.settings
                && earlier.request.readers() == request.readers()
        }) {
            Some(earlier) => earlier.answer.clone(),
            None => Arc::new(analyst.answer_with(
                &request.readers(),
                &request.settings,
                cancel,
                Plan::prepare_look_ups,
            )),
        };
        let rows = match earlier
            .filter(|earlier| earlier.request.rows_key(dataset) == request.rows_key(dataset))
        {
            Some(earlier) => earlier.rows,
            None => rows(dataset, request.rows_key(dataset)),
        };
        Self {
            revision,
            request,
            analyst,
            answer,
            rows,
        }
    }

    pub fn dataset(&self) -> &Dataset {
        &self.answer.dataset
    }

    pub fn outcome(&self) -> &Outcome {
        self.answer
            .outcome(self.request.reader)
            .expect("the chosen reader is always planned")
    }

    pub fn spark_call(&self) -> Option<SparkCall> {
        Some(SparkCall::of(
            self.dataset(),
            &self.request.settings,
            self.plan()?,
        ))
    }

    pub fn plan(&self) -> Option<&Plan> {
        self.outcome().planned().map(|planned| &planned.plan)
    }
}

fn rows(dataset: &Dataset, (order, sort, filter): (Order, Sort, &str)) -> Arc<Vec<EntryId>> {
    if (order, sort, filter) == (Order::AsListed, Sort::AsSparkLists, "") {
        return dataset.leaves.clone();
    }
    let (listing, mut rows) = (&dataset.listing, dataset.leaves_in(order));
    if !filter.is_empty() {
        let (text, glob) = (
            filter.to_lowercase(),
            NameGlob::new(filter)
                .ok()
                .filter(|_| filter.contains(['*', '?'])),
        );
        rows.retain(|&id| {
            let path = dataset.short_path(id);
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
        Sort::Newest => rows.sort_by_cached_key(|&id| Reverse(listing.item(id).arrived)),
    }
    Arc::new(rows)
}
