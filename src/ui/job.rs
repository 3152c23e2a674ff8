//! Work that runs beside the interface.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::cancel;
use crate::cancel::Leash;

/// What is done within this time appears with the key that asked for it.
pub(super) const PATIENCE: Duration = Duration::from_millis(40);

/// Dropping a job cancels it.
pub(crate) struct Job<T> {
    pub label: &'static str,
    started: Instant,
    result: Receiver<T>,
    _leash: Leash,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(label: &'static str, work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, result) = mpsc::channel();
        let _leash = cancel::spawn(move || drop(sender.send(work())));
        Self { label, started: Instant::now(), result, _leash }
    }

    /// What it is doing, and for how long it has been.
    pub fn progress(&self) -> String {
        format!(" {}… {} s ", self.label, self.started.elapsed().as_secs())
    }

    /// The result, if it comes within `patience`.
    pub fn result(&self, patience: Duration) -> Option<T> {
        match self.result.recv_timeout(patience) {
            Ok(result) => Some(result),
            Err(RecvTimeoutError::Timeout) => None,
            // The worker's panic has been reported, and the terminal given back.
            Err(RecvTimeoutError::Disconnected) => std::panic::resume_unwind(Box::new(())),
        }
    }
}
