//! The host of a program that has a disk, a clock and threads.

use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant, UNIX_EPOCH};
use std::{io, process, thread};

use super::page;
use super::save::save;
use crate::input::Input;
use crate::load::thread_trace::{self, Executed};
use crate::load::{self, Options};
use crate::workspace::{FileKind, Host, Metadata};

/// The exit status of a panic on the main thread.
const PANICKED: i32 = 101;

pub(crate) struct System {
    started: Instant,
    clipboard: fn(&str) -> io::Result<()>,
}

impl System {
    /// The clipboard is the front end's, since the user may sit at another machine.
    pub fn new(clipboard: fn(&str) -> io::Result<()>) -> Self {
        Self { started: Instant::now(), clipboard }
    }

    /// For a command that shows nothing.
    pub fn headless() -> Self {
        Self::new(|_| Err(io::ErrorKind::Unsupported.into()))
    }
}

impl Host for System {
    fn now(&self) -> Duration {
        self.started.elapsed()
    }

    /// When the work is done it also unparks the thread that asked for it.
    fn spawn(&self, work: Box<dyn FnOnce() + Send>, patience: Duration) {
        let (waiting, (running, done)) = (thread::current(), mpsc::channel::<()>());
        thread::spawn(move || {
            // The panic has been reported, and the interface would wait for ever.
            if catch_unwind(AssertUnwindSafe(work)).is_err() {
                process::exit(PANICKED);
            }
            drop(running);
            waiting.unpark();
        });
        _ = done.recv_timeout(patience);
    }

    fn copy(&self, text: &str) -> io::Result<()> {
        (self.clipboard)(text)
    }

    fn metadata(&self, path: &Path) -> Option<Metadata> {
        let found = path.metadata().ok()?;
        let kind = match found.file_type() {
            kind if kind.is_file() => FileKind::Plain,
            kind if kind.is_dir() => FileKind::Folder,
            _ => FileKind::Stream,
        };
        let modified = found.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        Some(Metadata { kind, len: found.len(), modified: modified.unwrap_or_default() })
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>, load::Error> {
        load::read_all(File::open(path)?)
    }

    fn save(&self, path: &Path, content: &[u8]) -> io::Result<()> {
        save(path, [content])
    }

    fn save_page(&self, path: &Path, parcel: &str) -> anyhow::Result<()> {
        Ok(save(path, [page::with_parcel(parcel)?])?)
    }

    fn progress_file(&self) -> Option<PathBuf> {
        Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("waitscope/progress.ron"))
    }

    fn keep_progress(&self, text: &str) -> io::Result<()> {
        let path =
            self.progress_file().ok_or_else(|| io::Error::other("there is no home folder"))?;
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        save(&path, [text])
    }

    fn open(&self, path: &Path, options: &Options) -> Result<Input, load::Error> {
        Input::open(path, options)
    }

    fn waves_beside(&self, code: &Path) -> Vec<PathBuf> {
        thread_trace::waves_beside(code)
    }

    fn read_wave(&self, path: &Path) -> Result<Vec<Executed>, load::Error> {
        thread_trace::read_wave(path)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::workspace::Job;

    #[test]
    fn dropping_a_job_ends_endless_work_at_its_next_step() {
        let host: Arc<dyn Host> = Arc::new(System::headless());
        let (sender, receiver) = mpsc::channel();
        let job = Job::<()>::start(&host, "", move |_, token| {
            sender.send(())?;
            loop {
                token.check()?;
            }
        });
        assert!(receiver.recv().is_ok() && job.poll().is_none());
        drop(job);
        assert!(receiver.recv().is_err());
    }
}
