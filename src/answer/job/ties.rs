//! Ties each RDD that read files to the stages that ran it, and to its scan in a query's plan.
//!
//! No event says that outright. A task reports the rows that it got from a scan under the id of that scan's metric.

use std::collections::{BTreeSet, HashMap, HashSet};

use indexmap::IndexMap;

use crate::input::event_log::{EventLog, Stage, StageInput, Task};

/// One RDD in one stage.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub stage: &'a Stage,
    /// The stage's place in the log.
    pub index: usize,
    pub input: &'a StageInput,
}

impl<'a> Run<'a> {
    pub fn tasks(self) -> impl Iterator<Item = &'a Task> {
        let tasks = &self.stage.tasks;
        let range = &self.input.read_by;
        let start = tasks.partition_point(|task| task.partition < range.start);
        let end = tasks.partition_point(|task| task.partition < range.end);
        tasks[start..end].iter()
    }

    /// The other RDDs that its tasks read.
    pub fn others(self) -> impl Iterator<Item = &'a StageInput> {
        let own = self.input;
        self.stage.inputs.iter().filter(move |other| {
            other.rdd != own.rdd
                && other.read_by.start < own.read_by.end
                && own.read_by.start < other.read_by.end
        })
    }
}

pub struct Tie<'a> {
    /// Never empty.
    pub runs: Vec<Run<'a>>,
    /// A key of the log's nodes. `None` for an RDD reader, and where the log has no plan with the scan.
    pub node: Option<i64>,
    pub is_certain: bool,
}

impl<'a> Tie<'a> {
    fn without_node(runs: Vec<Run<'a>>) -> Self {
        Self {
            runs,
            node: None,
            is_certain: true,
        }
    }
}

pub fn ties_in(log: &EventLog) -> Vec<Tie<'_>> {
    let mut by_rdd: IndexMap<u32, Vec<Run>> = IndexMap::new();
    for (index, stage) in log.stages.iter().enumerate() {
        for input in &stage.inputs {
            by_rdd.entry(input.rdd).or_default().push(Run {
                stage,
                index,
                input,
            });
        }
    }
    let mut ties = vec![];
    let mut taken = HashSet::new();
    let mut without_rows = vec![];
    for runs in by_rdd.into_values() {
        if runs[0].input.path.is_some() {
            ties.push(Tie::without_node(runs));
            continue;
        }
        if !runs[0].input.is_known_reader && !has_read_bytes(runs[0]) {
            continue;
        }
        let tasks = runs.iter().flat_map(|run| run.tasks());
        let reported: BTreeSet<i64> = tasks
            .flat_map(|task| &task.scans)
            .map(|own| own.node)
            .collect();
        match tie(log, runs, reported, &mut taken) {
            Ok(tie) => ties.push(tie),
            Err(runs) => without_rows.push(runs),
        }
    }

    // Where no task got a row, what remains is the query's scans that listed their files.
    let mut listed: HashMap<Option<i64>, BTreeSet<i64>> = HashMap::new();
    for (&key, node) in &log.nodes {
        if (node.files.is_some() || !node.counts_files) && !taken.contains(&key) {
            listed.entry(Some(node.query.id)).or_default().insert(key);
        }
    }
    for runs in without_rows {
        let candidates = listed.get(&runs[0].stage.query).cloned();
        let found = tie(log, runs, candidates.unwrap_or_default(), &mut taken);
        ties.push(found.unwrap_or_else(Tie::without_node));
    }
    ties
}

/// A task's count of bytes also has those from a cache, and from its stage's other inputs.
fn has_read_bytes(run: Run) -> bool {
    let is_alone = || run.others().all(|other| !other.is_known_reader);
    !run.stage.uses_cache && run.tasks().any(|task| task.bytes > 0) && is_alone()
}

/// Of several candidates it takes the first that is free, since Spark makes a plan's RDDs in the order of its nodes.
fn tie<'a>(
    log: &EventLog,
    runs: Vec<Run<'a>>,
    mut candidates: BTreeSet<i64>,
    taken: &mut HashSet<i64>,
) -> Result<Tie<'a>, Vec<Run<'a>>> {
    // In Spark 2 and in Photon, the scope is that of a node above the scan.
    let scope = &runs[0].input.scope;
    if scope.contains("Scan") {
        candidates.retain(|key| log.nodes[key].name == *scope);
    }
    let Some(&node) = candidates.iter().find(|key| !taken.contains(key)) else {
        return Err(runs);
    };
    taken.insert(node);
    Ok(Tie {
        runs,
        node: Some(node),
        is_certain: candidates.len() == 1,
    })
}
