//! The addresses of one plausible run: the first wave of the first workgroup, with large sizes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::machine::Machine;
use super::slice::Slice;
use super::state::slot;
use super::term::{Input, Lanes, Node, Term};
use crate::flow::{BlockId, Function, InstrId};
use crate::ir::Instruction;
use crate::isa::{Register, Role, Trait};

/// Stands for every argument, and for all that scalar loads find.
const LARGE: u32 = 4096;

/// The low word of each lane's address, the first time that `path` comes to each access. Those that
/// depend on what vector loads find are left out.
pub(crate) fn typical_addresses(
    function: &Function,
    path: impl Iterator<Item = BlockId>,
) -> FxHashMap<InstrId, Lanes> {
    let (mut addresses, mut seen) = (FxHashMap::default(), FxHashSet::default());
    let address_of = |it: &Instruction| {
        it.is(Trait::Vmem | Trait::Ds).then(|| it.register(Role::Address)).flatten()
    };
    let slice = Slice::of(function, |it| address_of(it).is_some());
    let mut machine = Machine::for_function(function);
    let (mut state, large) = (machine.entry_of_wave(function, 0), machine.terms.constant(LARGE));
    for place in Register::numbered("s", 0, 106)
        .into_iter()
        .chain(Register::numbered("ttmp", 0, 16))
        .flat_map(Register::dword_range)
    {
        match machine.terms.node(state.peek(place)) {
            Node::Input(Input::Argument(_)) => state.set(place, large),
            Node::Input(Input::Register(_)) => state.set(place, Term::ZERO),
            _ => {}
        }
    }
    let mut loaded = None;
    for block in path.filter(|block| function.is_assembly() && seen.insert(*block)) {
        slice.run(function, block, &mut machine, &mut state, |id, machine, state| {
            loaded.into_iter().flat_map(Register::dword_range).for_each(|it| state.set(it, large));
            // The branches are not followed, so the mask would go astray.
            Register::EXEC.dword_range().for_each(|half| state.set(half, Term::ALL));
            let instruction = &function.instructions[id.index()];
            loaded = instruction.is(Trait::Smem).then(|| instruction.results().next()).flatten();
            let lanes = address_of(instruction)
                .and_then(|it| machine.terms.in_each_lane(state.peek(slot(it))));
            addresses.extend(lanes.map(|lanes| (id, lanes)));
        });
    }
    addresses
}
