//! The edits that advice can name.

use crate::flow::{BlockId, InstrId};
use crate::isa::Register;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Remedy {
    EarlierLoad {
        load: InstrId,
        before: InstrId,
    },
    LaterUse {
        user: InstrId,
        after: InstrId,
    },
    OtherRegister {
        load: InstrId,
        writer: InstrId,
        register: Register,
    },
    /// A pending scalar load makes LLVM wait for zero on behalf of this LDS read.
    ScalarLoad {
        read: InstrId,
    },
    /// Flat accesses are taken as global ones.
    GlobalAccesses,
    Flush {
        header: BlockId,
        load: InstrId,
    },
    SeparateLds {
        copy: InstrId,
        access: InstrId,
    },
    FillNop {
        filler: InstrId,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Advice {
    /// The wait or the NOP.
    pub at: InstrId,
    pub remedy: Remedy,
    /// Estimated cycles of the whole function. Gains do not add up.
    pub gain: u64,
}
