//! Which instruction of one function is which of the other. Waits and NOPs take no part in that,
//! since they are what is being compared.

use std::ops::Range;

use itertools::{EitherOrBoth, Itertools};
use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffTag};

use crate::trace::{Function, Kind, Row};

/// An instruction or a label, as the last of these rows, with the waits and NOPs before it.
pub(super) type Group = Range<usize>;

/// For each side, from the rows of its instructions to the other side's.
pub(super) type Counterparts = [FxHashMap<usize, usize>; 2];

type Key = fn(&Function, usize) -> String;

/// Every row of both, in order. Instructions are matched by what they do: first by their whole text
/// but for the numbers of registers, and then, in what is left between those, by their operations.
pub(super) fn align(functions: [&Function; 2]) -> Vec<EitherOrBoth<Group>> {
    let has = |function: &Function, mark: fn(&Row) -> bool| function.rows.iter().any(mark);
    let is_mir = functions.map(|it| has(it, |row| row.text.contains('$')));
    let coarse: Key = match functions.iter().all(|it| has(it, |row| !row.opcode.is_empty())) {
        true => opcode,
        false => mnemonic,
    };
    let keys: &[Key] = if is_mir[0] == is_mir[1] { &[shape, coarse] } else { &[coarse] };
    let ([a, b], mut pairs) = (functions.map(groups), Vec::new());
    match_by(keys, functions, [&a, &b], &mut pairs);
    pairs
}

fn match_by(
    keys: &[Key],
    functions: [&Function; 2],
    sides: [&[Group]; 2],
    pairs: &mut Vec<EitherOrBoth<Group>>,
) {
    let [a, b] = sides.map(|groups| groups.iter().cloned());
    let Some((key, coarser)) = keys.split_first() else {
        return pairs.extend(a.map(EitherOrBoth::Left).chain(b.map(EitherOrBoth::Right)));
    };
    let [left, right] = [0, 1]
        .map(|side| sides[side].iter().map(|it| key(functions[side], it.end - 1)).collect_vec());
    // Each search gives up after a number of steps that depends on the length alone, so code
    // with little in common is matched roughly, and alike on every machine.
    for run in similar::capture_diff_slices(Algorithm::Myers, &left, &right) {
        let (a, b) = (&sides[0][run.old_range()], &sides[1][run.new_range()]);
        match run.tag() {
            DiffTag::Equal => pairs.extend(a.iter().cloned().zip_longest(b.iter().cloned())),
            _ => match_by(coarser, functions, [a, b], pairs),
        }
    }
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
        // A hint belongs to the instruction after it, and comes later than the waits in a compiler.
        Kind::Instruction if matches!(&*mnemonic(function, row), "s_delay_alu" | "s_clause") => {
            false
        }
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

/// Its text without the numbers of registers and labels. A number that stands by itself stays.
fn shape(function: &Function, row: usize) -> String {
    let text = wording(function, row);
    let words = text.split_inclusive([' ', ',']).enumerate().map(|(at, word)| {
        let is_name = word
            .trim_start_matches(['-', '|'])
            .starts_with(|it: char| it.is_alphabetic() || "$%.[".contains(it));
        let is_field = word.contains(':') && !word.contains('[');
        match is_name
            && !is_field
            && (at > 0 || word.starts_with('$'))
            && !word.starts_with(char::is_uppercase)
        {
            true => word.replace(|it: char| it.is_ascii_digit(), ""),
            false => word.into(),
        }
    });
    words.collect()
}

/// What has no opcode is a label, or the end of the function.
fn opcode(function: &Function, row: usize) -> String {
    // The parts in lower case name encodings, and whatever else only the compiler tells apart.
    let parts = function.rows[row]
        .opcode
        .split('_')
        .take_while(|part| !part.starts_with(char::is_lowercase));
    // These say where the operands are, which MIR and assembly do not put alike.
    let forms = [
        "OFFEN", "IDXEN", "BOTHEN", "OFFSET", "ADDR64", "SADDR", "LDS", "SGPR", "IMM", "D16", "HI",
    ];
    let is_count = |part: &str| part.strip_prefix('V').is_some_and(|it| it.parse::<u8>().is_ok());
    let parts = parts.filter(|part| !forms.contains(part) && !is_count(part));
    Some(parts.collect_vec().join("_"))
        .filter(|name| !name.is_empty())
        .unwrap_or_else(|| mnemonic(function, row))
}

/// For a trace without opcodes. MIR has it in capitals, after the results and flags.
fn mnemonic(function: &Function, row: usize) -> String {
    let text = wording(function, row);
    let mut words = text.split_once(" = ").map_or(&*text, |(_, rest)| rest).split(' ');
    let mnemonic = words.find(|word| word.contains('_')).or(text.split(' ').next());
    let mnemonic = mnemonic.unwrap_or_default().to_ascii_lowercase();
    mnemonic.trim_end_matches("_e32").trim_end_matches("_e64").into()
}
