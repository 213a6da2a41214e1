//! Runs the right rule for a reader, and keeps what one setting's change leaves valid.

use std::sync::{Arc, OnceLock};

use super::combine::Holdings;
use super::placement::{Locations, Simulation};
use super::select::Request;
use super::{Failure, MAX_CHUNKS, Placement, Plan, Selection, Slot, combine, cut_each, pack};
use crate::cancel::Cancel;
use crate::cluster::Cluster;
use crate::listing::Dataset;
use crate::memo::Memo;
use crate::settings::{Key, Reader, Settings};
use crate::text::grouped;

pub struct Planner {
    pub dataset: Arc<Dataset>,
    selections: Memo<Request, Result<Arc<Selection>, Failure>>,
    simulations: Memo<Cluster, Arc<Simulation>>,
    holdings: Memo<(Request, Option<Cluster>), Arc<Holdings>>,
}

impl Planner {
    pub fn new(dataset: Arc<Dataset>) -> Self {
        Self {
            dataset,
            selections: Memo::default(),
            simulations: Memo::default(),
            holdings: Memo::default(),
        }
    }

    /// Frees what only further plans would need.
    pub fn forget(&self) {
        self.selections.clear();
        self.holdings.clear();
    }

    pub fn plan(
        &self,
        reader: Reader,
        settings: &Settings,
        cancel: &Cancel,
    ) -> Result<Plan, Failure> {
        let dataset = &*self.dataset;
        if let Some(key) = settings.block_size_key(&dataset.listing.facts) {
            settings.read(key)?;
        }
        if !reader.is_dataframe() {
            settings.read(Key::IgnoreEmptySplits)?;
        }
        let request = Request::new(reader, settings, &dataset.listing.facts)?;
        let selection = self
            .selections
            .get(request.clone(), || request.select(dataset).map(Arc::new))?;
        let placement = self.placement(settings);
        let job = Job {
            dataset,
            reader,
            settings,
            selection: &selection,
            placement: &placement,
            cancel,
            planner: self,
            request,
        };
        let (formula, trace) = match reader {
            Reader::TextFile => cut_each::plan(&job),
            Reader::WholeTextFiles | Reader::BinaryFiles | Reader::CombineText => {
                combine::plan(&job)
            }
            Reader::Text | Reader::Csv | Reader::Json | Reader::Parquet | Reader::Orc => {
                pack::plan(&job)
            }
        }?;
        Ok(Plan {
            reader,
            selection,
            placement,
            formula,
            trace,
            index: OnceLock::new(),
        })
    }

    pub fn placement(&self, settings: &Settings) -> Placement {
        let listing = self.dataset.listing.clone();
        let simulate = |cluster| {
            self.simulations.get(cluster, || {
                Arc::new(Simulation::new(cluster, &self.dataset))
            })
        };
        Placement {
            simulation: settings.cluster(&listing.facts).map(simulate),
            block_size: settings.block_size(&listing.facts),
            listing,
        }
    }
}

/// What a rule works from.
pub(super) struct Job<'a> {
    pub dataset: &'a Dataset,
    pub reader: Reader,
    pub settings: &'a Settings,
    pub selection: &'a Selection,
    pub placement: &'a Placement,
    cancel: &'a Cancel,
    planner: &'a Planner,
    request: Request,
}

impl Job<'_> {
    #[inline]
    pub fn check_cancel(&self) -> Result<(), Failure> {
        if self.cancel.is_requested() {
            Err(Failure::cancelled())
        } else {
            Ok(())
        }
    }

    /// No limit changes where whole files lie, so this serves every later plan of the same files.
    pub fn whole_holdings(&self) -> Arc<Holdings> {
        let key = (self.request.clone(), self.placement.cluster());
        self.planner
            .holdings
            .get(key, || Arc::new(Holdings::of_whole_files(self)))
    }

    pub fn locations(&self, slot: Slot) -> Locations<'_> {
        self.placement.locations_of(
            self.selection.files[slot as usize],
            self.selection.sizes[slot as usize],
        )
    }

    pub fn check_simulated_blocks(&self) -> Result<(), Failure> {
        let blocks = self.selection.bytes / self.placement.block_size.max(1) as u64;
        if self.placement.cluster().is_none() || blocks <= MAX_CHUNKS {
            return Ok(());
        }
        let message = format!(
            "the simulation would have {} blocks, and the limit is {}",
            grouped(blocks),
            grouped(MAX_CHUNKS)
        );
        Err(Failure::refusal(message, "Raise --block-size.").cured_by(Key::BlockSize))
    }

    /// The bytes to read, with the cost of `opens` added.
    pub fn bytes_with_cost(&self, open_cost: i64, opens: usize, key: Key) -> Result<i64, Failure> {
        let total = open_cost
            .checked_mul(opens as i64)
            .and_then(|cost| cost.checked_add(self.selection.bytes as i64));
        let overflow = || {
            Failure::refusal(
                "the sizes and open costs add up to 8 EiB or more",
                format!("Lower {}.", key.full_name()),
            )
        };
        total.ok_or_else(|| overflow().cured_by(key))
    }

    pub fn bytes_per_task(&self, open_cost: i64, tasks: i64, key: Key) -> Result<i64, Failure> {
        let by_zero = || {
            Failure::in_spark(
                "/ by zero: the parallelism is 0",
                "Raise spark.default.parallelism.",
            )
        };
        let total = self.bytes_with_cost(open_cost, self.selection.files.len(), key)?;
        total
            .checked_div(tasks)
            .ok_or_else(|| by_zero().cured_by(Key::Parallelism))
    }
}
