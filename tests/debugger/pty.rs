//! A program on a pseudo-terminal, and the screen that its output makes.

use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{Context, Result};
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

/// Far more than anything takes; it only turns a hang into a failure.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Pty {
    pub parser: vt100::Parser,
    child: Box<dyn Child + Send + Sync>,
    pub master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
}

impl Pty {
    /// Runs in the package's folder, with a terminal of this many columns and rows.
    pub fn start(mut command: CommandBuilder, (cols, rows): (u16, u16)) -> Result<Self> {
        command.cwd(env!("CARGO_MANIFEST_DIR"));
        command.env("TERM", "xterm-256color");
        command.env("XDG_STATE_HOME", env!("CARGO_TARGET_TMPDIR"));
        command.env_remove("NO_COLOR");
        let pair = native_pty_system().openpty(PtySize { rows, cols, ..PtySize::default() })?;
        let mut reader = pair.master.try_clone_reader()?;
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            while let Ok(length @ 1..) = reader.read(&mut buffer)
                && sender.send(buffer[..length].to_vec()).is_ok()
            {}
        });
        Ok(Self {
            parser: vt100::Parser::new(rows.try_into()?, cols.try_into()?, 0),
            child: pair.slave.spawn_command(command)?,
            keyboard: pair.master.take_writer()?,
            master: pair.master,
            output,
        })
    }

    pub fn send(&mut self, keys: &str) -> Result<()> {
        Ok(self.keyboard.write_all(keys.as_bytes())?)
    }

    /// Reads output until the screen is as wanted.
    pub fn until(&mut self, wanted: impl Fn(&vt100::Screen) -> bool) -> Result<()> {
        while !wanted(self.parser.screen()) {
            let (size, screen) = (self.master.get_size()?, self.parser.screen());
            let stuck = || format!("the screen of {size:?} stays as:\n{}", screen.contents());
            let bytes = self.output.recv_timeout(PATIENCE).with_context(stuck)?;
            self.parser.process(&bytes);
        }
        Ok(())
    }

    pub fn see(&mut self, text: &str) -> Result<()> {
        self.until(|screen| screen.contents().contains(text))
            .with_context(|| format!("no `{text}`"))
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        if self.child.try_wait().is_ok_and(|status| status.is_none()) {
            let _ = self.child.kill();
        }
    }
}
