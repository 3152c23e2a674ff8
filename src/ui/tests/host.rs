//! A host whose clock and jobs move only when a test says so. What is saved stays in memory, over
//! the files on disk.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;
use std::{fs, io};

use crate::load::{self, thread_trace};
use crate::workspace::{FileKind, Host, Metadata};

pub(super) const PROGRESS: &str = "state/progress.ron";

#[derive(Default)]
pub(super) struct FakeHost(Mutex<World>);

#[derive(Default)]
pub(super) struct World {
    pub now: Duration,
    pub clipboard: String,
    /// While this is `None`, a job is done as soon as it is started.
    pub held: Option<Vec<Box<dyn FnOnce() + Send>>>,
    files: BTreeMap<PathBuf, (Vec<u8>, Duration)>,
}

impl FakeHost {
    pub fn world(&self) -> MutexGuard<'_, World> {
        self.0.lock().unwrap()
    }

    pub fn hold_jobs(&self) {
        self.world().held = Some(Vec::new());
    }

    pub fn release_jobs(&self) {
        let held = self.world().held.take();
        held.into_iter().flatten().for_each(|work| work());
    }

    pub fn text(&self, path: &str) -> String {
        String::from_utf8(self.read(path.as_ref()).unwrap()).unwrap()
    }
}

impl Host for FakeHost {
    fn now(&self) -> Duration {
        self.world().now
    }

    fn spawn(&self, work: Box<dyn FnOnce() + Send>, _: Duration) {
        if let Some(held) = &mut self.world().held {
            return held.push(work);
        }
        work();
    }

    fn copy(&self, text: &str) -> io::Result<()> {
        self.world().clipboard = text.into();
        Ok(())
    }

    fn metadata(&self, path: &Path) -> Option<Metadata> {
        let modified = self.world().files.get(path).map_or(Duration::ZERO, |(_, time)| *time);
        Some(Metadata { kind: FileKind::Plain, len: self.read(path).ok()?.len() as u64, modified })
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>, load::Error> {
        let saved = self.world().files.get(path).map(|(content, _)| content.clone());
        Ok(saved.map_or_else(|| fs::read(path), Ok)?)
    }

    fn save(&self, path: &Path, content: &[u8]) -> io::Result<()> {
        let world = &mut *self.world();
        world.now += Duration::from_millis(1);
        world.files.insert(path.into(), (content.into(), world.now));
        Ok(())
    }

    fn save_page(&self, path: &Path, parcel: &str) -> anyhow::Result<()> {
        Ok(self.save(path, parcel.as_bytes())?)
    }

    fn progress_file(&self) -> Option<PathBuf> {
        Some(PROGRESS.into())
    }

    fn keep_progress(&self, text: &str) -> io::Result<()> {
        self.save(PROGRESS.as_ref(), text.as_bytes())
    }

    fn waves_beside(&self, code: &Path) -> Vec<PathBuf> {
        thread_trace::waves_beside(code)
    }

    fn read_wave(&self, path: &Path) -> Result<Vec<thread_trace::Executed>, load::Error> {
        thread_trace::read_wave(path)
    }
}
