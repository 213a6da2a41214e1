//! The formula of a combining reader, the reason for its count, and its log.

use crate::answer::explanation::rules::narrator::Compared;
use crate::answer::explanation::rules::share::ShareWords;
use crate::answer::explanation::rules::words::{
    FileCut, RuleWords, dropped, lower, raise, total_over, what_to_change,
};
use crate::spark::files::InputTree;
use crate::spark::plan::{
    Closing, CombineDecision, CombineFormula, CombineLimit, CombineStep, CombineTrace, MaxSize,
    Minimum, Place, Plan, Shortfall,
};
use crate::spark::settings::{Key, Settings};
use crate::support::text::{counted, grouped, signed_size, size};

impl RuleWords for CombineTrace {
    fn formula_lines(&self, plan: &Plan) -> Vec<String> {
        let formula = &self.formula;
        let mut lines = vec![];
        lines.extend(
            formula
                .share()
                .map(|share| ShareWords::per_core_line(plan, &share)),
        );
        lines.push(self.formula_result(plan));
        let mut minimums = vec![];
        minimums.extend(minimum("minNode", formula.per_node));
        minimums.extend(minimum("minRack", formula.per_rack));
        if !minimums.is_empty() {
            lines.push(minimums.join(", "));
        }
        lines
    }

    fn formula_result(&self, plan: &Plan) -> String {
        let formula = &self.formula;
        let max_size = signed_size(formula.max_size);
        match formula.source {
            MaxSize::ByMinPartitions(count) => {
                let divisor = if count == 0 { 1 } else { count };
                let total = size(plan.inputs.bytes);
                format!("maxSize = ceil({total} / {divisor}) = {max_size}")
            }
            MaxSize::PerCore(share) => ShareWords::size_line("maxSize", &share),
            MaxSize::SplitMax if formula.max_size == 0 => {
                "maxSize = split.maxsize, which is not set".to_owned()
            }
            MaxSize::SplitMax => format!("maxSize = split.maxsize = {max_size}"),
        }
    }

    fn size_sentence(&self, plan: &Plan) -> String {
        let formula = &self.formula;
        if formula.max_size == 0 {
            return "split.maxsize is not set, so a partition is never full.".to_owned();
        }
        let source = match formula.source {
            MaxSize::ByMinPartitions(count) => total_over(plan, count),
            MaxSize::PerCore(share) => ShareWords::short(&share),
            MaxSize::SplitMax => "split.maxsize".to_owned(),
        };
        format!(
            "A partition is full at {} ({source}).",
            signed_size(formula.max_size)
        )
    }

    fn reason(&self, plan: &Plan) -> String {
        let formula = &self.formula;
        let max_size = signed_size(formula.max_size);
        let closed_at_minimum = |step: CombineStep| {
            matches!(step.decision, CombineDecision::Closed(_, Closing::Minimum))
        };
        let filling = if self.steps.iter().any(closed_at_minimum) {
            format!(
                "a partition is full at {max_size}, or at the minimum when a node or rack runs out"
            )
        } else {
            format!("a partition takes more until it has reached {max_size}")
        };
        let files = plan.inputs.files.len();
        match formula.source {
            MaxSize::ByMinPartitions(asked)
                if plan.partition_count() == files && (files as i64) < asked =>
            {
                let verb = if files == 1 { "is" } else { "are" };
                format!(
                    "files stay whole, and there {verb} only {}",
                    grouped(files as u64)
                )
            }
            MaxSize::ByMinPartitions(_) | MaxSize::PerCore(_) => {
                format!("files stay whole, and {filling}")
            }
            MaxSize::SplitMax if formula.max_size == 0 => {
                "split.maxsize is not set, so a partition is never full".to_owned()
            }
            MaxSize::SplitMax => {
                let chunks = counted(plan.chunk_count() as u64, "chunk");
                format!("the files make {chunks}, and {filling}")
            }
        }
    }

    fn min_partitions(&self) -> Option<i64> {
        match self.formula.source {
            MaxSize::ByMinPartitions(count) => Some(count),
            MaxSize::PerCore(_) | MaxSize::SplitMax => None,
        }
    }

    fn setting_to_change(&self) -> Option<Key> {
        match self.limited_by.of_rule()? {
            CombineLimit::MinPartitions => Some(Key::MinPartitions),
            CombineLimit::Share(limit) => Some(ShareWords::BINARY_FILES.setting_to_change(limit)),
            CombineLimit::SplitMaxSize | CombineLimit::NoMaximum => Some(Key::SplitMax),
            CombineLimit::NodeOrRackMinimum => None,
        }
    }

    fn what_to_change(&self, plan: &Plan, settings: &Settings) -> String {
        what_to_change(plan, self.limited_by, |limit| {
            match limit {
CombineLimit::MinPartitions => raise(Key::MinPartitions),
CombineLimit::Share(limit) => ShareWords::BINARY_FILES.full(limit, plan, settings),
CombineLimit::SplitMaxSize => lower(Key::SplitMax),
CombineLimit::NoMaximum => "Set split.maxsize for more partitions.".to_owned(),
CombineLimit::NodeOrRackMinimum => { "For more partitions, drop the minimums per node and rack, and set a low split.maxsize.".to_owned() }
}
        })
    }

    /// Where Spark's own maximum is 0, Hadoop takes split.maxsize.
    fn falls_back_to(&self, key: Key) -> bool {
        key == Key::SplitMax && matches!(self.formula.source, MaxSize::SplitMax)
    }

    fn is_overruled(&self, plan: &Plan, settings: &Settings, key: Key) -> bool {
        if key == Key::BlockSize {
            // It counts only where files are divided into blocks of that size, which object stores do not do.
            return !plan.placement.has_even_blocks();
        }
        let share = self.formula.share();
        share.is_some_and(|share| ShareWords::is_overruled(&share, settings, key))
    }

    fn cut_note(&self, plan: &Plan, file: &FileCut) -> String {
        let count = counted(file.chunks, "chunk");
        if file.chunks == 1 {
            "one block that fits in a chunk, so not split".to_owned()
        } else if self.was_halved(file.input) {
            format!("{count}: a block's end, between 1 and 2 × maxSize, is halved")
        } else if plan.placement.blocks(plan.inputs.files[file.input]).count() == file.chunks {
            format!("{count}: one for each block")
        } else {
            format!("{count}: split at every maxSize within a block")
        }
    }

    fn log_line(&self, tree: &InputTree, settings: &Settings, plan: &Plan, index: usize) -> String {
        let step = self.steps.at(index);
        match step.decision {
            CombineDecision::Closed(place, closing) => {
                closed(plan, step, place, closing, &self.formula)
            }
            CombineDecision::TooLittle(place, shortfall, _) => {
                too_little(plan, step, place, shortfall, &self.formula)
            }
            CombineDecision::Dropped(_) => dropped(tree, plan, step),
            CombineDecision::Pool(pool) => match settings.pools.get(usize::from(pool)) {
                Some(glob) => format!("pool {glob}"),
                None => "files in no pool".to_owned(),
            },
        }
    }
}

fn minimum(name: &str, minimum: Minimum) -> Option<String> {
    if minimum.size == 0 {
        return None;
    }
    let mut text = format!("{name} = {}", signed_size(minimum.size));
    if minimum.is_lowered {
        text.push_str(" (lowered to maxSize)");
    }
    Some(text)
}

fn closed(
    plan: &Plan,
    step: CombineStep,
    place: Place,
    closing: Closing,
    formula: &CombineFormula,
) -> String {
    let bytes = plan.step_bytes(step);
    let reason = match closing {
        Closing::Full => compared(bytes, "reaches", formula.max_size),
        Closing::Minimum => compared(bytes, "reaches the minimum of", formula.minimum_at(place)),
        Closing::Rest => format!("{:>9} is all that is left", size(bytes)),
    };
    format!(
        "{}  {reason}  → P{}",
        place_column(plan, place),
        step.made_before
    )
}

fn too_little(
    plan: &Plan,
    step: CombineStep,
    place: Place,
    shortfall: Shortfall,
    formula: &CombineFormula,
) -> String {
    let bytes = plan.step_bytes(step);
    let mut reason = match shortfall {
        Shortfall::BelowMinimum => compared(
            bytes,
            "is short of the minimum of",
            formula.minimum_at(place),
        ),
        Shortfall::BelowMaximum | Shortfall::NodeHasOne if formula.max_size == 0 => {
            format!("{:>9} has no maximum to reach", size(bytes))
        }
        Shortfall::BelowMaximum | Shortfall::NodeHasOne => {
            compared(bytes, "is short of", formula.max_size)
        }
    };
    if shortfall == Shortfall::NodeHasOne {
        reason += " (the minimum counts only for a node's first partition)";
    }
    let outcome = match place {
        Place::Node(_) => "stays free",
        Place::Rack(_) | Place::Leftovers => "joins the leftovers",
    };
    format!("{}  {reason}, so it {outcome}", place_column(plan, place))
}

fn place_column(plan: &Plan, place: Place) -> String {
    let topology = plan.placement.topology();
    match place {
        Place::Node(host) => format!("node  {:<7}", topology.host(host)),
        Place::Rack(rack) => format!("rack  {:<7}", topology.rack(rack)),
        Place::Leftovers => format!("{:<13}", "leftovers"),
    }
}

fn compared(bytes: u64, verb: &str, limit: i64) -> String {
    let Compared { size, limit } = Compared::new(bytes, limit);
    format!("{size:>9} {verb} {limit}")
}
