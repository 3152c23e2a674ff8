//! Stopping work whose result nobody waits for any more.
//!
//! The engine's long loops call [`checkpoint`], which unwinds a thread that has been cancelled. The
//! engine shares no mutable state between threads, so nothing is left half done.

use std::cell::OnceCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

thread_local! {
    static CANCELLED: OnceCell<Arc<AtomicBool>> = const { OnceCell::new() };
}

/// Cancels its thread when it is dropped.
pub(crate) struct Leash(Arc<AtomicBool>);

impl Drop for Leash {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

pub(crate) fn spawn(work: impl FnOnce() + Send + 'static) -> Leash {
    let flag = Arc::<AtomicBool>::default();
    let leash = Leash(flag.clone());
    std::thread::spawn(move || {
        CANCELLED.with(|own| _ = own.set(flag));
        work();
    });
    leash
}

pub(crate) fn checkpoint() {
    if CANCELLED.with(|own| own.get().is_some_and(|flag| flag.load(Ordering::Relaxed))) {
        // Unlike a panic, this runs no hook and prints nothing.
        std::panic::resume_unwind(Box::new(()));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    #[test]
    fn dropping_the_leash_ends_endless_work() {
        let (sender, receiver) = mpsc::channel();
        let leash = super::spawn(move || {
            sender.send(()).unwrap();
            loop {
                super::checkpoint();
            }
        });
        assert!(receiver.recv().is_ok());
        drop(leash);
        assert!(receiver.recv().is_err());
    }
}
