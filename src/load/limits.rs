//! Bounds on what an input may ask of us, far above real use. docs/inputs.md lists them.

/// Of brackets and operators in an expression, and of symbols defined by other symbols.
pub(super) const EXPRESSION_DEPTH: u32 = 200;

/// Of the definitions that one expression may consult before their symbols have values.
pub(super) const FORWARD_REFERENCES: u32 = 10_000;
