//! Work on all cores. Each use of rayon's iterators compiles a copy of its scheduler, so the whole
//! program shares this one.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

/// The results are in the order of the items, each of which should be worth a task of its own.
pub(crate) fn map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let tasks: Vec<_> = items.into_iter().map(|item| Mutex::new((Some(item), None))).collect();
    for_each_index(tasks.len(), &|index| {
        let (item, result) = &mut *tasks[index].lock().unwrap_or_else(PoisonError::into_inner);
        *result = item.take().map(&work);
    });
    tasks.into_iter().filter_map(|task| task.into_inner().ok()?.1).collect()
}

/// As [`map`], but after an error no further item is begun.
pub(crate) fn try_map<T: Send, R: Send, E: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    let has_failed = AtomicBool::new(false);
    let attempt = |item| work(item).inspect_err(|_| has_failed.store(true, Ordering::Relaxed));
    let results = map(items, |item| (!has_failed.load(Ordering::Relaxed)).then(|| attempt(item)));
    results.into_iter().flatten().collect()
}

fn for_each_index(count: usize, work: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().with_max_len(1).for_each(work);
}
