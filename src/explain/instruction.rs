//! One plain line on what an instruction does, and which counters it moves.

use itertools::Itertools;

use super::phrases::{Phrases, is_source};
use super::words::{counted, listed};
use crate::compilers::waits::Scoreboard;
use crate::engine::Analysis;
use crate::flow::{InstrId, Way};
use crate::ir::{Instruction, Operand};
use crate::isa::{Counter, Register, Role, Target, Trait};

pub(crate) fn describe(analysis: &Analysis<'_>, id: InstrId) -> String {
    let draft = &analysis.draft;
    let (instruction, target) = (Phrases::new(draft).as_written(id), draft.target());
    let mut unfollowed = draft.function.attributes.unfollowed.iter();
    let departure = unfollowed.find(|each| each.at == id).and_then(|each| departure(each.way));
    let action = (departure.map(String::from))
        .or_else(|| waiting(instruction, target))
        .or_else(|| memory(instruction))
        .or_else(|| control(instruction))
        .unwrap_or_else(|| arithmetic(instruction));
    let mut board = Scoreboard::default();
    analysis.waits.rules.replay(&mut board, draft, id);
    let raised = Counter::all().filter(|counter| board.brackets[*counter].newest == Some(id));
    match raised.map(|counter| counter.name(target)).collect_vec()[..] {
        [] => format!("{action}."),
        ref names => format!("{action}; adds 1 to {} until it is done.", listed(names)),
    }
}

/// The analysis takes these for calls and returns, which the user has not written.
fn departure(way: Way) -> Option<&'static str> {
    match way {
        Way::UnknownPlace => Some("Jumps to an address held in registers"),
        Way::MissingGoal | Way::OtherFunction => Some("Branches out of this function"),
        Way::Subroutine => Some("Calls a subroutine, and keeps the way back in registers"),
        Way::FallThrough => None,
    }
}

fn waiting(instruction: &Instruction, target: &Target) -> Option<String> {
    if instruction.is(Trait::Nop) {
        let states = counted(instruction.wait_states(), "wait state");
        return Some(format!("Does nothing for {states}"));
    }
    if let Some(depctr) = instruction.depctr() {
        let fields = listed(depctr.waits(target).map(|(field, _)| field.name()));
        let fields = if fields.is_empty() { "none of its counters".into() } else { fields };
        return Some(format!("Waits inside the ALU's pipeline, on {fields}"));
    }
    instruction.wait_form()?;
    let Some(wait) = instruction.wait(target) else {
        return Some("Waits for a count that a register holds".into());
    };
    let limits = wait.effective(target).iter().map(|(counter, count)| match count {
        0 => format!("nothing is pending on {}", counter.name(target)),
        1 => format!("at most 1 operation is pending on {}", counter.name(target)),
        _ => format!("at most {count} operations are pending on {}", counter.name(target)),
    });
    Some(match listed(limits) {
        none if none.is_empty() => "Waits for none of the memory counters".into(),
        limits => format!("Stalls the wave until {limits}"),
    })
}

/// The first of these that the instruction is.
fn by_trait(instruction: &Instruction, table: &[(Trait, &'static str)]) -> Option<&'static str> {
    table.iter().find(|(wanted, _)| instruction.is(*wanted)).map(|(_, text)| *text)
}

fn memory(instruction: &Instruction) -> Option<String> {
    let place = by_trait(
        instruction,
        &[
            (Trait::Gds, "GDS, the memory that all workgroups share"),
            (Trait::Ds, "LDS, the workgroup's shared memory"),
            (Trait::LdsDirect, "the vertex parameters in LDS"),
            (Trait::Smem, "memory, through the scalar cache"),
            (Trait::Global, "global memory"),
            (Trait::Scratch, "scratch, each lane's private memory"),
            (Trait::Flat, "a flat address, which may be global memory or LDS"),
            (Trait::Image, "an image"),
            (Trait::Vmem, "a buffer in memory"),
        ],
    )?;
    let results = listed(instruction.results());
    let in_role =
        instruction.operands.iter().filter(|each| each.role == Role::Data && !each.is_write());
    let data = match listed(in_role.map(|operand| operand.register)) {
        none if none.is_empty() => "data".into(),
        data => data,
    };
    let is_permute = instruction.is(Trait::Ds) && !instruction.is(Trait::Load | Trait::Store);
    let caches = Trait::CacheControl | Trait::CacheInvalidate | Trait::DcacheWriteback;
    Some(match instruction {
        each if each.is(caches | Trait::GlobalInvalidate | Trait::GlobalWriteback) => {
            "Invalidates or writes back a cache".into()
        }
        each if each.writes_lds_by_dma() => format!("Copies from {place} straight into LDS"),
        each if each.is(Trait::LdsToMemory) => format!("Copies from LDS straight to {place}"),
        each if each.is(Trait::AtomicNoReturn) => format!("Makes an atomic update in {place}"),
        each if each.is(Trait::AtomicReturn) => {
            format!("Makes an atomic update in {place}, and returns the old value in {results}")
        }
        each if each.is(Trait::Bvh) => format!("Starts a ray intersection test into {results}"),
        each if each.is(Trait::Sampler) && !results.is_empty() => {
            format!("Starts sampling {place} into {results}")
        }
        _ if is_permute && !results.is_empty() => {
            format!("Moves data between lanes into {results}, through the LDS hardware")
        }
        _ if !results.is_empty() => format!("Starts loading {results} from {place}"),
        each if each.is(Trait::Store) => format!("Starts storing {data} to {place}"),
        _ => format!("Sends a request to {place}"),
    })
}

fn control(instruction: &Instruction) -> Option<String> {
    let conditions = [Register::SCC, Register::VCC, Register::EXEC];
    if instruction.is(Trait::Branch) && !instruction.is(Trait::NoFallthrough) {
        let tested = conditions.into_iter().find(|each| instruction.reads(*each));
        return Some(tested.map_or("Branches on a condition".into(), |tested| {
            format!("Branches or goes straight on, depending on {tested}")
        }));
    }
    if instruction.is(Trait::Branch) && instruction.results().next().is_some() {
        return Some(format!(
            "Calls a subroutine, and keeps the way back in {}",
            listed(instruction.results())
        ));
    }
    let table = [
        (Trait::Unknown, "Is not in waitscope's tables, so nothing is known of what it does"),
        (Trait::EndProgram, "Ends the wave"),
        (Trait::Call, "Calls a function, which begins by waiting for all loads"),
        (Trait::Return, "Leaves the function"),
        (Trait::IndirectBranch, "Jumps to an address held in registers"),
        (Trait::Branch, "Always jumps"),
        (Trait::Trap, "Enters the trap handler"),
        (Trait::BarrierSignal, "Tells the barrier that this wave has arrived"),
        (Trait::BarrierWait, "Waits until all waves of the workgroup have arrived"),
        (Trait::Barrier, "Waits until all waves of the workgroup have arrived"),
        (Trait::Export, "Hands results to the fixed-function hardware, which reads them later"),
        (Trait::MessageReturn, "Asks other hardware for a value"),
        (Trait::Message, "Sends a message to other hardware"),
        (
            Trait::Clause,
            "Keeps the memory instructions that follow together, with no other wave's between",
        ),
        (Trait::DelayAlu, "Hints at a dependency, for speed only"),
        (Trait::VNop, "Does nothing, but takes a turn in the vector ALU"),
        (Trait::SetReg, "Writes a hardware register"),
        (Trait::GetReg, "Reads a hardware register"),
        (Trait::SetPriority, "Sets the wave's priority"),
        (Trait::SetVgprMsb, "Selects which 256 VGPRs the following operands mean"),
        (Trait::Bundle, "Heads a group of instructions that the compiler keeps together"),
        (Trait::InlineAsm, "Is inline assembly, which the compiler does not look into"),
        (Trait::Meta, "Is a note for the compiler, and yields no machine code"),
    ];
    by_trait(instruction, &table).map(String::from)
}

fn arithmetic(instruction: &Instruction) -> String {
    let unit = by_trait(
        instruction,
        &[
            (Trait::Mfma, "in the matrix core, which takes several passes"),
            (Trait::Wmma, "as a matrix product across the wave"),
            (Trait::Swmmac, "as a sparse matrix product across the wave"),
            (Trait::Trans, "in the slower transcendental unit"),
            (Trait::Dpp, "in the vector ALU, reading other lanes"),
            (Trait::Permlane, "in the vector ALU, reading other lanes"),
            (Trait::ReadLane, "by reading one lane"),
            (Trait::ReadFirstLane, "by reading the first active lane"),
            (Trait::Valu, "in the vector ALU, once for each lane"),
        ],
    );
    let unit = unit.unwrap_or("in the scalar ALU, once for the wave");
    let is_shown = |register: &Register| *register != Register::NULL;
    let mut results = instruction.results().filter(is_shown).collect_vec();
    if results.is_empty() {
        results.extend(instruction.destinations().filter(is_shown));
    }
    let (sources, others): (Vec<&Operand>, Vec<_>) = (instruction.operands.iter())
        .filter(|each| each.is_explicit())
        .partition(|each| is_source(instruction, each));
    if results.is_empty() {
        results.extend(others.iter().map(|each| each.register).filter(is_shown));
    }
    let sources = sources.iter().map(|each| each.register).filter(is_shown);
    match (listed(results), listed(sources.unique())) {
        (results, _) if results.is_empty() => "Writes no register".into(),
        (results, sources) if sources.is_empty() => format!("Sets {results} {unit}"),
        (results, sources) => format!("Computes {results} from {sources} {unit}"),
    }
}
