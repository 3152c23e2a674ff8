//! `check`, `insert` and `--relax` against the verifier, on random kernels.

use std::fmt::Write;

use proptest::prelude::*;

use super::wave::verify;
use crate::engine::{Cause, Policy, Settings, Severity, analyse, insert};
use crate::flow::{Draft, Function};
use crate::ir::Synthetic;
use crate::isa::Wait;
use crate::model::hardware::{Hardware, WaitEffect};
use crate::{load, rewrite};

/// A kind of instruction, and two small numbers for its registers or counts.
type Line = (u8, u8, u8);

fn spell((kind, a, b): Line, target: &str) -> String {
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
        for (number, (lines, branch)) in blocks.iter().enumerate() {
            writeln!(text, ".L{number}:").unwrap();
            lines.iter().for_each(|line| writeln!(text, "  {}", spell(*line, target)).unwrap());
            branch.iter().for_each(|to| {
                writeln!(text, "  s_cbranch_scc1 .L{}", to % (blocks.len() + 1)).unwrap()
            });
        }
        text + &format!(".L{}:\n  s_endpgm\n", blocks.len())
    })
}

/// As the verifier does.
fn all_paths() -> Settings {
    Settings { all_paths: true, ..Settings::default() }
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
    String::from_utf8(rewrite::rewrite(&insert(&function, settings)).unwrap()).unwrap()
}

/// How many findings of the kinds that the verifier knows are errors, and how many of the model's
/// are warnings.
fn faults(function: &Function) -> (usize, usize) {
    let findings = analyse(function, all_paths()).findings;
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
    fn a_wait_can_be_weakened_to_the_count_that_it_needs(text in kernels()) {
        let sound = inserted(&text, all_paths());
        let function = function(&sound);
        let draft = Draft::new(&function);
        let all = Hardware::solve(&draft).effects(&draft);
        // An idle wait is never called a backup, although it would act as one.
        let is_exact = !text.contains("s_setvskip") && !all.values().flatten().any(WaitEffect::is_idle);
        for (&id, effects) in &all {
            let holds_with = |wait: Wait| {
                let mut weaker = draft.clone();
                let form = draft[id].wait_form().unwrap();
                let constant = form.encode_into(draft[id].immediate(), wait, draft.target());
                weaker.replace(id, Synthetic::Wait(form, constant));
                verify(&weaker)
            };
            let needed: Wait = effects.iter().filter_map(|it| Some((it.counter, it.needed()?))).collect();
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
        policy in prop::sample::select(&["safe", "tight"][..]),
    ) {
        let settings = Settings { policy: Policy::named(policy).unwrap(), ..all_paths() };
        let once = inserted(&text, settings);
        let result = function(&once);
        prop_assert!(verify(&Draft::new(&result)) && faults(&result) == (0, 0), "{}", once);
        prop_assert_eq!(inserted(&once, settings), once);
    }

    #[test]
    fn relaxing_keeps_code_sound(text in kernels()) {
        let relaxed = inserted(&text, Settings { relax: true, ..all_paths() });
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
