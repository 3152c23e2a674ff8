//! Signals, and job control.

use std::io::{self, stdout};

use rustix::process::{self, Signal};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

/// Each signal does what it always does, once the shell has its terminal back. That takes a
/// thread of its own, since the interface may be busy.
pub fn listen(restore: fn(), continued: fn()) -> io::Result<()> {
    let mut signals = Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGCONT])?;
    std::thread::spawn(move || {
        for signal in &mut signals {
            match signal {
                SIGCONT => continued(),
                SIGTSTP if !has_job_control() => {}
                _ => {
                    // Held to the end, so that no frame is drawn over the shell's screen.
                    let _output = stdout().lock();
                    restore();
                    let _ = emulate_default_handler(signal);
                }
            }
        }
    });
    Ok(())
}

/// Stops the whole job, as the key does outside raw mode: a shell waits for all of it.
pub fn suspend(restore: fn()) -> io::Result<()> {
    if has_job_control() {
        restore();
        process::kill_current_process_group(Signal::TSTP)?;
    }
    Ok(())
}

/// Ends the program as the loss of its terminal does, where that signal has not reached it.
pub fn hang_up() {
    let _ = emulate_default_handler(SIGHUP);
}

pub fn is_in_foreground() -> bool {
    rustix::termios::tcgetpgrp(stdout()).ok().is_none_or(|group| group == process::getpgrp())
}

/// Where the job is the whole session, as under `ssh -t`, no shell could bring it back.
fn has_job_control() -> bool {
    process::getsid(None).is_ok_and(|session| session != process::getpgrp())
}
