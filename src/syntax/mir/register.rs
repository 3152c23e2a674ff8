//! The names of physical registers, such as `vgpr4_vgpr5`, `vgpr3_hi16` or `vcc_lo`.

use crate::isa::Register;

/// The register that `text` begins with, and what follows its name.
#[inline(always)]
pub(super) fn leading_register(text: &[u8]) -> (Option<Register>, &[u8]) {
    let (register, rest) = match text.split_first_chunk() {
        Some((b"vgpr", rest)) => tuple("v", rest),
        Some((b"sgpr", rest)) => tuple("s", rest),
        Some((b"agpr", rest)) => tuple("a", rest),
        Some((b"ttmp", rest)) => tuple("ttmp", rest),
        _ => (None, text),
    };
    let is_whole_name = register.is_some() && rest.first().copied().is_none_or(ends_name);
    if is_whole_name { (register, rest) } else { named(text) }
}

/// From the number of its first register on.
#[inline(always)]
fn tuple<'a>(prefix: &str, mut rest: &'a [u8]) -> (Option<Register>, &'a [u8]) {
    let (first, mut count, mut half) = (digits(&mut rest), 1, None);
    while let [b'_', next @ ..] = rest {
        rest = match next.split_first_chunk() {
            Some((b"lo16" | b"hi16", after)) => {
                half = Some(next[0] == b'h');
                after
            }
            Some((_, mut after @ [b'0'..=b'9', ..])) => {
                digits(&mut after);
                count += 1;
                after
            }
            _ => break,
        };
    }
    let whole = first.and_then(|first| Register::numbered(prefix, first, count));
    (whole.map(|whole| half.map_or(whole, |high| whole.half(high))), rest)
}

/// Takes a register's number off the front.
#[inline(always)]
fn digits(bytes: &mut &[u8]) -> Option<u32> {
    let mut number = None;
    while let [digit @ b'0'..=b'9', rest @ ..] = bytes {
        let earlier = number.unwrap_or(0_u32).min(u16::MAX.into());
        (number, *bytes) = (Some(10 * earlier + u32::from(digit - b'0')), rest);
    }
    number
}

fn ends_name(byte: u8) -> bool {
    matches!(byte, b',' | b' ' | b'\t' | b'(' | b':')
}

/// A register that has no number.
fn named(text: &[u8]) -> (Option<Register>, &[u8]) {
    let (name, rest) =
        text.split_at(text.iter().copied().position(ends_name).unwrap_or(text.len()));
    if name.starts_with(b"sgpr_null") {
        return (Some(Register::NULL), rest);
    }
    let whole = name.strip_suffix(b"_lo16").or(name.strip_suffix(b"_hi16")).unwrap_or(name);
    (str::from_utf8(whole).ok().and_then(Register::named), rest)
}
