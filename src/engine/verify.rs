//! A second opinion, for the tests: runs each concrete path with plain queues.
//!
//! It shares no logic with the scoreboard, the hardware model or the hazard rules. It has no joins
//! and no summaries, so it is exponential, and it knows only the plain kinds of access.

use std::fmt::Write;

use proptest::prelude::*;

use super::{Cause, Policy, Settings, Severity, analyse, insert};
use crate::flow::{BlockId, Draft, Function, InstrId};
use crate::ir::{Instruction, Synthetic};
use crate::isa::{Counter, Generation, Register, Role, Trait, Wait};
use crate::model::hardware::{Duty, Hardware};
use crate::{load, rewrite};

/// The shortest path to a producer and on to its consumer enters no block more often.
const MOST_VISITS: u8 = 3;

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Memory,
    Lds,
    Scalar,
    /// With the number of its target's kind.
    Export(u32),
}

#[derive(Clone)]
struct Pending {
    unit: Unit,
    counter: Counter,
    result: Option<Register>,
    /// A register that it has yet to read.
    source: Option<Register>,
}

#[derive(Clone, Default)]
struct Wave {
    /// Oldest first.
    pending: Vec<Pending>,
    /// The instruction in each of the latest wait states, newest last.
    history: Vec<Option<InstrId>>,
    /// `MODE.vskip`.
    skips: bool,
}

fn access(instruction: &Instruction, generation: Generation) -> Option<Pending> {
    let result = instruction.results().next();
    let (unit, counter) = if instruction.is(Trait::Smem) {
        (Unit::Scalar, if generation == Generation::Gfx12 { Counter::Km } else { Counter::Ds })
    } else if instruction.is(Trait::Ds) {
        (Unit::Lds, Counter::Ds)
    } else if instruction.is(Trait::Vmem) {
        let is_apart = result.is_none() && generation >= Generation::Gfx10;
        (Unit::Memory, if is_apart { Counter::Store } else { Counter::Load })
    } else if instruction.is(Trait::Export) {
        (Unit::Export(instruction.immediate() / 12), Counter::Export)
    } else {
        return None;
    };
    let source = instruction.sources().next().filter(|_| counter == Counter::Export);
    Some(Pending { unit, counter, result, source })
}

impl Wave {
    /// An operation can still be out only if it fits in the count with all that must follow it.
    fn wait(&mut self, counter: Counter, count: u32) {
        let all = std::mem::take(&mut self.pending);
        for (position, each) in all.iter().enumerate() {
            let follows = |later: &&Pending| later.counter == counter && later.unit == each.unit;
            let least = if each.unit == Unit::Scalar {
                1
            } else {
                all[position..].iter().filter(follows).count()
            };
            if each.counter != counter || least as u32 <= count {
                self.pending.push(each.clone());
            }
        }
    }

    /// Whether the instruction can run now.
    fn run(&mut self, draft: &Draft<'_>, id: InstrId) -> bool {
        let (instruction, target) = (&draft[id], draft.target());
        for (counter, count) in instruction.wait(target).unwrap_or_default().iter() {
            self.wait(counter, count);
        }
        if self.skips && instruction.is(Trait::Valu | Trait::Vmem | Trait::Ds | Trait::Export) {
            self.history.push(None);
            return true;
        }
        let own = access(instruction, target.generation());
        let is_safe = self.pending.iter().all(|earlier| {
            let lands_later = own.as_ref().is_some_and(|own| own.unit == earlier.unit)
                && (earlier.unit == Unit::Lds
                    || (earlier.unit == Unit::Memory && target.generation() < Generation::Gfx12));
            earlier.result.is_none_or(|result| {
                !instruction.reads(result) && (lands_later || !instruction.writes(result))
            }) && earlier.source.is_none_or(|source| !instruction.writes(source))
        });
        let is_spaced =
            target.generation() > Generation::Gfx9 || self.is_spaced(draft, instruction);
        if let Some(own) = own {
            // A full counter holds the wave back until there is room.
            self.wait(own.counter, own.counter.limit(target) - 1);
            self.pending.push(own);
        }
        self.history.push(Some(id));
        self.history.extend((1..instruction.wait_states()).map(|_| None));
        is_safe && is_spaced
    }

    /// Two of gfx9's hazards, from the ISA manual's table.
    fn is_spaced(&self, draft: &Draft<'_>, instruction: &Instruction) -> bool {
        let is_fresh = |register, states| {
            let mut recent = self.history.iter().rev().take(states).flatten();
            recent.any(|id| draft[*id].is(Trait::Valu) && draft[*id].writes(register))
        };
        let crosses_lanes = instruction.register(Role::Src0).filter(|_| instruction.is(Trait::Dpp));
        let mut addresses =
            instruction.sources().filter(|source| source.is_sgpr() && instruction.is(Trait::Vmem));
        !crosses_lanes.is_some_and(|source| is_fresh(source, 2))
            && !addresses.any(|sgpr| is_fresh(sgpr, 5))
    }
}

/// Whether every path through the draft is free of races.
fn verify(draft: &Draft<'_>) -> bool {
    let visits = vec![0; draft.function.blocks.len()];
    let mut paths = vec![(draft.start(BlockId::ENTRY), Wave::default(), visits)];
    while let Some((place, mut wave, mut visits)) = paths.pop() {
        for id in draft.following(place) {
            if !wave.run(draft, id) {
                return false;
            } else if draft[id].is(Trait::SetVskip) {
                wave.skips = false;
                if draft[id].sources().next().is_some() {
                    paths.push((
                        draft.after(id),
                        Wave { skips: true, ..wave.clone() },
                        visits.clone(),
                    ));
                }
            }
        }
        let block = draft.block_at(place);
        visits[block.index()] += 1;
        let successors =
            draft.function.cfg.successors(block).filter(|next| visits[next.index()] < MOST_VISITS);
        paths.extend(successors.map(|next| (draft.start(next), wave.clone(), visits.clone())));
    }
    true
}

/// A kind of instruction, and two small numbers for its registers or counts.
type Card = (u8, u8, u8);

fn spell((kind, a, b): Card, target: &str) -> String {
    let is_split = target.starts_with("gfx12");
    match kind {
        0 | 1 => format!("global_load_dword v{a}, v{b}, s[8:9]"),
        2 => format!("global_store_dword v{a}, v{b}, s[8:9]"),
        3 => format!("ds_read_b32 v{a}, v{b}"),
        4 => format!("ds_write_b32 v{a}, v{b}"),
        5 => format!("s_load_dword s{a}, s[10:11], 0x0"),
        6 => format!("v_mov_b32 v{a}, v{b}"),
        7 => format!("v_mov_b32 v{a}, s{b}"),
        8 => format!("v_mov_b32_dpp v{a}, v{b} row_shr:1 row_mask:0xf bank_mask:0xf"),
        9 if target == "gfx900" => format!("v_readfirstlane_b32 s8, v{a}"),
        9 => format!("s_nop {}", a % 3),
        10 if is_split => format!("s_wait_loadcnt {}", a % 3),
        10 => format!("s_waitcnt vmcnt({})", a % 3),
        12 => format!("exp {} v{a}, off, off, off", ["mrt0", "pos0"][usize::from(b % 2)]),
        13 if target == "gfx900" && a < 6 => {
            format!("s_setvskip {}, 0", ["0", "s12"][usize::from(b % 2)])
        }
        13 if is_split => format!("s_wait_expcnt {}", a % 2),
        13 => format!("s_waitcnt expcnt({})", a % 2),
        _ if is_split => format!("s_wait_{}cnt {}", ["ds", "km"][usize::from(b % 2)], a % 2),
        _ => format!("s_waitcnt lgkmcnt({})", a % 2),
    }
}

/// Kernels of a few blocks with any branches among them, on few registers so that they collide.
fn kernels() -> impl Strategy<Value = String> {
    let block =
        (prop::collection::vec((0_u8..14, 0_u8..8, 0_u8..8), 0..5), prop::option::of(0_usize..4));
    let targets = prop::sample::select(&["gfx900", "gfx1030", "gfx1100", "gfx1200"][..]);
    (targets, prop::collection::vec(block, 1..4)).prop_map(|(target, blocks)| {
        let mut text = format!(".amdgcn_target \"amdgcn-amd-amdhsa--{target}\"\nkernel:\n");
        for (number, (cards, branch)) in blocks.iter().enumerate() {
            writeln!(text, ".L{number}:").unwrap();
            cards.iter().for_each(|card| writeln!(text, "  {}", spell(*card, target)).unwrap());
            branch.iter().for_each(|to| {
                writeln!(text, "  s_cbranch_scc1 .L{}", to % (blocks.len() + 1)).unwrap()
            });
        }
        text + &format!(".L{}:\n  s_endpgm\n", blocks.len())
    })
}

fn function(text: &str) -> Function {
    load::from_bytes("kernel.s", text.as_bytes(), &load::Options::default())
        .unwrap()
        .program
        .functions
        .remove(0)
}

fn inserted(text: &str, settings: Settings) -> String {
    let function = function(text);
    String::from_utf8(rewrite::rewrite(&insert(&function, settings).draft).unwrap()).unwrap()
}

/// How many findings of the kinds that the verifier knows are errors, and how many of the model's
/// are warnings.
fn faults(function: &Function) -> (usize, usize) {
    let findings = analyse(function, Settings::default()).findings;
    let is_known = |cause: &Cause| !matches!(cause, Cause::Hazard(hazard) if hazard.rule.name.starts_with("sgpr."));
    let count = |severity, is_meant: &dyn Fn(&Cause) -> bool| {
        findings.iter().filter(|each| each.severity == severity && is_meant(&each.cause)).count()
    };
    let is_modelled = |cause: &Cause| matches!(cause, Cause::InFlight(..));
    (count(Severity::Error, &is_known), count(Severity::Warning, &is_modelled))
}

proptest! {
    #![proptest_config(crate::fuzz::seeded(400))]

    #[test]
    fn check_and_the_verifier_agree(text in kernels()) {
        let function = function(&text);
        let (errors, warnings) = faults(&function);
        // Only where instructions may be skipped can a warning stand for a fault.
        if errors > 0 || warnings == 0 || !text.contains("s_setvskip") {
            prop_assert_eq!(verify(&Draft::new(&function)), errors == 0, "{}", text);
        }
    }

    #[test]
    fn a_wait_can_be_weakened_to_the_count_that_its_duty_needs(text in kernels()) {
        let sound = inserted(&text, Settings::default());
        let function = function(&sound);
        let draft = Draft::new(&function);
        let all = Hardware::solve(&draft).duties(&draft);
        // An idle wait is never called a backup, although it would act as one.
        let is_exact = !text.contains("s_setvskip") && !all.values().flatten().any(Duty::is_idle);
        for (&id, duties) in &all {
            let holds_with = |wait: Wait| {
                let mut weaker = draft.clone();
                let form = draft[id].wait_form().unwrap();
                let constant = form.encode_into(draft[id].immediate(), wait, draft.target());
                weaker.replace(id, Synthetic::Wait(form, constant));
                verify(&weaker)
            };
            let needed: Wait = duties.iter().filter_map(|it| Some((it.counter, it.needed()?))).collect();
            prop_assert!(holds_with(needed), "{:?} in {}", id, sound);
            for (counter, count) in needed.iter().filter(|_| is_exact) {
                let mut one_more = needed;
                one_more.take(counter);
                one_more.tighten(counter, count + 1);
                prop_assert!(!holds_with(one_more), "{:?} in {}", id, sound);
            }
        }
    }

    #[test]
    fn what_is_inserted_is_sound_and_final(
        text in kernels(),
        policy in prop::sample::select(&[Policy::Safe, Policy::Tight][..]),
    ) {
        let settings = Settings { policy, ..Settings::default() };
        let once = inserted(&text, settings);
        let result = function(&once);
        prop_assert!(verify(&Draft::new(&result)) && faults(&result) == (0, 0), "{}", once);
        prop_assert_eq!(inserted(&once, settings), once);
    }

    #[test]
    fn relaxing_keeps_code_sound(text in kernels()) {
        let relaxed = inserted(&text, Settings { relax: true, ..Settings::default() });
        prop_assert!(verify(&Draft::new(&function(&relaxed))), "{}", relaxed);
    }
}

#[test]
fn the_verifier_sees_a_count_that_is_one_too_large() {
    let kernel = |count| {
        function(&format!(
            ".amdgcn_target \"amdgcn-amd-amdhsa--gfx900\"\nds_read_b32 v1, v0\nds_read_b32 v2, v0\n\
             s_waitcnt lgkmcnt({count})\nv_mov_b32 v3, v1\ns_endpgm\n"
        ))
    };
    assert!(verify(&Draft::new(&kernel(1))));
    assert!(!verify(&Draft::new(&kernel(2))));
}
