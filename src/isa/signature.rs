//! The explicit operands of an opcode. They are numbered as in MIR, results first.

use std::num::NonZeroU8;

use enum_map::EnumMap;
use serde::{Deserialize, Deserializer};

use super::asset::word;
use super::{NumberType, Role};

#[derive(Debug)]
pub(crate) struct Signature {
    /// Short of any constants at the end that have no role.
    pub roles: Box<[Role]>,
    types: Box<[NumberType]>,
    /// One more than the number of the first operand in each role.
    indexes: EnumMap<Role, Option<NonZeroU8>>,
}

impl Signature {
    /// The number of the first of [`Role::UNLISTED`], and so a limit to those of other operands.
    pub const FIRST_UNLISTED: usize = 255 - Role::UNLISTED.len();

    fn new(roles: Vec<Role>, types: Vec<NumberType>) -> Self {
        let mut indexes = EnumMap::<Role, Option<_>>::default();
        for (index, role) in (0..).zip(&roles).chain((Self::FIRST_UNLISTED..).zip(&Role::UNLISTED))
        {
            indexes[*role] = indexes[*role].or(NonZeroU8::new(index as u8 + 1));
        }
        Self { roles: roles.into(), types: types.into(), indexes }
    }

    #[inline]
    pub fn index(&self, role: Role) -> Option<usize> {
        self.indexes[role].map(|next| usize::from(next.get() - 1))
    }

    #[inline]
    pub fn role(&self, index: usize) -> Role {
        let unlisted = || Role::UNLISTED.get(index.checked_sub(Self::FIRST_UNLISTED)?);
        self.roles.get(index).or_else(unlisted).copied().unwrap_or(Role::Other)
    }

    #[inline]
    pub fn number_type(&self, index: usize) -> NumberType {
        self.types.get(index).copied().unwrap_or_default()
    }

    /// The one value that all spellings of this constant come to in the operand of this number.
    #[inline]
    pub fn normalised(&self, index: usize, bits: i64) -> i64 {
        use Role::*;
        /// What LLVM has in DPP8 for a flag that is off.
        const DPP8_FI_0: i64 = 0xe9;
        match self.role(index) {
            Immediate => bits & 0xffff,
            FetchInactive if bits == DPP8_FI_0 => 0,
            // MIR has -1 for a flag that an intrinsic has set.
            Gds | Swizzled | Tfe | Unorm | R128 | A16 | D16 | Lwe | Da | ValidMask | Compressed
            | High | Clamp | BoundControl | FetchInactive | ReuseA | ReuseB => (bits != 0).into(),
            _ => self.number_type(index).fitted(bits),
        }
    }

    /// The number of the field that has this source's modifiers.
    pub fn modifiers_of(&self, source: usize) -> Option<usize> {
        source.checked_sub(1).filter(|before| Role::SOURCE_MODIFIERS.contains(&self.role(*before)))
    }
}

impl Default for Signature {
    fn default() -> Self {
        Self::new(Vec::new(), Vec::new())
    }
}

/// From words such as `Src0:F16`.
impl<'de> Deserialize<'de> for Signature {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let operand = |text: &'de str| match text.split_once(':') {
            Some((role, kind)) => Ok((word::<Role, _>(role)?, word(kind)?)),
            None => Ok((word(text)?, NumberType::default())),
        };
        let operands = <&str>::deserialize(input)?.split_ascii_whitespace().map(operand);
        operands.collect::<Result<_, _>>().map(|(roles, types)| Self::new(roles, types))
    }
}
