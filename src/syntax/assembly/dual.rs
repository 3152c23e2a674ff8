//! Dual instructions. Assembly writes two halves, whose forms are those of a pairing with a move;
//! together they have one opcode, as in MIR.

use smallvec::SmallVec;

use crate::isa::{Feature, Form, Generation, Mnemonic, Opcode, Role, Target};

/// Of gfx125x's second encoding for dual instructions, which has fewer restrictions.
pub(super) const LONG_DUAL_BYTES: u32 = 12;

/// Whether the short encoding of dual instructions can have this as its first or second half.
pub(super) fn has_short_half(mnemonic: Mnemonic, half: usize) -> bool {
    mnemonic.forms().iter().any(|form| {
        let result = form.shape.positions.first().and_then(|(_, indexes)| indexes.first());
        form.shape.bytes < LONG_DUAL_BYTES && result == Some(&half)
    })
}

/// For each operand of a half's form, its index in the whole instruction.
pub(super) type Indexes = [u8; 16];

/// The opcode of the two halves together, and where their operands go in it. A pair that no chip
/// has keeps the opcode of its first half.
pub(super) fn join(
    halves: [Form; 2],
    is_long: bool,
    target: &Target,
) -> (&'static Opcode, [Indexes; 2]) {
    let sources = halves.map(sources_of);
    let fits = |suffix: &&str| {
        let name =
            ["V_DUAL_", operation(halves[0])?, "_X_", operation(halves[1])?, suffix].concat();
        let opcode = Opcode::named(&name)?;
        let roles = opcode.facts.operands.roles.iter().enumerate().skip(2);
        let places: Sources = roles
            .filter(|(_, role)| !role.is_field() || **role == Role::Literal)
            .map(|(index, _)| index)
            .collect();
        (places.len() == sources[0].len() + sources[1].len()).then_some((opcode, places))
    };
    let suffixes: &[&str] = match (target.has(Feature::Gfx1250Insts), target.generation()) {
        (true, _) if is_long => &["_e96_gfx1250", "_gfx1250"],
        (true, _) => &["_gfx1250", "_e96_gfx1250"],
        (false, Generation::Gfx12) => &["_gfx12"],
        (false, _) => &["_gfx11"],
    };
    let beyond = || (halves[0].opcode, sources[0].iter().copied().chain(32..48).collect());
    let (opcode, places) = suffixes.iter().find_map(fits).unwrap_or_else(beyond);
    let mut places = places.into_iter();
    let indexes = std::array::from_fn(|half| {
        // Its result is the first or the second.
        let mut indexes = [half as u8; _];
        for (own, place) in sources[half].iter().zip(&mut places) {
            indexes.get_mut(*own).into_iter().for_each(|index| *index = place as u8);
        }
        indexes
    });
    (opcode, indexes)
}

type Sources = SmallVec<[usize; 8]>;

fn sources_of(half: Form) -> Sources {
    let indexes = half.shape.positions.iter().flat_map(|(_, indexes)| indexes.iter().copied());
    let mut sources: Sources = indexes.filter(|index| *index >= 2).collect();
    sources.sort_unstable();
    sources
}

/// What a half is called in the names of opcodes, such as `FMAC_F32_e32`.
fn operation(half: Form) -> Option<&'static str> {
    let name = half.opcode.name.strip_prefix("V_DUAL_")?;
    if half.shape.positions.first()?.1.first() == Some(&0) {
        return name.get(..name.as_bytes().windows(3).position(|part| part == b"_X_")?);
    }
    let name = name.strip_prefix("MOV_B32_e32_X_")?.rsplit_once('_')?.0;
    Some(name.strip_suffix("_e96").unwrap_or(name))
}
