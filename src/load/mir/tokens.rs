//! Cuts a line of MIR into its parts. `emit` uses the same cuts to rewrite an operand in place.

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
        let start = (0..bytes.len()).find(|at| {
            bytes[*at].is_ascii_uppercase() && (*at == 0 || matches!(bytes[at - 1], b' ' | b'='))
        })?;
        let (before, rest) = text.split_at(start);
        let (opcode, rest) =
            rest.split_at(rest.bytes().position(|byte| byte == b' ').unwrap_or(rest.len()));
        let results = &before[..before.rfind('=').unwrap_or(0)];
        let colons = find_outside_brackets(rest, b':').filter(|at| rest[*at..].starts_with("::"));
        let (operands, memory) = rest.split_at(colons.unwrap_or(rest.len()));
        Some(Self { results, opcode, operands, memory: memory.trim_start_matches(':') })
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

/// The first `wanted` that is not inside parentheses, quotes or a `/* */` comment.
pub(super) fn find_outside_brackets(text: &str, wanted: u8) -> Option<usize> {
    let bytes = text.as_bytes();
    let (mut at, mut depth) = (0, 0_u32);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            _ if byte == wanted && depth == 0 => return Some(at),
            b'(' => depth += 1,
            b')' => depth = depth.saturating_sub(1),
            b'"' | b'`' => at += 1 + memchr::memchr(byte, &bytes[at + 1..])?,
            b'/' if bytes.get(at + 1) == Some(&b'*') => at += 1 + text[at..].find("*/")?,
            _ => {}
        }
        at += 1;
    }
    None
}
