//! However the debugger is stopped or ended, the shell gets its terminal back.

use std::io::Read;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use portable_pty::CommandBuilder;
use rustix::process::{Pid, Signal, kill_process_group};

use super::pty::{PATIENCE, Pty};
use super::{DOT, restored, shell};

/// Asks until there is an answer.
fn eventually<T>(mut ask: impl FnMut() -> std::io::Result<Option<T>>) -> Result<T> {
    let start = Instant::now();
    loop {
        if let Some(answer) = ask()? {
            return Ok(answer);
        }
        ensure!(start.elapsed() < PATIENCE, "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn foreground_job(pty: &Pty) -> Result<Pid> {
    pty.master.process_group_leader().and_then(Pid::from_raw).context("there is no job")
}

fn at_a_wait() -> Result<(Pty, Pid)> {
    let mut pty = shell(&format!("ulimit -c 0; {DOT} --line 24"))?;
    pty.see("line 24 · required")?;
    let job = foreground_job(&pty)?;
    Ok((pty, job))
}

/// Checks that the whole screen is back, and that keys work again without a line's end.
fn goes_on(pty: &mut Pty) -> Result<()> {
    pty.until(|screen| screen.alternate_screen() && screen.contents().contains("q quit"))?;
    pty.see("line 24 · required")?;
    pty.send("w")?;
    pty.see("line 26 · required")?;
    pty.send("\x03")?;
    assert_eq!(restored(pty)?, "0");
    Ok(())
}

#[test]
fn a_signal_gives_the_terminal_back_and_is_still_fatal() -> Result<()> {
    let signals =
        [(Signal::HUP, "129"), (Signal::INT, "130"), (Signal::QUIT, "131"), (Signal::TERM, "143")];
    for (signal, status) in signals {
        let (mut pty, job) = at_a_wait()?;
        kill_process_group(job, signal)?;
        assert_eq!(restored(&mut pty)?, status);
    }
    Ok(())
}

#[test]
fn a_stop_by_key_or_by_signal_gives_the_terminal_back_until_fg() -> Result<()> {
    for is_by_key in [true, false] {
        let (mut pty, job) = at_a_wait()?;
        if is_by_key {
            pty.send("\x1a")?
        } else {
            kill_process_group(job, Signal::TSTP)?
        }
        restored(&mut pty)?;
        pty.send("fg\n")?;
        goes_on(&mut pty)?;
    }
    Ok(())
}

#[test]
fn in_the_background_it_leaves_the_terminal_alone() -> Result<()> {
    let (mut pty, _) = at_a_wait()?;
    pty.send("\x1a")?;
    restored(&mut pty)?;
    pty.send("bg; echo sent$?\n")?;
    pty.see("sent0")?;
    restored(&mut pty)?;
    pty.send("fg\n")?;
    goes_on(&mut pty)
}

#[test]
fn suspending_stops_the_script_that_started_it_too() -> Result<()> {
    let mut pty = shell(&format!("sh -c '{DOT} --line 24; exit $?'"))?;
    pty.see("line 24 · required")?;
    pty.send("\x1a")?;
    restored(&mut pty)?;
    pty.send("fg\n")?;
    goes_on(&mut pty)
}

#[test]
fn with_no_shell_to_come_back_from_it_is_not_suspended() -> Result<()> {
    let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_waitscope"));
    command.args(["tests/debugger/dot.s", "--function", "dot"]);
    let mut pty = Pty::start(command, (80, 24))?;
    pty.see("step 1/")?;
    pty.send("\x1aww")?;
    pty.see("line 24 · required")
}

#[test]
fn the_list_of_targets_can_be_suspended() -> Result<()> {
    let mut pty = shell("echo s_endpgm | $W -")?;
    pty.see("names no target")?;
    pty.send("\x1a")?;
    restored(&mut pty)?;
    pty.send("fg\n")?;
    pty.see("names no target")
}

/// The terminal is not this process's own, so its loss sends no signal, as under `nohup`.
#[test]
fn it_ends_when_its_terminal_vanishes_without_a_signal() -> Result<()> {
    let fragment = tempfile::NamedTempFile::new()?;
    std::fs::write(&fragment, "s_endpgm\n")?;
    let no_target = fragment.path().to_str().context("the path is no text")?;
    for (arguments, shown) in
        [(&["tests/debugger/matrix.s"][..], "Counters"), (&[], "Lessons"), (&[no_target], "gfx90a")]
    {
        let size = portable_pty::PtySize { rows: 50, ..<_>::default() };
        let pair = portable_pty::native_pty_system().openpty(size)?;
        let name = pair.master.tty_name().context("the terminal has no name")?;
        let flags =
            rustix::fs::OFlags::RDWR | rustix::fs::OFlags::NOCTTY | rustix::fs::OFlags::CLOEXEC;
        let end = || rustix::fs::open(&name, flags, rustix::fs::Mode::empty()).map(Stdio::from);
        let mut command = Command::new(env!("CARGO_BIN_EXE_waitscope"));
        command.args(arguments).env("TERM", "xterm").stdin(end()?).stdout(end()?).stderr(end()?);
        let mut child = command.spawn()?;
        let (mut reader, mut output) = (pair.master.try_clone_reader()?, Vec::new());
        while !String::from_utf8_lossy(&output).contains(shown) {
            let mut buffer = [0; 4096];
            let length = reader.read(&mut buffer)?;
            output.extend(&buffer[..length]);
        }
        drop((reader, pair));
        let status = eventually(|| child.try_wait());
        child.kill()?;
        ensure!(status?.signal() == Some(Signal::HUP.as_raw()), "{arguments:?}");
    }
    Ok(())
}

#[test]
fn from_a_debugger_that_diff_opened_q_goes_back_and_ctrl_c_quits() -> Result<()> {
    let mut pty = shell("sed /vmcnt.1/d tests/debugger/dot.s | $W diff tests/debugger/dot.s -")?;
    for (key, shown) in [("", "debug that side"), ("a", "Counters"), ("q", "debug that side")] {
        pty.send(key)?;
        pty.see(shown)?;
    }
    pty.send("a")?;
    pty.see("Counters")?;
    pty.send("\x03")?;
    assert_eq!(restored(&mut pty)?, "0");
    Ok(())
}
