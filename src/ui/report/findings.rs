//! The findings in the report of `splitscope plan`.

use std::io::Result;

use super::lines::write_finding_list;
use super::page::Page;
use super::plan_report::PlanReport;
use crate::answer::findings::{Finding, FindingKind};
use crate::spark::settings::Reader;

/// The findings of all readers, each once however many have it.
#[derive(Default)]
struct MergedFindings<'a> {
    shared: Vec<SharedFinding<'a>>,
    reader_count: usize,
}

struct SharedFinding<'a> {
    finding: &'a Finding,
    readers: Vec<&'static str>,
}

impl<'a> MergedFindings<'a> {
    fn of(report: &'a PlanReport) -> Self {
        let mut merged = Self::default();
        if let Some(comparison) = report.comparison {
            for brief in &comparison.briefs {
                if comparison.row_of(brief.reader).is_some() {
                    // Why there is no plan already stands in the table.
                    let findings = brief.findings.iter();
                    merged.add(brief.reader, findings.filter(|found| !found.is_failure()));
                }
            }
        } else {
            for result in report.analysis.results() {
                // Why there is no plan, or no skew, already stands under the reader's name.
                let is_new = |found: &&Finding| {
                    let has_own_section =
                        found.kind == FindingKind::ManySmallFiles && report.small_files.is_some();
                    !found.is_failure()
                        && found.kind != FindingKind::CutBelowRowGroup
                        && !has_own_section
                };
                let findings = result.findings.iter();
                merged.add(result.reader, findings.filter(is_new));
            }
        }
        merged.shared.sort_by_key(|shared| shared.finding.rank());
        merged
    }

    fn add(&mut self, reader: Reader, findings: impl Iterator<Item = &'a Finding>) {
        self.reader_count += 1;
        for finding in findings {
            let mut known = self.shared.iter_mut();
            if let Some(shared) = known.find(|shared| shared.finding == finding) {
                shared.readers.push(reader.name());
            } else {
                let readers = vec![reader.name()];
                self.shared.push(SharedFinding { finding, readers });
            }
        }
    }
}

pub(super) fn write_findings(report: &PlanReport, page: &mut Page) -> Result<()> {
    let merged = MergedFindings::of(report);
    let mut labelled = vec![];
    for SharedFinding { finding, readers } in &merged.shared {
        let mut label = finding.severity.name().to_owned();
        if readers.len() < merged.reader_count {
            label = format!("{label} ({})", readers.join(", "));
        }
        labelled.push((label, *finding));
    }
    write_finding_list(page, labelled)
}
