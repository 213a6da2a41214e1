//! Runs the right rule for a reader, and keeps what one setting's change leaves valid.

use std::sync::{Arc, OnceLock};

use super::checks;
use super::failure::NoPlan;
use super::finished::Plan;
use super::imagined::{self, ImaginedFile};
use super::input_files::{InputFiles, InputId};
use super::kept_whole::Cutting;
use super::placement::{Placement, Simulation};
use super::rules::{RuleInput, Trace, bins};
use super::select::{self, FileIndexes, ListingRules};
use super::stripe_source::{NoFooters, StripeSource};
use crate::spark::cluster::Cluster;
use crate::spark::files::{EntryId, InputTree};
use crate::spark::settings::{Key, Reader, Settings};
use crate::support::cancel::Cancel;
use crate::support::memo::Memo;

/// The outermost columns that a reader finds in the tree's files, where they can be told.
pub type FileColumns = Arc<dyn Fn(Reader) -> Option<Arc<[String]>> + Send + Sync>;

pub struct Planner {
    pub tree: Arc<InputTree>,
    file_columns: FileColumns,
    input_files: Memo<ListingRules, Result<Arc<InputFiles>, NoPlan>>,
    file_indexes: FileIndexes,
    simulations: Memo<Cluster, Arc<Simulation>>,
    stripes: Arc<dyn StripeSource>,
}

impl Planner {
    pub fn new(tree: Arc<InputTree>) -> Self {
        Self::with_columns(tree, Arc::new(|_| None))
    }

    /// `file_columns` is asked only where a clause has a name such as `e.day`, to tell a struct from an alias.
    pub fn with_columns(tree: Arc<InputTree>, file_columns: FileColumns) -> Self {
        Self {
            tree,
            file_columns,
            input_files: Memo::default(),
            file_indexes: FileIndexes::default(),
            simulations: Memo::default(),
            stripes: Arc::new(NoFooters),
        }
    }

    /// Without this, Hive's reader has no plan where it splits ORC files by their stripes.
    #[must_use]
    pub fn with_stripes(self, stripes: Arc<dyn StripeSource>) -> Self {
        Self { stripes, ..self }
    }

    /// For files that are imagined in place of those that `real` plans.
    #[must_use]
    pub fn with_columns_of(self, real: &Self) -> Self {
        let file_columns = real.file_columns.clone();
        Self {
            file_columns,
            ..self
        }
    }

    pub fn plan(
        &self,
        reader: Reader,
        settings: &Settings,
        cancel: &Cancel,
    ) -> Result<Plan, NoPlan> {
        let inputs = self.checked_inputs(reader, settings)?;
        let placement = self.placement(settings);
        self.run_rule(reader, settings, inputs, placement, cancel)
    }

    /// Whether Spark lists a plan's files on several threads, so that another order of them could give another count.
    pub fn order_can_vary(&self, plan: &Plan, settings: &Settings) -> bool {
        if let (Trace::Bins(trace), Some(table)) = (&plan.trace, &plan.inputs.table) {
            return bins::order_can_change_count(table, &trace.formula);
        }
        plan.reader.rule().goes_by_replicas()
            && settings
                .get(Key::ListingThreads)
                .is_some_and(|threads| threads > 1)
            && select::has_several_listings(&self.tree.listing, &plan.inputs)
    }

    /// The same plan if Spark's listing threads finished in another order, which the seed picks.
    pub fn plan_in_other_order(
        &self,
        plan: &Plan,
        settings: &Settings,
        seed: u64,
        cancel: &Cancel,
    ) -> Result<Plan, NoPlan> {
        let inputs = match &plan.inputs.table {
            Some(table) => bins::in_other_interleaving(&plan.inputs, table, seed),
            None => select::in_thread_order(&self.tree.listing, &plan.inputs, seed),
        };
        let placement = plan.placement.clone();
        self.run_rule(plan.reader, settings, Arc::new(inputs), placement, cancel)
    }

    /// The same plan if the simulated replicas lay elsewhere.
    pub fn plan_with_other_replicas(
        &self,
        plan: &Plan,
        settings: &Settings,
        seed: u64,
        cancel: &Cancel,
    ) -> Result<Plan, NoPlan> {
        let reseed = |cluster| Arc::new(Simulation::new(Cluster { seed, ..cluster }, &self.tree));
        let simulation = plan.placement.cluster().map(reseed);
        let placement = Placement::new(self.tree.listing.clone(), settings, simulation);
        let inputs = plan.inputs.clone();
        self.run_rule(plan.reader, settings, inputs, placement, cancel)
    }

    /// The number of partitions if only some of a folder's files were there. It takes less room than a listing of them.
    pub fn count_with_only(
        &self,
        reader: Reader,
        settings: &Settings,
        is_there: impl Fn(EntryId) -> bool,
        cancel: &Cancel,
    ) -> Result<usize, NoPlan> {
        let all = self.checked_inputs(reader, settings)?;
        let there: Vec<InputId> = all
            .files
            .indices()
            .filter(|&input| is_there(all.files[input]))
            .collect();
        let inputs = all.subset(&there);
        drop(there);
        let placement = self.placement(settings);
        let plan = self.run_rule(reader, settings, Arc::new(inputs), placement, cancel)?;
        Ok(plan.partition_count())
    }

    fn checked_inputs(
        &self,
        reader: Reader,
        settings: &Settings,
    ) -> Result<Arc<InputFiles>, NoPlan> {
        checks::check_takes_clause(reader, settings)?;
        checks::check_reader_fits(reader, &self.tree, settings)?;
        let settings = &settings.for_tree(&self.tree);
        checks::check_settings(reader, settings, &self.tree.listing)?;
        let mut rules = ListingRules::new(reader, settings, &self.tree)?;
        if let Some(filter) = rules.row_filter_mut()
            && filter.file_columns.is_none()
            && filter.clause.has_qualified_name()
        {
            filter.file_columns = (self.file_columns)(reader);
        }
        let pick = || select::pick(&self.tree, &rules, &self.file_indexes).map(Arc::new);
        self.input_files.get(rules.clone(), pick)
    }

    /// The plan if the table that `plan` reads had these files. They are in no listing, so it cannot be shown.
    pub fn plan_with_table_files(
        &self,
        plan: &Plan,
        settings: &Settings,
        files: &[ImaginedFile],
        cancel: &Cancel,
    ) -> Option<Plan> {
        let inputs = Arc::new(imagined::inputs(
            &plan.inputs.table.as_ref()?.snapshot,
            files,
        ));
        let placement = plan.placement.clone();
        let imagined = self.run_rule(plan.reader, settings, inputs, placement, cancel);
        imagined.ok()
    }

    fn run_rule(
        &self,
        reader: Reader,
        settings: &Settings,
        inputs: Arc<InputFiles>,
        placement: Placement,
        cancel: &Cancel,
    ) -> Result<Plan, NoPlan> {
        let settings = &settings.for_tree(&self.tree);
        let cutting = Cutting::of(reader, settings, &inputs)?;
        let rule = RuleInput {
            tree: &self.tree,
            reader,
            settings,
            inputs: &inputs,
            placement: &placement,
            cutting,
            stripes: &*self.stripes,
            cancel,
        };
        let (trace, allocation) = Trace::record(&rule)?;
        Ok(Plan {
            reader,
            inputs,
            placement,
            trace,
            cutting,
            allocation,
            index: OnceLock::new(),
        })
    }

    pub fn placement(&self, settings: &Settings) -> Placement {
        let listing = self.tree.listing.clone();
        let simulation = settings.on(&listing).cluster().map(|cluster| {
            let simulate = || Arc::new(Simulation::new(cluster, &self.tree));
            self.simulations.get(cluster, simulate)
        });
        Placement::new(listing, settings, simulation)
    }
}
