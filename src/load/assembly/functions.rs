//! From an outline to functions, each with its target and attributes.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::body::Body;
use super::jumps::{Entry, Exit, Survey};
use super::outline::{Declaration, Outline};
use super::partition;
use crate::flow::{Attributes, BlockId, Cfg, Convention, Function, InstrId, Unfollowed, Way};
use crate::ir::{Compiler, Instruction, Listing};
use crate::isa::{Generation, Register, Target, Trait, WaveSize};
use crate::load::{Error, Keep, Loaded, Options};
use crate::parallel;

/// What code with no label before it is called.
const UNNAMED: &str = "main";

pub(crate) fn build<F: Send>(
    outline: &Outline,
    listing: Listing,
    options: &Options,
    keep: Keep<'_, F>,
) -> Result<Loaded<F>, Error> {
    let listing = Arc::new(listing);
    let target = reading_target(outline, options)?;
    let extents = partition::functions(outline, &listing, target);
    let survey = Survey::of(outline, &listing, &extents, target);
    let names = extents.iter().map(|extent| extent.name.unwrap_or(UNNAMED));
    let wanted: Vec<_> = names.enumerate().filter(|(_, name)| options.wants(name)).collect();
    // A function that shows no wave size has that of the kernels that can call it.
    let usual_wave = match listing.compiler {
        Compiler::Aco => Some(WaveSize::Wave64),
        Compiler::Llvm => {
            let stated = outline.declarations.values().filter_map(|it| stated_wave(&it.stated));
            stated.max_by_key(|wave| wave.lanes())
        }
    };
    let load =
        |(index, name)| function(&survey, index, name, &listing, usual_wave, options).map(keep);
    let outcomes = parallel::map(wanted, load);
    Loaded::gathered(listing, outcomes)
}

/// What to read instructions as before any function's own modes are known.
pub(super) fn reading_target(outline: &Outline, options: &Options) -> Result<Target, Error> {
    let mut target = options.settle_target(outline.target.as_deref(), [])?;
    target.set_wave(WaveSize::Wave64)?;
    Ok(target)
}

fn function(
    survey: &Survey<'_>,
    index: usize,
    name: &str,
    listing: &Arc<Listing>,
    usual_wave: Option<WaveSize>,
    options: &Options,
) -> Result<Function, Error> {
    let outline = survey.jumps(index).outline;
    let Declaration { convention, stated } =
        outline.declarations.get(name).cloned().unwrap_or_default();
    let mut attributes =
        Attributes { stated, trips: options.trips.clone(), ..Attributes::default() };
    let settle = |unstated_wave: Option<WaveSize>| {
        let wave = stated_wave(&attributes.stated).or(unstated_wave).map(|wave| match wave {
            WaveSize::Wave32 => "+wavefrontsize32",
            WaveSize::Wave64 => "+wavefrontsize64",
        });
        options.settle_target(outline.target.as_deref(), stated_modes(&attributes).chain(wave))
    };
    // The code is read as wave64, since it may be the code that shows the wave size.
    let mut reading = settle(None)?;
    reading.set_wave(WaveSize::Wave64)?;
    let mut body = Body::read(survey, index, reading)?;
    let target = settle(body.wave.or(usual_wave))?;
    narrow_vcc(&mut body.instructions, &target);

    let cfg = Cfg::new(&body.successors);
    // ACO's prologs and parts end in a jump, but nothing calls them.
    let is_callable = listing.compiler == Compiler::Llvm && survey.is_callable(index);
    attributes.convention =
        convention.unwrap_or_else(|| convention_of(&body.instructions, is_callable));
    attributes.unfollowed = unfollowed(&survey.exits[index], &mut body, &cfg);
    attributes.has_unfollowed_entry = survey.entries[index] == Entry::Unfollowed;
    attributes.is_conditional =
        outline.is_conditional || !(options.definitions.is_empty() || options.expand);
    attributes.is_entry = attributes.convention.is_entry();
    attributes.has_calls =
        body.instructions.iter().any(|each| each.is(Trait::Call) && !each.is(Trait::Return));
    Ok(Function {
        name: name.into(),
        listing: listing.clone(),
        target,
        attributes,
        cfg,
        instructions: body.instructions,
        blocks: body.blocks,
    })
}

fn stated_wave(stated: &BTreeMap<String, String>) -> Option<WaveSize> {
    // Code object version 2 has the logarithm.
    let keys =
        [(".amdhsa_wavefront_size32", "1"), (".wavefront_size", "32"), ("wavefront_size", "5")];
    let narrow = keys.iter().find_map(|(key, narrow)| Some(stated.get(*key)? == narrow))?;
    Some(if narrow { WaveSize::Wave32 } else { WaveSize::Wave64 })
}

fn stated_modes(attributes: &Attributes) -> impl Iterator<Item = &'static str> {
    const MODES: [(&str, &str, &str); 4] = [
        (".amdhsa_tg_split", "1", "+tgsplit"),
        (".amdhsa_workgroup_processor_mode", "0", "+cumode"),
        ("enable_wgp_mode", "0", "+cumode"),
        (".amdhsa_reserve_xnack_mask", "0", "-xnack"),
    ];
    let holds = |(key, value, _): &&(&str, &str, &str)| attributes.get(key) == Some(value);
    MODES.iter().filter(holds).map(|(.., feature)| *feature)
}

fn narrow_vcc(instructions: &mut [Instruction], target: &Target) {
    if target.generation() < Generation::Gfx10 {
        return;
    }
    for instruction in instructions.iter_mut().filter(|each| each.may_touch(Register::VCC)) {
        instruction.operands.rename(|operand| {
            (!operand.is_explicit() && operand.register == Register::VCC).then(|| target.vcc())
        });
    }
}

/// Such a jump is no return, and so is treated as a tail call is: nothing has to be waited for.
fn unfollowed(exits: &[(usize, Exit)], body: &mut Body, cfg: &Cfg) -> Vec<Unfollowed> {
    let unreached = (0..).zip(&body.blocks).filter(|(id, _)| cfg.rank(BlockId(*id)).is_none());
    let unreached = unreached.flat_map(|(_, block)| block.instructions.clone());
    let mut unreached = unreached.map(|at| &body.instructions[at as usize]);
    // Unoptimised code has branches that nothing reaches, but a subroutine would have a return.
    let has_subroutine =
        unreached.clone().any(|each| each.is(Trait::SetPc) && each.is(Trait::Return));
    let has_unreached_code = unreached.any(|each| !each.is(Trait::Nop));
    let mut found = Vec::new();
    for &(statement, exit) in exits {
        let Ok(at) = body.statements.binary_search(&(statement as u32)) else { continue };
        let way = match exit {
            Exit::Unfollowed(way) => Some(way),
            Exit::Presumed(Way::Subroutine) if has_subroutine => Some(Way::Subroutine),
            Exit::Presumed(Way::UnknownPlace) if has_unreached_code => Some(Way::UnknownPlace),
            Exit::SubroutineReturn => None,
            Exit::Conventional | Exit::Presumed(_) => continue,
        };
        if body.instructions[at].is(Trait::SetPc) && body.instructions[at].is(Trait::Return) {
            body.instructions[at].mark(Trait::Call);
        }
        found.extend(way.map(|way| Unfollowed { at: InstrId(at as u32), way }));
    }
    found
}

fn convention_of(code: &[Instruction], is_callable: bool) -> Convention {
    let graphics = Trait::Export | Trait::Vintrp | Trait::Vinterp | Trait::LdsDirect;
    match (is_callable, code.iter().any(|each| each.is(graphics))) {
        (true, false) => Convention::Callable,
        (true, true) => Convention::GraphicsCallable,
        (false, false) => Convention::ComputeShader,
        (false, true) => Convention::GraphicsShader,
    }
}
