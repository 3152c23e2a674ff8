//! Assembly, in three steps: a dialect turns its text into an [`Outline`] of labels and
//! instructions, `partition` finds the functions in that, and `body` reads each of them.

mod body;
pub(crate) mod cursor;
pub(crate) mod expression;
pub(crate) mod fields;
pub(crate) mod forms;
mod functions;
mod instruction;
mod jumps;
mod lines;
pub(crate) mod operands;
mod outline;
mod partition;
mod source;

pub(super) use outline::Outline;

use self::cursor::Cursor;
use self::lines::Lines;
use self::source::Source;
use super::{Error, Loaded, Options, Problem};
use crate::program::{Compiler, Listing, Span, Syntax};

pub(super) fn load(name: &str, text: String, options: &Options) -> Result<Loaded, Error> {
    let mut source = Source::default();
    for line in Lines::new(&text, 1) {
        if source.takes_whole(line) {
            continue;
        }
        let mut cursor = Cursor::new(line.code);
        while !cursor.is_at_end() {
            let (code, word) = (cursor.rest(), cursor.name());
            let span = || Span::locate(code, &text);
            if cursor.eat(b':') {
                source.label(word, line.number, Span::locate(word, &text));
                continue;
            }
            let outcome = if cursor.eat(b'=') {
                source.assign(word, cursor)
            } else if word.starts_with('.') {
                source.directive(word, cursor, line.number, span)
            } else {
                source.instruction(code, line.number, span());
                Ok(())
            };
            outcome
                .map_err(|(token, message)| Problem::at(line.number, line.whole, token, message))?;
            break;
        }
    }
    let (outline, source_files) = source.finish();
    if !outline.statements.iter().any(|statement| statement.mnemonic().is_some()) {
        return Err(Error::Unrecognised);
    }
    let (syntax, compiler) = (Syntax::Assembly, Compiler::Llvm);
    let listing = Listing { name: name.into(), text, syntax, compiler, source_files };
    functions::build(&outline, listing, options)
}
