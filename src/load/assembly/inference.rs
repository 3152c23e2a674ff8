//! Which processors a text can be for, when it names none.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::outline::{Encoded, Outline};
use crate::isa::{Generation, Mnemonic, Repertoire, Target};
use crate::load::{Candidate, Error};

/// The names of the candidates, of which there is at least one, if they are all analysed alike.
pub(super) fn certain(
    outline: &Outline,
    printed: Option<Encoded>,
) -> Result<Vec<&'static str>, Error> {
    let candidates = candidates(outline, printed);
    let names = candidates.iter().map(|target| target.processor.name);
    match candidates.split_first() {
        Some((first, others)) if others.iter().all(|other| other.is_analysed_like(first)) => {
            Ok(names.collect())
        }
        _ => Err(Error::NoTarget(names.map(Candidate::named).collect())),
    }
}

/// The processors that have the most of the text's mnemonics, oldest first. `printed` is for a
/// disassembler's text, which has its encodings and never a mnemonic's older name.
fn candidates(outline: &Outline, printed: Option<Encoded>) -> Vec<Target> {
    let mnemonics = outline.statements.iter().filter_map(|statement| statement.mnemonic());
    let used: FxHashMap<&str, Mnemonic> = mnemonics.map(|each| (each.stem(), each)).collect();
    let repertoires = Repertoire::all()
        .iter()
        .map(|repertoire| {
            (repertoire, repertoire.mnemonics().filter(|it| used.contains_key(it)).count())
        })
        .collect_vec();
    let is_printed_by = |mnemonic: &&Mnemonic, generation: Generation| {
        mnemonic.forms().iter().any(|form| form.shape.generations.contains(&generation))
    };
    let fit = |target: &Target| {
        let (name, generation) = (target.processor.name, target.generation());
        let accepted: usize = repertoires.iter().filter(|it| it.0.is_on(name)).map(|it| it.1).sum();
        let canonical = used.values().filter(|each| is_printed_by(each, generation)).count();
        (
            printed.map(|encodings| encodings.allows(generation)),
            accepted,
            printed.map(|_| canonical),
            // Few texts are for these, so one is a candidate only if it fits better than all others.
            !target.processor.is_unknown_to_llvm22,
        )
    };
    let mut best =
        Target::all().filter(|it| !it.processor.name.contains("generic")).max_set_by_key(fit);
    best.sort_by_key(|target| (target.generation(), target.processor.name));
    best
}
