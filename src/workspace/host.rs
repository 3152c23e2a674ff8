//! All that the workspace and the interface need of the world: files, time, a clipboard and a way
//! to run jobs.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::input::Input;
use crate::lesson::{self, Lesson};
use crate::load::thread_trace::Executed;
use crate::load::{self, Options};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    Plain,
    Folder,
    /// A pipe or a device.
    Stream,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Metadata {
    pub kind: FileKind,
    pub len: u64,
    /// Since any fixed moment.
    pub modified: Duration,
}

/// Jobs use it too, from wherever they run.
pub(crate) trait Host: Send + Sync {
    /// Since any fixed moment. It never goes back.
    fn now(&self) -> Duration;

    /// Has `work` done, and returns when it is or when `patience` has run out. A host without
    /// threads may do it at once, or between two events.
    fn spawn(&self, work: Box<dyn FnOnce() + Send>, patience: Duration);

    fn copy(&self, text: &str) -> io::Result<()>;

    /// `None` if there is nothing at `path`.
    fn metadata(&self, path: &Path) -> Option<Metadata>;

    fn read(&self, path: &Path) -> Result<Vec<u8>, load::Error>;

    /// Replaces the file whole, or leaves it as it was.
    fn save(&self, path: &Path, content: &[u8]) -> io::Result<()>;

    /// Saves the debugger's page for browsers, with this inside.
    fn save_page(&self, path: &Path, parcel: &str) -> Result<()>;

    /// Of the page that it runs in, if it does.
    fn address(&self) -> Option<String> {
        None
    }

    /// Where [`Self::keep_progress`] puts what a learner has done, for [`Self::read`] to find.
    fn progress_file(&self) -> Option<PathBuf>;

    fn keep_progress(&self, text: &str) -> io::Result<()>;

    /// For a host that can do better than to read all of a large binary.
    fn open(&self, path: &Path, options: &Options) -> Result<Input, load::Error> {
        Input::from_bytes(&path.to_string_lossy(), self.read(path)?, options)
    }

    /// The files of the recorded waves that belong to a thread trace's code.
    fn waves_beside(&self, _code: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// What one of those waves ran.
    fn read_wave(&self, _path: &Path) -> Result<Vec<Executed>, load::Error> {
        Err(io::Error::from(io::ErrorKind::Unsupported).into())
    }
}

impl dyn Host {
    /// `None` unless there is a plain file at `path`.
    pub fn file(&self, path: &Path) -> Option<Metadata> {
        self.metadata(path).filter(|found| found.kind == FileKind::Plain)
    }

    /// A pipe or a terminal may never end, and reading the debugger's own would take its keys.
    pub fn refuse_stream(&self, name: &str) -> Result<()> {
        let is_stream = self.metadata(name.as_ref()).is_some_and(|it| it.kind == FileKind::Stream);
        ensure!(name != "-" && !is_stream, "{name} is not a file");
        Ok(())
    }
}

/// A built-in lesson by its name or number, or else a teacher's own by its path.
pub(crate) fn find_lesson(host: &Arc<dyn Host>, name: &str) -> Result<Arc<Lesson>> {
    host.refuse_stream(name)?;
    lesson::find(name, |path| host.metadata(path).map(|_| host.read(path)))
}
