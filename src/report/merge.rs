//! A report on many functions, from one on each.

/// What is said of each function by itself, and then put together.
pub(crate) trait Report: Default + Send + serde::Serialize {
    fn merged(self, later: Self) -> Self;
}
