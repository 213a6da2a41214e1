//! Turns a library's panic on damaged input into an error, with nothing printed, and reports any other with no secret.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::cell::Cell;
use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use anyhow::{Result, anyhow};

use super::output;

thread_local! {
    static IS_CONTAINED: Cell<bool> = const { Cell::new(false) };
}

/// Whether a panic of this thread would be caught. A panic hook must then do nothing.
pub fn is_panic_contained() -> bool {
    IS_CONTAINED.get()
}

/// The usual report would go straight to standard error, and a panic's message can quote a URL with its keys.
pub fn report_without_secrets() {
    panic::set_hook(Box::new(|panic| {
        let mut out = output::stderr();
        // There is no other place to tell of a failed write.
        let _ = writeln!(out, "splitscope {panic}");
        let backtrace = Backtrace::capture();
        if backtrace.status() == BacktraceStatus::Captured {
            let _ = writeln!(out, "{backtrace}");
        }
    }));
}

/// After an error, what `work` changed must not be used.
pub fn contain<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    static QUIET_HOOK: Once = Once::new();
    QUIET_HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !is_panic_contained() {
                report(panic);
            }
        }));
    });
    let was_contained = IS_CONTAINED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CONTAINED.set(was_contained);
    outcome.unwrap_or_else(|_| Err(anyhow!("it cannot be decoded")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        let outcome: Result<()> = contain(|| panic!("out of range"));
        assert_eq!(outcome.unwrap_err().to_string(), "it cannot be decoded");
        assert!(!is_panic_contained());
    }
}
