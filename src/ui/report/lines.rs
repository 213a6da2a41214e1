//! The lines that the reports for people share.

use std::io::Result;

use super::page::Page;
use super::worked_out::WorkedOut;
use crate::answer::analysis::LimitCheck;
use crate::answer::explanation::Provenance;
use crate::answer::findings::Finding;
use crate::spark::files::InputTree;
use crate::spark::settings::Settings;
use crate::support::text::counted;

const USUAL_WIDTH: usize = 80;

/// The input, and what is known and assumed of it.
pub(super) fn heading(
    page: &mut Page,
    title: &str,
    tree: &InputTree,
    settings: &Settings,
) -> Result<()> {
    let provenance = Provenance::of(tree, settings);
    let overview = provenance.overview(tree);
    let version = settings.version.name();
    page.title(title, &format!("{overview} · Spark {version}"))?;
    for text in provenance.lines(USUAL_WIDTH) {
        page.line(0, &text)?;
    }
    if let Some(sentence) = WorkedOut::of(settings).sentence() {
        page.line(0, &sentence)?;
    }
    Ok(())
}

/// The count is shown because requests cost money, and load a NameNode.
pub(super) fn write_requests(page: &mut Page, requests: Option<u64>) -> Result<()> {
    match requests {
        Some(requests) => page.line(
            0,
            &format!("{} sent to the store.", counted(requests, "request")),
        ),
        None => Ok(()),
    }
}

/// Each with its label, which starts with its severity.
pub(super) fn write_finding_list(page: &mut Page, findings: Vec<(String, &Finding)>) -> Result<()> {
    if !findings.is_empty() {
        page.section(0, "Findings")?;
    }
    for (label, finding) in findings {
        page.mark_told(&finding.message);
        page.line(2, &format!("{label}: {}", finding.message))?;
    }
    Ok(())
}

/// Of the limits that are exceeded, or that cannot be checked.
pub(super) fn limit_messages(page: &mut Page, limits: &[LimitCheck]) -> Vec<String> {
    let notable = limits.iter().filter(|check| check.is_notable());
    let messages = notable.map(LimitCheck::message);
    messages
        .inspect(|message| page.mark_told(message))
        .collect()
}
