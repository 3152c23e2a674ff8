//! What the hardware is: targets, registers, counters and opcodes, read from `assets/isa/`.
//!
//! Nothing here knows an input syntax or a compiler's habits.

mod asset;
mod counter;
mod decoder;
mod depctr;
mod footprint;
mod mnemonic;
mod number;
mod opcode;
mod products;
mod register;
mod repertoire;
mod role;
mod signature;
mod target;
mod traits;

pub(crate) use asset::embedded;
pub(crate) use counter::{Counter, Transfer, Wait, WaitForm};
pub(crate) use decoder::Decoder;
pub(crate) use depctr::{Depctr, DepctrField};
pub(crate) use footprint::Footprint;
pub(crate) use mnemonic::{Encoding, Form, Mnemonic, Slot};
pub(crate) use number::NumberType;
pub(crate) use opcode::Opcode;
pub(crate) use register::{File, Register};
pub(crate) use repertoire::{Repertoire, processor_of_machine};
pub(crate) use role::{Role, SourceModifier};
pub(crate) use signature::Signature;
pub(crate) use target::{Feature, Generation, Target, TargetError, WaveSize};
pub(crate) use traits::{OwnTraits, Trait, Traits, words_of};
