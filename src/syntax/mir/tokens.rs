//! Cuts a line of MIR into its parts.

use memchr::memchr;

/// One instruction, as slices of its line.
pub(crate) struct Tokens<'a> {
    /// What stands before `=`.
    pub results: &'a str,
    pub opcode: &'a str,
    pub operands: &'a str,
    /// What follows `::`.
    pub memory: Option<&'a str>,
}

impl<'a> Tokens<'a> {
    /// `None` if the text has no opcode, or more than results and flags before it.
    #[inline]
    pub fn of(text: &'a str) -> Option<Self> {
        let (before, rest) = text.split_at(find_opcode(text)?);
        let space = position(rest.as_bytes(), |byte| byte <= b' ');
        let (opcode, rest) = rest.split_at(space.unwrap_or(rest.len()));
        let is_flag = |byte: u8| matches!(byte, b'a'..=b'z' | b'-' | b' ' | b'\t');
        let results = match before.bytes().rposition(|byte| !is_flag(byte)) {
            Some(at) if before.as_bytes()[at] == b'=' => &before[..at],
            Some(_) => return None,
            None => "",
        };
        // Memory operands come last, and end in a bracket or a comment.
        let may_have_memory = matches!(rest.as_bytes().trim_ascii_end(), [.., b')' | b'/']);
        let colons = if may_have_memory { find_double_colon(rest) } else { None };
        let (operands, memory) =
            colons.map_or((rest, None), |at| (&rest[..at], Some(&rest[at + 2..])));
        Some(Self { results, opcode, operands, memory })
    }

    /// Every operand but the implicit ones, in the order that the opcode's facts number them.
    pub fn all_operands(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let is_explicit = |text: &&str| !text.split(' ').any(|word| word.starts_with("implicit"));
        split_list(self.results).chain(split_list(self.operands)).filter(is_explicit)
    }
}

/// Flags and registers are in lower case, so the first word with a capital is the opcode.
#[inline(always)]
pub(crate) fn find_opcode(text: &str) -> Option<usize> {
    let (bytes, mut start) = (text.as_bytes(), 0);
    loop {
        start += position(&bytes[start..], |byte| byte.is_ascii_uppercase())?;
        if matches!(bytes[..start], [] | [.., b' ' | b'\t' | b'=']) {
            return Some(start);
        }
        start += 1;
    }
}

/// A single colon stands before a register class.
#[inline]
pub(crate) fn find_double_colon(text: &str) -> Option<usize> {
    let mut from = 0;
    loop {
        from += find_rare(&text[from..], b':')? + 1;
        if text.as_bytes().get(from) == Some(&b':') {
            return Some(from - 1);
        }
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

/// As [`Iterator::position`], in vector instructions. A call of `memchr` costs more than most
/// searches within a line.
#[inline(always)]
fn position(bytes: &[u8], is_wanted: impl Fn(u8) -> bool) -> Option<usize> {
    const WIDTH: usize = 16;
    let Some(last) = bytes.len().checked_sub(WIDTH) else {
        return bytes.iter().copied().position(is_wanted);
    };
    let mut start = 0;
    loop {
        let mut marks: [u8; WIDTH] = *bytes[start..].first_chunk()?;
        marks.iter_mut().for_each(|byte| *byte = u8::from(is_wanted(*byte)).wrapping_neg());
        match u128::from_le_bytes(marks) {
            0 if start == last => return None,
            0 => start = last.min(start + WIDTH),
            marks => return Some(start + marks.trailing_zeros() as usize / 8),
        }
    }
}

/// Whether this may begin brackets, quotes or a comment.
fn opens(byte: u8) -> bool {
    (byte == b'(') | (byte == b'"') | (byte == b'`') | (byte == b'/')
}

/// As [`find_outside_brackets`], for a character that is far off or absent.
#[inline(always)]
pub(crate) fn find_rare(text: &str, wanted: u8) -> Option<usize> {
    let first = position(text.as_bytes(), |byte| (byte == wanted) | opens(byte))?;
    Some(first + find_outside_brackets(&text[first..], wanted)?)
}

/// The first `wanted` that is not inside parentheses, quotes or a `/* */` comment.
pub(crate) fn find_outside_brackets(text: &str, wanted: u8) -> Option<usize> {
    length_until(text, wanted).filter(|at| *at < text.len())
}

/// As [`find_outside_brackets`], or else the whole length. `None` if something is left open.
pub(crate) fn length_until(text: &str, wanted: u8) -> Option<usize> {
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
    (depth == 0).then_some(text.len())
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    #[test]
    fn a_search_finds_the_first_match_at_any_place_in_any_length() {
        for (length, first) in iproduct!(0..70, 0..70) {
            let bytes: Vec<u8> = (0..length).collect();
            let expected = (first < length).then_some(usize::from(first));
            assert_eq!(super::position(&bytes, |byte| byte >= first), expected);
        }
    }
}
