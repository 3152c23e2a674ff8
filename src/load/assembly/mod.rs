//! Assembly, in three steps: `scan` turns a text in any dialect into an outline of labels and
//! instructions, `partition` finds the functions in that, and `body` reads each of them.

mod body;
mod dialect;
mod expander;
mod functions;
mod gdb;
mod inference;
pub(crate) mod jumps;
pub(super) mod objdump;
mod outline;
mod partition;
mod preprocessor;
pub(crate) mod radv;
mod rga;
mod scan;
mod source;
#[cfg(test)]
mod tests;
mod words;

pub(super) use self::outline::Declaration;
use self::scan::{Scanned, scan};
use super::{Error, Keep, Loaded, Options};
use crate::ir::Listing;

pub(super) fn load<F: Send>(
    listing: Listing,
    options: &Options,
    keep: Keep<'_, F>,
) -> Result<Loaded<F>, Error> {
    let Scanned { outline, listing, problems, notices } = scan(listing, options)?;
    let mut loaded = functions::build(&outline, listing, options, keep)?;
    loaded.problems.extend(problems);
    loaded.problems.sort_by_key(|problem| problem.line);
    Ok(Loaded { notices, ..loaded })
}
