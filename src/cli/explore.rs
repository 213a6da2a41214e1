//! `splitscope PATH`.

use std::io::Write;

use anyhow::Result;

use super::args::{Explore, Plan, PlanFormat};
use super::{Status, plan};

pub fn run(args: &Explore, out: &mut impl Write) -> Result<Status> {
    plan::run(
        &Plan { format: PlanFormat::Text, show: vec![], records: args.records, question: args.question.clone() },
        out,
    )
}
