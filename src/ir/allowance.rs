//! The comment by which an author accepts a finding on its line:
//!
//! ```text
//! s_barrier ; waitscope: allow
//! v_mov_b32 v1, v2 ; waitscope: allow vmem.read-after-load, it is stale on purpose
//! s_barrier ; waitscope: allow (only this wave reads it)
//! ```
//!
//! Prose must not be taken for one, so it begins a comment, and a remark needs punctuation or a
//! rule before it.

const MARKER: &str = "waitscope: allow";

/// Whether a comment on this line accepts a finding of `rule`.
pub(super) fn allows(line: &str, rule: &str) -> bool {
    allowances(line).any(|named| named.is_empty() || named.contains(&rule))
}

/// A quick way to rule out a whole text.
pub(super) fn may_have_allowances(text: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), MARKER.as_bytes()).is_some()
}

/// For each such comment on this line, the rules that it names.
pub(crate) fn allowances(line: &str) -> impl Iterator<Item = Vec<&str>> {
    line.match_indices(MARKER).filter_map(|(start, _)| {
        let (before, rest) = (line[..start].trim_end(), &line[start + MARKER.len()..]);
        let begins_comment = [";", "//", "/*", "#"].iter().any(|mark| before.ends_with(mark));
        let ends_word =
            !rest.starts_with(|next: char| next.is_alphanumeric() || "-_?'".contains(next));

        // Every rule's name has a dot inside it, so any other word is the author's remark.
        let words = rest.split([' ', '\t', ',', ';', '(', ')', '*']);
        let words = words.map(|word| word.trim_end_matches(['.', ':']));
        let named: Vec<_> = words.filter(|word| word.contains('.')).collect();
        let is_prose = rest.trim_start().starts_with(char::is_alphanumeric);
        (begins_comment && ends_word && !(named.is_empty() && is_prose)).then_some(named)
    })
}

#[cfg(test)]
mod tests {
    use super::allows;

    const RULE: &str = "vmem.read-after-load";

    #[test]
    fn a_directive_is_told_from_prose() {
        for comment in [
            "; waitscope: allow",
            "// waitscope: allow.",
            "/* waitscope: allow */",
            "; the old value will do ; waitscope: allow",
            "; waitscope: allow, the old value will do",
            "; waitscope: allow - the old value will do",
            "; waitscope: allow (the old value will do)",
            "; waitscope: allow(vmem.read-after-load)",
            "; waitscope: allow m0.addressing, vmem.read-after-load since it is stale on purpose",
        ] {
            assert!(allows(&format!("v_mov_b32 v1, v2 {comment}"), RULE), "{comment}");
        }
        for comment in [
            "; waitscope: allowed this before, do not",
            "; waitscope: allow me to explain",
            "; waitscope: allow? no",
            "; waitscope: allow-list",
            "; do not write waitscope: allow",
            "; TODO: waitscope: allow vmem.read-after-load",
            "; waitscope: allow m0.addressing",
            "; waitscope: allow vmem.read",
        ] {
            assert!(!allows(&format!("v_mov_b32 v1, v2 {comment}"), RULE), "{comment}");
        }
    }
}
