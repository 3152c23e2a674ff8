//! The counters of outstanding operations, and how wait instructions encode limits on them.

use enum_map::{Enum, EnumMap};
use serde::Deserialize;
use smallvec::SmallVec;

use super::{Depctr, Feature, Generation, Target};

/// In the order in which gfx12 waits are emitted. Before gfx12, `Load` is vmcnt, `Ds` is lgkmcnt
/// and `Store` is vscnt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Enum, Deserialize)]
pub(crate) enum Counter {
    Load,
    Ds,
    Export,
    Store,
    Sample,
    Bvh,
    Km,
    /// Address translations that may have to be replayed (gfx125x).
    X,
    /// VALU results on their way; software waits for these only in expert scheduling mode.
    VaVdst,
    /// Memory instructions that have yet to read their VGPRs; likewise.
    VmVsrc,
}

impl Counter {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..Self::LENGTH).map(Self::from_usize)
    }

    /// The counter that scalar memory accesses and messages use.
    pub fn scalar(target: &Target) -> Self {
        if target.has_split_counters() { Self::Km } else { Self::Ds }
    }

    pub fn exists_on(self, target: &Target) -> bool {
        match self {
            Self::Load | Self::Ds | Self::Export => true,
            Self::Store => target.has(Feature::Vscnt),
            Self::X => target.has(Feature::WaitXcnt),
            _ => target.has_split_counters(),
        }
    }

    /// The largest value that the counter can hold. A wait for this value does nothing.
    pub fn limit(self, target: &Target) -> u32 {
        match self {
            Self::Load if target.generation() < Generation::Gfx9 => 15,
            Self::Ds if target.generation() < Generation::Gfx10 => 15,
            Self::Store if !target.has(Feature::Vscnt) => 0,
            Self::Load | Self::Ds | Self::Store | Self::Sample | Self::X => 63,
            Self::Km => 31,
            Self::VaVdst => 15,
            Self::Export | Self::Bvh | Self::VmVsrc => 7,
        }
    }

    /// Whether it counts accesses until they have finished, and not some earlier stage of work.
    pub fn counts_accesses(self) -> bool {
        !matches!(self, Self::X | Self::VaVdst | Self::VmVsrc)
    }

    /// What the target's manual calls it.
    pub fn name(self, target: &Target) -> &'static str {
        match (self, target.has_split_counters()) {
            (Self::Load, false) => "vmcnt",
            (Self::Load, true) => "loadcnt",
            (Self::Ds, false) => "lgkmcnt",
            (Self::Ds, true) => "dscnt",
            (Self::Store, false) => "vscnt",
            (Self::Store, true) => "storecnt",
            (Self::Export, _) => "expcnt",
            (Self::Sample, _) => "samplecnt",
            (Self::Bvh, _) => "bvhcnt",
            (Self::Km, _) => "kmcnt",
            (Self::X, _) => "xcnt",
            (Self::VaVdst, _) => "va_vdst",
            (Self::VmVsrc, _) => "vm_vsrc",
        }
    }
}

/// gfx125x's counters of transfers between memory and LDS. A compiler waits on them only where it
/// is told to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Transfer {
    Async,
    Tensor,
}

impl Transfer {
    pub const ALL: [Self; 2] = [Self::Async, Self::Tensor];
    pub const LIMIT: u32 = 63;

    pub fn name(self) -> &'static str {
        if self == Self::Async { "asynccnt" } else { "tensorcnt" }
    }

    /// The name of the opcode that waits on it.
    pub fn wait_opcode(self) -> &'static str {
        if self == Self::Async { "S_WAIT_ASYNCCNT" } else { "S_WAIT_TENSORCNT" }
    }
}

/// For each counter, how many operations may stay outstanding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Wait(EnumMap<Counter, u16>);

impl Default for Wait {
    fn default() -> Self {
        Self(EnumMap::from_array([Self::ANY_NUMBER; _]))
    }
}

impl Wait {
    const ANY_NUMBER: u16 = u16::MAX;

    /// `None` if any number may.
    pub fn get(&self, counter: Counter) -> Option<u32> {
        (self.0[counter] != Self::ANY_NUMBER).then_some(self.0[counter].into())
    }

    /// Lowers the count for `counter` to `count`, unless it is lower already.
    pub fn tighten(&mut self, counter: Counter, count: u32) {
        let count = count.min(u8::MAX.into()) as u16;
        self.0[counter] = self.0[counter].min(count);
    }

    pub fn take(&mut self, counter: Counter) -> Option<u32> {
        self.get(counter).inspect(|_| self.0[counter] = Self::ANY_NUMBER)
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Counter, u32)> + use<> {
        let wait = *self;
        Counter::all().filter_map(move |counter| Some((counter, wait.get(counter)?)))
    }

    /// The wait that does the work of both.
    pub fn and(mut self, other: Self) -> Self {
        let pairs = self.0.values_mut().zip(other.0.values());
        pairs.for_each(|(own, theirs)| *own = (*own).min(*theirs));
        self
    }

    /// Whether this wait is at least as strict as `count` on `counter`.
    pub fn satisfies(&self, counter: Counter, count: u32) -> bool {
        self.get(counter).is_some_and(|present| present <= count)
    }

    /// Without the counts that no counter can exceed.
    pub fn effective(self, target: &Target) -> Self {
        self.iter().filter(|(counter, count)| *count < counter.limit(target)).collect()
    }
}

impl FromIterator<(Counter, u32)> for Wait {
    fn from_iter<I: IntoIterator<Item = (Counter, u32)>>(counts: I) -> Self {
        let mut wait = Self::default();
        counts.into_iter().for_each(|(counter, count)| wait.tighten(counter, count));
        wait
    }
}

/// The shapes of wait instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub(crate) enum WaitForm {
    /// `s_waitcnt`, with three counters in one constant.
    Packed,
    /// gfx10 and gfx11: one counter, whose count is a register (usually null) plus a constant.
    WithRegister(Counter),
    /// gfx12: one counter together with `Ds`.
    WithDs(Counter),
    /// gfx12: one counter.
    Single(Counter),
    /// The ALU dependency counters; see [`Depctr`].
    Depctr,
    /// Everything.
    Idle,
    /// A fence's request to wait for whatever LDS DMA is pending. Only MIR has it.
    LdsDma,
    /// gfx125x: asynchronous and tensor transfers, which only the programmer keeps track of.
    Transfers,
}

/// A counter's field in a wait's constant: the counter, and the bits that hold its count.
type Field = (Counter, u32);

/// The bits of `constant` under `mask`, which has one or two runs, closed up.
fn gathered(constant: u32, mask: u32) -> u32 {
    let (shift, width, high) = runs(mask);
    (constant & mask & !high) >> shift
        | (constant & high).unbounded_shr(high.trailing_zeros()) << width
}

/// The inverse of [`gathered`].
fn scattered(count: u32, mask: u32) -> u32 {
    let (shift, width, high) = runs(mask);
    count << shift & mask & !high | (count >> width).unbounded_shl(high.trailing_zeros()) & high
}

/// The lowest bit and the width of a mask's first run, and the rest of the mask.
fn runs(mask: u32) -> (u32, u32, u32) {
    let shift = mask.trailing_zeros();
    let width = (mask >> shift).trailing_ones();
    (shift, width, mask >> (shift + width) << (shift + width))
}

impl WaitForm {
    fn layout(self, target: &Target) -> impl Iterator<Item = Field> + use<> {
        use Counter::{Ds, Export, Load};
        let (own, fixed): (Option<Field>, &[Field]) = match (self, target.generation()) {
            (Self::Packed, Generation::Gfx11 | Generation::Gfx12) => {
                (None, &[(Load, 0xfc00), (Export, 0x7), (Ds, 0x3f0)])
            }
            (Self::Packed, Generation::Gfx10) => {
                (None, &[(Load, 0xc00f), (Export, 0x70), (Ds, 0x3f00)])
            }
            (Self::Packed, Generation::Gfx9) => {
                (None, &[(Load, 0xc00f), (Export, 0x70), (Ds, 0xf00)])
            }
            (Self::Packed, _) => (None, &[(Load, 0xf), (Export, 0x70), (Ds, 0xf00)]),
            (Self::WithRegister(counter) | Self::Single(counter), _) => {
                (Some((counter, 0xffff)), &[])
            }
            (Self::WithDs(counter), _) => (Some((counter, 0x3f00)), &[(Ds, 0x3f)]),
            (Self::Depctr, _) => (None, &[(Counter::VaVdst, 0xf000), (Counter::VmVsrc, 0x1c)]),
            (Self::Idle | Self::LdsDma | Self::Transfers, _) => (None, &[]),
        };
        own.into_iter().chain(fixed.iter().copied())
    }

    /// gfx12 keeps `s_waitcnt` for old code only, and nothing of ours changes one there.
    pub fn is_obsolete(self, target: &Target) -> bool {
        self == Self::Packed && target.has_split_counters()
    }

    /// Whether an instruction of this form has a field for `counter`.
    pub fn carries(self, counter: Counter, target: &Target) -> bool {
        self.layout(target).any(|(carried, _)| carried == counter)
    }

    /// The counts in `constant`, including those that stand at their counter's limit.
    pub fn decode(self, constant: u32, target: &Target) -> Wait {
        if self == Self::Idle {
            return Counter::all()
                .filter(|each| each.exists_on(target))
                .map(|each| (each, 0))
                .collect();
        }
        self.layout(target).map(|(counter, mask)| (counter, gathered(constant, mask))).collect()
    }

    /// The constant that waits for this form's share of `wait`, and for nothing else.
    pub fn encode(self, wait: Wait, target: &Target) -> u32 {
        let blank = if self == Self::Depctr { Depctr::none(target).bits() } else { 0 };
        self.encode_into(blank, wait, target)
    }

    /// `constant` with this form's counter fields set from `wait`.
    pub fn encode_into(self, constant: u32, wait: Wait, target: &Target) -> u32 {
        self.layout(target).fold(constant, |constant, (counter, mask)| {
            let count = wait.get(counter).unwrap_or_else(|| counter.limit(target));
            constant & !mask | scattered(count, mask)
        })
    }

    /// The fewest instructions that wait for `wait`, in the order that LLVM emits them.
    pub fn covering(mut wait: Wait, target: &Target) -> SmallVec<[Self; 4]> {
        use Counter::{Ds, Load, Store, VaVdst, VmVsrc};
        let mut forms = SmallVec::new();
        if wait.is_empty() {
            return forms;
        }
        let partner = [Load, Store].into_iter().find(|each| wait.get(*each).is_some());
        let pair = partner.filter(|_| wait.get(Ds).is_some()).map(Self::WithDs);
        let mut offer = |form: Self| {
            if form.layout(target).filter_map(|(counter, _)| wait.take(counter)).count() > 0 {
                forms.push(form);
            }
        };
        if target.has_split_counters() {
            let singles = Counter::all().filter(|each| !matches!(each, VaVdst | VmVsrc));
            pair.into_iter().chain(singles.map(Self::Single)).for_each(&mut offer);
        } else {
            [Self::Packed, Self::WithRegister(Store)].into_iter().for_each(&mut offer);
        }
        offer(Self::Depctr);
        forms
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The constants are what llvm-mc-22 encodes.
    #[test]
    fn packed_waits_have_each_generations_layout() {
        let wait = Wait::from_iter([(Counter::Load, 5), (Counter::Ds, 1)]);
        for (name, constant) in [("gfx803", 0x175), ("gfx1030", 0x175), ("gfx1100", 0x1417)] {
            let target = Target::parse(name).unwrap();
            assert_eq!(WaitForm::Packed.encode(wait, &target), constant);
            assert_eq!(WaitForm::Packed.decode(constant, &target).effective(&target), wait);
        }
        let split = Wait::from_iter([(Counter::Load, 35)]);
        assert_eq!(WaitForm::Packed.encode(split, &Target::parse("gfx900").unwrap()), 0x8f73);
    }

    #[test]
    fn gfx12_pairs_ds_with_loads_before_stores() {
        use Counter::{Ds, Km, Load, Store};
        let wait = Wait::from_iter([(Km, 0), (Store, 0), (Ds, 1), (Load, 2)]);
        assert_eq!(
            WaitForm::covering(wait, &Target::parse("gfx1200").unwrap())[..],
            [WaitForm::WithDs(Load), WaitForm::Single(Store), WaitForm::Single(Km)]
        );
    }
}
