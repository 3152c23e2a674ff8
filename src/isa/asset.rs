//! The tables in `assets/`, which are compiled into the binary.

use flate2::bufread::GzDecoder;
use serde::de::Error;
use serde::de::value::BorrowedStrDeserializer;
use serde::{Deserialize, Deserializer};

/// The tests load every table, so a failure here is a broken build and never a user's doing.
pub(crate) fn embedded<T: Deserialize<'static>>(name: &str, text: &'static str) -> T {
    ron::from_str(text).unwrap_or_else(|error| panic!("assets/{name} is malformed: {error}"))
}

/// The same for a table that `build.rs` has packed.
pub(super) fn unpacked<T: Deserialize<'static>>(name: &str, packed: &[u8]) -> T {
    let text = std::io::read_to_string(GzDecoder::new(packed));
    embedded(
        name,
        text.unwrap_or_else(|error| panic!("assets/{name} is badly packed: {error}")).leak(),
    )
}

/// A list that a generated table gives as one string of words, which is read many times as fast as a
/// list in RON.
pub(super) fn words<'de, D, T, List>(input: D) -> Result<List, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de>,
    List: FromIterator<T>,
{
    <&str>::deserialize(input)?.split_ascii_whitespace().map(word).collect()
}

pub(super) fn word<'de, T: Deserialize<'de>, E: Error>(word: &'de str) -> Result<T, E> {
    T::deserialize(BorrowedStrDeserializer::new(word))
}

/// Words such as `2:0`.
pub(super) fn pairs<'de, D: Deserializer<'de>>(
    input: D,
) -> Result<Box<[(usize, usize)]>, D::Error> {
    let pair = |word: &str| {
        let (first, second) = word.split_once(':')?;
        first.parse().ok().zip(second.parse().ok())
    };
    let all = <&str>::deserialize(input)?.split_ascii_whitespace().map(pair);
    all.collect::<Option<_>>().ok_or_else(|| D::Error::custom("expected pairs of numbers"))
}
