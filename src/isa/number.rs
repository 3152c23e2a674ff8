//! The types of constant operands, and the one value that all spellings of a constant come to.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub(crate) enum NumberType {
    B16,
    /// Integers and floats alike, and a constant that goes to each of a pair of them.
    B32,
    /// Also whatever has no type, and so is kept whole.
    #[default]
    B64,
    F16,
    Bf16,
    PackedF16,
    PackedBf16,
    F64,
}

impl NumberType {
    /// The bits that the operand has room for, extended by their sign.
    #[inline]
    pub fn fitted(self, bits: i64) -> i64 {
        match self {
            Self::B16 | Self::F16 | Self::Bf16 => (bits as i16).into(),
            Self::B32 | Self::PackedF16 | Self::PackedBf16 => (bits as i32).into(),
            Self::B64 | Self::F64 => bits,
        }
    }

    /// The bits that a real number has in such an operand.
    pub fn bits_of(self, real: f64) -> i64 {
        match self {
            Self::B16 | Self::B32 => (real as f32).to_bits().into(),
            Self::F16 | Self::PackedF16 => in_16_bits(real, 10),
            Self::Bf16 | Self::PackedBf16 => in_16_bits(real, 7),
            Self::B64 | Self::F64 => real.to_bits() as i64,
        }
    }

    /// The bits that a literal of 32 gives. A double takes it as its upper half.
    pub fn bits_of_literal(self, literal: i64) -> i64 {
        if self == Self::F64 && matches!(literal >> 32, 0 | -1) { literal << 32 } else { literal }
    }
}

/// The nearest float that has a sign, an exponent and so many bits of fraction.
fn in_16_bits(real: f64, fraction: i32) -> i64 {
    let bias = (1 << (14 - fraction)) - 1;
    let exponent = ((real.abs().to_bits() >> 52) as i32 - 1023).max(1 - bias);
    // Its leading one, or a carry out of the fraction, adds to the exponent.
    let significand = (real.abs() * 2_f64.powi(fraction - exponent)).round_ties_even() as i32;
    let magnitude = ((exponent + bias - 1) << fraction).saturating_add(significand);
    let infinity = (2 * bias + 1) << fraction;
    i64::from(real.is_sign_negative()) << 15 | i64::from(magnitude.min(infinity))
}

#[cfg(test)]
mod tests {
    use super::NumberType::{Bf16, F16};

    #[test]
    fn reals_round_to_the_nearest_float_of_16_bits() {
        let reals = [0.0, -1.0, 0.15915494, 65504.0, 1e9, 6e-8, 2047.9];
        let halves = [0, 0xbc00, 0x3118, 0x7bff, 0x7c00, 1, 0x6800];
        assert_eq!(reals.map(|real| F16.bits_of(real)), halves);
        assert_eq!([0.5, -4.0].map(|real| Bf16.bits_of(real)), [0x3f00, 0xc080]);
    }
}
