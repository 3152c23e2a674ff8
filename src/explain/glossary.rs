//! What each term means, from `assets/glossary.ron`.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::isa::embedded;

/// Its names, with commas between them; CUDA's word for the nearest thing, if it has one; its meaning.
#[derive(Deserialize)]
pub(crate) struct Term(pub String, pub String, pub String);

/// By topic.
pub(crate) static GLOSSARY: LazyLock<Vec<(String, Vec<Term>)>> =
    LazyLock::new(|| embedded("glossary.ron", include_str!("../../assets/glossary.ron")));

impl Term {
    /// Whether `text` has one of its names as a word, or in the plural.
    pub fn occurs_in(&self, text: &str) -> bool {
        let (text, is_letter) = (text.to_lowercase(), |it: char| it.is_alphanumeric() || it == '_');
        self.0.to_lowercase().split(", ").any(|name| {
            text.match_indices(name).any(|(at, _)| {
                let after = &text[at + name.len()..];
                !text[..at].ends_with(is_letter)
                    && !after.strip_prefix('s').unwrap_or(after).starts_with(is_letter)
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::isa::{Counter, Target};

    #[test]
    fn the_page_is_current() {
        let topics = GLOSSARY.iter().map(|(topic, terms)| {
            let rows = terms
                .iter()
                .map(|Term(names, cuda, meaning)| format!("| {names} | {meaning} | {cuda} |\n"));
            format!(
                "\n## {topic}\n\n| term | meaning | in CUDA |\n|---|---|---|\n{}",
                rows.format("")
            )
        });
        let page = format!(
            "# Glossary\n\nIn the debugger, `V` shows these, beginning with the words of the line that you are on. CUDA's word\nis for the nearest thing, which is not always the same.\n{}",
            topics.format("")
        );
        expect_test::expect_file!["../../docs/glossary.md"].assert_eq(&page);
    }

    #[test]
    fn every_counter_is_there_and_only_whole_words_count() {
        let is_known =
            |text: &str| GLOSSARY.iter().flat_map(|it| &it.1).any(|it| it.occurs_in(text));
        for (target, counter) in Target::all().cartesian_product(Counter::all().collect_vec()) {
            assert!(!counter.exists_on(&target) || is_known(counter.name(&target)), "{counter:?}");
        }
        assert!(is_known("two Waves.") && !is_known("microwave waver"));
    }
}
