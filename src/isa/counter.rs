//! The counters of outstanding operations, and how wait instructions encode limits on them.

use enum_map::{Enum, EnumMap};
use serde::Deserialize;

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

/// For each counter, how many operations may stay outstanding; `None` for any number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Wait(EnumMap<Counter, Option<u8>>);

impl Wait {
    pub fn get(&self, counter: Counter) -> Option<u32> {
        self.0[counter].map(u32::from)
    }

    /// Lowers the count for `counter` to `count`, unless it is lower already.
    pub fn tighten(&mut self, counter: Counter, count: u32) {
        let count = u8::try_from(count).unwrap_or(u8::MAX);
        self.0[counter] = Some(self.0[counter].map_or(count, |present| present.min(count)));
    }

    pub fn take(&mut self, counter: Counter) -> Option<u32> {
        self.0[counter].take().map(u32::from)
    }

    pub fn is_empty(&self) -> bool {
        self.0.values().all(Option::is_none)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Counter, u32)> + use<> {
        self.0.into_iter().filter_map(|(counter, count)| Some((counter, count?.into())))
    }

    /// The wait that does the work of both.
    pub fn and(self, other: Self) -> Self {
        self.iter().chain(other.iter()).collect()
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

/// A run of bits in a wait's constant: the counter, the lowest bit and the width. A counter with
/// two runs has its low bits in the first.
type Bits = (Counter, u32, u32);

impl WaitForm {
    fn layout(self, target: &Target) -> smallvec::SmallVec<[Bits; 4]> {
        use Counter::{Ds, Export, Load};
        let runs: &[Bits] = match (self, target.generation()) {
            (Self::Packed, Generation::Gfx11 | Generation::Gfx12) => {
                &[(Load, 10, 6), (Export, 0, 3), (Ds, 4, 6)]
            }
            (Self::Packed, Generation::Gfx10) => {
                &[(Load, 0, 4), (Load, 14, 2), (Export, 4, 3), (Ds, 8, 6)]
            }
            (Self::Packed, Generation::Gfx9) => {
                &[(Load, 0, 4), (Load, 14, 2), (Export, 4, 3), (Ds, 8, 4)]
            }
            (Self::Packed, _) => &[(Load, 0, 4), (Export, 4, 3), (Ds, 8, 4)],
            (Self::WithRegister(counter) | Self::Single(counter), _) => &[(counter, 0, 16)],
            (Self::WithDs(counter), _) => &[(counter, 8, 6), (Ds, 0, 6)],
            (Self::Depctr, _) => &[(Counter::VaVdst, 12, 4), (Counter::VmVsrc, 2, 3)],
            (Self::Idle | Self::LdsDma | Self::Transfers, _) => &[],
        };
        runs.into()
    }

    /// gfx12 keeps `s_waitcnt` for old code only, and nothing of ours changes one there.
    pub fn is_obsolete(self, target: &Target) -> bool {
        self == Self::Packed && target.has_split_counters()
    }

    /// Whether an instruction of this form has a field for `counter`.
    pub fn carries(self, counter: Counter, target: &Target) -> bool {
        self.layout(target).iter().any(|(carried, ..)| *carried == counter)
    }

    /// The counts in `constant`, including those that stand at their counter's limit.
    pub fn decode(self, constant: u32, target: &Target) -> Wait {
        if self == Self::Idle {
            return Counter::all()
                .filter(|each| each.exists_on(target))
                .map(|each| (each, 0))
                .collect();
        }
        let mut counts = EnumMap::<Counter, Option<(u32, u32)>>::default();
        for (counter, shift, width) in self.layout(target) {
            let (count, filled) = counts[counter].get_or_insert((0, 0));
            *count |= (constant >> shift & ((1 << width) - 1)) << *filled;
            *filled += width;
        }
        counts.into_iter().filter_map(|(counter, found)| Some((counter, found?.0))).collect()
    }

    /// The constant that waits for this form's share of `wait`, and for nothing else.
    pub fn encode(self, wait: Wait, target: &Target) -> u32 {
        let blank = if self == Self::Depctr { Depctr::none(target).bits() } else { 0 };
        self.encode_into(blank, wait, target)
    }

    /// `constant` with this form's counter fields set from `wait`.
    pub fn encode_into(self, mut constant: u32, wait: Wait, target: &Target) -> u32 {
        let mut written = EnumMap::<Counter, u32>::default();
        for (counter, shift, width) in self.layout(target) {
            let count = wait.get(counter).unwrap_or_else(|| counter.limit(target));
            let mask = (1 << width) - 1;
            constant = constant & !(mask << shift) | (count >> written[counter] & mask) << shift;
            written[counter] += width;
        }
        constant
    }

    /// The fewest instructions that wait for `wait`, in the order that LLVM emits them.
    pub fn covering(mut wait: Wait, target: &Target) -> Vec<Self> {
        use Counter::{Ds, Load, Store, VaVdst, VmVsrc};
        let candidates: Vec<Self> = if target.has_split_counters() {
            let partner = [Load, Store].into_iter().find(|each| wait.get(*each).is_some());
            let pair = partner.filter(|_| wait.get(Ds).is_some()).map(Self::WithDs);
            let singles = Counter::all().filter(|each| !matches!(each, VaVdst | VmVsrc));
            pair.into_iter().chain(singles.map(Self::Single)).chain([Self::Depctr]).collect()
        } else {
            vec![Self::Packed, Self::WithRegister(Store), Self::Depctr]
        };
        let mut takes_some = |form: &Self| {
            form.layout(target).iter().filter(|(counter, ..)| wait.take(*counter).is_some()).count()
                > 0
        };
        candidates.into_iter().filter(|form| takes_some(form)).collect()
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
            WaitForm::covering(wait, &Target::parse("gfx1200").unwrap()),
            [WaitForm::WithDs(Load), WaitForm::Single(Store), WaitForm::Single(Km)]
        );
    }
}
