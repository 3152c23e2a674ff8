//! What a terminal, a web page, a chat or a diff leaves in code that is copied from it. No
//! assembler takes any of it, and read past, it could hide an instruction.

use itertools::Itertools;

use super::Problem;
use crate::isa::Mnemonic;
use crate::syntax::assembly::cursor::leading_word;
use crate::syntax::assembly::lines::{Line, Lines};

const ESCAPE: char = '\u{1b}';
const FENCE: &str = "```";
/// How many lines at the top must be numbered for all to count as such.
const NUMBERED_LINES: usize = 4;
/// How many lines tell what a text is.
const SAMPLE: usize = 10_000;

/// The first sign that a text is not as its author or its compiler wrote it.
pub(super) fn fault(text: &str) -> Option<Problem> {
    let bytes = text.as_bytes();
    let starts_line = |at: usize| at == 0 || bytes[at - 1] == b'\n';
    let is_mark = |at: usize| starts_line(at) && !bytes[at..].starts_with(b"---");
    let is_suspect = || {
        memchr::memchr2(ESCAPE as u8, b'`', bytes).is_some()
            || memchr::memchr3_iter(b'+', b'-', b'>', bytes).any(is_mark)
            || (!text.is_ascii() && text.contains(|it| oddity(it).is_some()))
    };
    bare_return(text)
        .or_else(|| line_numbers(text))
        .or_else(|| is_suspect().then(|| Lines::new(text, 1).find_map(in_line))?)
}

/// Whether much of what a text says is AMD GPU code, however that is dressed up.
pub(super) fn is_gpu_code(text: &str) -> bool {
    let is_remark = |line: &str| line.is_empty() || line.starts_with(['.', ';', '#', '/', '*']);
    let lines = text.split(['\n', '\r']).take(SAMPLE).map(undressed);
    let (mut instructions, mut all) = (0, 0);
    for line in lines.filter(|line| !is_remark(line) || line.starts_with(".amd")) {
        instructions += usize::from(line.starts_with(".amd") || is_instruction(&line));
        all += 1;
    }
    // Most of a MIR file is YAML or IR.
    instructions * 4 > all || (instructions > 0 && text.contains("body:") && text.contains("bb.0"))
}

/// For GPU code in which no loader found enough instructions: what stands before the first one.
pub(super) fn prefix(text: &str) -> Option<Problem> {
    Lines::new(text, 1).find_map(|Line { number, whole, code }| {
        let is_dressed = !code.starts_with(char::is_alphabetic) && is_instruction(&undressed(code));
        let message = "expected the instruction alone, without a line number or a mark before it";
        is_dressed.then(|| Problem::at(number, whole, code, message))
    })
}

/// Without colours, odd characters, and the numbers and marks before it.
fn undressed(line: &str) -> String {
    let mut pieces = line.split(ESCAPE);
    let first = pieces.next().unwrap_or_default();
    let others = pieces.map(|piece| piece.split_once(char::is_alphabetic).map_or("", |it| it.1));
    let plain = [first].into_iter().chain(others).join("").replace(|it| oddity(it).is_some(), " ");
    plain.trim_start_matches(|it: char| it.is_ascii_digit() || " \t+-<>|:│".contains(it)).into()
}

/// In assembly, in MIR, or after a label or an address.
fn is_instruction(code: &str) -> bool {
    let after = |sign| code.split_once(sign).map(|(_, after)| after.trim_ascii_start());
    let result = after("=").filter(|_| code.contains('$'));
    let mut starts = [Some(code), result, after(":")].into_iter().flatten();
    starts.any(|start| start.contains('_') && Mnemonic::named(leading_word(start)).is_some())
}

fn oddity(character: char) -> Option<&'static str> {
    Some(match character {
        '\u{a0}' | '\u{202f}' | '\u{2007}' => "a no-break space; type a plain space in its place",
        '\u{2000}'..='\u{200a}' | '\u{205f}' | '\u{3000}' | '\u{85}' | '\u{2028}' | '\u{2029}' => {
            "a typographic space; type a plain space in its place"
        }
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}' => "invisible; delete it",
        '\u{2010}'..='\u{2015}' | '\u{2212}' => "a typographic dash; type `-` in its place",
        '\u{2018}'..='\u{201f}' => "a typographic quote; type `\"` or `'` in its place",
        '\u{2026}' => "an ellipsis; put back the code that it stands for",
        '\u{ff01}'..='\u{ff5e}' => "a full-width sign; type the plain one in its place",
        _ => return None,
    })
}

fn in_line(line: Line<'_>) -> Option<Problem> {
    let Line { number, whole, code } = line;
    let problem = |token, message: &str| Some(Problem::at(number, whole, token, message));
    if code.starts_with(FENCE) {
        return problem(code, "this is a code fence of Markdown; keep only the code inside it");
    }
    let unquoted = code.split('"').step_by(2);
    let mut characters =
        unquoted.flat_map(|piece| piece.match_indices(|it: char| it == ESCAPE || !it.is_ascii()));
    let odd = characters.find_map(|(_, sign)| {
        let character = sign.chars().next()?;
        Some((sign, character, if character == ESCAPE { "" } else { oddity(character)? }))
    });
    let is_marked = whole.starts_with(['+', '-', '>']);
    if odd.is_none() && !is_marked {
        return None;
    }
    // Logs and listings also hold messages and lines of source, which may have anything.
    let plain = undressed(whole);
    let is_code =
        is_instruction(&plain) || plain.starts_with('.') || plain.trim_end().ends_with([':', '|']);
    match odd.filter(|_| is_code) {
        Some((sign, ESCAPE, _)) => problem(
            sign,
            "this is a terminal's colour code; `sed 's/\\x1b\\[[0-9;]*[mK]//g' FILE` takes them out",
        ),
        Some((sign, character, what)) => {
            problem(sign, &format!("this character, U+{:04X}, is {what}", u32::from(character)))
        }
        None if is_marked && is_instruction(&plain) => {
            let mark = &whole[..1];
            problem(
                mark,
                &format!(
                    "this `{mark}` is the mark of a diff or a quotation; open the file itself"
                ),
            )
        }
        None => None,
    }
}

/// The assembler ends a line there, but editors disagree, so no line number could be trusted.
fn bare_return(text: &str) -> Option<Problem> {
    let mut returns = memchr::memchr_iter(b'\r', text.as_bytes());
    let at =
        returns.find(|at| !matches!(text.as_bytes().get(at + 1), None | Some(b'\n' | b'\r')))?;
    let message = "this line ends in a bare carriage return; `sed 's/\\r$//; s/\\r/\\n/g' FILE` \
        mends that";
    Some(Problem::in_text(text, &text[at..], message))
}

fn line_numbers(text: &str) -> Option<Problem> {
    let numbered =
        text.lines().map(str::trim_start).filter(|line| !line.is_empty()).take(NUMBERED_LINES).map(
            |line| {
                let after = line.trim_start_matches(|it: char| it.is_ascii_digit());
                let is_apart = !after.starts_with(char::is_alphanumeric);
                line[..line.len() - after.len()].parse::<u64>().ok().filter(|_| is_apart)
            },
        );
    let numbers: Vec<u64> = numbered.collect::<Option<_>>()?;
    // Two or three may be numbered labels.
    let is_enough = numbers.len() == NUMBERED_LINES || (numbers.len() > 1 && !text.contains(": "));
    let ascend = numbers.iter().tuple_windows().all(|(one, next)| one < next);
    let message = "each line begins with its number; copy the code without them";
    (is_enough && ascend).then(|| Problem::in_text(text, text.trim_start(), message))
}
