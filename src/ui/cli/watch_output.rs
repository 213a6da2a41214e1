//! When `splitscope watch` prints a line, and the server of its metrics.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::args::{Format, WatchArgs};
use super::exit::complain;
use super::metrics_server::MetricsServer;
use crate::answer::analysis::LimitCheck;
use crate::support::platform;
use crate::ui::report::watch::{LiveStatus, WatchLine};

/// Arrivals age while nothing changes, so the limits and the metrics are renewed this often.
const TICK: Duration = Duration::from_secs(1);

pub struct WatchOutput<'a> {
    args: &'a WatchArgs,
    server: Option<MetricsServer>,
    /// The limits that were crossed or cleared since the last line.
    pub events: Vec<LimitCheck>,
    printed: Option<Printed>,
    /// Whether a line is due as soon as `--every` allows.
    has_news: bool,
}

struct Printed {
    at: Instant,
    fingerprint: u64,
    line: WatchLine,
}

impl<'a> WatchOutput<'a> {
    pub fn start(args: &'a WatchArgs) -> Result<Self> {
        let server = args
            .listen
            .as_deref()
            .map(MetricsServer::start)
            .transpose()?;
        if let Some(MetricsServer { address, .. }) = &server {
            complain(&format!("metrics are at http://{address}/metrics"));
        }
        // The next write would show that the reader has gone, but the next change may never come.
        platform::on_output_closed(|| std::process::exit(0));
        Ok(Self {
            args,
            server,
            events: vec![],
            printed: None,
            has_news: false,
        })
    }

    pub fn serves_metrics(&self) -> bool {
        self.server.is_some()
    }

    /// `write` is called only if metrics are served.
    pub fn publish(&self, write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> Result<()> {
        if let Some(server) = &self.server {
            let mut page = vec![];
            write(&mut page)?;
            server.publish(page);
        }
        Ok(())
    }

    /// `fingerprint` is that of the files, which can change while their line stays the same.
    pub fn print_if_due(
        &mut self,
        fingerprint: u64,
        line: WatchLine,
        status: &LiveStatus,
        out: &mut impl Write,
    ) -> Result<()> {
        let is_printed =
            |printed: &Printed| printed.fingerprint == fingerprint && printed.line == line;
        self.has_news = !self.events.is_empty() || !self.printed.as_ref().is_some_and(is_printed);
        if self.time_to_next_line() != Some(Duration::ZERO) {
            return Ok(());
        }
        let status = LiveStatus {
            is_heartbeat: !self.has_news,
            events: &std::mem::take(&mut self.events),
            ..*status
        };
        line.write(&status, self.args.format == Format::Json, out)?;
        self.has_news = false;
        self.printed = Some(Printed {
            at: Instant::now(),
            fingerprint,
            line,
        });
        Ok(())
    }

    /// `None` if only a change will bring one.
    fn time_to_next_line(&self) -> Option<Duration> {
        let Some(printed) = &self.printed else {
            return self.has_news.then_some(Duration::ZERO);
        };
        let mut pause = self.args.every.unwrap_or_default();
        if !self.has_news {
            if self.args.heartbeat.is_zero() {
                return None;
            }
            pause = pause.max(self.args.heartbeat);
        }
        Some(pause.saturating_sub(printed.at.elapsed()))
    }

    pub fn time_to_wait(&self) -> Duration {
        self.time_to_next_line().map_or(TICK, |time| time.min(TICK))
    }
}
