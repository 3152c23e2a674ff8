//! A position in one statement, and the smallest pieces that can be read from it.

use crate::syntax::Fault;

/// Always stands on something other than a space or a comment.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    rest: &'a str,
    /// What was left before the latest spaces and comments were skipped.
    unskipped: usize,
}

const WORD_BYTES: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0_u8;
    while byte < 128 {
        table[byte as usize] =
            byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | b'@' | b'?');
        byte += 1;
    }
    table
};

/// The name or number that `text` starts with.
pub(crate) fn leading_word(text: &str) -> &str {
    let length = text.bytes().position(|byte| !WORD_BYTES[usize::from(byte)]);
    &text[..length.unwrap_or(text.len())]
}

/// Whether a name is as C++ spells it, which is how Compiler Explorer shows symbols.
pub(crate) fn is_demangled(name: &str) -> bool {
    name.contains('(') || name.contains("::") || (name.contains('<') && name.contains('>'))
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut cursor = Self { rest: text, unskipped: 0 };
        cursor.advance(0);
        cursor
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }

    pub fn peek(&self) -> Option<u8> {
        self.rest.as_bytes().first().copied()
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn advance(&mut self, bytes: usize) {
        self.unskipped = self.rest.len() - bytes;
        self.rest = self.rest[bytes..].trim_ascii_start();
        while let Some(comment) = self.rest.strip_prefix("/*") {
            let end = comment.find("*/").map_or(comment.len(), |at| at + 2);
            self.rest = comment[end..].trim_ascii_start();
        }
    }

    /// Whether a space stands between what was read last and what comes next.
    pub fn follows_space(&self) -> bool {
        self.unskipped > self.rest.len()
    }

    /// What has been read since `earlier`.
    pub fn since(&self, earlier: Self) -> &'a str {
        &earlier.rest[..earlier.rest.len().saturating_sub(self.unskipped)]
    }

    pub fn eat(&mut self, wanted: u8) -> bool {
        let found = self.peek() == Some(wanted);
        if found {
            self.advance(1);
        }
        found
    }

    pub fn expect(&mut self, wanted: u8) -> Result<(), Fault<'a>> {
        if self.eat(wanted) { Ok(()) } else { Err(self.expected(&format!("`{}`", wanted as char))) }
    }

    pub fn expect_end(&self) -> Result<(), Fault<'a>> {
        if self.is_at_end() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    pub fn expected(&self, what: &str) -> Fault<'a> {
        (self.rest, format!("expected {what}"))
    }

    /// The next name or number; empty if something else comes next.
    pub fn word(&mut self) -> &'a str {
        let word = leading_word(self.rest);
        if !word.is_empty() {
            self.advance(word.len());
        }
        word
    }

    /// What stands between the next pair of double quotes, escapes and all.
    pub fn quoted(&mut self) -> Option<&'a str> {
        let inside = self.rest.strip_prefix('"')?;
        let length = string_length(inside.as_bytes())?;
        self.advance(length + 2);
        Some(&inside[..length])
    }

    /// A symbol's name, which may be in quotes.
    pub fn name(&mut self) -> &'a str {
        self.quoted().unwrap_or_else(|| self.word())
    }

    /// As [`Self::name`], but also the like of `void ns::gemm<float, 4>(float*, int)`.
    pub fn demangled_name(&mut self) -> &'a str {
        let mut after = *self;
        let whole = after.up_to_comma();
        if !is_demangled(whole) || whole.starts_with('"') {
            return self.name();
        }
        *self = after;
        whole
    }

    /// All up to the next comma that is not in brackets.
    pub fn up_to_comma(&mut self) -> &'a str {
        let mut depth = 0;
        let end = self.rest.bytes().position(|byte| {
            depth += i32::from(b"([<".contains(&byte)) - i32::from(b")]>".contains(&byte));
            byte == b',' && depth <= 0
        });
        let text = &self.rest[..end.unwrap_or(self.rest.len())];
        self.advance(text.len());
        text.trim_ascii_end()
    }

    /// What stands between the bracket that comes next and its partner.
    pub fn bracketed(&mut self) -> Result<&'a str, Fault<'a>> {
        let mut depth = 0;
        let end = self.rest.bytes().position(|byte| {
            depth +=
                i32::from(matches!(byte, b'(' | b'[')) - i32::from(matches!(byte, b')' | b']'));
            depth <= 0
        });
        let end = end.filter(|end| *end > 0);
        let end = end.ok_or_else(|| (self.rest, "this bracket is never closed".to_owned()))?;
        let inside = &self.rest[1..end];
        self.advance(end + 1);
        Ok(inside)
    }
}

/// Where the closing quote stands in the text that follows an opening one.
pub(crate) fn string_length(bytes: &[u8]) -> Option<usize> {
    let mut escaped = false;
    bytes.iter().position(|byte| {
        let closes = *byte == b'"' && !escaped;
        escaped = *byte == b'\\' && !escaped;
        closes
    })
}
