//! A copy of each block for every set of return addresses that it runs under, so that a subroutine
//! returns to the call that it came from.

use std::collections::BTreeSet;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::course::{Course, computed_goals};
use super::survey::Survey;
use crate::flow::{BlockId, Cfg};
use crate::ir::Instruction;
use crate::isa::Trait;
use crate::values::{Budget, Exhausted, Needed, Place, Places, Tracker};

/// The copies may have so many instructions, and so many more for each of the function's. Beyond
/// that a subroutine returns to all of its calls.
const BASE_SIZE: usize = 400_000;
const TIMES_SIZE: usize = 4;

/// How often each copy may be visited, on average.
const VISITS: usize = 8;

/// A function's code, with each instruction's statement.
pub(in crate::load::assembly) struct Code<'a> {
    pub cfg: &'a Cfg,
    pub blocks: Vec<(&'a [Instruction], &'a [u32])>,
    /// The blocks that jumps lead to, by their statements.
    pub goals: &'a FxHashMap<usize, BlockId>,
}

struct Copy {
    block: BlockId,
    places: Places,
    successors: Vec<usize>,
}

/// For [`Cfg::with_copies`].
pub(in crate::load::assembly) fn copies(
    survey: &Survey<'_>,
    function: usize,
    code: &Code<'_>,
) -> Result<Vec<(BlockId, Vec<BlockId>)>, Exhausted> {
    let mut tracker = Tracker::new(survey.jumps(function).target);
    let size = BASE_SIZE + TIMES_SIZE * code.blocks.iter().map(|(it, _)| it.len()).sum::<usize>();
    let (mut room, mut work) = (Budget::of(size), Budget::of(VISITS * size));
    let needed = needed(code, &mut tracker, &mut work)?;
    let mut places = Course::at_entry(survey, function);
    let mut numbers = FxHashMap::from_iter([((BlockId::ENTRY, places.context(&needed[0])), 0)]);
    let mut all = vec![Copy { block: BlockId::ENTRY, places, successors: Vec::new() }];
    let mut due = BTreeSet::from([0]);
    while let Some(copy) = due.pop_first() {
        let block = all[copy].block;
        let (instructions, statements) = code.blocks[block.index()];
        work.spend(16 + instructions.len())?;
        tracker.begin(&all[copy].places);
        let mut goals = None;
        for (instruction, &at) in instructions.iter().zip(statements) {
            let site =
                survey.site(survey.function_holding(at as usize).unwrap_or(function), at as usize);
            goals = instruction
                .is(Trait::Branch)
                .then(|| computed_goals(instruction, site.memory.end(site.at), &tracker)?.1)
                .flatten();
            tracker.step(instruction, &site);
        }
        let block_at = |place: &Place| match place {
            Place::Address(address) => code.goals.get(&survey.statement_at(*address)?).copied(),
            _ => None,
        };
        let is_taken = |next: &BlockId| {
            goals.as_ref().is_none_or(|all| all.iter().any(|it| block_at(it) == Some(*next)))
        };
        let after = tracker.end();
        for next in code.cfg.successors(block).filter(is_taken) {
            let mut places = after.clone();
            let number =
                *numbers.entry((next, places.context(&needed[next.index()]))).or_insert(all.len());
            if number == all.len() {
                room.spend(4 + code.blocks[next.index()].0.len())?;
                all.push(Copy { block: next, places, successors: Vec::new() });
                due.insert(number);
            } else if all[number].places.join(&places) {
                due.insert(number);
            }
            all[copy].successors.push(number);
        }
    }
    Ok(in_order(all, code.cfg))
}

/// By block: the registers on which a later computed jump depends.
fn needed(
    code: &Code<'_>,
    tracker: &mut Tracker,
    work: &mut Budget,
) -> Result<Vec<Needed>, Exhausted> {
    let mut needed = vec![Needed::default(); code.cfg.len()];
    let mut due: BTreeSet<_> = code.cfg.order().iter().copied().collect();
    while let Some(block) = due.pop_last() {
        let (mut own, (instructions, _)) = (Needed::default(), code.blocks[block.index()]);
        work.spend(1 + instructions.len() / 4)?;
        code.cfg.successors(block).for_each(|next| own.add(&needed[next.index()]));
        for instruction in instructions.iter().rev() {
            let is_computed = instruction.is(Trait::Branch) && instruction.is(Trait::NoFallthrough);
            tracker.carry_back(&mut own, instruction, is_computed);
        }
        if std::mem::replace(&mut needed[block.index()], own) != own {
            due.extend(code.cfg.predecessors(block));
        }
    }
    Ok(needed)
}

/// A block that no copy came to gets one, which leads to the first copy of each of its successors.
fn in_order(mut all: Vec<Copy>, cfg: &Cfg) -> Vec<(BlockId, Vec<BlockId>)> {
    let mut firsts = vec![None; cfg.len()];
    (0..all.len()).rev().for_each(|copy| firsts[all[copy].block.index()] = Some(copy));
    let unreached =
        firsts.iter().positions(Option::is_none).map(|it| BlockId(it as u32)).collect_vec();
    (all.len()..).zip(&unreached).for_each(|(copy, block)| firsts[block.index()] = Some(copy));
    all.extend(unreached.into_iter().map(|block| {
        let successors = cfg.successors(block).filter_map(|next| firsts[next.index()]).collect();
        Copy { block, places: Places::default(), successors }
    }));
    let order = (0..all.len()).sorted_by_key(|copy| all[*copy].block).collect_vec();
    let mut numbers = vec![BlockId::ENTRY; all.len()];
    (0..).zip(&order).for_each(|(number, copy)| numbers[*copy] = BlockId(number));
    let renumbered =
        |copy: &Copy| (copy.block, copy.successors.iter().map(|it| numbers[*it]).collect());
    order.iter().map(|copy| renumbered(&all[*copy])).collect()
}
