//! The hazard search against the verifier, on the file tests' instructions shuffled into random
//! graphs.

use std::collections::BTreeSet;

use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::Index as Choice;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::records;
use super::wave::MOST_VISITS;
use crate::flow::{Block, BlockId, Cfg, Draft, Function, InstrId};
use crate::ir::Instruction;
use crate::isa::{Trait, WaveSize};
use crate::load;
use crate::model::hazards::{Authority, Index, Search, Surroundings};

type Breaches = BTreeSet<(&'static str, InstrId)>;

/// The functions of each file test, once for each target that it is run for.
fn examples() -> Vec<Function> {
    let folders =
        ["hazards", "manuals", "hardware", "llvm23"].map(|it| format!("tests/filetests/{it}"));
    let files = folders.iter().flat_map(|folder| std::fs::read_dir(folder).unwrap());
    let mut all = Vec::new();
    for path in files.map(|file| file.unwrap().path()).sorted() {
        let text = std::fs::read_to_string(path).unwrap();
        let runs = text.lines().filter_map(|line| {
            let target = line.split_once(" --target ")?.1.split(' ').next()?;
            Some((target, line.contains("--wave 64").then_some(WaveSize::Wave64)))
        });
        for (target, wave) in runs.unique() {
            let options = load::Options { target: Some(target.into()), wave, ..<_>::default() };
            let loaded = load::from_bytes("example", text.as_bytes(), &options).unwrap();
            all.extend(loaded.program.functions);
        }
    }
    all
}

/// For each block, its instructions and where else than the next block it may go.
type Shape = Vec<(Vec<Choice>, Option<Choice>)>;

fn is_followed(instruction: &Instruction) -> bool {
    !instruction.is(Trait::Call | Trait::Bundle)
}

fn shuffled(example: &Function, shape: &Shape) -> Function {
    let pool = example.instructions.iter().filter(|it| is_followed(it));
    let (pool, mut instructions) = (pool.collect_vec(), Vec::new());
    let (mut blocks, mut successors) = (Vec::new(), Vec::new());
    for (number, (choices, branch)) in shape.iter().enumerate() {
        let start = instructions.len() as u32;
        instructions.extend(choices.iter().map(|choice| (*choice.get(&pool)).clone()));
        let instructions = start..instructions.len() as u32;
        blocks.push(Block { instructions, ..example.blocks[0].clone() });
        let goals = (number + 1..shape.len()).take(1).chain(branch.map(|it| it.index(shape.len())));
        successors.push(goals.map(|goal| BlockId(goal as u32)).collect());
    }
    Function { instructions, blocks, cfg: Cfg::new(&successors), ..example.clone() }
}

fn searched(draft: &Draft<'_>) -> Breaches {
    let surroundings = Surroundings::of(draft.function);
    let (mut index, mut found) = (Index::new(draft.function, Authority::MODEL), Breaches::new());
    for block in draft.function.block_ids() {
        index.enter(draft, block);
        for id in draft.block(block) {
            for rule in index.candidates(&draft[id]).into_iter().filter(|it| it.special.is_none()) {
                let search =
                    |authority| Search::new(draft, &surroundings, authority, true).check(rule, id);
                let hazard = (rule.asked_by & Authority::MODEL).iter().find_map(search);
                found.extend(hazard.map(|_| (&*rule.name, id)));
            }
            index.advance(&draft[id]);
        }
    }
    found
}

fn walked(draft: &Draft<'_>) -> Breaches {
    let mut found = Breaches::new();
    let mut paths = vec![(BlockId::ENTRY, Vec::new(), vec![0; draft.function.blocks.len()])];
    while let Some((block, mut path, mut visits)) = paths.pop() {
        for id in draft.block(block) {
            path.push(id);
            found.extend(records::broken(draft, &path).map(|(rule, _)| (&*rule.name, id)));
        }
        visits[block.index()] += 1;
        let onward = draft.function.cfg.successors(block);
        let onward = onward.filter(|next| visits[next.index()] < MOST_VISITS);
        paths.extend(onward.map(|next| (next, path.clone(), visits.clone())));
    }
    found
}

#[test]
fn the_search_and_the_verifier_agree_on_every_plain_record() {
    const SHUFFLES: usize = 8;
    let block = (prop::collection::vec(any::<Choice>(), 0..5), any::<Option<Choice>>());
    let shapes = prop::collection::vec(block, 1..4);
    let (mut runner, mut tried) = (TestRunner::new(crate::fuzz::seeded(0)), BTreeSet::new());
    for example in examples() {
        let shapes = (0..SHUFFLES).map(|_| shapes.new_tree(&mut runner).unwrap().current());
        let is_plain = example.blocks.len() == 1 && example.instructions.iter().all(is_followed);
        let as_written = is_plain.then(|| example.clone());
        for function in shapes.map(|shape| shuffled(&example, &shape)).chain(as_written) {
            let draft = Draft::new(&function);
            let code = |block| draft.block(block).map(|id| draft.text(id)).join("\n");
            let goals = |block| function.cfg.successors(block).collect_vec();
            let listed = function.block_ids().map(|it| format!("{}\n{:?}", code(it), goals(it)));
            let expected = walked(&draft);
            assert_eq!(searched(&draft), expected, "{}\n{}", function.target, listed.format("\n"));
            tried.extend(expected.into_iter().map(|(rule, _)| rule));
        }
    }
    let untried = records::plain().map(|rule| &*rule.name).filter(|name| !tried.contains(name));
    assert_eq!(untried.collect_vec(), [""; 0]);
}
