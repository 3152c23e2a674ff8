//! Registers as intervals of 16-bit halves on one number line, so that overlap is one comparison.

use std::fmt;

/// A family of registers that instructions treat alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum File {
    Vgpr,
    Agpr,
    /// The SGPRs, and whatever else can stand in their place: VCC, M0, EXEC and so on.
    Scalar,
    /// SCC, MODE and other state that no operand field can name.
    Status,
    /// Not registers but stand-ins for the LDS that a DMA transfer is writing.
    Lds,
}

/// One register, a tuple, or a 16-bit half.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Register {
    start: u16,
    end: u16,
}

const VGPRS: u16 = 1024;
const AGPRS: u16 = 256;
const SGPRS: u16 = 106;
const TTMPS: u16 = 16;

// Where each file begins, in whole registers. Scalars up to EXEC keep their hardware numbers.
const AGPR_BASE: u16 = VGPRS;
const SCALAR_BASE: u16 = AGPR_BASE + AGPRS;
const TTMP_BASE: u16 = SCALAR_BASE + 108;
const STATUS_BASE: u16 = SCALAR_BASE + 160;
const HWREG_BASE: u16 = STATUS_BASE + 8;
const LDS_BASE: u16 = HWREG_BASE + 64;

/// Registers known by name. Where two names mean the same, the first is the one shown.
const NAMED: &[(&str, Register)] = &[
    ("exec", Register::EXEC),
    ("mode", Register::MODE),
    ("vcc", Register::VCC),
    ("scc", Register::SCC),
    ("m0", Register::M0),
    ("null", Register::NULL),
    ("flat_scratch", Register::FLAT_SCRATCH),
    ("flat_scr", Register::FLAT_SCRATCH),
    ("xnack_mask", Register::scalar(130, 2)),
    ("tba", Register::scalar(132, 2)),
    ("tma", Register::scalar(134, 2)),
    ("shared_base", Register::SHARED_BASE),
    ("shared_limit", Register::scalar(138, 2)),
    ("private_base", Register::scalar(140, 2)),
    ("private_limit", Register::scalar(142, 2)),
    ("flat_scratch_base", Register::FLAT_SCRATCH_BASE),
    ("pops_exiting_wave_id", Register::scalar(146, 1)),
    ("vccz", Register::VCCZ),
    ("execz", Register::EXECZ),
    ("lds_direct", Register::LDS_DIRECT),
    ("asynccnt", Register::whole(STATUS_BASE + 3, 1)),
    ("tensorcnt", Register::whole(STATUS_BASE + 4, 1)),
];

impl Register {
    pub const VCC: Self = Self::scalar(106, 2);
    pub const M0: Self = Self::scalar(124, 1);
    pub const NULL: Self = Self::scalar(125, 1);
    pub const EXEC: Self = Self::scalar(126, 2);
    pub const FLAT_SCRATCH: Self = Self::scalar(128, 2);
    pub const SHARED_BASE: Self = Self::scalar(136, 2);
    pub const FLAT_SCRATCH_BASE: Self = Self::scalar(144, 2);
    pub const VCCZ: Self = Self::scalar(147, 1);
    pub const EXECZ: Self = Self::scalar(148, 1);
    pub const SCC: Self = Self::whole(STATUS_BASE, 1);
    pub const MODE: Self = Self::whole(STATUS_BASE + 1, 1);
    pub const LDS_DIRECT: Self = Self::whole(STATUS_BASE + 2, 1);
    /// Any part of LDS that a DMA transfer may write.
    pub const LDS: Self = Self::whole(LDS_BASE, 1);
    /// The VGPRs and AGPRs come first on the number line.
    pub const VECTOR_COUNT: usize = SCALAR_BASE as usize;

    const fn whole(first: u16, count: u16) -> Self {
        Self { start: 2 * first, end: 2 * (first + count) }
    }

    const fn scalar(first: u16, count: u16) -> Self {
        Self::whole(SCALAR_BASE + first, count)
    }

    /// `count` registers from number `first` on, of the file with this prefix: `v`, `a`, `s` or
    /// `ttmp`. `None` if there is no such file or it ends sooner.
    #[inline(always)]
    pub fn numbered(prefix: &str, first: u32, count: u32) -> Option<Self> {
        let (base, size) = match prefix {
            "v" => (0, VGPRS),
            "a" => (AGPR_BASE, AGPRS),
            "s" => (SCALAR_BASE, SGPRS),
            "ttmp" => (TTMP_BASE, TTMPS),
            _ => return None,
        };
        let fits = count > 0 && first.checked_add(count)? <= u32::from(size);
        fits.then(|| Self::whole(base + first as u16, count as u16))
    }

    /// A register such as `vcc`, `exec_lo` or `src_shared_base`, in lower case.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.strip_prefix("src_").unwrap_or(name);
        let find = |name| NAMED.iter().find(|(known, _)| *known == name).map(|(_, found)| *found);
        find(name).or_else(|| {
            let (pair, part) = name.rsplit_once('_')?;
            let part = ["lo", "hi"].iter().position(|known| *known == part)?;
            find(pair)?.dwords().nth(part)
        })
    }

    /// The hardware register that this constant of `s_getreg` or `s_setreg` selects.
    pub fn hardware(constant: u32) -> Self {
        Self::whole(HWREG_BASE + (constant & 63) as u16, 1)
    }

    pub fn is_trap_temporary(self) -> bool {
        Self::whole(TTMP_BASE, TTMPS).contains(self)
    }

    /// Whether this is among s0 to s105, rather than a scalar with a name.
    pub fn is_sgpr(self) -> bool {
        Self::scalar(0, SGPRS).contains(self)
    }

    /// The stand-in for one region of LDS that alias scopes tell apart from the others.
    pub fn lds_region(index: usize) -> Option<Self> {
        let first = u16::try_from(usize::from(LDS_BASE) + 1 + index).ok()?;
        (first < u16::MAX / 2).then(|| Self::whole(first, 1))
    }

    pub fn file(self) -> File {
        match self.start / 2 {
            ..AGPR_BASE => File::Vgpr,
            AGPR_BASE..SCALAR_BASE => File::Agpr,
            SCALAR_BASE..STATUS_BASE => File::Scalar,
            STATUS_BASE..LDS_BASE => File::Status,
            LDS_BASE.. => File::Lds,
        }
    }

    /// Whether this has one value per lane: a VGPR or an AGPR.
    pub fn is_vector(self) -> bool {
        self.start < 2 * SCALAR_BASE
    }

    /// The number of the first register within its file.
    pub fn number(self) -> u16 {
        let base = match self.file() {
            File::Vgpr => 0,
            File::Agpr => AGPR_BASE,
            File::Scalar => SCALAR_BASE,
            File::Status => STATUS_BASE,
            File::Lds => LDS_BASE,
        };
        self.start / 2 - base
    }

    pub fn bits(self) -> u32 {
        16 * u32::from(self.end - self.start)
    }

    /// The low or high 16 bits of the first register.
    pub fn half(self, high: bool) -> Self {
        let start = (self.start & !1) + u16::from(high);
        Self { start, end: start + 1 }
    }

    /// This register with any half widened to 32 bits.
    pub fn widened(self) -> Self {
        Self { start: self.start & !1, end: self.end.next_multiple_of(2) }
    }

    /// Each 32-bit register that this one touches.
    pub fn dwords(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        self.dword_range().map(|number| Self::whole(number as u16, 1))
    }

    /// Their places on the number line of all files.
    pub fn dword_range(self) -> std::ops::Range<u32> {
        u32::from(self.start) >> 1..(u32::from(self.end) + 1) >> 1
    }

    /// The register of 32 bits at such a place.
    pub fn at_place(place: u32) -> Self {
        Self::whole(place as u16, 1)
    }

    /// So many registers further on, if that is still among the VGPRs, the AGPRs or the SGPRs.
    pub fn moved(self, by: u32) -> Option<Self> {
        let halves = u16::try_from(by).ok()?.checked_mul(2)?;
        let moved =
            Self { start: self.start.checked_add(halves)?, end: self.end.checked_add(halves)? };
        let last = Self::whole((moved.end - 1) / 2, 1);
        (last.file() == self.file() && (moved.is_vector() || moved.is_sgpr())).then_some(moved)
    }

    /// The first 32 bits.
    pub fn low(self) -> Self {
        Self::whole(self.start / 2, 1)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }

    pub fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        Self::nonempty(self.start.max(other.start), self.end.min(other.end))
    }

    /// What is left below and above `other`.
    pub fn without(self, other: Self) -> [Option<Self>; 2] {
        [
            Self::nonempty(self.start, self.end.min(other.start)),
            Self::nonempty(self.start.max(other.end), self.end),
        ]
    }

    /// The tuple that this one forms with `next`, if that follows it directly.
    pub fn joined(self, next: Self) -> Option<Self> {
        let adjacent = self.end == next.start && self.file() == next.file();
        adjacent.then_some(Self { start: self.start, end: next.end })
    }

    /// Whether all of this comes before all of `other` on the number line.
    pub fn precedes(self, other: Self) -> bool {
        self.end <= other.start
    }

    fn nonempty(start: u16, end: u16) -> Option<Self> {
        (start < end).then_some(Self { start, end })
    }
}

impl fmt::Display for Register {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((name, pair)) = NAMED.iter().find(|(_, named)| named.contains(*self)) {
            let part = match self.widened() {
                whole if whole == *pair => "",
                part if part == pair.low() => "_lo",
                _ => "_hi",
            };
            return write!(out, "{name}{part}");
        }
        let (prefix, first) = match self.file() {
            File::Vgpr => ("v", self.number()),
            File::Agpr => ("a", self.number()),
            File::Scalar if self.start / 2 >= TTMP_BASE => ("ttmp", self.start / 2 - TTMP_BASE),
            File::Scalar => ("s", self.number()),
            File::Status => return write!(out, "hwreg({})", self.start / 2 - HWREG_BASE),
            File::Lds if *self == Self::LDS => return out.write_str("LDS"),
            File::Lds => ("LDS#", self.number()),
        };
        match self.dwords().count() as u16 {
            1 if self.bits() == 16 => {
                write!(out, "{prefix}{first}.{}", ["l", "h"][usize::from(self.start % 2)])
            }
            1 => write!(out, "{prefix}{first}"),
            count => write!(out, "{prefix}[{first}:{}]", first + count - 1),
        }
    }
}

/// The tables in `assets/` give a register by name, or a single SGPR as `s102`.
impl<'de> serde::Deserialize<'de> for Register {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let name = <&str>::deserialize(input)?;
        let sgpr = || Self::numbered("s", name.strip_prefix('s')?.parse().ok()?, 1);
        let unknown = || serde::de::Error::custom(format!("no register is called {name}"));
        Self::named(name).or_else(sgpr).ok_or_else(unknown)
    }
}

impl fmt::Debug for Register {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn vgprs(first: u32, count: u32) -> Register {
        Register::numbered("v", first, count).unwrap()
    }

    #[test]
    fn halves_overlap_their_register_but_not_each_other() {
        let (low, high) = (vgprs(5, 1).half(false), vgprs(5, 1).half(true));
        assert!(!low.overlaps(high));
        assert!(high.overlaps(vgprs(4, 2)) && !high.overlaps(vgprs(6, 2)));
        assert_eq!(high.widened(), vgprs(5, 1));
        assert_eq!(format!("{low} {high}"), "v5.l v5.h");
    }

    #[test]
    fn names_survive_a_round_trip() {
        for name in ["vcc", "vcc_lo", "exec_hi", "m0", "flat_scratch_lo", "scc", "null"] {
            assert_eq!(Register::named(name).unwrap().to_string(), name);
        }
        assert_eq!(Register::named("m0_hi"), None);
        assert_eq!(Register::numbered("ttmp", 4, 4).unwrap().to_string(), "ttmp[4:7]");
    }

    #[test]
    fn a_tuple_cannot_leave_its_file() {
        assert_eq!(Register::numbered("a", 255, 2), None);
        assert_eq!(Register::numbered("s", u32::MAX, 2), None);
        assert_eq!(vgprs(1023, 1).joined(Register::numbered("a", 0, 1).unwrap()), None);
    }

    #[test]
    fn removing_the_middle_leaves_both_ends() {
        assert_eq!(vgprs(0, 4).without(vgprs(1, 2)), [Some(vgprs(0, 1)), Some(vgprs(3, 1))]);
        assert_eq!(vgprs(0, 2).without(vgprs(4, 1)), [Some(vgprs(0, 2)), None]);
    }
}
