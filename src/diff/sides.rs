//! Which function of one version is which of the other.

use itertools::Itertools;

use super::pair::Pair;
use crate::explain::words::counted;
use crate::parallel;
use crate::trace::{Function, Trace};

pub(crate) struct Side {
    pub name: String,
    pub policy: String,
    pub functions: Vec<Function>,
}

impl Side {
    pub fn recorded(name: &str, trace: &Trace) -> Self {
        let (policy, functions) = (trace.options.policy.clone(), trace.functions.clone());
        Self { name: name.into(), policy, functions }
    }
}

pub(crate) struct Diff {
    pub names: [String; 2],
    pub pairs: Vec<Pair>,
    /// The functions that only one side has.
    pub(super) unpaired: [Vec<String>; 2],
}

impl Diff {
    /// Functions pair up by name and, of several with one name, by target. Two lone ones always do.
    pub fn between(a: Side, b: Side) -> Self {
        let are_lone = a.functions.len() == 1 && b.functions.len() == 1;
        let key =
            |function: &Function| if are_lone { String::new() } else { function.name.clone() };
        let mut others = b.functions.into_iter().into_group_map_by(key);
        let (mut paired, mut only_a) = (Vec::new(), Vec::new());
        for function in a.functions {
            let namesakes = others.entry(key(&function)).or_default();
            match namesakes.iter().position_min_by_key(|each| each.target != function.target) {
                Some(at) => paired.push([function, namesakes.remove(at)]),
                None => only_a.push(function.name),
            }
        }
        let only_b = others.into_values().flatten().map(|each| each.name).sorted().collect();
        let policies = [a.policy.as_str(), &b.policy];
        Self {
            pairs: parallel::map(paired, |both| Pair::new(both, policies)),
            names: [a.name, b.name],
            unpaired: [only_a, only_b],
        }
    }

    pub fn has_changes(&self) -> bool {
        self.pairs.iter().any(|pair| !pair.changes.is_empty())
    }

    /// Whether any wait does, or only one side has a function.
    pub fn differs(&self) -> bool {
        self.has_changes() || self.unpaired.iter().any(|only| !only.is_empty())
    }

    pub fn summary(&self) -> String {
        let kinds = self.pairs.iter().flat_map(|pair| &pair.changes).counts_by(|each| each.kind);
        let same = counted(self.same(), "place");
        match kinds.iter().sorted().map(|(kind, count)| format!("{count} {kind}")).join(", ") {
            _ if self.pairs.is_empty() => "the two have no function in common".into(),
            none if none.is_empty() => format!("no wait or NOP differs; {same} the same"),
            kinds => format!("{kinds}; {same} the same"),
        }
    }

    /// At how many places the two wait alike.
    pub(super) fn same(&self) -> usize {
        self.pairs.iter().map(|pair| pair.same).sum()
    }
}
