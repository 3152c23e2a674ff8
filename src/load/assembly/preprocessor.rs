//! Lines that are meant for the C preprocessor. The assembler takes them for comments, and so
//! would keep both arms of an `#ifdef`.

use super::cursor::leading_word;
use super::lines::Lines;
use crate::load::Problem;

const DIRECTIVES: [&str; 10] =
    ["define", "undef", "include", "if", "ifdef", "ifndef", "elif", "else", "endif", "error"];

pub(super) fn first_line(text: &str) -> Option<Problem> {
    let hashes = || memchr::memchr_iter(b'#', text.as_bytes()).map(|at| &text[at + 1..]);
    let word_after =
        |hash: &str| DIRECTIVES.contains(&leading_word(hash.trim_start_matches(BLANK)));
    if !hashes().any(word_after) {
        return None;
    }
    let has_end = hashes().any(|hash| leading_word(hash.trim_start_matches(BLANK)) == "endif");
    Lines::new(text, 1).find_map(|line| {
        let whole = line.whole.trim_ascii();
        let name = directive(whole.strip_prefix('#')?, has_end)?;
        let message = format!(
            "`#{name}` is for the C preprocessor; `clang -E -x assembler-with-cpp FILE` carries it \
             out"
        );
        Some(Problem::at(line.number, line.whole, whole, message))
    })
}

const BLANK: [char; 2] = [' ', '\t'];

/// After a space, the same words also begin remarks, as in `# if the wave is done`.
fn directive(after_hash: &str, has_end: bool) -> Option<&str> {
    let spaced = after_hash.trim_start_matches(BLANK);
    let name = Some(leading_word(spaced)).filter(|name| DIRECTIVES.contains(name))?;
    let rest = spaced[name.len()..].trim_ascii_start();
    let is_certain = match name {
        _ if spaced.len() == after_hash.len() => true,
        "include" => rest.starts_with(['"', '<']),
        "if" | "ifdef" | "ifndef" => has_end,
        // The use of what a `# define` was to define is a fault by itself.
        _ => false,
    };
    is_certain.then_some(name)
}
