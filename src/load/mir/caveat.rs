//! What the user should know of how a line was read. Each is said once for a file.

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Caveat {
    InlineAssembly,
    VirtualRegister,
    EarlierDump,
    UnfinishedDump,
}

impl Caveat {
    pub fn notice(self, line: u32) -> String {
        let words = match self {
            Self::InlineAssembly => {
                "the text of inline assembly is not read in MIR; check the assembly that llc writes"
            }
            Self::VirtualRegister => {
                "virtual registers that carry no value are taken to overlap no other register"
            }
            Self::EarlierDump => {
                "of several dumps of one name, only the last is read; --dump chooses"
            }
            Self::UnfinishedDump => "this dump has no `# End machine code`, and may be cut off",
        };
        format!("line {line}: {words}")
    }
}
