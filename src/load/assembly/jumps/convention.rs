//! Whether a callee keeps the calling convention: it begins by waiting for its caller's loads, and has
//! waited for its own when it returns. Only then need a call not be followed.

use enumset::{EnumSet, EnumSetType};
use rustc_hash::FxHashMap;

use super::destination::Jumps;
use crate::isa::{Counter, Mnemonic, Register, Target, Trait, Wait};
use crate::syntax::assembly::Reader;

pub(super) fn return_address() -> Option<Register> {
    Register::numbered("s", 30, 2)
}

#[derive(EnumSetType)]
enum Load {
    Vector,
    Image,
    Flat,
    Lds,
    Scalar,
}

impl Load {
    fn of(mnemonic: Mnemonic) -> Option<Self> {
        let is_flat = mnemonic.is(Trait::Flat) && !mnemonic.is(Trait::Global | Trait::Scratch);
        let kinds = [
            (is_flat, Self::Flat),
            (mnemonic.is(Trait::Image), Self::Image),
            (mnemonic.is(Trait::Vmem), Self::Vector),
            (mnemonic.is(Trait::Ds), Self::Lds),
            (mnemonic.is(Trait::Smem), Self::Scalar),
        ];
        let has_result = || mnemonic.forms().iter().any(|form| form.opcode.facts.results > 0);
        kinds.into_iter().find(|(is_it, _)| *is_it && has_result()).map(|it| it.1)
    }

    /// The callee's own check tells whether it was the right one of several counters.
    fn is_drained_by(self, wait: Wait, target: &Target) -> bool {
        let counters: &[Counter] = match self {
            Self::Vector => &[Counter::Load],
            Self::Image => &[Counter::Load, Counter::Sample, Counter::Bvh],
            Self::Flat => &[Counter::Load, Counter::Ds],
            Self::Lds => &[Counter::Ds],
            Self::Scalar => &[Counter::scalar(target)],
        };
        counters.iter().any(|counter| wait.satisfies(*counter, 0))
    }
}

pub(super) fn waits_on_entry(function: &Jumps<'_>) -> bool {
    let Jumps { outline, listing, target, .. } = function;
    let (mut reader, mut waited) = (Reader::new(*target), Wait::default());
    for at in function.within.clone().filter(|at| outline.statements[*at].is_instruction()) {
        match outline.read(at, listing, &mut reader) {
            Ok(read) if read.wait_form().is_some() || read.is_filler() => {
                waited = waited.and(read.built_in_wait(target));
            }
            Ok(read) if read.is(Trait::SetReg | Trait::SetPriority) => {}
            _ => break,
        }
    }
    [Counter::Load, Counter::Ds].into_iter().all(|counter| waited.satisfies(counter, 0))
}

/// On any path. `edge` gives the statement that a branch leads to within the function.
pub(super) fn leaves_a_load(function: &Jumps<'_>, edge: impl Fn(usize) -> Option<usize>) -> bool {
    let (mut due, mut seen) =
        (vec![(function.within.start, EnumSet::<Load>::empty())], FxHashMap::default());
    while let Some((start, mut pending)) = due.pop() {
        for at in start..function.within.end {
            if seen.get(&at).is_some_and(|earlier| pending.is_subset(*earlier)) {
                break;
            }
            pending |= seen.get(&at).copied().unwrap_or_default();
            seen.insert(at, pending);
            let Some(mnemonic) = function.outline.statements[at].mnemonic() else { continue };
            if mnemonic.is(Trait::Call) {
                pending.clear();
            } else if let Some(wait) =
                mnemonic.opcode().facts.wait.and_then(|_| function.instruction(at))
            {
                let wait = wait.built_in_wait(&function.target);
                pending =
                    pending.iter().filter(|it| !it.is_drained_by(wait, &function.target)).collect();
            } else if mnemonic.is(Trait::SetPc)
                && function.first_register(at) == return_address()
                && !pending.is_empty()
            {
                return true;
            }
            pending.extend(Load::of(mnemonic));
            due.extend(mnemonic.is(Trait::Branch).then(|| Some((edge(at)?, pending))).flatten());
            if mnemonic.is(Trait::NoFallthrough) {
                break;
            }
        }
    }
    false
}
