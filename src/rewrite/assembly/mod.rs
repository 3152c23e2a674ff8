//! What is particular to writing assembly: labels, macros, and counts that edits would falsify.

mod hints;
mod pairing;
mod proof;
mod refusal;
#[cfg(test)]
mod tests;

use itertools::Itertools;

pub(super) use self::proof::proved;
pub(crate) use self::refusal::Refusal;
use super::splice::{Splice, line_around, newline, removal};
use crate::flow::{BlockId, Draft, Function, InstrId};
use crate::ir::{Origin, Span};
use crate::syntax::assembly::lines::Lines;

pub(super) fn splices(draft: &Draft<'_>) -> Result<Vec<Splice>, Refusal> {
    let function = draft.function;
    let writer =
        Writer { function, text: &function.listing.text, newline: newline(&function.listing.text) };
    let mut repairs = hints::repairs(draft);
    let mut splices = Vec::new();
    for block in function.block_ids() {
        let mut inserted = Vec::new();
        for id in draft.block(block) {
            if draft.is_inserted(id) {
                inserted.push(draft.text(id));
                continue;
            }
            if !inserted.is_empty() {
                splices.push(writer.before(block, id, &std::mem::take(&mut inserted))?);
            }
            let changed = || draft.change(id).map(|_| Some(draft.text(id)));
            match repairs.remove(&id).or_else(changed) {
                Some(Some(text)) => {
                    splices.push(Splice { range: writer.written(id)?.range(), text })
                }
                Some(None) => splices.push(removal(writer.text, writer.written(id)?)),
                None => {}
            }
        }
        if !inserted.is_empty() {
            splices.push(writer.at_end(block, &inserted)?);
        }
        for id in
            function[block].instructions.clone().map(InstrId).filter(|id| draft.is_removed(*id))
        {
            splices.push(removal(writer.text, writer.written(id)?));
        }
    }
    Ok(splices)
}

struct Writer<'a> {
    function: &'a Function,
    text: &'a str,
    newline: &'static str,
}

impl Writer<'_> {
    fn origin(&self, id: u32) -> Origin {
        self.function.instructions[id as usize].origin
    }

    /// The statement of the user's file that something is, or comes from.
    fn statement(&self, origin: Origin) -> Span {
        let expansion = self.function.listing.expanded.innermost(origin.span);
        expansion.map_or(origin.span, |(expansion, _)| expansion.root)
    }

    fn unwritable(&self, origin: Origin) -> Refusal {
        Refusal::Expanded {
            line: origin.line,
            expansions: self.function.listing.expansions_of(origin),
        }
    }

    /// Where an instruction stands in the user's file.
    fn written(&self, id: InstrId) -> Result<Span, Refusal> {
        let origin = self.origin(id.0);
        (self.statement(origin) == origin.span)
            .then_some(origin.span)
            .ok_or_else(|| self.unwritable(origin))
    }

    /// The statement that gives `origin`, unless it also gives one of its neighbours. What goes
    /// before the first instruction of a macro can go before the call, and likewise at its end.
    fn edge(&self, origin: Origin, neighbours: [Option<Origin>; 2]) -> Result<Span, Refusal> {
        let statement = self.statement(origin);
        let is_shared =
            neighbours.into_iter().flatten().any(|other| self.statement(other) == statement);
        if is_shared && statement != origin.span {
            Err(self.unwritable(origin))
        } else {
            Ok(statement)
        }
    }

    fn label(&self, block: BlockId) -> Option<Origin> {
        let block = self.function.blocks.get(block.index())?;
        Some(block.origin).filter(|origin| !origin.span.range().is_empty())
    }

    fn before(&self, block: BlockId, id: InstrId, lines: &[String]) -> Result<Splice, Refusal> {
        let previous = id.0.checked_sub(1).map(|previous| self.origin(previous));
        let statement = self.edge(self.origin(id.0), [previous, self.label(block)])?;
        let separator = format!("{}{}", self.newline, self.margin(statement));
        let at = statement.start as usize;
        Ok(Splice {
            range: at..at,
            text: lines.iter().flat_map(|line| [line, &separator]).join(""),
        })
    }

    fn at_end(&self, block: BlockId, lines: &[String]) -> Result<Splice, Refusal> {
        let range = self.function[block].instructions.clone();
        let next = self.function.instructions.get(range.end as usize).map(|next| next.origin);
        let next_label = self.label(BlockId(block.0 + 1));
        if let (true, Some(label), Some(next)) = (range.is_empty(), next_label, next) {
            let previous = range.start.checked_sub(1).map(|previous| self.origin(previous));
            let label = self.edge(label, [previous, self.label(block)])?;
            let (line, margin) = (line_around(self.text, label), self.margin(self.statement(next)));
            // Before the label's whole line, unless this block's own label is on it too.
            let is_shared =
                self.label(block).is_some_and(|own| own.line == next_label.map_or(0, |it| it.line));
            let at =
                if is_shared { label.start } else { Span::locate(line, self.text).start } as usize;
            let text = lines.iter().map(|line| format!("{margin}{line}{}", self.newline)).collect();
            return Ok(Splice { range: at..at, text });
        }
        if let (true, None, Some(next)) = (range.is_empty(), self.label(block), next) {
            // With no label on either side, there is no place but before the next instruction.
            return self
                .before(block, InstrId(range.end), lines)
                .map_err(|_| self.unwritable(next));
        }
        let last = range.last().map_or(self.function[block].origin, |last| self.origin(last));
        let statement = self.edge(last, [next, next_label])?;
        let margin = self.margin(statement);
        // A comment that opens on the statement's line may close on a later one.
        let rest = Lines::new(&self.text[statement.end as usize..], 0)
            .next()
            .map_or("", |line| line.whole);
        let at = statement.end as usize + rest.trim_end_matches('\r').len();
        let text = lines.iter().map(|line| format!("{}{margin}{line}", self.newline)).collect();
        Ok(Splice { range: at..at, text })
    }

    /// Blanks as wide as whatever precedes the statement on its line, such as a label.
    fn margin(&self, statement: Span) -> String {
        let line = Span::locate(line_around(self.text, statement), self.text);
        let before = &self.text[line.start as usize..statement.start as usize];
        before.chars().map(|character| if character == '\t' { '\t' } else { ' ' }).collect()
    }
}
