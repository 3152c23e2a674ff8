//! Instructions that are written as numbers, such as `.long 0xbf8c0000`.

use std::sync::Arc;

use itertools::Itertools;

use super::Dialect;
use super::outline::{Kind, Statement};
use crate::isa::{Target, Trait};
use crate::load::binary::Disassembler;
use crate::load::{Error, Options};
use crate::program::{Expansion, Lies, Listing, Origin};

/// Stands after each run of words, so that an unfinished instruction cannot swallow the next run.
const NOP: u32 = 0xbf80_0000;
const LONGEST_INSTRUCTION: usize = 5;

/// Turns the words that code can run into into the instructions that they encode.
pub(super) fn decode(
    Dialect { outline, expanded, .. }: &mut Dialect,
    listing: &Listing,
    target: &Target,
    options: &Options,
) -> Result<(), Error> {
    // Each word, with its statement.
    let mut words: Vec<(u32, Option<usize>)> = Vec::new();
    let mut is_reached = true;
    for (at, statement) in outline.statements.iter().enumerate() {
        match statement.kind {
            Kind::Word(word) if is_reached => words.push((word, Some(at))),
            Kind::Label => is_reached = true,
            Kind::Instruction(_) => is_reached = !statement.is(Trait::NoFallthrough),
            _ => {}
        }
        if !matches!(statement.kind, Kind::Word(_)) && words.last().is_some_and(|it| it.1.is_some())
        {
            words.extend([(NOP, None); LONGEST_INSTRUCTION]);
        }
    }
    if words.is_empty() {
        return Ok(());
    }
    let code = words.iter().flat_map(|(word, _)| word.to_le_bytes()).collect_vec();
    for decoded in Disassembler::find(options)?.decode(&code, target)? {
        let covered = words.iter().skip(decoded.offset / 4).take(decoded.bytes / 4);
        let Some(covered) = covered.map(|(_, at)| *at).collect::<Option<Vec<_>>>() else {
            continue;
        };
        let Some((&first, others)) = covered.split_first() else { continue };
        let written = outline.statements[first].origin;
        let caller = expanded.innermost(written.span).map(|(caller, line)| (caller.clone(), line));
        let (file, root, line) = match &caller {
            Some((caller, line)) => (caller.file.clone(), caller.root, *line),
            None => (listing.name.as_str().into(), written.span, written.line),
        };
        let expansion = Arc::new(Expansion {
            cause: "machine code".into(),
            lies: Lies::InPlace,
            file,
            caller,
            root,
        });
        let is_as_written = listing.text.get(written.span.range()) == Some(&decoded.code);
        let span = if is_as_written {
            written.span
        } else {
            expanded.push(&decoded.code, &expansion, line)
        };
        let origin = Origin { span, ..written };
        outline.statements[first].kind = Statement::instruction(&decoded.code, origin).kind;
        outline.statements[first].origin = origin;
        others.iter().for_each(|at| outline.statements[*at].kind = Kind::Fill(0));
    }
    Ok(())
}
