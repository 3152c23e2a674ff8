//! How a file's bytes became text, kept so that edited text becomes the same bytes again.

use std::borrow::Cow;

use encoding_rs::{UTF_8, UTF_16BE};
use itertools::Itertools;

const STRAY: char = char::REPLACEMENT_CHARACTER;

#[derive(Clone, Debug, Default)]
pub(crate) struct TextEncoding {
    /// The encoding that a byte-order mark named.
    marked: Option<&'static encoding_rs::Encoding>,
    /// What each replacement character of the text stands for, in order.
    strays: Vec<Box<[u8]>>,
}

impl TextEncoding {
    pub fn decode(mut bytes: Vec<u8>) -> (String, Self) {
        let mark = encoding_rs::Encoding::for_bom(&bytes);
        let mut encoding = Self { marked: mark.map(|(named, _)| named), strays: Vec::new() };
        match mark {
            Some((named, length)) if named == UTF_8 => drop(bytes.drain(..length)),
            Some((named, _)) => return (named.decode(&bytes).0.into_owned(), encoding),
            None => {}
        }
        let text = String::from_utf8(bytes).unwrap_or_else(|error| {
            for chunk in error.as_bytes().utf8_chunks() {
                let genuine = chunk.valid().matches(STRAY).map(str::as_bytes);
                let stray = Some(chunk.invalid()).filter(|bytes| !bytes.is_empty());
                encoding.strays.extend(genuine.chain(stray).map(Box::from));
            }
            String::from_utf8_lossy(error.as_bytes()).into_owned()
        });
        (text, encoding)
    }

    pub fn encode(&self, text: &str) -> Vec<u8> {
        self.encode_pieces([text]).collect::<Vec<_>>().concat()
    }

    /// The bytes of a text that comes in pieces. Edits neither add nor remove a replacement
    /// character, since no instruction has one.
    pub fn encode_pieces<'a>(
        &'a self,
        pieces: impl IntoIterator<Item = &'a str>,
    ) -> impl Iterator<Item = Cow<'a, [u8]>> {
        let mut strays = self.strays.iter();
        let mark = self.marked.map(|_| "\u{feff}");
        mark.into_iter().chain(pieces).map(move |piece| match self.marked {
            Some(utf16) if utf16 != UTF_8 => {
                let order = if utf16 == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
                piece.encode_utf16().flat_map(order).collect()
            }
            _ if self.strays.is_empty() => piece.as_bytes().into(),
            _ => {
                let parts = piece.split(STRAY).map(str::as_bytes);
                let stray = || strays.next().map_or("\u{fffd}".as_bytes(), |bytes| bytes);
                Itertools::intersperse_with(parts, stray).flatten().copied().collect()
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_leaves_every_other_byte_as_it_was() {
        let edited = |bytes: &[u8]| {
            let (text, encoding) = TextEncoding::decode(bytes.into());
            encoding.encode(&text.replace('a', "bc"))
        };
        assert_eq!(
            edited(b"\xef\xbb\xbfa;\xb5s \xef\xbf\xbd \xff"),
            b"\xef\xbb\xbfbc;\xb5s \xef\xbf\xbd \xff"
        );
        assert_eq!(edited(b"\xff\xfea\0\xb5\0"), b"\xff\xfeb\0c\0\xb5\0");
        assert_eq!(edited(b"\xfe\xff\0a"), b"\xfe\xff\0b\0c");
    }
}
