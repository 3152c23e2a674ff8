//! Random programs of counters, flags and branches, run on numbers. A fault that one of these runs
//! makes is never called impossible.

use itertools::{Itertools, iproduct};
use proptest::prelude::*;

use crate::engine::{Settings, Severity, analyse};
use crate::load;
use crate::model::possible::Passage;

const SCALARS: usize = 4;
const LOADED: usize = 2;
const LONGEST_RUN: usize = 300;

#[derive(Clone, Copy, Debug)]
enum Source {
    Register(usize),
    Number(u32),
}

#[derive(Clone, Copy, Debug)]
enum Line {
    Compute(&'static str, usize, usize, Source),
    /// A comparison, and a branch to this line if it holds.
    Branch(&'static str, usize, Source, usize),
    Load(usize),
    Use(usize),
    Wait(usize),
}

fn programs() -> impl Strategy<Value = Vec<Line>> {
    let source = || {
        prop_oneof![(0..SCALARS).prop_map(Source::Register), (0..4_u32).prop_map(Source::Number)]
    };
    let operation = prop::sample::select(
        &["add_u32", "add_u32", "sub_u32", "and_b32", "xor_b32", "lshr_b32"][..],
    );
    let relation = prop::sample::select(&["eq_u32", "lg_u32", "lt_u32", "ge_i32"][..]);
    let line = prop_oneof![
        3 => (operation, 0..SCALARS, 0..SCALARS, any::<bool>(), source()).prop_map(|(it, to, other, is_own, b)| Line::Compute(it, to, if is_own { to } else { other }, b)),
        4 => (relation, 0..SCALARS, source(), 0..16_usize).prop_map(|(it, a, b, to)| Line::Branch(it, a, b, to)),
        1 => (0..LOADED).prop_map(Line::Load),
        1 => (0..LOADED).prop_map(Line::Use),
        1 => (0..2_usize).prop_map(Line::Wait),
    ];
    prop::collection::vec(line, 6..16)
}

/// Line `n` of a program is line `2n + 2` of its text, and the one after.
fn text(program: &[Line]) -> String {
    let spelt = |source: &Source| match source {
        Source::Register(number) => format!("s{number}"),
        Source::Number(number) => number.to_string(),
    };
    let lines = program.iter().map(|line| match line {
        Line::Compute(name, to, a, b) => format!("s_{name} s{to}, s{a}, {}\n", spelt(b)),
        Line::Branch(name, a, b, to) => {
            format!("s_cmp_{name} s{a}, {}\ns_cbranch_scc1 .L{}", spelt(b), to % program.len())
        }
        Line::Load(register) => format!("global_load_dword v{register}, v[8:9], off\n"),
        Line::Use(register) => format!("v_mov_b32 v7, v{register}\n"),
        Line::Wait(count) => format!("s_waitcnt vmcnt({count})\n"),
    });
    let body = lines.enumerate().map(|(number, line)| format!(".L{number}: {line}")).join("\n");
    format!(".amdgcn_target \"amdgcn-amd-amdhsa--gfx900:xnack-\"\n{body}\ns_endpgm")
}

/// The first line that reads a register too early.
fn first_fault(program: &[Line], mut scalars: [u32; SCALARS]) -> Option<usize> {
    let (mut at, mut queue) = (0, Vec::new());
    for _ in 0..LONGEST_RUN {
        let value = |source| match source {
            Source::Register(number) => scalars[number],
            Source::Number(number) => number,
        };
        at += 1;
        match *program.get(at - 1)? {
            Line::Compute(name, to, a, b) => {
                scalars[to] = match (name, scalars[a], value(b)) {
                    ("add_u32", a, b) => a.wrapping_add(b),
                    ("sub_u32", a, b) => a.wrapping_sub(b),
                    ("and_b32", a, b) => a & b,
                    ("xor_b32", a, b) => a ^ b,
                    (_, a, b) => a >> (b % 32),
                }
            }
            Line::Branch(name, a, b, to) => {
                let holds = match (name, scalars[a], value(b)) {
                    ("eq_u32", a, b) => a == b,
                    ("lg_u32", a, b) => a != b,
                    ("lt_u32", a, b) => a < b,
                    (_, a, b) => a as i32 >= b as i32,
                };
                at = if holds { to % program.len() } else { at };
            }
            Line::Load(register) => queue.push(register),
            Line::Use(register) if queue.iter().rev().take(63).any(|it| *it == register) => {
                return Some(at - 1);
            }
            Line::Use(_) => {}
            Line::Wait(count) => _ = queue.drain(..queue.len().saturating_sub(count)),
        }
    }
    None
}

proptest! {
    #![proptest_config(crate::fuzz::seeded(600))]

    #[test]
    fn what_a_run_does_is_never_called_impossible(program in programs()) {
        let text = text(&program);
        let loaded = load::from_bytes("k.s", text.as_bytes(), &load::Options::default()).unwrap();
        let function = &loaded.program.functions[0];
        let analysis = analyse(function, Settings::default());
        let line_of = |id: crate::flow::InstrId| function.instructions[id.index()].origin.line as usize;
        let starts = iproduct!([0, 1, 2, 3, 7, u32::MAX], [0, 1, 2, 5], [0, 1, 3], [0, 2]);
        for fault in starts.filter_map(|start| first_fault(&program, start.into())).unique() {
            let mut cleared = analysis.draft.rulings.keys().map(|id| line_of(*id));
            prop_assert!(!cleared.contains(&(2 * fault + 2)), "line {}\n{}", 2 * fault + 2, text);
            prop_assert!(analysis.findings.iter().any(|it| it.severity == Severity::Error), "{}", text);
        }
        for finding in &analysis.findings {
            // An example that names all the inputs is a run that makes some fault.
            if let Passage::Taken { inputs, .. } = &finding.passage && inputs.len() == SCALARS {
                let start = std::array::from_fn(|at| inputs[at].1);
                prop_assert!(first_fault(&program, start).is_some(), "{:?}\n{}", inputs, text);
            }
        }
    }
}
