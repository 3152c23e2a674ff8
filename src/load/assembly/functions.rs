//! From an outline to functions, each with its target and attributes.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;

use super::body::Body;
use super::jumps::{Code, Course, Entry, Exit, Survey, copies};
use super::outline::{Declaration, Outline};
use super::partition;
use crate::flow::{
    Attributes, Block, BlockId, Cfg, Convention, Function, InstrId, Unfollowed, Way,
};
use crate::ir::{Compiler, Instruction, Listing};
use crate::isa::{Generation, Register, Target, Trait, WaveSize};
use crate::load::{Error, Keep, Loaded, Options};
use crate::parallel;
use crate::values::{Budget, Exhausted, resolve_operands};

/// What following the jumps of a text may cost: so many steps, and so many more for each statement.
const BASE_STEPS: usize = 16_000_000;
const STEPS_PER_STATEMENT: usize = 64;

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
    let mut budget = Budget::of(BASE_STEPS + STEPS_PER_STATEMENT * outline.statements.len());
    let courses: Vec<_> =
        (0..extents.len()).map(|index| Course::of(&survey, index, &mut budget)).collect();
    let users = users(&survey, &courses);
    // A subroutine is a part of whatever calls it, and a function of its own only if it is asked for.
    let is_wanted = |(index, name): &(usize, &str)| {
        options.wants(name) && (options.function.is_some() || users[*index].contains(index))
    };
    let wanted: Vec<_> = names.enumerate().filter(is_wanted).collect();
    // A function that shows no wave size has that of the kernels that can call it.
    let usual_wave = match listing.compiler {
        Compiler::Aco => Some(WaveSize::Wave64),
        Compiler::Llvm => {
            let stated = outline.declarations.values().filter_map(|it| stated_wave(&it.stated));
            stated.max_by_key(|wave| wave.lanes())
        }
    };
    let load = |(index, name): (usize, &str)| {
        let mut function = function(&survey, &courses[index], name, &listing, usual_wave, options)?;
        let is_shared = |extent: &usize| users[*extent].iter().any(|user| *user != index);
        function.attributes.has_other_entries |= courses[index].extents.iter().any(is_shared);
        Ok(keep(function))
    };
    let outcomes = parallel::map(wanted, load);
    Loaded::gathered(listing, outcomes)
}

/// For each extent, the listed functions that have its code.
fn users(survey: &Survey<'_>, courses: &[Course]) -> Vec<Vec<usize>> {
    let (mut users, mut is_borrowed) =
        (vec![Vec::new(); courses.len()], vec![false; courses.len()]);
    courses
        .iter()
        .flat_map(|course| &course.extents[1..])
        .for_each(|extent| is_borrowed[*extent] = true);
    let is_own = |index: &usize| survey.is_declared(*index) || !is_borrowed[*index];
    // Of functions that only borrow from each other, the first stands for all.
    for index in (0..courses.len()).sorted_by_key(|index| !is_own(index)) {
        if is_own(&index) || users[index].is_empty() {
            courses[index].extents.iter().for_each(|extent| users[*extent].push(index));
        }
    }
    users
}

/// What to read instructions as before any function's own modes are known.
pub(super) fn reading_target(outline: &Outline, options: &Options) -> Result<Target, Error> {
    let mut target = options.settle_target(outline.target.as_deref(), [])?;
    target.set_wave(WaveSize::Wave64)?;
    Ok(target)
}

fn function(
    survey: &Survey<'_>,
    course: &Course,
    name: &str,
    listing: &Arc<Listing>,
    usual_wave: Option<WaveSize>,
    options: &Options,
) -> Result<Function, Error> {
    let index = course.extents[0];
    let outline = survey.jumps(index).outline;
    let Declaration { convention, stated } =
        outline.declarations.get(name).cloned().unwrap_or_default();
    let mut attributes = options.overruling(Attributes { stated, ..Attributes::default() });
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
    let mut body = Body::read(survey, course, reading)?;
    let target = settle(body.wave.or(usual_wave))?;
    narrow_vcc(&mut body.instructions, &target);

    let cfg = graph(survey, course, &body);
    // ACO's prologs and parts end in a jump, but nothing calls them.
    let is_callable =
        listing.compiler == Compiler::Llvm && survey.is_callable(index, &course.exits);
    attributes.convention =
        convention.unwrap_or_else(|| convention_of(&body.instructions, is_callable));
    attributes.unfollowed = unfollowed(course, &mut body, &cfg);
    let outside = course.exits.iter().filter_map(|(at, exit)| survey.address_outside(*at, *exit));
    attributes.goals_outside = outside.collect();
    attributes.borrows_code = course.extents.len() > 1;
    attributes.has_other_entries = survey.entries[index] == Entry::Unfollowed;
    attributes.is_conditional =
        outline.is_conditional || !(options.definitions.is_empty() || options.expand);
    attributes.is_entry = attributes.convention.is_entry();
    attributes.has_calls =
        body.instructions.iter().any(|each| each.is(Trait::Call) && !each.is(Trait::Return));
    let mut function = Function {
        name: name.into(),
        listing: listing.clone(),
        target,
        attributes,
        cfg,
        instructions: body.instructions,
        blocks: body.blocks,
    };
    resolve_operands(&mut function);
    Ok(function)
}

fn graph(survey: &Survey<'_>, course: &Course, body: &Body) -> Cfg {
    let cfg = Cfg::new(&body.successors);
    if course.goals.values().all(|goals| goals.len() < 2) {
        return cfg;
    }
    let block = |block: &Block| {
        let range = block.instructions.start as usize..block.instructions.end as usize;
        (&body.instructions[range.clone()], &body.statements[range])
    };
    let code =
        Code { cfg: &cfg, blocks: body.blocks.iter().map(block).collect(), goals: &body.goals };
    let is_call = |it: &Instruction| it.is(Trait::Branch) && it.results().next().is_some();
    let calls = code.blocks.iter().positions(|(code, _)| code.last().is_some_and(is_call));
    let calls = calls.map(|block| BlockId(block as u32)).collect();
    match copies(survey, course.extents[0], &code) {
        Ok(copies) => cfg.with_copies(copies).with_calls(&calls),
        Err(Exhausted) => cfg,
    }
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
fn unfollowed(course: &Course, body: &mut Body, cfg: &Cfg) -> Vec<Unfollowed> {
    let unreached = (0..).zip(&body.blocks).filter(|(id, _)| cfg.rank(BlockId(*id)).is_none());
    let unreached = unreached.flat_map(|(_, block)| block.instructions.clone());
    let mut unreached = unreached.map(|at| &body.instructions[at as usize]);
    // Unoptimised code has branches that nothing reaches, but a subroutine would have a return.
    let has_subroutine =
        unreached.clone().any(|each| each.is(Trait::SetPc) && each.is(Trait::Return));
    let has_unreached_code = unreached.any(|each| !each.is(Trait::Nop));
    let mut found = Vec::new();
    let is_jump = |at: &usize| body.instructions[*at].is(Trait::Branch | Trait::Call);
    let has_others = course.exits.values().any(|exit| matches!(exit, Exit::Unfollowed(_)));
    let exit_at = |at: usize| Some((at, *course.exits.get(&(body.statements[at] as usize))?));
    let exits =
        (0..body.instructions.len()).filter(|at| has_others || is_jump(at)).filter_map(exit_at);
    for (at, exit) in exits.collect_vec() {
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
