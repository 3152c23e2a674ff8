//! How many waves share LDS, and how that is known.

use crate::flow::{Convention, Function};

/// What compilers state as the largest workgroup when nobody has told them.
const NO_LIMIT: u32 = 1024;

/// For a kernel that states no size at all.
const USUAL: u32 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sized {
    /// By the file or by the user.
    Stated,
    Assumed,
    /// Nothing can be assumed, so one wave is run alone.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Workgroup {
    pub size: [u32; 3],
    pub sized: Sized,
    pub waves: u32,
}

impl Workgroup {
    pub(super) fn of(function: &Function) -> Self {
        let attributes = &function.attributes;
        let number = |key| attributes.get(key)?.parse::<u32>().ok();
        let largest = number(".max_flat_workgroup_size").filter(|it| (1..=NO_LIMIT).contains(it));
        let axes = number(".amdhsa_system_vgpr_workitem_id").or(number("enable_vgpr_workitem_id"));
        let is_row = attributes.convention == Convention::Kernel && axes.unwrap_or(0) == 0;
        let (size, sized) = match (attributes.workgroup(), largest) {
            (Some(size), _) => (size, Sized::Stated),
            // Triton launches just as many as it allows.
            (_, Some(largest)) if function.listing.is_from_triton => {
                ([largest, 1, 1], Sized::Stated)
            }
            (_, Some(largest)) if is_row || largest <= function.target.wave.lanes() => {
                ([largest, 1, 1], if is_row { Sized::Assumed } else { Sized::Unknown })
            }
            _ if is_row => ([USUAL, 1, 1], Sized::Assumed),
            _ => ([function.target.wave.lanes(), 1, 1], Sized::Unknown),
        };
        Self::new(function, size, sized)
    }

    fn new(function: &Function, size: [u32; 3], sized: Sized) -> Self {
        let waves = size.iter().product::<u32>().div_ceil(function.target.wave.lanes());
        Self { size, sized, waves }
    }

    /// The next guess, if the file sets no limit and this one takes the waves beyond their LDS.
    pub(super) fn halved(self, function: &Function) -> Option<Self> {
        let limit = function.attributes.get(".max_flat_workgroup_size");
        let is_guess =
            self.sized == Sized::Assumed && limit.is_none_or(|it| it.parse() == Ok(NO_LIMIT));
        (is_guess && self.waves > 1)
            .then(|| Self::new(function, [self.size[0] / 2, 1, 1], self.sized))
    }
}

/// The bytes of LDS that a kernel declares. A launch may add more.
pub(super) fn declared_bytes(function: &Function) -> Option<u32> {
    let keys = [
        ".amdhsa_group_segment_fixed_size",
        ".group_segment_fixed_size",
        "workgroup_group_segment_byte_size",
    ];
    keys.into_iter().find_map(|key| function.attributes.get(key)?.parse().ok())
}
