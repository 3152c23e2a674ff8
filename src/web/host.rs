//! The host of a program in a page. It has no files: what is saved becomes a download.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Serialize;

use crate::ir::file_name;
use crate::load;
use crate::workspace::{FileKind, Host, Metadata};

const PROGRESS: &str = "the browser's storage";

/// What only the page can do.
#[derive(Debug, Serialize)]
#[serde(tag = "effect", rename_all = "kebab-case")]
pub(super) enum Effect {
    Copy {
        text: String,
    },
    Download {
        name: String,
        base64: String,
    },
    /// The page itself, with this inside.
    DownloadPage {
        name: String,
        parcel: String,
    },
    Keep {
        progress: String,
    },
}

#[derive(Default)]
pub(super) struct Browser(Mutex<World>);

#[derive(Default)]
pub(super) struct World {
    pub now: Duration,
    pub effects: Vec<Effect>,
    address: String,
    progress: Option<String>,
}

impl Browser {
    pub fn world(&self) -> MutexGuard<'_, World> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn set_up(&self, address: String, progress: Option<String>) {
        let world = &mut *self.world();
        (world.address, world.progress) = (address, progress);
    }
}

fn name_of(path: &Path) -> String {
    file_name(&path.to_string_lossy()).into()
}

impl Host for Browser {
    fn now(&self) -> Duration {
        self.world().now
    }

    /// To stop it, the page ends the whole worker.
    fn spawn(&self, work: Box<dyn FnOnce() + Send>, _: Duration) {
        work();
    }

    fn copy(&self, text: &str) -> io::Result<()> {
        self.world().effects.push(Effect::Copy { text: text.into() });
        Ok(())
    }

    fn metadata(&self, path: &Path) -> Option<Metadata> {
        Some(Metadata {
            kind: FileKind::Plain,
            len: self.read(path).ok()?.len() as u64,
            modified: Duration::ZERO,
        })
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>, load::Error> {
        let progress = self.world().progress.clone().filter(|_| path == Path::new(PROGRESS));
        Ok(progress
            .ok_or_else(|| io::Error::other("a page can read only the file that it is given"))?
            .into())
    }

    fn save(&self, path: &Path, content: &[u8]) -> io::Result<()> {
        self.world()
            .effects
            .push(Effect::Download { name: name_of(path), base64: STANDARD.encode(content) });
        Ok(())
    }

    fn save_page(&self, path: &Path, parcel: &str) -> anyhow::Result<()> {
        self.world()
            .effects
            .push(Effect::DownloadPage { name: name_of(path), parcel: parcel.into() });
        Ok(())
    }

    fn address(&self) -> Option<String> {
        Some(self.world().address.clone())
    }

    fn progress_file(&self) -> Option<PathBuf> {
        Some(PROGRESS.into())
    }

    fn keep_progress(&self, text: &str) -> io::Result<()> {
        let world = &mut *self.world();
        world.progress = Some(text.into());
        world.effects.push(Effect::Keep { progress: text.into() });
        Ok(())
    }
}
