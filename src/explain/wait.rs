//! Sentences about waits on the counters.

use itertools::Itertools;

use super::words::{capitalised, counted, listed, noun, number};
use super::{Explainer, Reason};
use crate::compilers::waits::{Basis, Need};
use crate::engine::{CounterVerdict, Verdict};
use crate::flow::InstrId;
use crate::isa::{Counter, Feature, Role, Trait, WaitForm};
use crate::model::WaitRule;
use crate::model::hardware::{Dependency, Dependent, Hold, Observer, Queue};

impl Explainer<'_, '_> {
    /// Who runs into what: the first sentence of most explanations.
    pub(super) fn dependency(&self, dependency: &Dependency) -> String {
        let Dependency { operation, consumer, register, .. } = *dependency;
        let (user, producer) =
            (capitalised(&self.located(consumer)), self.operation(operation.producer));
        match (operation.hold, register) {
            (Hold::Source(_), Some(register)) => {
                format!("{user} overwrites {register}, which {producer} has yet to read.")
            }
            (_, Some(register)) => format!(
                "{user} {}, which {producer} has yet to deliver.",
                self.access(consumer, register)
            ),
            (Hold::LdsDma, None) => {
                let verb = match [Trait::Load, Trait::Store].map(|it| self.draft()[consumer].is(it))
                {
                    [true, true] => "updates",
                    [true, false] => "reads",
                    _ => "writes",
                };
                format!("{user} {verb} LDS, which {producer} is still writing.")
            }
            (Hold::Writeback, None) => format!("{user} stores, and {producer} has yet to finish."),
            (Hold::Scratch, None) => format!(
                "{user} gives up the wave's scratch memory, which {producer} may still be writing."
            ),
            (_, None) => format!("{user} is a barrier, and {producer} has yet to land."),
        }
    }

    /// Why the count for this dependency is what it is, and no larger.
    pub(super) fn count_for(&self, dependency: &Dependency, count: u32) -> String {
        let operation = dependency.operation;
        let (wait, kind) =
            (self.count(operation.counter, count), noun(&self.draft()[operation.producer]));
        let counter = operation.counter.name(self.draft().target());
        let younger = u32::from(operation.younger);
        match operation.queue {
            Queue::Scalar => format!(
                "Scalar loads finish in any order, so only {wait}, with nothing left, proves \
                 that this one has."
            ),
            Queue::Flat if count == 0 => format!(
                "A flat access can report back early on one of its two counters, so only \
                 {wait} is sure."
            ),
            Queue::Alu | Queue::Unread if younger == 0 => {
                format!("Nothing on {counter} is sure to be behind it, so it takes {wait}.")
            }
            _ if count > younger => format!(
                "{wait} is enough if the accesses issued after it finish in order, which \
                 depends on their addresses."
            ),
            _ if younger == 0 => format!(
                "{counter} counts what is still in flight, and no later {kind} is sure to be \
                 behind this one, so it takes {wait}."
            ),
            _ => format!(
                "These finish in order and {} {} issued after it, so {wait}, which lets that \
                 many stay in flight, is enough; {} would not be.",
                number(younger),
                if younger == 1 { "was" } else { "were" },
                self.count(operation.counter, younger + 1),
            ),
        }
    }

    /// What LLVM's rule says, for a need that the hardware model does not share.
    pub(super) fn need(&self, need: &Need) -> String {
        let (user, wait) =
            (capitalised(&self.located(need.consumer)), self.count(need.counter, need.count));
        let situation = match (
            need.register.filter(|register| register.file() != crate::isa::File::Lds),
            need.producer,
        ) {
            (Some(register), Some(producer))
                if matches!(
                    need.rule,
                    WaitRule::SourceHeld
                        | WaitRule::ExecHeld
                        | WaitRule::AddressReplay
                        | WaitRule::SourceUnread
                ) =>
            {
                format!("{user} overwrites {register}, a source of {}. ", self.operation(producer))
            }
            (Some(register), Some(producer)) => format!(
                "{user} {}, the result of {}. ",
                self.access(need.consumer, register),
                self.operation(producer)
            ),
            (None, Some(producer)) if producer != need.consumer => format!(
                "At {}, {} may be pending. ",
                self.located(need.consumer),
                self.operation(producer)
            ),
            _ => String::new(),
        };
        let basis = match need.basis {
            Basis::OutOfOrder(events) => {
                let kinds =
                    listed(events.iter().map(|event| event.description().to_owned()).unique());
                format!(
                    "With {kinds} pending, LLVM does not trust the order on this counter, and \
                     asks for {wait}."
                )
            }
            Basis::FlatPending(flat) => format!(
                "While the flat access on {} is pending, LLVM trusts no count but {wait}.",
                self.line(flat)
            ),
            Basis::Saturated => format!(
                "{} More were issued since than the counter can hold, so it is {wait}.",
                need.rule.text().why
            ),
            Basis::InOrder { .. } | Basis::Drain => need.rule.text().why.clone(),
        };
        situation + &basis
    }

    /// The sentences about one count of a wait.
    pub(super) fn counter_sentences(&self, judged: &CounterVerdict) -> Vec<String> {
        let CounterVerdict { verdict, effect, needs } = judged;
        let (wait, counter) =
            (self.count(effect.counter, effect.count), effect.counter.name(self.draft().target()));
        let binding = effect.dependents.first().filter(|dependent| dependent.is_binding());
        let mut sentences = Vec::new();
        match (verdict, binding, needs.first()) {
            (Verdict::Required, Some(Dependent { dependency, .. }), need) => {
                sentences.extend([
                    self.dependency(dependency),
                    self.count_for(dependency, effect.count),
                ]);
                sentences.extend(need.and_then(|need| self.scoreboard_note(need, effect.count)));
                sentences.extend(self.remarks_on(dependency));
            }
            (Verdict::Idle, ..) if effect.gauge.depth == 0 => sentences.push(format!(
                "Nothing can be in flight on {counter} here, so {wait} does nothing."
            )),
            (Verdict::Idle, ..) => sentences.push(format!(
                "At most {} can be in flight on {counter} here, so {wait} does nothing.",
                counted(effect.gauge.depth, "operation")
            )),
            (Verdict::Cautious, _, Some(need)) => {
                sentences.push(self.need(need));
                sentences.extend(self.hardware_alone(judged));
            }
            (Verdict::Ordering, _, need) => {
                let asked = need.filter(|need| need.count <= effect.count);
                let is_owed = asked.is_some_and(|need| {
                    !matches!(
                        need.rule,
                        WaitRule::BarrierDrain
                            | WaitRule::CacheInvalidate
                            | WaitRule::WritebackUncounted
                    )
                });
                sentences.extend((!is_owed).then(|| self.ordering(judged)));
                sentences.extend(asked.map(|need| {
                    if is_owed { self.need(need) } else { need.rule.text().why.clone() }
                }));
                let writeback =
                    effect.retired.iter().find(|operation| operation.hold == Hold::Writeback);
                sentences
                    .extend(writeback.map(|_| WaitRule::WritebackUncounted.text().why.clone()));
                sentences.extend(self.hardware_alone(judged).filter(|_| effect.needed().is_some()));
            }
            _ => sentences.extend(self.excess(judged)),
        }
        if let Some(unknown) = effect.gauge.unknown {
            sentences.push(format!(
                "This is uncertain, since the effects of the unknown instruction on {} are \
                 not known.",
                self.line(unknown)
            ));
        }
        sentences
    }

    fn scoreboard_note(&self, need: &Need, count: u32) -> Option<String> {
        match need.basis {
            Basis::InOrder { upper, score } if need.count == count => {
                Some(format!("On the scoreboard: upper bound {upper} − score {score} = {count}."))
            }
            _ if matches!(need.rule, WaitRule::LoopFlush | WaitRule::LoopFlushLds) => {
                Some(need.rule.text().why.clone())
            }
            _ => None,
        }
    }

    /// What may surprise a reader about this dependency.
    pub(super) fn remarks_on(&self, dependency: &Dependency) -> Vec<String> {
        let (draft, operation) = (self.draft(), dependency.operation);
        let (producer, consumer) = (&draft[operation.producer], &draft[dependency.consumer]);
        let has_sampler =
            producer.operands.iter().filter(|each| each.role == Role::Resource).count() > 1;
        let uses_half = consumer
            .operands
            .iter()
            .any(|each| each.register.bits() == 16 && Some(each.register) == dependency.register);
        let loops = draft.function.cfg.loops();
        let shares_loop = loops
            .around(draft.block_of(dependency.consumer))
            .any(|each| loops.contains(each, draft.block_of(operation.producer)));
        let remarks = [
            (
                shares_loop && operation.producer >= dependency.consumer,
                "It was issued on the previous trip round the loop.",
            ),
            (
                operation.counter == Counter::Sample && !has_sampler,
                "On gfx12, and only there, a multisample load counts as a sample.",
            ),
            (
                matches!(operation.counter, Counter::Sample | Counter::Bvh | Counter::Km),
                "From gfx12 on, loads, samples, ray intersections, stores, LDS and scalar \
                 accesses each have a counter of their own.",
            ),
            (
                uses_half && draft.target().has(Feature::D16WriteVgpr32),
                "On this chip a 16-bit result ties up its whole register.",
            ),
        ];
        let rule =
            !matches!(dependency.rule, WaitRule::VmemRead | WaitRule::LdsRead | WaitRule::SmemRead);
        let why = rule.then(|| dependency.rule.text().why.clone());
        why.into_iter()
            .chain(
                remarks
                    .into_iter()
                    .filter(|(applies, _)| *applies)
                    .map(|(_, remark)| remark.into()),
            )
            .collect()
    }

    fn hardware_alone(&self, judged: &CounterVerdict) -> Option<String> {
        let effect = &judged.effect;
        let counter = effect.counter.name(self.draft().target());
        match effect.needed() {
            _ if !effect.counter.is_modelled() => None,
            Some(needed) => Some(format!(
                "For the registers alone, {} would do.",
                self.count(effect.counter, needed)
            )),
            None => Some(format!("No register needs a wait on {counter} here.")),
        }
    }

    fn ordering(&self, judged: &CounterVerdict) -> String {
        let effect = &judged.effect;
        let wait = self.count(effect.counter, effect.count);
        let finished = effect.retired.first().map_or_else(
            || "earlier accesses".into(),
            |operation| self.operation(operation.producer),
        );
        match effect.observer {
            _ if effect.gauge.has_callers => {
                format!("{wait} finishes what the caller may have left in flight.")
            }
            Some(Observer::Boundary(next)) => format!(
                "{wait} finishes {finished} before {}. Other waves may rely on that order.",
                self.operation(next)
            ),
            Some(Observer::Access(next)) => {
                format!(
                    "{wait} finishes {finished} before {}. That is what a fence looks like, so \
                     other waves may rely on it.",
                    self.operation(next)
                )
            }
            None => format!("{wait} may be part of a fence. {}", WaitRule::MemoryOrder.text().why),
        }
    }

    fn excess(&self, judged: &CounterVerdict) -> Vec<String> {
        let effect = &judged.effect;
        let wait = self.count(effect.counter, effect.count);
        let mut sentences = Vec::from_iter(
            effect
                .dependents
                .first()
                .filter(|dependent| dependent.is_binding())
                .map(|dependent| self.dependency(&dependent.dependency)),
        );
        sentences.push(match judged.sufficient() {
            Some(count) => format!(
                "{} would do for that; {wait} also waits for what is not needed yet.",
                self.count(effect.counter, count)
            ),
            None => format!("Nothing that {wait} waits for is needed yet."),
        });
        if let Some(Dependent { dependency, backup: Some(backup), .. }) =
            effect.dependents.iter().find(|dependent| dependent.backup.is_some())
        {
            let (producer, consumer) =
                (self.operation(dependency.operation.producer), self.line(dependency.consumer));
            sentences.push(format!(
                "{} is not needed until {consumer}, and the wait {} covers it.",
                capitalised(&producer),
                self.whereabouts(*backup)
            ));
        }
        sentences
    }

    /// The dependencies that a wait is the first to satisfy, the binding one first.
    pub(super) fn wait_reasons(&self, counters: &[CounterVerdict]) -> Vec<Reason> {
        let dependents = counters
            .iter()
            .flat_map(|each| each.effect.dependents.iter().map(move |dependent| (each, dependent)));
        let slack = |each: &CounterVerdict, dependent: &Dependent| {
            u32::from(dependent.dependency.operation.younger).saturating_sub(each.effect.count)
        };
        let ranked = dependents
            .sorted_by_key(|(each, dependent)| (!dependent.is_binding(), slack(each, dependent)));
        let mut reasons = ranked
            .map(|(_, dependent)| self.dependency_reason(&dependent.dependency))
            .collect_vec();
        let habits = counters
            .iter()
            .filter(|each| each.verdict != Verdict::Required)
            .flat_map(|each| each.needs.first());
        reasons.extend(habits.map(|need| self.need_reason(need)));
        reasons.into_iter().unique_by(|reason| (reason.producer, reason.consumer)).collect()
    }

    pub(super) fn dependency_reason(&self, dependency: &Dependency) -> Reason {
        Reason {
            rule: &dependency.named_rule().text().name,
            producer: Some(dependency.operation.producer),
            consumer: Some(dependency.consumer),
            register: dependency.register,
            message: self.dependency(dependency),
        }
    }

    pub(super) fn need_reason(&self, need: &Need) -> Reason {
        Reason {
            rule: &need.rule.text().name,
            producer: need.producer,
            consumer: Some(need.consumer),
            register: need.register,
            message: self.need(need),
        }
    }

    /// What there is to say about the instruction as such, whatever it waits for.
    pub(super) fn form_sentences(&self, id: InstrId) -> Vec<String> {
        let (draft, instruction) = (self.draft(), &self.draft()[id]);
        let original = draft.function.instructions.get(id.index());
        let is_unoptimised =
            self.analysis.settings.unoptimised || draft.function.attributes.unoptimised;
        let was_soft = original.is_some_and(|original| original.is(Trait::Soft));
        let form = instruction.wait_form();
        let sentences = [
            (
                was_soft && !is_unoptimised,
                "A fence asked for this as a soft wait, which keeps only the counters that \
                 have something pending.",
            ),
            (
                was_soft && is_unoptimised,
                "A fence asked for this as a soft wait, and without optimisation those are \
                 kept whole.",
            ),
            (
                matches!(form, Some(WaitForm::WithDs(_))),
                "gfx12 can wait for LDS together with loads or with stores in one instruction.",
            ),
            (
                form.is_some_and(|form| form.is_obsolete(draft.target())),
                "LLVM leaves an old-style `s_waitcnt` on gfx12 untouched, and gives it no credit.",
            ),
            (
                form == Some(WaitForm::Transfers),
                "This waits for asynchronous transfers, which have no register to show who \
                 needs them.",
            ),
            (
                form.is_some() && instruction.wait(draft.target()).is_none(),
                "The count comes from a register, so it is given no credit.",
            ),
        ];
        sentences
            .into_iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, sentence)| sentence.into())
            .collect()
    }
}
