//! Chooses among the dumps that `-print-after-all` makes of a function.

use itertools::Itertools;

use super::stream::Lines;
use crate::ir::Span;
use crate::load::Error;

/// A function's name, and one dump of it.
type Dump<'a> = (&'a str, Lines<'a>);

/// Such as `after:si-insert-waitcnts`, from the banner in the line above the dump.
fn label(log: &str, dump: Lines<'_>) -> Option<String> {
    let banner = log[..Span::locate(dump.text, log).start as usize].lines().next_back()?;
    let (moment, title) = banner.split_once("*** IR Dump ")?.1.split_once(' ')?;
    // The newer pass manager gives only a class's name.
    let pass = match title.rsplit_once('(') {
        Some((_, argument)) if !title.contains("Pass on ") => argument.split(')').next(),
        _ => title.split(' ').next(),
    };
    Some(format!("{}:{}", moment.to_lowercase(), pass?))
}

/// `wanted` is a label, or only its pass.
pub(super) fn chosen<'a>(
    log: &str,
    mut dumps: Vec<Dump<'a>>,
    wanted: Option<&str>,
) -> Result<Vec<Dump<'a>>, Error> {
    let Some(wanted) = wanted.filter(|_| !dumps.is_empty()) else { return Ok(dumps) };
    let labels = dumps.iter().filter_map(|(_, dump)| label(log, *dump)).unique().join(", ");
    let is_wanted = |label: String| label == wanted || label.ends_with(&format!(":{wanted}"));
    dumps.retain(|(_, dump)| label(log, *dump).is_some_and(is_wanted));
    match (dumps.is_empty(), labels.is_empty()) {
        (false, _) => Ok(dumps),
        (_, true) => Err(Error::Dump("these dumps do not name their passes".into())),
        _ => Err(Error::Dump(format!("no dump is called `{wanted}`; the log has {labels}"))),
    }
}
