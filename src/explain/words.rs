//! Plain English, with no knowledge of code.

use itertools::Itertools;

/// Small numbers read better as words.
pub(super) fn number(count: u32) -> String {
    const WORDS: [&str; 10] =
        ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
    WORDS.get(count as usize).map_or_else(|| count.to_string(), |word| (*word).into())
}

/// `1 wait state`, `3 wait states`.
pub(crate) fn counted(count: impl ToString, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// `a`, `a and b`, `a, b and c`.
pub(crate) fn listed(items: impl IntoIterator<Item: ToString>) -> String {
    match &items.into_iter().map(|item| item.to_string()).collect_vec()[..] {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        few => few.concat(),
    }
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// As [`listed`], with each item in backticks.
pub(crate) fn quoted(items: &[String]) -> String {
    listed(items.iter().map(|item| format!("`{item}`")))
}

/// The sentences whose conditions hold.
pub(super) fn those_true<const N: usize>(all: [(bool, &str); N]) -> Vec<String> {
    all.into_iter().filter(|(holds, _)| *holds).map(|(_, sentence)| sentence.into()).collect()
}
