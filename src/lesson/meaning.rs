//! What code computes, apart from its order and the names of its registers.
//!
//! Each instruction gets a number for its opcode, its constants and the numbers of what it reads. Two
//! versions of a block that have the same numbers, and store them in the same order, do the same.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::flow::{Block, Function};
use crate::ir::Instruction;
use crate::isa::{Register, Trait};
use crate::model::hazards::is_wait_or_fix;

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Meaning {
    /// Sorted.
    computed: Vec<u64>,
    /// Stores, barriers and branches, in their order.
    effects: Vec<u64>,
    /// What each register is left with, unless the program ends here.
    left: BTreeMap<Register, u64>,
}

/// For each block.
pub(super) fn meaning(function: &Function) -> Vec<Meaning> {
    function.blocks.iter().map(|block| of_block(function, block)).collect()
}

fn of_block(function: &Function, block: &Block) -> Meaning {
    let (mut computed, mut effects, mut left) = (Vec::new(), Vec::new(), BTreeMap::new());
    let all = block.instructions.clone().map(|id| &function.instructions[id as usize]);
    for instruction in all.filter(|it| !is_wait_or_fix(it)) {
        let held = |register| {
            left.get(&register).copied().unwrap_or_else(|| FxBuildHasher.hash_one(register))
        };
        let sources = instruction.sources().flat_map(Register::dwords).map(held).collect_vec();
        let constants = instruction.values().map(|(_, value)| value.constant()).collect_vec();
        // What a load finds depends on the stores before it.
        let era = instruction.may_be_counted().then_some(effects.len());
        let goal = instruction
            .is(Trait::Branch)
            .then(|| function.listing.text_of(instruction.origin).split_whitespace().join(" "));
        let number =
            FxBuildHasher.hash_one((instruction.opcode.name, sources, constants, era, goal));
        for (place, register) in instruction.destinations().flat_map(Register::dwords).enumerate() {
            left.insert(register, FxBuildHasher.hash_one((number, place)));
        }
        computed.push(number);
        effects.extend(has_effect(instruction).then_some(number));
        if instruction.is(Trait::EndProgram) {
            left.clear();
        }
    }
    computed.sort_unstable();
    Meaning { computed, effects, left }
}

fn has_effect(instruction: &Instruction) -> bool {
    instruction.is(Trait::Store
        | Trait::LdsDma
        | Trait::Export
        | Trait::Sopp
        | Trait::Terminator
        | Trait::CacheControl
        | Trait::SetReg)
}
