//! Lines that are meant for the C preprocessor. The assembler takes them for comments, and so
//! would keep both arms of an `#ifdef`.

use crate::load::Problem;
use crate::syntax::assembly::cursor::leading_word;
use crate::syntax::assembly::lines::Lines;

const DIRECTIVES: [&str; 10] =
    ["define", "undef", "include", "if", "ifdef", "ifndef", "elif", "else", "endif", "error"];
const BLANK: [char; 2] = [' ', '\t'];

pub(super) fn first_line(text: &str) -> Option<Problem> {
    let mut hashes = memchr::memchr_iter(b'#', text.as_bytes());
    if !hashes.any(|at| DIRECTIVES.contains(&first_word(&text[at + 1..]))) {
        return None;
    }
    let lines = || {
        Lines::new(text, 1)
            .filter_map(|line| Some((line, line.whole.trim_ascii().strip_prefix('#')?)))
    };
    let has_end = lines().any(|(_, after_hash)| first_word(after_hash) == "endif");
    let (line, name) =
        lines().find_map(|(line, after)| Some((line, directive(after, has_end)?)))?;
    let message = format!(
        "`#{name}` is for the C preprocessor; `clang -E -x assembler-with-cpp FILE` carries it out"
    );
    Some(Problem::at(line.number, line.whole, line.whole.trim_ascii(), message))
}

fn first_word(after_hash: &str) -> &str {
    leading_word(after_hash.trim_start_matches(BLANK))
}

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
