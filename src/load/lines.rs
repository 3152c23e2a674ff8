//! The lines of a text, whatever its format.

/// As `split_inclusive('\n')`, which takes several times as long.
pub(super) fn whole_lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = memchr::memchr(b'\n', text.as_bytes()).map_or(text.len(), |newline| newline + 1);
        let line;
        (line, text) = text.split_at(end);
        (!line.is_empty()).then_some(line)
    })
}

/// Each line without its ending, with its number.
pub(super) fn numbered_lines(text: &str, first: u32) -> impl Iterator<Item = (u32, &str)> {
    let lines = whole_lines(text).map(|line| line.strip_suffix('\n').unwrap_or(line));
    (first..).zip(lines.map(|line| line.strip_suffix('\r').unwrap_or(line)))
}

pub(super) fn count_newlines(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count()
}
