//! Decides which project pays for the requests to a bucket.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail};

use crate::input::stores::given::hadoop_key;
use crate::input::stores::http::Response;
use crate::spark::settings::Settings;

/// Mirrors the connector's `RequesterPaysOptions`.
#[derive(Default)]
pub struct Payer {
    /// `None` where no project of the user's may be billed.
    project: Option<String>,
    is_billed: AtomicBool,
}

impl Payer {
    pub fn new(bucket: &str, settings: &Settings) -> Result<Self> {
        let key = |name: &str| hadoop_key(settings, &format!("fs.gs.requester.pays.{name}"));
        let buckets = key("buckets").unwrap_or_default();
        let is_named = buckets.split(',').any(|named| named.trim() == bucket);
        let mode = key("mode").map(|mode| mode.to_ascii_uppercase());
        let is_billed = match mode.as_deref().unwrap_or("DISABLED") {
            "ENABLED" => true,
            "CUSTOM" if is_named => true,
            "AUTO" => false,
            "CUSTOM" | "DISABLED" => return Ok(Self::default()),
            _ => bail!("fs.gs.requester.pays.mode must be ENABLED, DISABLED, AUTO or CUSTOM"),
        };
        let project = key("project.id").or_else(|| hadoop_key(settings, "fs.gs.project.id"));
        let project = project.context(
            "fs.gs.requester.pays.mode needs a project, in fs.gs.requester.pays.project.id or fs.gs.project.id",
        )?;
        Ok(Self {
            project: Some(project),
            is_billed: is_billed.into(),
        })
    }

    pub fn billed_project(&self) -> Option<&str> {
        let is_billed = self.is_billed.load(Ordering::Relaxed);
        self.project.as_deref().filter(|_| is_billed)
    }

    /// In the mode `AUTO`, billing starts when the bucket asks for it.
    pub fn starts_on(&self, response: &Response) -> bool {
        let starts = self.project.is_some()
            && response.status == 400
            && String::from_utf8_lossy(&response.body)
                .to_lowercase()
                .contains("requester pays");
        self.is_billed.fetch_or(starts, Ordering::Relaxed);
        starts
    }
}
