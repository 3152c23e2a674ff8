//! Cuts a line of MIR into its parts. `emit` uses the same cuts to rewrite an operand in place.

use memchr::memchr;

/// One instruction, as slices of its line.
pub(crate) struct Tokens<'a> {
    /// What stands before `=`.
    pub results: &'a str,
    pub opcode: &'a str,
    pub operands: &'a str,
    /// What follows `::`.
    pub memory: &'a str,
}

impl<'a> Tokens<'a> {
    /// `None` if the text has no opcode.
    pub fn of(text: &'a str) -> Option<Self> {
        // Flags and registers are in lower case, so the first capital begins the opcode.
        let bytes = text.as_bytes();
        let mut start = 0;
        loop {
            start += bytes[start..].iter().position(u8::is_ascii_uppercase)?;
            if matches!(bytes[..start], [] | [.., b' ' | b'=']) {
                break;
            }
            start += 1;
        }
        let (before, rest) = text.split_at(start);
        let (opcode, rest) = rest.split_at(memchr(b' ', rest.as_bytes()).unwrap_or(rest.len()));
        let results = &before[..before.bytes().rposition(|byte| byte == b'=').unwrap_or(0)];
        let colons = find_rare(rest, b':').filter(|at| rest[*at..].starts_with("::"));
        let (operands, memory) = rest.split_at(colons.unwrap_or(rest.len()));
        Some(Self {
            results,
            opcode,
            operands,
            memory: memory.get("::".len()..).unwrap_or_default(),
        })
    }

    /// Every operand, in the order that the opcode's facts number them.
    pub fn all_operands(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        split_list(self.results).chain(split_list(self.operands))
    }
}

/// The items of a comma-separated list, trimmed.
pub(crate) fn split_list(mut list: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let comma = find_outside_brackets(list, b',');
        let item = list[..comma.unwrap_or(list.len())].trim_ascii();
        list = &list[comma.map_or(list.len(), |at| at + 1)..];
        (comma.is_some() || !item.is_empty()).then_some(item)
    })
}

/// What follows the first comma of a list.
pub(super) fn after_item(list: &str) -> &str {
    match list.as_bytes() {
        [b',', ..] => &list[1..],
        [] | [b' '] => "",
        _ => find_outside_brackets(list, b',').map_or("", |comma| &list[comma + 1..]),
    }
}

/// Whether this may begin brackets, quotes or a comment.
fn opens(byte: u8) -> bool {
    (byte == b'(') | (byte == b'"') | (byte == b'`') | (byte == b'/')
}

/// As [`find_outside_brackets`], for a character that most lines lack.
pub(super) fn find_rare(text: &str, wanted: u8) -> Option<usize> {
    let first = memchr(wanted, text.as_bytes())?;
    // Without an early exit, this is a few vector instructions.
    let is_plain = !text[..first].bytes().fold(false, |any, byte| any | opens(byte));
    if is_plain { Some(first) } else { find_outside_brackets(text, wanted) }
}

/// The first `wanted` that is not inside parentheses, quotes or a `/* */` comment.
pub(super) fn find_outside_brackets(text: &str, wanted: u8) -> Option<usize> {
    let bytes = text.as_bytes();
    let (mut at, mut depth) = (0, 0_u32);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            _ if byte == wanted && depth == 0 => return Some(at),
            b'(' => depth += 1,
            b')' => depth = depth.saturating_sub(1),
            b'"' | b'`' => at += 1 + memchr(byte, &bytes[at + 1..])?,
            b'/' if bytes.get(at + 1) == Some(&b'*') => at += 1 + text[at..].find("*/")?,
            _ => {}
        }
        at += 1;
    }
    None
}
