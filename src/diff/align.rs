//! Which instruction of one function is which of the other. Waits and NOPs take no part in that,
//! since they are what is being compared.

use std::ops::Range;

use itertools::{EitherOrBoth, Itertools};
use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffTag};

use crate::trace::{Function, Kind};

/// An instruction or a label, as the last of these rows, with the waits and NOPs before it.
pub(super) type Group = Range<usize>;

/// For each side, from the rows of its instructions to the other side's.
pub(super) type Counterparts = [FxHashMap<usize, usize>; 2];

/// Every row of both, in order. Equal texts are matched first, and then in what is left between
/// them equal operations, which finds the same code in other registers.
pub(super) fn align(functions: [&Function; 2]) -> Vec<EitherOrBoth<Group>> {
    let [a, b] = functions.map(groups);
    let runs = |a: &[Group], b: &[Group], key: fn(&Function, usize) -> String| {
        let keys =
            |groups: &[Group], side| groups.iter().map(|it| key(side, it.end - 1)).collect_vec();
        let (a, b) = (keys(a, functions[0]), keys(b, functions[1]));
        // Each search gives up after a number of steps that depends on the length alone, so code
        // with little in common is matched roughly, and alike on every machine.
        let runs = similar::capture_diff_slices(Algorithm::Myers, &a, &b);
        runs.into_iter().map(|run| run.as_tag_tuple())
    };
    let mut pairs = Vec::new();
    let mut add = |tag, a: &[Group], b: &[Group]| {
        let (a, b) = (a.iter().cloned(), b.iter().cloned());
        match tag {
            DiffTag::Equal => pairs.extend(a.zip_longest(b)),
            _ => pairs.extend(a.map(EitherOrBoth::Left).chain(b.map(EitherOrBoth::Right))),
        }
    };
    for (tag, left, right) in runs(&a, &b, wording) {
        let (a, b) = (&a[left], &b[right]);
        match tag {
            DiffTag::Replace => {
                runs(a, b, operation).for_each(|(tag, l, r)| add(tag, &a[l], &b[r]))
            }
            _ => add(tag, a, b),
        }
    }
    pairs
}

/// The `aligned` rows, and those that the scheduler has moved out of line but that are the only
/// ones of their text.
pub(super) fn counterparts(functions: &[Function; 2], aligned: &[(usize, usize)]) -> Counterparts {
    let mut back: FxHashMap<_, _> = aligned.iter().map(|(a, b)| (*b, *a)).collect();
    let mut forward: FxHashMap<_, _> = aligned.iter().copied().collect();
    let [a, b] = [(0, &forward), (1, &back)].map(|(side, matched)| {
        let loose = (0..functions[side].rows.len()).filter(|row| !matched.contains_key(row));
        loose.into_group_map_by(|row| wording(&functions[side], *row))
    });
    for (text, rows) in &a {
        if let ([a], Some([b])) = (&rows[..], b.get(text).map(Vec::as_slice)) {
            forward.insert(*a, *b);
            back.insert(*b, *a);
        }
    }
    [forward, back]
}

fn groups(function: &Function) -> Vec<Group> {
    let ends_group = |row: usize| match function.rows[row].kind {
        Kind::Label => true,
        Kind::Instruction => function.decision(row).is_none_or(|it| !it.is_inserted()),
        Kind::Fix | Kind::Meta => false,
    };
    let count = function.rows.len();
    let ends = (1..=count).filter(|end| *end == count || ends_group(end - 1));
    [0].into_iter().chain(ends).tuple_windows().map(|(start, end)| start..end).collect()
}

fn wording(function: &Function, row: usize) -> String {
    match function.rows[row].kind {
        Kind::Label => ":".into(),
        _ => function.rows[row].text.clone(),
    }
}

/// The mnemonic without its encoding. MIR has it in capitals, after the results and flags.
fn operation(function: &Function, row: usize) -> String {
    let text = wording(function, row);
    let mut words = text.split_once(" = ").map_or(&*text, |(_, rest)| rest).split(' ');
    let mnemonic = words.find(|word| word.contains('_')).or(text.split(' ').next());
    let mnemonic = mnemonic.unwrap_or_default().to_ascii_lowercase();
    mnemonic.trim_end_matches("_e32").trim_end_matches("_e64").into()
}
