//! llvm-objdump's listings, with or without addresses, encodings, source lines and relocations.

use super::dialect::Dialect;
use super::outline::{Encoded, Kind, Statement};
use super::source::Source;
use crate::ir::{Expanded, Listing, Span};
use crate::isa::Mnemonic;
use crate::load::Problem;
use crate::load::lines::{count_newlines, numbered_lines};
use crate::syntax::assembly::cursor::{Cursor, leading_word};
use crate::syntax::assembly::lines::{Line, Lines};

pub(super) fn recognises(text: &str) -> bool {
    let code = || Lines::new(text, 1).filter(|line| !line.code.is_empty());
    let has_heading = code().take(40).any(|line| {
        line.code.ends_with("file format elf64-amdgpu") || header(line.whole).is_some()
    });
    // A source may quote a listing in its comments, or be made from one.
    let is_excerpt = || {
        let is_label = |line: &Line<'_>| line.code.ends_with(':');
        let sample = code().filter(|line| !is_label(line)).take(200);
        let (with, all) = sample.fold((0, 0), |(with, all), line| {
            (with + usize::from(encoded(line.whole).is_some()), all + 1)
        });
        let mut lines = Lines::new(text, 1);
        2 * with > all && !lines.any(is_source) && lines.unclosed.is_none()
    };
    has_heading || is_excerpt()
}

/// Whether a line has what only the assembler understands.
fn is_source(line: Line<'_>) -> bool {
    let mut rest = Cursor::new(line.code);
    let word = rest.word();
    let is_directive = word.starts_with('.') && !matches!(word, "..." | ".long" | ".byte");
    (is_directive && rest.peek() != Some(b':'))
        || rest.peek() == Some(b'=')
        || line.whole.contains('\n')
        || line.whole.trim_ascii_start().starts_with('#')
}

/// The name in `0000000000001700 <matmul>:`.
pub(crate) fn header(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches(|first: char| first.is_ascii_hexdigit() || first == ' ');
    rest.strip_prefix('<')?.trim_ascii_end().strip_suffix(">:")
}

/// What the comment `// 000000001700: C0060080 00000000` says.
pub(crate) fn encoded(line: &str) -> Option<(u64, &str)> {
    let comment = &line[memchr::memchr(b'/', line.as_bytes())?..];
    in_comment(comment.strip_prefix("// ").or_else(|| Some(comment.rsplit_once("// ")?.1))?)
}

fn in_comment(comment: &str) -> Option<(u64, &str)> {
    let (address, words) = comment.split_at_checked(12)?;
    Some((u64::from_str_radix(address, 16).ok()?, words.strip_prefix(':')?.trim_ascii_start()))
}

/// A short cut for nearly every line: a known instruction's mnemonic, code, address and encoding.
fn plain(line: &str) -> Option<(Mnemonic, &str, u64, &str)> {
    let line = line.strip_prefix('\t')?;
    let (code, comment) = line.split_at(memchr::memchr3(b'/', b';', b'"', line.as_bytes())?);
    let (address, words) = in_comment(comment.strip_prefix("// ")?)?;
    Some((Mnemonic::named(leading_word(code))?, code.trim_ascii_end(), address, words))
}

/// Whether the disassembler stumbled, as it does over the halves of registers unless told of them.
/// It may then also have misread other instructions without a sign.
pub(super) fn is_garbled(text: &str) -> bool {
    let has = |mark| memchr::memmem::find(text.as_bytes(), mark).is_some();
    has(b"\t.long 0x".as_slice()) || has(b"/*Invalid register")
}

/// What to take from a line that has both.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Trust {
    Text,
    Encoding,
}

pub(super) fn scan(listing: &Listing, trust: Trust) -> Dialect {
    let text = &listing.text;
    let mut source = Source::default();
    let mut encodings = Encoded::default();
    let (mut has_addresses, mut fatal) = (false, None);
    source.outline.statements.reserve(count_newlines(text));
    // A function's name may hold any comment sign, so lines are cut before comments are.
    for (number, whole) in numbered_lines(text, 1) {
        if let Some((mnemonic, code, address, words)) =
            plain(whole).filter(|_| trust == Trust::Text)
        {
            let origin = source.origin(number, Span::locate(code, text));
            let statement = Statement::new(Kind::Instruction(Some(mnemonic)), origin);
            source
                .outline
                .statements
                .push(Statement { address: Some(address as u32), ..statement });
            encodings.note(&statement, words);
            has_addresses = true;
            continue;
        } else if let Some(name) = header(whole) {
            source.label(name, number, Span::locate(name, text));
            continue;
        } else if let Some(comment) = whole.strip_prefix("; ") {
            note_source_line(comment, &mut source);
            continue;
        }
        let mut lines = Lines::new(whole, number);
        let mut code = lines.next().map_or("", |line| line.code);
        let mut refuse = |token, message| {
            fatal.get_or_insert(Problem::at(number, whole, token, message));
        };
        if let Some((_, opening @ "/*")) = lines.unclosed {
            refuse(opening, "in a listing, a comment must end on its line".to_owned());
        } else if let Some((label, after)) = code.split_once(':')
            && label == leading_word(label)
            && Mnemonic::named(leading_word(after.trim_ascii_start())).is_some()
        {
            source.label(label, number, Span::locate(label, text));
            code = after.trim_ascii_start();
        }
        let is_prose = code.starts_with("Disassembly of")
            || code.contains("file format ")
            || (whole.starts_with(code) && (code.contains(": ") || code.contains(":\t")));
        // Code object version 2 has one before each kernel, printed as bytes without addresses.
        let is_kernel_header = code.starts_with(".byte") && encoded(whole).is_none();
        if code.is_empty()
            || is_prose
            || code == "..."
            || code.contains(" R_AMDGPU_")
            || is_kernel_header
        {
            continue;
        }
        let span = Span::locate(code, text);
        let mut rest = Cursor::new(code);
        let word = rest.name();
        let first = source.outline.statements.len();
        let encoding = encoded(&whole[Span::locate(code, whole).end as usize..]);
        if let Some((address, words)) = encoding.filter(|_| trust == Trust::Encoding) {
            let words =
                words.split(' ').map_while(|word| u32::from_str_radix(word.trim_ascii(), 16).ok());
            let origin = source.origin(number, span);
            source.outline.statements.extend((0..).zip(words).map(|(index, word)| Statement {
                address: Some((address as u32).wrapping_add(4 * index)),
                ..Statement::new(Kind::Word(word), origin)
            }));
        } else if rest.eat(b':') {
            source.label(word, number, Span::locate(word, text));
        } else if word.starts_with('.') {
            match source.directive(word, rest, || (number, span)) {
                Ok(true) => {}
                Ok(false) => refuse(word, format!("this is a listing, which cannot have `{word}`")),
                Err((token, message)) => refuse(token, message),
            }
        } else if code.starts_with('<') {
            let origin = source.origin(number, span);
            source.outline.statements.push(Statement::new(Kind::Data(4), origin));
        } else {
            source.instruction(code, number, span);
        }
        if let Some((address, words)) = encoding
            && let Some(statement) = source.outline.statements.get_mut(first)
        {
            statement.address = Some(address as u32);
            encodings.note(statement, words);
            has_addresses = true;
        }
    }
    let mut dialect = Dialect::of(source, Expanded::after(text));
    (dialect.printed, dialect.fatal) = (Some(encodings), fatal);
    dialect.outline.is_disassembly = has_addresses;
    dialect
}

/// `; kernels.py:58`. Lines of the source itself stand in such comments too.
fn note_source_line(comment: &str, source: &mut Source) {
    let Some((path, line)) = comment.trim_ascii_end().rsplit_once(':') else { return };
    let is_path =
        path.contains(['.', '/']) && !path.starts_with([' ', '\t']) && !path.contains(['[', '(']);
    if let Some(line) = line.parse().ok().filter(|_| is_path) {
        source.locate(path, line);
    }
}
