//! From the engine's types to the trace's.

use itertools::Itertools;

use super::format::{
    Counter, Decision, Edit, Effect, Finding, Function, Kind, Options, Pending, Reason, Row, Trace,
    VERSION, Walk,
};
use crate::explain::cost::whole;
use crate::explain::text::tidied;
use crate::explain::{Explainer, Explanation, Status, shown_text};
use crate::flow::InstrId;
use crate::ir::{Instruction, Listing, Syntax, Synthetic, file_name};
use crate::isa::{self, Target, Trait};
use crate::model::hazards;
use crate::syntax;
use crate::timeline::{self, RowId, State, Timeline};

/// Such a text has to be expanded before it is recorded, or the trace would need those files.
pub(crate) fn includes_files(listing: &Listing) -> bool {
    let mut leading = listing.text.lines().flat_map(|line| line.split_whitespace().take(2));
    listing.syntax == Syntax::Assembly
        && leading.any(|word| word.to_ascii_lowercase().starts_with(".include"))
}

impl Trace {
    pub fn new(listing: &Listing, options: Options, functions: Vec<Function>) -> Self {
        Self {
            version: VERSION,
            recorder: concat!("waitscope ", env!("CARGO_PKG_VERSION")).into(),
            file: file_name(&listing.name).into(),
            options,
            functions,
            sources: Vec::new(),
            code: listing.text.split('\n').map_into().collect(),
        }
    }
}

impl Walk {
    /// At its start, and with no marks.
    pub fn along(walk: &timeline::Walk, timeline: &Timeline) -> Self {
        let route = walk.route().map(|block| timeline.rows.label(block).0).collect();
        Self { route, ..Self::default() }
    }
}

impl Function {
    /// With the walk that the debugger takes when nobody steers it.
    pub fn of(timeline: &Timeline) -> Self {
        let (function, explainer) = (timeline.function(), Explainer::new(timeline.analysis()));
        let explanation = |row: RowId| explainer.explanation(timeline.rows[row].instruction()?);
        let explanations = timeline.rows.ids().filter_map(explanation);
        let decisions = explanations.map(|each| decision(timeline, each)).collect_vec();
        let findings = explainer.findings().into_iter().map(|finding| Finding {
            row: timeline.rows.of(finding.at).0,
            severity: finding.severity.name().into(),
            rule: finding.reason.rule.into(),
            message: finding.reason.message,
        });
        Self {
            name: function.name.clone(),
            target: function.target.to_string(),
            cycles: Some(whole(timeline.estimate().total().cycles)),
            finished: is_finished(timeline, &decisions),
            walk: Walk::along(&timeline::Walk::new(timeline, Vec::new()), timeline),
            findings: findings.collect(),
            rows: rows(timeline),
            decisions,
        }
    }
}

/// MIR does not say which passes it has been through, but the wait pass leaves no soft wait, and
/// few waits to add.
fn is_finished(timeline: &Timeline, decisions: &[Decision]) -> bool {
    let function = timeline.function();
    let waits = decisions.iter().filter(|each| matches!(each.effect, Some(Effect::Counts(_))));
    let inserted = waits.clone().filter(|each| each.is_inserted()).count();
    function.is_assembly()
        || (2 * inserted < waits.count()
            && !function.instructions.iter().any(|it| it.is(Trait::Soft)))
}

fn rows(timeline: &Timeline) -> Vec<Row> {
    let (function, draft) = (timeline.function(), timeline.draft());
    let mut rows = Vec::with_capacity(timeline.rows.len());
    for block in function.block_ids() {
        let mut state = timeline.merged_before(timeline.rows.label(block));
        let mut known = enum_map::EnumMap::<isa::Counter, (u32, u32, bool)>::default();
        for row in timeline.rows.span(block).map(RowId) {
            timeline.advance(&mut state, row);
            let mut counters = Vec::new();
            for (name, bracket) in &state.board.brackets {
                let now = (bracket.lower, bracket.upper, bracket.is_out_of_order());
                let before = std::mem::replace(&mut known[name], now);
                counters.extend((now != before).then(|| counter(timeline, &state, name, before.1)));
            }
            let id = timeline.rows[row].instruction();
            let text = match id {
                None => function.block_name(block),
                Some(id) if draft.is_removed(id) => tidied(&shown_text(draft, id)),
                Some(id) => tidied(&draft.text(id)),
            };
            let kind = id.map_or(Kind::Label, |id| kind(&draft[id]));
            let changed = id.filter(|id| Status::of(draft, *id) == Status::Changed);
            let written = changed.map(|id| tidied(&shown_text(draft, id)));
            let line = timeline.rows[row].origin(draft).line;
            let opcode =
                id.filter(|id| kind == Kind::Instruction && !draft[*id].is(Trait::Unknown));
            let opcode = opcode.map_or("", |id| draft[id].opcode.name).into();
            rows.push(Row { line, kind, text, opcode, written, counters });
        }
    }
    rows
}

fn kind(instruction: &Instruction) -> Kind {
    match instruction {
        each if hazards::is_wait_or_fix(each) => Kind::Fix,
        each if each.is(Trait::Meta | Trait::Bundle) => Kind::Meta,
        _ => Kind::Instruction,
    }
}

/// With the operations whose scores are above `known`.
fn counter(timeline: &Timeline, state: &State, name: isa::Counter, known: u32) -> Counter {
    let bracket = &state.board.brackets[name];
    let pending =
        state.queue(name).into_iter().filter(|each| each.score > known).map(|each| Pending {
            score: each.score,
            row: each.producer.map(|id| timeline.rows.of(id).0),
            holds: each.registers.iter().join(" "),
        });
    Counter {
        name: name.name(&timeline.function().target).into(),
        lower: bracket.lower,
        upper: bracket.upper,
        out_of_order: bracket.is_out_of_order(),
        pending: pending.collect(),
    }
}

fn decision(timeline: &Timeline, explanation: Explanation) -> Decision {
    let (function, draft, id) = (timeline.function(), timeline.draft(), explanation.id);
    let row = |id: InstrId| timeline.rows.of(id).0;
    let written = || {
        let original = &function.instructions[id.index()];
        effect(original, function.listing.text_of(original.origin), &function.target)
    };
    let reasons = explanation.reasons.into_iter().map(|reason| Reason {
        rule: reason.rule.into(),
        producer: reason.producer.map(row),
        consumer: reason.consumer.map(row),
        register: reason.register.map(|register| register.to_string()),
        message: reason.message,
    });
    Decision {
        row: row(id),
        effect: (explanation.status != Status::Removed)
            .then(|| effect(&draft[id], &explanation.text, &function.target)),
        edit: match explanation.status {
            Status::Present => None,
            Status::Inserted => Some(Edit::Inserted),
            Status::Changed | Status::Removed => Some(Edit::Was(written())),
        },
        verdict: explanation.verdict.name().into(),
        cure: explanation.cure.iter().map(|text| tidied(text)).collect(),
        why: explanation.sentences.join(" "),
        reasons: reasons.collect(),
    }
}

fn effect(instruction: &Instruction, text: &str, target: &Target) -> Effect {
    let counts = instruction.built_in_wait(target).effective(target);
    if let Some(depctr) = instruction.depctr() {
        Effect::Other(syntax::spell(Synthetic::depctr(depctr), Syntax::Assembly, target))
    } else if instruction.is(Trait::Nop) {
        Effect::WaitStates(instruction.wait_states())
    } else if instruction.wait(target).is_some() || !counts.is_empty() {
        let named = counts.iter().map(|(each, count)| (each.name(target).into(), count));
        Effect::Counts(named.collect())
    } else {
        Effect::Other(tidied(text))
    }
}
