//! What every loader gives.

use std::sync::Arc;

use super::{Error, Problem};
use crate::flow::{Function, Program};
use crate::ir::Listing;

/// A program, and what was wrong with the parts of the input that are missing from it.
#[derive(Debug)]
pub(crate) struct Loaded<F = Function> {
    pub program: Program<F>,
    /// Each of these cost at most one function; the others loaded.
    pub problems: Vec<Problem>,
    /// What the user should know about how the input was read.
    pub notices: Vec<String>,
}

/// What to keep of a function. It is asked as soon as each is loaded, so that work on it finds it in
/// the cache, and a large file's functions need never be in memory together.
pub(crate) type Keep<'a, F> = &'a (dyn Fn(Function) -> F + Sync);

impl<F> Loaded<F> {
    /// From how each function turned out. A fault in one costs only that one.
    pub(super) fn gathered(
        listing: Arc<Listing>,
        outcomes: impl IntoIterator<Item = Result<F, Error>>,
    ) -> Result<Self, Error> {
        let (mut functions, mut problems) = (Vec::new(), Vec::new());
        for outcome in outcomes {
            match outcome {
                Ok(function) => functions.push(function),
                Err(Error::Syntax(problem)) => problems.push(problem),
                Err(fatal) => return Err(fatal),
            }
        }
        Ok(Self { program: Program { listing, functions }, problems, notices: Vec::new() })
    }

    /// Each problem after the name of its file.
    pub fn failures(&self) -> Vec<String> {
        let name = &self.program.listing.name;
        self.problems.iter().map(|problem| format!("{name}:{problem}")).collect()
    }
}

impl<F, N> Loaded<(F, N)> {
    /// Takes out the note that was kept beside each function.
    pub(crate) fn unzip(self) -> (Loaded<F>, Vec<N>) {
        let Self { program: Program { listing, functions }, problems, notices } = self;
        let (functions, notes) = functions.into_iter().unzip();
        (Loaded { program: Program { listing, functions }, problems, notices }, notes)
    }
}
