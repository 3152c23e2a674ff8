//! Which release of LLVM made a text.

use memchr::memmem;

/// What only LLVM 23 and later write before a number: in a target ID, and in a triple.
const SINCE_23: [&str; 2] = ["-unknown-gfx", "\"amdgpu"];

/// The release that `.ident`, IR's metadata or an ELF comment states.
pub(super) fn stated_release(text: &[u8]) -> Option<u32> {
    const IDENT: &str = "clang version ";
    let number = |at: usize| {
        let version = text[at + IDENT.len()..].split(|byte| *byte == b'.').next()?;
        str::from_utf8(version).ok()?.parse().ok()
    };
    memmem::find_iter(text, IDENT).find_map(number)
}

/// Also by what it writes. A newer backend may have compiled an older clang's IR.
pub(super) fn release(text: &str) -> Option<u32> {
    let is_sign = |sign: &str| {
        let mut rests = memmem::find_iter(text.as_bytes(), sign).map(|at| &text[at + sign.len()..]);
        rests.any(|rest| rest.starts_with(|it: char| it.is_ascii_digit()))
    };
    stated_release(text.as_bytes()).max(SINCE_23.into_iter().any(is_sign).then_some(23))
}

/// Whether MIR has marks, or a wait such as `S_WAITCNT .Vmcnt_0`.
pub(super) fn has_later_waits(text: &str) -> bool {
    if memmem::find(text.as_bytes(), b"  ASYNCMARK").is_some() {
        return true;
    }
    let mut before = memmem::find_iter(text.as_bytes(), " .").map(|at| &text[..at]);
    before.any(|it| {
        let line = it.rsplit('\n').next().unwrap_or(it);
        !line.contains([';', '#'])
            && line.rsplit(' ').next().is_some_and(|it| it.starts_with("S_WAIT"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_later_of_what_is_said_and_what_shows_counts() {
        let target = ".amdgcn_target \"amdgcn-amd-amdhsa-unknown-gfx942\"\n";
        assert_eq!(release(".ident \"AMD clang version 24.0.0git\""), Some(24));
        assert_eq!(release(&format!("{target}.ident \"clang version 19.1.7\"")), Some(23));
        assert_eq!(release("target triple = \"amdgpu12.00-amd-amdhsa\""), Some(23));
        assert_eq!(release("\"amdgpu-no-agpr\" ; clang version unknown."), None);
    }
}
