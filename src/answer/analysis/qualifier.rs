//! What must be said beside a count, since Spark could give another.
//!
//! A *trial* plans again with other replicas or another order of the files. Its seed is fixed, so the range repeats.

use super::core_range::CoreRange;
use crate::spark::plan::{NoPlan, Plan, Planner};
use crate::spark::settings::{Key, SetBy, Settings};
use crate::support::cancel::Cancel;
use crate::support::text::{counted, grouped};

const MOST_TRIALS: u64 = 32;
/// Fewer trials than this prove too little, so the qualifier is shown even if they all give the plan's count.
const ENOUGH_TO_AGREE: u64 = 8;
/// The chunks that the trials of one kind may have together.
const BUDGET: u64 = 400_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Qualifier {
    /// The count depends on cores that are assumed.
    Cores(CoreRange),
    /// It depends on where the simulated replicas lie.
    Replicas(Trials),
    /// It depends on which of Spark's listing threads finishes first.
    ListingOrder(Trials),
    /// It depends on how the files of Iceberg's manifests mix, which threads read at once.
    ManifestOrder(Trials),
    /// It depends on whether the master is local, which no setting says.
    Master(OtherMaster),
}

/// What Hive's reader gives under the kind of master that was not assumed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OtherMaster {
    pub is_local: bool,
    pub partitions: usize,
}

impl OtherMaster {
    fn of(planner: &Planner, plan: &Plan, settings: &Settings, cancel: &Cancel) -> Option<Self> {
        if !plan.reader.is_hive() || settings.is_master_local().is_some() {
            return None;
        }
        let is_local = !settings.on(&planner.tree.listing).has_local_master();
        let mut other = settings.clone();
        other.set_text(
            Key::Master,
            if is_local { "local" } else { "yarn" },
            SetBy::Inferred,
        );
        let partitions = planner
            .plan(plan.reader, &other, cancel)
            .ok()?
            .partition_count();
        (partitions != plan.partition_count()).then_some(Self {
            is_local,
            partitions,
        })
    }

    /// What was assumed, and what the other gives.
    fn words(self) -> (&'static str, String) {
        let count = grouped(self.partitions as u64);
        if self.is_local {
            ("a cluster", format!("{count} under a local master"))
        } else {
            ("a local master", format!("{count} on a cluster"))
        }
    }
}

impl Qualifier {
    pub(super) fn all_of(
        planner: &Planner,
        plan: &Plan,
        settings: &Settings,
        cancel: &Cancel,
    ) -> Vec<Self> {
        let cores = CoreRange::of(planner, plan, settings, cancel);
        let replicas = Trials::of_replicas(planner, plan, settings, cancel);
        let orders = Trials::of_orders(planner, plan, settings, cancel);
        let of_order = if plan.inputs.table.is_some() {
            Self::ManifestOrder
        } else {
            Self::ListingOrder
        };
        let candidates = [
            cores.map(Self::Cores),
            replicas.map(Self::Replicas),
            orders.map(of_order),
            OtherMaster::of(planner, plan, settings, cancel).map(Self::Master),
        ];
        candidates.into_iter().flatten().collect()
    }

    /// A few words, to stand on the count's line.
    pub fn short(&self) -> String {
        match self {
            Self::Cores(range) => short_for_cores(range),
            Self::Replicas(trials) => short_for_trials(trials, "other replicas"),
            Self::ListingOrder(trials) => short_for_trials(trials, "other listing orders"),
            Self::ManifestOrder(trials) => short_for_trials(trials, "other manifest orders"),
            Self::Master(other) => {
                let (assumed, otherwise) = other.words();
                format!("assuming {assumed}; {otherwise}")
            }
        }
    }

    /// Whole sentences.
    pub fn full(&self) -> String {
        match self {
            Self::Cores(range) => full_for_cores(range),
            Self::Master(other) => {
                let (assumed, otherwise) = other.words();
                format!(
                    "This count assumes {assumed}. Hive's reader makes {otherwise}, so give --master."
                )
            }
            Self::Replicas(trials) => format!(
                "The replicas are simulated, and the real ones can give another count. {}",
                what_trials_gave(trials, "other seed")
            ),
            Self::ListingOrder(trials) => format!(
                "Spark lists these files on several threads, so the count can change from run to run. {}",
                what_trials_gave(trials, "other order")
            ),
            Self::ManifestOrder(trials) => format!(
                "Iceberg reads several manifests at once and does not sort their files, so the count can change from run to run. {}",
                what_trials_gave(trials, "other order")
            ),
        }
    }
}

fn short_for_cores(range: &CoreRange) -> String {
    let assuming = format!("assuming {}", counted(range.assumed, "core"));
    match range.most {
        Some(most) if most == range.fewest => assuming,
        Some(most) => format!(
            "{assuming}; same for {}–{}",
            grouped(range.fewest),
            grouped(most)
        ),
        None => format!("{assuming}; same for {} or more", grouped(range.fewest)),
    }
}

fn full_for_cores(range: &CoreRange) -> String {
    let cores = match range.most {
        Some(most) if most == range.fewest => counted(most, "core"),
        Some(most) => format!("{} to {} cores", grouped(range.fewest), grouped(most)),
        None => format!("{} cores or more", grouped(range.fewest)),
    };
    let further = if range.is_complete {
        ""
    } else {
        ", and perhaps for others"
    };
    format!(
        "This count holds for {cores}{further}. If the job has another number when it plans, give --cores."
    )
}

fn short_for_trials(trials: &Trials, others: &str) -> String {
    if trials.fewest == trials.most {
        return format!("may differ with {others}");
    }
    let fewest = grouped(trials.fewest as u64);
    format!("{fewest}–{} with {others}", grouped(trials.most as u64))
}

fn what_trials_gave(trials: &Trials, other: &str) -> String {
    if trials.count == 0 {
        return format!("There are too many files to try {other}s.");
    }
    let tried = format!("Trials of this and {}", counted(trials.count, other));
    if trials.fewest == trials.most {
        return format!("{tried} gave the same count, but that is too few to be sure.");
    }
    format!(
        "{tried} gave {} to {} partitions.",
        grouped(trials.fewest as u64),
        grouped(trials.most as u64)
    )
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trials {
    /// How many other plans were made: none if one alone is past the budget.
    pub count: u64,
    /// The fewest partitions among them and the plan itself.
    pub fewest: usize,
    pub most: usize,
}

impl Trials {
    /// `None` where the replicas are real, or where they do not change the count.
    pub(super) fn of_replicas(
        planner: &Planner,
        plan: &Plan,
        settings: &Settings,
        cancel: &Cancel,
    ) -> Option<Self> {
        let cluster = plan.placement.cluster()?;
        // The other readers take only their preferred hosts from the replicas.
        if !plan.reader.rule().goes_by_replicas() || cluster.nodes == 1 {
            return None;
        }
        // A simulation names each node, and hashes each path in the listing.
        let simulated = planner.tree.listing.entry_count() + usize::from(cluster.nodes);
        Self::run(plan, plan.chunk_count().max(simulated), |trial| {
            let seed = cluster.seed.wrapping_add(trial);
            planner.plan_with_other_replicas(plan, settings, seed, cancel)
        })
    }

    /// `None` where Spark lists in one order, or where the order does not change the count.
    pub(super) fn of_orders(
        planner: &Planner,
        plan: &Plan,
        settings: &Settings,
        cancel: &Cancel,
    ) -> Option<Self> {
        if !planner.order_can_vary(plan, settings) {
            return None;
        }
        Self::run(plan, plan.planning_cost(), |trial| {
            planner.plan_in_other_order(plan, settings, trial, cancel)
        })
    }

    fn run(
        plan: &Plan,
        cost_of_one: usize,
        plan_again: impl Fn(u64) -> Result<Plan, NoPlan>,
    ) -> Option<Self> {
        if plan.chunk_count() <= 1 {
            return None;
        }
        let mut trials = Self {
            count: 0,
            fewest: plan.partition_count(),
            most: plan.partition_count(),
        };
        for trial in 1..=MOST_TRIALS.min(BUDGET / cost_of_one as u64) {
            let Ok(other) = plan_again(trial) else { break };
            trials.count += 1;
            trials.fewest = trials.fewest.min(other.partition_count());
            trials.most = trials.most.max(other.partition_count());
        }
        let all_agree = trials.fewest == trials.most && trials.count >= ENOUGH_TO_AGREE;
        (!all_agree).then_some(trials)
    }
}
