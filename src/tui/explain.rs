//! Stands in for `explain` until that has its sentences.
#[path = "../explain/instruction.rs"]
pub(crate) mod instruction;
use crate::analysis::*;
use crate::program::InstrId;
pub(crate) fn counted(n: usize, s: &str) -> String {
    format!("{n} {s}{}", if n == 1 { "" } else { "s" })
}
pub struct Reason {
    pub rule: &'static str,
    pub producer: Option<InstrId>,
    pub consumer: Option<InstrId>,
    pub register: Option<crate::isa::Register>,
}
pub struct Explanation {
    pub verdict: Verdict,
    pub reasons: Vec<Reason>,
}
impl Explanation {
    pub fn text(&self) -> String {
        String::new()
    }
}
pub struct Finding {
    pub at: InstrId,
    pub severity: Severity,
    pub message: String,
    pub rule: &'static str,
}
pub struct Explainer<'a>(&'a Analysis<'a>);
impl<'a> Explainer<'a> {
    pub fn new(a: &'a Analysis<'a>) -> Self {
        Self(a)
    }
    pub fn explanation(&self, id: InstrId) -> Option<Explanation> {
        let j = self.0.judgements.get(&id)?;
        Some(Explanation {
            verdict: j.verdict,
            reasons: j
                .counters
                .iter()
                .flat_map(|c| &c.needs)
                .map(|n| Reason {
                    rule: "",
                    producer: n.producer,
                    consumer: Some(n.consumer),
                    register: n.register,
                })
                .collect(),
        })
    }
    pub fn findings(&self) -> Vec<Finding> {
        self.0
            .findings
            .iter()
            .map(|f| Finding { at: f.at, severity: f.severity, message: String::new(), rule: "" })
            .collect()
    }
    pub fn flush(&self, _: &waits::FlushDecision) -> String {
        String::new()
    }
}
