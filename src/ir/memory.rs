//! What MIR's memory operands say about an access, and when two accesses cannot meet.

use std::ops::Deref;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AddressSpace {
    /// Any of global memory, LDS and scratch.
    Flat,
    /// Including constant memory and buffers.
    Global,
    Gds,
    Lds,
    Scratch,
}

impl AddressSpace {
    /// From the number in LLVM's `addrspace`.
    pub fn numbered(number: u32) -> Self {
        match number {
            0 => Self::Flat,
            2 => Self::Gds,
            3 => Self::Lds,
            5 => Self::Scratch,
            _ => Self::Global,
        }
    }

    fn may_overlap(self, other: Self) -> bool {
        match (self, other) {
            (Self::Flat, other) | (other, Self::Flat) => other != Self::Gds,
            _ => self == other,
        }
    }
}

/// The IR value that an address is based on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pointer {
    /// Equal for equal values within a function.
    pub value: u32,
    /// Whether the value is a global variable, and so apart from every other one.
    pub is_variable: bool,
}

/// An alias scope, by the numbers of its metadata nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Scope {
    pub id: u32,
    pub domain: u32,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct AliasInfo {
    /// The scopes that the access belongs to.
    pub scopes: Vec<Scope>,
    /// The scopes whose accesses it is promised not to meet.
    pub avoids: Vec<Scope>,
    /// The node of its type-based alias tag.
    pub type_tag: Option<u32>,
    /// A flat access that is promised not to reach scratch.
    pub avoids_scratch: bool,
}

impl AliasInfo {
    /// Whether, in some domain, this access avoids every scope that `other` belongs to.
    fn rules_out(&self, other: &Self) -> bool {
        other.scopes.iter().any(|scope| {
            let mut in_domain = other.scopes.iter().filter(|each| each.domain == scope.domain);
            in_domain.all(|each| self.avoids.contains(each))
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct MemoryAccess {
    pub stores: bool,
    pub invariant: bool,
    pub space: AddressSpace,
    pub pointer: Option<Pointer>,
    /// The bytes touched, counted from the pointer, where their number is known.
    pub bytes: Option<std::ops::Range<i64>>,
    pub alias: Option<Arc<AliasInfo>>,
}

impl MemoryAccess {
    pub fn may_alias(&self, other: &Self) -> bool {
        let (Some(here), Some(there)) = (self.pointer, other.pointer) else {
            return true;
        };
        if here == there {
            let ranges = self.bytes.as_ref().zip(other.bytes.as_ref());
            return ranges.is_none_or(|(a, b)| a.start < b.end && b.start < a.end);
        }
        let scoped_apart = (self.alias.as_ref().zip(other.alias.as_ref()))
            .is_some_and(|(a, b)| a.rules_out(b) || b.rules_out(a));
        let distinct_variables = here.is_variable && there.is_variable;
        self.space.may_overlap(other.space) && !scoped_apart && !distinct_variables
    }
}

/// The accesses of one instruction. Many instructions have the same ones, and share them.
#[derive(Clone, Debug, Default)]
pub(crate) struct MemoryAccesses(Option<Arc<Vec<MemoryAccess>>>);

impl From<Vec<MemoryAccess>> for MemoryAccesses {
    fn from(accesses: Vec<MemoryAccess>) -> Self {
        Self(Some(Arc::new(accesses)))
    }
}

impl Deref for MemoryAccesses {
    type Target = [MemoryAccess];

    fn deref(&self) -> &[MemoryAccess] {
        self.0.as_ref().map_or(&[], |accesses| accesses)
    }
}
