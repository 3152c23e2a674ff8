//! What rocgdb prints for `disassemble`, with or without `/r` and `/s`, and for `x/i`.

use super::dialect::Dialect;
use super::outline::{Encoded, Kind, Statement};
use super::source::Source;
use crate::ir::{Expanded, Listing, Span};
use crate::isa::Mnemonic;
use crate::load::Problem;
use crate::load::lines::numbered_lines;
use crate::syntax::assembly::cursor::leading_word;
use crate::syntax::assembly::lines::Lines;

const HEADING: &str = "Dump of assembler code ";
const LONGEST_INSTRUCTION: u64 = 20;

/// `=> 0x00007ffff5e01018 <gemm+24>:   s_waitcnt lgkmcnt(0)`.
struct Row<'a> {
    address: u64,
    /// Empty where gdb leaves it out, as it does under a heading.
    symbol: &'a str,
    code: &'a str,
}

pub(super) fn recognises(text: &str) -> bool {
    let mut lines = Lines::new(text, 1).take(100).filter(|line| !line.code.is_empty());
    lines.any(|line| line.whole.starts_with(HEADING) || row(line.whole).is_some())
}

fn row(line: &str) -> Option<Row<'_>> {
    let rest = line.trim_ascii_start().trim_start_matches("=>").trim_ascii_start();
    let digits = leading_word(rest.strip_prefix("0x")?);
    let address = u64::from_str_radix(digits, 16).ok()?;
    let rest = rest[2 + digits.len()..].trim_ascii_start();
    let (symbol, rest) = match rest.strip_prefix('<') {
        // A name may have `>:` in it too, but then as part of `>::`.
        Some(inside) => {
            let mut ends = inside.match_indices(">:").map(|(at, _)| at);
            let end = ends.find(|at| !inside[at + 2..].starts_with(':'))?;
            (&inside[..end], &inside[end + 2..])
        }
        None => ("", rest.strip_prefix(':')?),
    };
    let offset = symbol.rsplit_once('+').filter(|(_, offset)| offset.parse::<u64>().is_ok());
    let symbol = offset.map_or(symbol, |(name, _)| name);
    Some(Row { address, symbol, code: without_remarks(without_encoding(rest)) })
}

fn without_encoding(mut text: &str) -> &str {
    loop {
        text = text.trim_ascii_start();
        let word = leading_word(text);
        if word.is_empty() || !word.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return text;
        }
        text = &text[word.len()..];
    }
}

/// A branch is followed by where it leads: `s_branch 5  # 0x7ffff5e01038 <gemm+56>`.
fn without_remarks(text: &str) -> &str {
    let code = text.split(['#', ';']).next().unwrap_or(text);
    code.split("//").next().unwrap_or(code).trim_ascii()
}

pub(super) fn scan(listing: &Listing) -> Dialect {
    let text = listing.text.as_str();
    let (mut source, mut fatal) = (Source::default(), None);
    let (mut function, mut file, mut latest) = ("", "", None::<u64>);
    let begin = |source: &mut Source, name: &str, line| {
        source.outline.declare(name);
        source.label(name, line, Span::locate(name, text));
    };
    for (number, whole) in numbered_lines(text, 1) {
        let line = whole.trim_ascii();
        if let Some(Row { address, symbol, code }) = row(line) {
            let follows = |last| (1..=LONGEST_INSTRUCTION).contains(&address.wrapping_sub(last));
            if !symbol.is_empty() && (symbol != function || !latest.is_some_and(follows)) {
                function = symbol;
                begin(&mut source, symbol, number);
            } else if let Some(last) = latest.filter(|last| !follows(*last)) {
                let message = format!(
                    "this address does not follow {last:#x}; list the code in one piece and in \
                     order, as `disassemble /s` does"
                );
                fatal.get_or_insert(Problem::at(number, whole, line, message));
            }
            latest = Some(address);
            let origin = source.origin(number, Span::locate(code, text));
            let statement = match code {
                "" => continue,
                _ if code.starts_with(['<', '.', '(']) => Statement::new(Kind::Data(4), origin),
                _ => Statement::instruction(code, origin),
            };
            source
                .outline
                .statements
                .push(Statement { address: Some(address as u32), ..statement });
        } else if let Some(heading) = line.strip_prefix(HEADING) {
            let name = heading.trim_start_matches("for function ").trim_end_matches(':');
            (function, latest) = (name, None);
            begin(&mut source, name, number);
        } else if Mnemonic::named(leading_word(line)).is_some() && !line.ends_with(':') {
            // Someone has edited the listing, as `insert` does.
            let code = without_remarks(line);
            source.instruction(code, number, Span::locate(code, text));
        } else if let Ok(source_line) = leading_word(whole).parse() {
            if !file.is_empty() {
                source.locate(file, source_line);
            }
        } else if line
            .split_whitespace()
            .skip(1)
            .any(|it| it.contains('_') && Mnemonic::named(it).is_some())
        {
            let message = "expected an address before this instruction, and nothing else";
            fatal.get_or_insert(Problem::at(number, whole, line, message));
        } else if let Some(path) = line.strip_suffix(':').filter(|path| path.contains('.')) {
            file = path;
        }
    }
    let mut dialect = Dialect::of(source, Expanded::after(text));
    dialect.outline.is_disassembly = true;
    Dialect { fatal, printed: Some(Encoded::default()), ..dialect }
}
