//! A kernel, a shader or a callable function.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Index;
use std::sync::{Arc, OnceLock};

use super::{Block, BlockId, Cfg, InstrId, Routine, TripCounts};
use crate::ir::{Instruction, Listing, Syntax, allowances};
use crate::isa::Target;

/// The calling conventions, as far as any rule tells them apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Convention {
    Kernel,
    ComputeShader,
    /// A compute shader that another one jumps to.
    ComputeChain,
    GraphicsShader,
    /// A function that graphics shaders call.
    GraphicsCallable,
    #[default]
    Callable,
}

impl Convention {
    /// Whether the hardware starts a wave here.
    pub fn is_entry(self) -> bool {
        matches!(self, Self::Kernel | Self::ComputeShader | Self::GraphicsShader)
    }
}

/// A way by which control leaves the code that the analysis sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Way {
    /// A jump to a computed address that is neither a return nor a tail call.
    UnknownPlace,
    /// A branch to a label that is not defined, or by a number to no instruction of the text.
    MissingGoal,
    /// A call of an unknown address that does not keep the calling convention.
    Subroutine,
    /// A branch into another function, other than a tail call.
    OtherFunction,
    /// The function's last instruction runs on into what follows it.
    FallThrough,
}

/// A place where control goes somewhere that the analysis does not follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Unfollowed {
    pub at: InstrId,
    pub way: Way,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Attributes {
    pub convention: Convention,
    /// MIR states this apart from the convention, and the wait pass believes it.
    pub is_entry: bool,
    pub has_calls: bool,
    /// `optnone`, or built with `-O0`.
    pub unoptimised: bool,
    pub dynamic_vgprs: bool,
    /// The IR's string attributes or the kernel descriptor's directives, by their own names.
    pub stated: BTreeMap<String, String>,
    /// In layout order. MIR and compilers' output have none.
    pub unfollowed: Vec<Unfollowed>,
    /// Whether another function may come to some of its code, other than by the calling convention.
    pub has_other_entries: bool,
    /// Whether it has code that stands outside its own part of the text, after its own blocks.
    pub borrows_code: bool,
    /// The addresses that it calls or jumps to, and that its listing lacks.
    pub goals_outside: Vec<u32>,
    /// Whether other values of the assembler's symbols could give other code.
    pub is_conditional: bool,
    pub trips: TripCounts,
    /// Once someone has asked for an estimate.
    pub routine: OnceLock<Arc<Routine>>,
}

impl Attributes {
    pub const WORKGROUP: &str = ".reqd_workgroup_size";
    pub const GIVEN_LDS: &str = "--lds";

    pub fn get(&self, name: &str) -> Option<&str> {
        self.stated.get(name).map(String::as_str)
    }

    /// The size of the workgroup, if it is stated and can be one.
    pub fn workgroup(&self) -> Option<[u32; 3]> {
        let sides = self.get(Self::WORKGROUP)?.split(',').map(|side| side.trim().parse().ok());
        let size = sides.collect::<Option<Vec<u32>>>()?.try_into().ok()?;
        Self::can_be_workgroup(size).then_some(size)
    }

    /// The size that has these sides, and 1 for the others.
    pub fn workgroup_of(sides: &[u32]) -> Result<[u32; 3], &'static str> {
        let size = std::array::from_fn(|axis| sides.get(axis).copied().unwrap_or(1));
        match sides.len() {
            1..=3 if Self::can_be_workgroup(size) => Ok(size),
            1..=3 => Err("a workgroup has from 1 to 1024 work-items"),
            _ => Err("expected one to three numbers, such as 256 or 16,16"),
        }
    }

    pub fn can_be_workgroup(size: [u32; 3]) -> bool {
        (1..=1024).contains(&size.into_iter().fold(1, u32::saturating_mul))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub name: String,
    pub listing: Arc<Listing>,
    pub target: Target,
    pub attributes: Attributes,
    pub instructions: Vec<Instruction>,
    /// In layout order, and never empty.
    pub blocks: Vec<Block>,
    pub cfg: Cfg,
}

impl Function {
    pub fn block_ids(&self) -> impl DoubleEndedIterator<Item = BlockId> + Clone + use<> {
        (0..self.blocks.len() as u32).map(BlockId)
    }

    pub fn loop_headers(&self) -> impl Iterator<Item = &Block> {
        self.cfg.loops().iter().map(|each| &self[each.header])
    }

    /// Whether a comment on the line of `at` accepts a finding of `rule`.
    pub fn allows(&self, at: InstrId, rule: &str) -> bool {
        self.listing.may_allow()
            && self.place(at).is_some_and(|(file, line)| file.allows(line, rule))
    }

    /// The instructions that have such a comment, in order.
    pub fn with_allowances(&self) -> Vec<InstrId> {
        let all = (0..self.instructions.len() as u32)
            .map(InstrId)
            .take_while(|_| self.listing.may_allow());
        all.filter(|id| {
            self.place(*id).is_some_and(|(file, line)| allowances(file.line(line)).next().is_some())
        })
        .collect()
    }

    /// The file and the line where the user wrote an instruction; `None` for an inserted one.
    pub fn place(&self, id: InstrId) -> Option<(&Listing, u32)> {
        Some(self.listing.place_of(self.instructions.get(id.index())?.origin))
    }

    pub fn block_of(&self, id: InstrId) -> BlockId {
        BlockId(self.blocks.partition_point(|block| block.instructions.end <= id.0) as u32)
    }

    /// Whether it was read from a text that shows less than MIR does.
    pub fn is_assembly(&self) -> bool {
        self.listing.syntax == Syntax::Assembly
    }

    /// What to call a block in front of the user.
    pub fn block_name(&self, id: BlockId) -> String {
        match &self[id].label {
            Some(label) => label.clone(),
            None if id == BlockId::ENTRY => "entry".into(),
            None => format!("line {}", self.listing.place_of(self[id].origin).1),
        }
    }
}

impl Index<BlockId> for Function {
    type Output = Block;

    fn index(&self, id: BlockId) -> &Block {
        &self.blocks[id.index()]
    }
}

/// A C++ symbol as its source would spell it; any other name as it is.
pub(crate) fn demangled(name: &str) -> Cow<'_, str> {
    let readable = || cpp_demangle::Symbol::new(name).ok()?.demangle().ok();
    name.starts_with("_Z").then(readable).flatten().map_or(name.into(), Cow::Owned)
}
