//! What a kernel's registers hold on entry, by its descriptor.

use std::ops::Range;

use super::term::{Input, Lanes};
use crate::flow::{Convention, Function};
use crate::isa::{Feature, Generation, Register};

/// What the hardware can put into the first SGPRs, in its order: the name, and how many it takes.
const USER_SGPRS: [(&str, u32); 7] = [
    ("private_segment_buffer", 4),
    ("dispatch_ptr", 2),
    ("queue_ptr", 2),
    ("kernarg_segment_ptr", 2),
    ("dispatch_id", 2),
    ("flat_scratch_init", 2),
    ("private_segment_size", 1),
];

#[derive(Clone, Debug, Default)]
pub(super) struct Launch {
    pub arguments: Option<Register>,
    /// The descriptor by which buffer instructions reach scratch memory.
    pub scratch: Option<Register>,
    /// The registers that hold arguments from the start, each with its byte.
    pub preloaded: Vec<(Register, u32)>,
    pub workgroup_ids: Vec<(Register, char)>,
    /// The pointer to the dispatch packet.
    pub packet: Option<Register>,
    /// The slots of the SGPRs that may hold a wave's own number, or its place in scratch memory.
    pub per_wave: Range<u32>,
    /// Of the workgroup. If that is not stated, it is taken to be one long row.
    pub size: [u32; 3],
    /// Whether a load of the size gives it.
    pub knows_size: bool,
    /// The byte of the hidden argument that has the size.
    size_argument: Option<u32>,
}

/// Code object version 2 has other names for the same.
fn stated(function: &Function, name: &str, old_name: &str) -> Option<u32> {
    let attributes = &function.attributes;
    attributes.get(&format!(".amdhsa_{name}")).or(attributes.get(old_name))?.parse().ok()
}

impl Launch {
    pub fn of(function: &Function) -> Self {
        let size = function.attributes.workgroup().unwrap_or([1024, 1, 1]);
        let size_argument = stated(function, "", ".hidden_group_size");
        let (mut launch, mut next) = (Self { size, size_argument, ..Self::default() }, 0);
        if function.attributes.convention != Convention::Kernel {
            let is_callee = function.attributes.convention == Convention::Callable;
            return Self { scratch: Register::numbered("s", 0, 4).filter(|_| is_callee), ..launch };
        }
        for (name, count) in USER_SGPRS {
            if stated(function, &format!("user_sgpr_{name}"), &format!("enable_sgpr_{name}"))
                == Some(1)
            {
                let register = Register::numbered("s", next, count);
                match name {
                    "private_segment_buffer" => launch.scratch = register,
                    "kernarg_segment_ptr" => launch.arguments = register,
                    "dispatch_ptr" => launch.packet = register,
                    _ => {}
                }
                next += count;
            }
        }
        let preload = |what| stated(function, &format!("user_sgpr_kernarg_preload_{what}"), "");
        let (length, first) =
            (preload("length").unwrap_or(0).min(32), preload("offset").unwrap_or(0));
        launch.preloaded.extend((0..length).filter_map(|at| {
            Some((Register::numbered("s", next + at, 1)?, first.checked_add(at)?.checked_mul(4)?))
        }));
        next = stated(function, "user_sgpr_count", "user_sgpr_count").unwrap_or(next + length);
        // From gfx12 on they are in trap registers.
        for axis in "xyz".chars().filter(|_| function.target.generation() < Generation::Gfx12) {
            let (name, old) = (
                format!("system_sgpr_workgroup_id_{axis}"),
                format!("enable_sgpr_workgroup_id_{axis}"),
            );
            if stated(function, &name, &old).unwrap_or((axis == 'x').into()) == 1 {
                launch.workgroup_ids.extend(Register::numbered("s", next, 1).map(|it| (it, axis)));
                next = next.saturating_add(1);
            }
        }
        // Without a descriptor, nothing says which are set.
        let own = Register::numbered("s", next, 2).filter(|_| launch.arguments.is_some());
        launch.per_wave = own.map_or(0..0, Register::dword_range);
        launch
    }

    /// The word at this byte of the arguments or of the dispatch packet, if it is the size's.
    pub fn size_at(&self, byte: u32, is_argument: bool) -> Option<u32> {
        let ([x, y, z], first) = (self.size, if is_argument { self.size_argument? } else { 4 });
        match byte.checked_sub(first).filter(|_| self.knows_size)? {
            0 => Some(x | y << 16),
            4 => Some(z),
            _ => None,
        }
    }

    /// What to call an input in a formula.
    pub fn name(&self, input: Input) -> String {
        let Input::Register(register) = input else { return input.to_string() };
        match self.workgroup_ids.iter().find(|(own, _)| *own == register) {
            Some((_, axis)) => format!("workgroup.{axis}"),
            None if self.arguments.is_some_and(|it| it.low() == register) => "&arg".into(),
            None => format!("{register}@entry"),
        }
    }
}

/// The active lanes of one wave of a workgroup, and what its first VGPRs hold.
pub(super) fn work_items(function: &Function, [x, y, z]: [u32; 3], wave: u32) -> (u64, Vec<Lanes>) {
    let (target, attributes) = (&function.target, &function.attributes);
    let (lanes, first) = (target.wave.lanes(), wave.saturating_mul(target.wave.lanes()));
    let active = u64::MAX.unbounded_shr(64 - lanes.min((x * y * z).saturating_sub(first)));
    if attributes.convention != Convention::Kernel && attributes.workgroup().is_none() {
        return (active, Vec::new());
    }
    let axes = stated(function, "system_vgpr_workitem_id", "enable_vgpr_workitem_id").unwrap_or(0);
    let ids =
        [(1, x), (x, y), (x * y, z)].into_iter().take(1 + axes as usize).map(|(step, size)| {
            std::array::from_fn(|lane| first.wrapping_add(lane as u32 % lanes) / step % size)
        });
    if target.has(Feature::Gfx90aInsts) || target.generation() >= Generation::Gfx11 {
        let packed =
            ids.rev().reduce(|high: Lanes, low| std::array::from_fn(|at| high[at] << 10 | low[at]));
        return (active, Vec::from_iter(packed));
    }
    (active, ids.collect())
}
