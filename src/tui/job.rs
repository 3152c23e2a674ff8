//! Work that runs beside the interface.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// Dropping a job cancels it: nobody waits for its thread, and its result is thrown away.
pub(crate) struct Job<T> {
    pub label: String,
    pub started: Instant,
    result: Receiver<T>,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(label: impl Into<String>, work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, result) = mpsc::channel();
        std::thread::spawn(move || sender.send(work()).is_ok());
        Self { label: label.into(), started: Instant::now(), result }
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
