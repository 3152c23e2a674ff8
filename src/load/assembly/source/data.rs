//! What directives put into a section of code. Any of it may be meant to run, so bytes are
//! gathered into words, which `words` decodes where control reaches them.

use crate::ir::Origin;
use crate::load::assembly::outline::{Kind, Outline, Statement};
use crate::load::limits;
use crate::syntax::Fault;
use crate::syntax::assembly::cursor::Cursor;
use crate::syntax::assembly::vocabulary::VOCABULARY;

/// What alignment pads code with unless it is told otherwise.
const NOP: i64 = 0xbf80_0000;

/// The bytes of one directive.
pub(super) enum Piece {
    Bytes(Vec<u8>),
    /// So many times these bytes.
    Repeated(u64, Vec<u8>),
    /// So many bytes whose values the text does not show.
    Opaque(u32),
    /// Bytes of which not even the number is known.
    Unsized,
    /// NOPs up to a multiple of so many bytes; `None` if it depends on more than that.
    Padding(Option<u32>),
}

/// What a directive with up to three numbers gives; `None` if it lacks one, or one makes no sense.
type Layout = fn([Option<i64>; 3]) -> Option<Piece>;

fn layout(directive: &str) -> Option<Layout> {
    Some(match directive {
        ".fill" => |[count, width, value]| {
            // The value has 32 bits, however wide it is made.
            let bytes = u64::from(value.unwrap_or(0) as u32).to_le_bytes();
            let width = width.unwrap_or(1).clamp(0, 8) as usize;
            Some(Piece::Repeated(count?.max(0) as u64, bytes[..width].into()))
        },
        ".zero" | ".space" | ".skip" => |[count, value, _]| {
            Some(Piece::Repeated(count?.try_into().ok()?, vec![value.unwrap_or(0) as u8]))
        },
        ".p2align" | ".p2alignw" | ".p2alignl" => |[power, value, most]| {
            padding([1_i64.checked_shl(power?.try_into().ok()?), value, most])
        },
        ".align" | ".align32" | ".balign" | ".balignw" | ".balignl" => padding,
        _ => return None,
    })
}

pub(super) fn is_directive(name: &str) -> bool {
    VOCABULARY.integers.contains_key(name)
        || layout(name).is_some()
        || VOCABULARY.other_data.has(name)
}

/// For a directive of which [`is_directive`] holds.
pub(super) fn pieces<'a>(
    directive: &str,
    mut rest: Cursor<'a>,
    outline: &Outline,
) -> Result<Vec<Piece>, Fault<'a>> {
    if let Some(width) = VOCABULARY.integers.get(directive) {
        return integers(*width, rest, outline);
    }
    let Some(layout) = layout(directive) else { return Ok(vec![Piece::Unsized]) };
    let (written, mut arguments) = (rest.rest(), [None; 3]);
    for argument in &mut arguments {
        if !rest.is_at_end() && !rest.eat(b',') {
            let Ok(value) = outline.scope().evaluate(&mut rest)? else {
                return Ok(vec![Piece::Unsized]);
            };
            *argument = Some(value);
            rest.eat(b',');
        }
    }
    rest.expect_end()?;
    let piece = layout(arguments).ok_or_else(|| (written, format!("`{directive}` needs a size")));
    Ok(vec![piece?])
}

fn padding([multiple, value, most]: [Option<i64>; 3]) -> Option<Piece> {
    const CODE_END: i64 = 0xbf9f_0000;
    let multiple = u32::try_from(multiple?).ok()?;
    Some(match value {
        // The assembler takes 0 to mean that it should choose.
        None | Some(0 | NOP | CODE_END) => Piece::Padding(most.is_none().then_some(multiple)),
        Some(_) => Piece::Unsized,
    })
}

fn integers<'a>(
    width: usize,
    mut rest: Cursor<'a>,
    outline: &Outline,
) -> Result<Vec<Piece>, Fault<'a>> {
    let mut pieces = Vec::new();
    while !rest.is_at_end() {
        let (written, mut after) = (rest.rest(), rest);
        let digits = after.word().strip_prefix("0x").filter(|_| width == 16);
        let value = match digits.and_then(|digits| u128::from_str_radix(digits, 16).ok()) {
            Some(wide) => {
                rest = after;
                Ok(wide)
            }
            None => outline.scope().evaluate(&mut rest)?.map(|value| (value as u64).into()),
        };
        pieces.push(match value {
            Ok(value) if width < 8 && !matches!(value as i64 >> (8 * width), 0 | -1) => {
                return Err((written, format!("this value has more than {} bits", 8 * width)));
            }
            Ok(value) => Piece::Bytes(value.to_le_bytes()[..width].into()),
            Err(_) => Piece::Opaque(width as u32),
        });
        if !rest.eat(b',') {
            rest.expect_end()?;
        }
    }
    Ok(pieces)
}

/// Turns pieces into statements.
pub(super) struct Data {
    /// The bytes of a word that is not complete yet, and where the first of them stands.
    partial: Vec<u8>,
    origin: Origin,
    bytes_left: u64,
}

impl Default for Data {
    fn default() -> Self {
        Self { partial: Vec::new(), origin: Origin::default(), bytes_left: limits::CODE_AS_DATA }
    }
}

impl Data {
    /// What follows the end of a function, as `is_trailing` says, only fills space.
    pub fn add(&mut self, piece: Piece, origin: Origin, is_trailing: bool, outline: &mut Outline) {
        let (count, bytes) = match piece {
            Piece::Bytes(bytes) => (1, bytes),
            Piece::Repeated(count, bytes) => (count, bytes),
            Piece::Opaque(size) => return self.push(Kind::Data(size), origin, outline),
            Piece::Padding(multiple) => {
                return self.push(multiple.map_or(Kind::Unsized, Kind::Align), origin, outline);
            }
            Piece::Unsized => {
                self.push(Kind::Data(0), origin, outline);
                return self.push(Kind::Unsized, origin, outline);
            }
        };
        let size = count.saturating_mul(bytes.len() as u64);
        match u32::try_from(size) {
            Ok(size) if is_trailing && count > 1 => self.push(Kind::Fill(size), origin, outline),
            Ok(_) if size <= self.bytes_left => {
                self.bytes_left -= size;
                for byte in bytes.iter().cycle().take(size as usize) {
                    self.add_byte(*byte, origin, outline);
                }
            }
            Ok(size) => self.push(Kind::Data(size), origin, outline),
            Err(_) => self.add(Piece::Unsized, origin, is_trailing, outline),
        }
    }

    /// Gives up on a word that is not complete, since something else comes next.
    pub fn close(&mut self, outline: &mut Outline) {
        if !self.partial.is_empty() {
            let size = self.partial.drain(..).len() as u32;
            outline.statements.push(Statement::new(Kind::Data(size), self.origin));
        }
    }

    fn add_byte(&mut self, byte: u8, origin: Origin, outline: &mut Outline) {
        if self.partial.is_empty() {
            self.origin = origin;
        }
        self.partial.push(byte);
        if let Ok(word) = self.partial[..].try_into().map(u32::from_le_bytes) {
            self.partial.clear();
            outline.statements.push(Statement::new(Kind::Word(word), self.origin));
        }
    }

    fn push(&mut self, kind: Kind, origin: Origin, outline: &mut Outline) {
        self.close(outline);
        outline.statements.push(Statement::new(kind, origin));
    }
}
