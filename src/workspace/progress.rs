//! The learner's progress, as the host keeps it.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::host::Host;
use crate::ir::TextEncoding;
use crate::lesson::Progress;

pub(crate) fn read(host: &Arc<dyn Host>) -> Result<Progress> {
    let Some(path) = host.progress_file().filter(|path| host.metadata(path).is_some()) else {
        return Ok(Progress::default());
    };
    let parse = || Progress::parse(&TextEncoding::decode(host.read(&path)?).0);
    parse().with_context(|| format!("cannot read the progress in {}", path.display()))
}

/// It is read again first, since another window may have added to it. What cannot be read is never
/// written over.
pub(crate) fn update(host: &Arc<dyn Host>, change: impl FnOnce(&mut Progress)) -> Result<Progress> {
    let mut progress = read(host)?;
    change(&mut progress);
    host.keep_progress(&progress.to_text()?).context("cannot keep the progress")?;
    Ok(progress)
}

/// What a student gives their teacher.
pub(crate) fn results(host: &Arc<dyn Host>, student: &str) -> Result<String> {
    let mut progress = read(host)?;
    progress.student = student.trim().into();
    progress.to_text()
}
