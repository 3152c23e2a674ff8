//! Cuts source text into lines of code, whatever the style of its comments.

use super::cursor::string_length;

#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub number: u32,
    /// With its indentation and its comment.
    pub whole: &'a str,
    /// Without them. A `/* */` comment in the midst of the code stays.
    pub code: &'a str,
}

impl<'a> Line<'a> {
    pub fn indentation(self) -> &'a str {
        &self.whole[..self.whole.len() - self.whole.trim_start_matches([' ', '\t']).len()]
    }
}

pub(crate) struct Lines<'a> {
    rest: &'a str,
    number: u32,
    /// The first comment or string that was never closed: its line, and its opening sign.
    pub unclosed: Option<(Line<'a>, &'a str)>,
}

impl<'a> Lines<'a> {
    /// `text` starts on the line with this number.
    pub fn new(text: &'a str, number: u32) -> Self {
        Self { rest: text, number, unclosed: None }
    }

    fn count_lines(&mut self, bytes: &[u8]) {
        self.number += memchr::memchr_iter(b'\n', bytes).count() as u32;
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        let (text, bytes) = (self.rest, self.rest.as_bytes());
        if text.is_empty() {
            return None;
        }
        let line_end =
            |from| memchr::memchr(b'\n', &bytes[from..]).map_or(bytes.len(), |at| from + at);
        let (mut at, mut end) = (0, line_end(0));
        let (mut code, mut number) = (None::<std::ops::Range<usize>>, self.number);
        let mut opening = None;
        loop {
            let special =
                memchr::memchr3(b';', b'/', b'"', &bytes[at..end]).map(|found| at + found);
            let (stop, next) = match special.map(|stop| (stop, &bytes[stop..end])) {
                Some((stop, [b'/', b'*', ..])) => {
                    let close = memchr::memmem::find(&bytes[stop + 2..], b"*/");
                    opening = opening.or(close.is_none().then(|| &text[stop..stop + 2]));
                    (stop, Some(close.map_or(bytes.len(), |length| stop + length + 4)))
                }
                Some((stop, [_, b'\'', ..])) if text[..stop].ends_with('\'') => {
                    (stop + 2, Some(stop + 2))
                }
                Some((stop, [b';', ..] | [b'/', b'/', ..])) => (stop, None),
                Some((stop, [b'"', inside @ ..])) => {
                    let length = string_length(inside);
                    opening = opening.or(length.is_none().then(|| &text[stop..=stop]));
                    let after = length.map_or(end, |length| stop + length + 2);
                    (after, Some(after))
                }
                Some((stop, _)) => (stop + 1, Some(stop + 1)),
                None => (end, None),
            };
            let piece = text[at..stop].trim_ascii_start();
            // The C preprocessor leaves such lines.
            if code.is_none() && piece.starts_with('#') {
                opening = None;
                break;
            }
            if !piece.is_empty() {
                let start = stop - piece.len();
                if code.is_none() {
                    number = self.number;
                }
                code.get_or_insert(start..start).end = start + piece.trim_ascii_end().len();
            }
            let Some(next) = next else { break };
            if next > end {
                self.count_lines(&bytes[end..next]);
                end = line_end(next);
            }
            at = next;
        }
        self.rest = &text[(end + 1).min(text.len())..];
        self.number += 1;
        let line = Line { number, whole: &text[..end], code: &text[code.unwrap_or(0..0)] };
        if let Some(opening) = opening {
            self.unclosed.get_or_insert((line, opening));
        }
        Some(line)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_of_every_style_are_cut_off() {
        let text =
            "a ; x\r\n # 1 \"f\" /*\n/* one\ntwo */ b /* c */ d/2 /* e */ // f\n.s \"g;\\\"//\"";
        let code = Lines::new(text, 1).map(|line| (line.number, line.code));
        assert_eq!(
            code.collect::<Vec<_>>(),
            [(1, "a"), (2, ""), (4, "b /* c */ d/2"), (5, ".s \"g;\\\"//\"")]
        );
    }
}
