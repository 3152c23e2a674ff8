//! Work that runs beside the interface, for as long as somebody waits for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{Result, ensure};

use super::host::Host;

/// What is done within this time appears with the key that asked for it.
const PATIENCE: Duration = Duration::from_millis(40);

/// Tells a job whether its result is still wanted. The default one is never cancelled.
#[derive(Clone, Default)]
pub(crate) struct Token(Arc<AtomicBool>);

impl Token {
    /// For between the steps of a job. Nobody sees the error.
    pub fn check(&self) -> Result<()> {
        ensure!(!self.0.load(Ordering::Relaxed), "cancelled");
        Ok(())
    }
}

/// Dropping a job cancels it.
pub(crate) struct Job<T> {
    /// What it is doing, such as `analysing`.
    pub label: &'static str,
    started: Duration,
    result: Receiver<Result<T>>,
    token: Token,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(
        host: &Arc<dyn Host>,
        label: &'static str,
        work: impl FnOnce(&Arc<dyn Host>, &Token) -> Result<T> + Send + 'static,
    ) -> Self {
        let (sender, result) = mpsc::channel();
        let job = Self { label, started: host.now(), result, token: Token::default() };
        let (own_host, token) = (host.clone(), job.token.clone());
        let run = move || drop(sender.send(token.check().and_then(|()| work(&own_host, &token))));
        host.spawn(Box::new(run), PATIENCE);
        job
    }

    /// What it is doing, and for how long it has been.
    pub fn progress(&self, now: Duration) -> String {
        format!("{}… {} s", self.label, now.saturating_sub(self.started).as_secs())
    }

    /// The result, once.
    pub fn poll(&self) -> Option<Result<T>> {
        self.result.try_recv().ok()
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.token.0.store(true, Ordering::Relaxed);
    }
}
