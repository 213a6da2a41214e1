//! Signals, job control, and noticing that nobody reads the output any more.

use std::io;

use rustix::fs::fstat;
use rustix::io::Errno;
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
use signal_hook::iterator::Signals;

use crate::support::platform::types::Signal;

/// From now on, signals go to `handle`, on a thread of its own, in place of their usual effect.
pub fn on_signal(handle: impl Fn(Signal) + Send + 'static) -> io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGCONT])?;
    std::thread::spawn(move || {
        for number in signals.forever() {
            handle(match number {
                SIGTSTP => Signal::Suspend,
                SIGCONT => Signal::Continue,
                _ => Signal::End(number as u8),
            });
        }
    });
    Ok(())
}

/// Does what Ctrl-Z does outside raw mode: asks every program of the pipeline to suspend.
pub fn request_suspend() -> io::Result<()> {
    rustix::process::kill_current_process_group(rustix::process::Signal::TSTP)?;
    Ok(())
}

/// Returns once the shell continues the program.
pub fn stop_until_continued() -> io::Result<()> {
    signal_hook::low_level::emulate_default_handler(SIGTSTP)
}

/// Whether a write failed because the terminal has closed.
pub fn is_hang_up(error: &io::Error) -> bool {
    Errno::from_io_error(error) == Some(Errno::IO)
}

/// Calls `handle`, on a thread of its own, once standard output's terminal has closed or its pipe has no reader.
pub fn on_output_closed(handle: impl FnOnce() + Send + 'static) {
    std::thread::spawn(move || {
        if wait_for_output_event() & (libc::POLLHUP | libc::POLLERR) != 0 {
            handle();
        }
    });
}

/// Returns `poll`'s events, or none if it fails.
#[expect(unsafe_code, reason = "std has no poll")]
fn wait_for_output_event() -> libc::c_short {
    const NO_TIMEOUT: libc::c_int = -1;
    // Linux reports a hang-up unasked, but macOS does not.
    let mut output = libc::pollfd {
        fd: libc::STDOUT_FILENO,
        events: libc::POLLHUP,
        revents: 0,
    };
    loop {
        // SAFETY: the pointer is to one `pollfd`, which outlives the call.
        let ready = unsafe { libc::poll(&raw mut output, 1, NO_TIMEOUT) };
        if ready >= 0 || io::Error::last_os_error().kind() != io::ErrorKind::Interrupted {
            return output.revents;
        }
    }
}

/// One terminal, file or pipe.
pub fn lead_to_one_place(out: &io::Stdout, error: &io::Stderr) -> bool {
    let (Ok(out), Ok(error)) = (fstat(out), fstat(error)) else {
        return false;
    };
    // Some systems number no socket.
    out.st_ino != 0 && (out.st_dev, out.st_ino) == (error.st_dev, error.st_ino)
}
