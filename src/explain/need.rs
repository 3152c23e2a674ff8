//! Sentences about what LLVM's wait pass asks for, whether or not the hardware model agrees.

use itertools::Itertools;

use super::phrases::{Phrases, Reason};
use super::words::{capitalised, listed};
use crate::compilers::Policy;
use crate::compilers::waits::{Basis, Need};
use crate::flow::{Function, InstrId};
use crate::isa::File;
use crate::model::WaitRule;

pub(super) fn reason(say: &Phrases<'_>, need: &Need) -> Reason {
    Reason {
        rule: &need.rule.text().name,
        producer: need.producer,
        consumer: Some(need.consumer),
        register: need.register,
        message: sentence(say, need),
    }
}

/// Where the rule applies, and what it says.
pub(super) fn sentence(say: &Phrases<'_>, need: &Need) -> String {
    use WaitRule::{AddressReplay, ExecHeld, SourceHeld, SourceUnread};
    let (user, wait) = (say.located(need.consumer), say.count(need.counter, need.count));
    let register = need.register.filter(|register| register.file() != File::Lds);
    let is_source = matches!(need.rule, SourceHeld | ExecHeld | AddressReplay | SourceUnread);
    let situation = match (register, need.producer.map(|id| say.operation(id))) {
        (Some(register), Some(producer)) if is_source => {
            format!("{user} overwrites {register}, a source of {producer}. ")
        }
        (Some(register), Some(producer)) => {
            format!("{user} {}, the result of {producer}. ", say.access(need.consumer, register))
        }
        (None, Some(producer)) if need.producer != Some(need.consumer) => {
            format!("At {user}, {producer} may be pending. ")
        }
        _ => String::new(),
    };
    let why = &need.rule.text().why;
    let basis = match need.basis {
        Basis::OutOfOrder(events) => format!(
            "With {} in flight together, LLVM assumes that they may finish in any order, and so asks for {wait}.",
            listed(events.iter().map(|event| event.description()).unique())
        ),
        Basis::FlatPending(flat) => format!(
            "While the flat access on {} is in flight, LLVM assumes no order, and so asks for {wait}.",
            say.line(flat)
        ),
        Basis::Saturated => {
            format!("{why} More were issued since than the counter can hold, so it is {wait}.")
        }
        Basis::InOrder { .. } | Basis::Drain => why.clone(),
    };
    capitalised(&situation) + &basis
}

/// Why a finding rests on the pass alone; `None` if a manual states the same rule.
pub(super) fn caveat(rule: WaitRule, function: &Function) -> Option<String> {
    let llvm = match rule {
        _ if rule.is_literal(&function.target) => return None,
        WaitRule::WritebackUncounted => "LLVM with that corrected",
        _ => Policy::reference(&function.listing).1,
    };
    Some(format!(
        "{llvm} would wait here. As far as can be told from its manuals, the chip does not need that."
    ))
}

/// For an instruction that the pass adds and that is no wait.
pub(super) fn addition_reason(
    say: &Phrases<'_>,
    rule: WaitRule,
    cause: Option<InstrId>,
    consumer: Option<InstrId>,
) -> Reason {
    let because =
        cause.map(|cause| format!(" Here that is on account of {}.", say.operation(cause)));
    let message = rule.text().why.clone() + &because.unwrap_or_default();
    Reason { rule: &rule.text().name, producer: cause, consumer, register: None, message }
}
