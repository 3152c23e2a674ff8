//! What in the two versions accounts for a difference.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::align::Counterparts;
use super::place::{Kind, NAMES, Place, Places, own_pauses};
use crate::explain::words::counted;
use crate::trace::{self, Function};

pub(super) struct Causes<'a> {
    functions: &'a [Function; 2],
    policies: [&'a str; 2],
    counterparts: Counterparts,
    /// For each side, from an operation to the first wait that is for it.
    first_waits: [FxHashMap<usize, usize>; 2],
}

impl<'a> Causes<'a> {
    pub fn new(functions: &'a [Function; 2], policies: [&'a str; 2], rows: Counterparts) -> Self {
        let first_waits = functions.each_ref().map(|function| {
            let waits = function.decisions.iter().rev();
            let reasons = waits.flat_map(|wait| wait.reasons.iter().map(|it| (it, wait.row)));
            reasons.filter_map(|(reason, wait)| Some((reason.producer?, wait))).collect()
        });
        Self { functions, policies, counterparts: rows, first_waits }
    }

    pub fn of(&self, kind: Kind, places: &Places) -> String {
        let present = || (0..2).filter_map(|side| Some((side, places[side].as_ref()?)));
        // What both files lack alike accounts for no difference between them.
        let is_written_alike = own_pauses(places).iter().all_equal();
        let shortfalls = present()
            .filter(|_| !is_written_alike)
            .filter_map(|(side, place)| self.shortfall(side, place));
        let excesses = present().filter_map(|(side, place)| {
            let verdicts = place.decisions(&self.functions[side]).filter(|it| it.effect.is_some());
            let verdict = verdicts.map(|each| each.verdict.as_str()).find(|verdict| {
                kind != Kind::Moved && matches!(*verdict, "strict" | "idle" | "padding")
            })?;
            Some(format!("{} waits more than it needs to ({verdict}).", NAMES[side]))
        });
        let mut sentences = shortfalls.chain(excesses).collect_vec();
        if sentences.is_empty() {
            let waiting = present().filter(|(_, place)| place.pauses()).collect_vec();
            sentences.extend(match waiting[..] {
                [(_, a), (_, b)] => self.in_both(a, b),
                [(side, place)] => self.in_one(side, place, places[1 - side].is_some()),
                _ => None,
            });
        }
        let targets = self.functions.each_ref().map(|each| each.target.as_str());
        for (what, [a, b]) in [("policies", self.policies), ("targets", targets)] {
            sentences.extend((a != b).then(|| format!("The {what} differ: {a} and {b}.")));
        }
        sentences.join(" ")
    }

    fn shortfall(&self, side: usize, place: &Place) -> Option<String> {
        let (name, function) = (NAMES[side], &self.functions[side]);
        match place.decisions(function).find(|each| !each.cure.is_empty()) {
            Some(weak) => Some(format!(
                "{name}'s `{}` is too-weak; the cure is `{}`.",
                function.written(weak.row),
                weak.cure.join("; ")
            )),
            None if place.pause.covers(&place.result) => None,
            None => Some(format!(
                "{name}'s file falls short here: the passes would make it {}.",
                place.result
            )),
        }
    }

    /// Of a place where both sides wait.
    fn in_both(&self, a: &Place, b: &Place) -> Option<String> {
        let (first, second) = (a.producer(&self.functions[0])?, b.producer(&self.functions[1])?);
        if self.counterparts[0].get(&first) != Some(&second) {
            let (first, second) = (self.quoted(0, first), self.quoted(1, second));
            return Some(format!("A waits for {first}, and B for {second}."));
        }
        let mut sentence =
            format!("Both wait for the same instruction, in B {}.", self.quoted(1, second));
        if let (Some(a), Some(b)) = (self.between(0, first, a), self.between(1, second, b))
            && a != b
        {
            sentence += &format!(" A has {a} after it, and B {b}.");
        }
        Some(sentence)
    }

    /// What lies between a producer and its wait, if the code runs straight from one to the other.
    fn between(&self, side: usize, producer: usize, place: &Place) -> Option<String> {
        let rows = self.functions[side].rows.get(producer..place.rows.start)?;
        let (producer, rows) = rows.split_first()?;
        if rows.iter().any(|row| row.kind == trace::Kind::Label) {
            return None;
        }
        let rows = rows.iter().filter(|row| row.kind == trace::Kind::Instruction);
        let count = counted(rows.clone().count(), "instruction");
        let Some(own) = producer.counters.iter().find(|each| !each.pending.is_empty()) else {
            return Some(count);
        };
        let is_issue = |each: &trace::Counter| each.name == own.name && !each.pending.is_empty();
        let issues = rows.filter(|row| row.counters.iter().any(is_issue)).count();
        Some(format!("{count} ({issues} on {})", own.name))
    }

    /// Of a place where only `side` waits.
    fn in_one(&self, side: usize, place: &Place, has_counterpart: bool) -> Option<String> {
        let (other, function) = (NAMES[1 - side], &self.functions[1 - side]);
        if !has_counterpart && !self.counterparts[side].contains_key(&place.instruction()) {
            return Some(format!("{other} has no such instruction here."));
        }
        let producer = place.producer(&self.functions[side])?;
        let reason = format!("{} waits for {}", NAMES[side], self.quoted(side, producer));
        let Some(theirs) = self.counterparts[side].get(&producer) else {
            return Some(format!("{reason}, which {other} does not have there."));
        };
        Some(match self.first_waits[1 - side].get(theirs) {
            Some(wait) => {
                format!("{reason}; {other} does so at line {}.", function.rows[*wait].line)
            }
            None => format!("{reason}; {other} has no wait that is for it."),
        })
    }

    fn quoted(&self, side: usize, row: usize) -> String {
        let function = &self.functions[side];
        let text = function.written(row).split(" :: ").next().unwrap_or_default();
        format!("line {} (`{text}`)", function.rows[row].line)
    }
}
