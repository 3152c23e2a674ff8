//! From an outline to functions, each with its target and attributes.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::body::Body;
use super::jumps::Jumps;
use super::outline::{Declaration, Outline};
use super::partition::{self, Extent};
use crate::isa::{Generation, Register, Target, Trait, WaveSize};
use crate::load::{Error, Keep, Loaded, Options, one_by_one};
use crate::program::{Attributes, Cfg, Compiler, Convention, Function, Instruction, Listing};

/// What code with no label before it is called.
const UNNAMED: &str = "main";

pub(crate) fn build<F: Send>(
    outline: &Outline,
    listing: Listing,
    options: &Options,
    keep: Keep<'_, F>,
) -> Result<Loaded<F>, Error> {
    let listing = Arc::new(listing);
    let mut extents = partition::functions(outline, &listing);
    extents.retain(|extent| options.wants(extent.name.unwrap_or(UNNAMED)));
    // A function that shows no wave size has that of the kernels that can call it.
    let usual_wave = match listing.compiler {
        Compiler::Aco => Some(WaveSize::Wave64),
        Compiler::Llvm => {
            let stated = outline.declarations.values().filter_map(|it| stated_wave(&it.stated));
            stated.max_by_key(|wave| wave.lanes())
        }
    };
    let load = |extent| function(extent, outline, &listing, usual_wave, options).map(keep);
    let outcomes: Vec<_> = one_by_one(extents).map(load).collect();
    Loaded::gathered(listing, outcomes)
}

fn function(
    extent: Extent<'_>,
    outline: &Outline,
    listing: &Arc<Listing>,
    usual_wave: Option<WaveSize>,
    options: &Options,
) -> Result<Function, Error> {
    let name = extent.name.unwrap_or(UNNAMED);
    let Declaration { convention, stated } =
        outline.declarations.get(name).cloned().unwrap_or_default();
    let mut attributes = Attributes { stated, ..Attributes::default() };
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
    let mut body = Body::read(&Jumps { outline, listing, within: extent.statements }, reading)?;
    let is_aco = listing.compiler == Compiler::Aco;
    let target = settle(body.wave.or(usual_wave))?;
    narrow_vcc(&mut body.instructions, &target);

    attributes.convention = convention.unwrap_or_else(|| convention_of(&body.instructions, is_aco));
    count_registers(&mut attributes, &body.instructions);
    attributes.is_entry = attributes.convention.is_entry();
    attributes.has_calls =
        body.instructions.iter().any(|each| each.is(Trait::Call) && !each.is(Trait::Return));
    Ok(Function {
        name: name.into(),
        listing: listing.clone(),
        target,
        attributes,
        cfg: Cfg::new(&body.successors),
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

/// Hand-written descriptors often leave the counting to the assembler, by naming these symbols.
fn count_registers(attributes: &mut Attributes, code: &[Instruction]) {
    for value in attributes.stated.values_mut() {
        let prefix = match value.as_str() {
            ".amdgcn.next_free_vgpr" => "v",
            ".amdgcn.next_free_sgpr" => "s",
            _ => continue,
        };
        let registers = code.iter().flat_map(|each| &each.operands).map(|operand| operand.register);
        let is_counted =
            |it: &Register| Register::numbered(prefix, it.number().into(), 1) == Some(*it);
        let highest =
            registers.flat_map(Register::dwords).filter(is_counted).map(Register::number).max();
        *value = highest.map_or(0, |number| number + 1).to_string();
    }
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

/// ACO's prologs and parts end in a jump, but nothing calls them.
fn convention_of(code: &[Instruction], is_aco: bool) -> Convention {
    let graphics = Trait::Export | Trait::Vintrp | Trait::Vinterp | Trait::LdsDirect;
    let returns = code.iter().any(|each| each.is(Trait::SetPc) && each.is(Trait::Return));
    match (returns && !is_aco, code.iter().any(|each| each.is(graphics))) {
        (true, false) => Convention::Callable,
        (true, true) => Convention::GraphicsCallable,
        (false, false) => Convention::ComputeShader,
        (false, true) => Convention::GraphicsShader,
    }
}
