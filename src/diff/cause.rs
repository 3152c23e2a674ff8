//! What kind of change a difference is, and what in the two versions accounts for it.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::align::wording;
use super::{Kind, NAMES, Place};
use crate::explain::words::counted;
use crate::trace::{self, Function};

type Places = [Option<Place>; 2];

pub(super) struct Context<'a> {
    functions: &'a [Function; 2],
    policies: [&'a str; 2],
    /// For each side, from its instructions to the other's.
    counterparts: [FxHashMap<usize, usize>; 2],
    /// For each side, from an operation to the first wait that is for it.
    first_waits: [FxHashMap<usize, usize>; 2],
}

impl<'a> Context<'a> {
    pub fn new(
        functions: &'a [Function; 2],
        policies: [&'a str; 2],
        mut forward: FxHashMap<usize, usize>,
    ) -> Self {
        // What the scheduler has moved is out of line, but may still be the only one of its text.
        let mut back: FxHashMap<_, _> = forward.iter().map(|(a, b)| (*b, *a)).collect();
        let [a, b] = [(0, &forward), (1, &back)].map(|(side, matched)| {
            let loose = (0..functions[side].rows.len()).filter(|row| !matched.contains_key(row));
            loose.into_group_map_by(|row| wording(&functions[side], *row))
        });
        for (text, rows) in &a {
            if let ([a], Some([b])) = (&rows[..], b.get(text).map(Vec::as_slice)) {
                forward.insert(*a, *b);
                back.insert(*b, *a);
            }
        }
        let first_waits = functions.each_ref().map(|function| {
            let waits = function.decisions.iter().rev();
            waits
                .flat_map(|wait| {
                    wait.reasons.iter().filter_map(|it| Some((it.producer?, wait.row)))
                })
                .collect()
        });
        Self { functions, policies, counterparts: [forward, back], first_waits }
    }

    /// Joins a pause that only A has to the one of B that it has become: the one before the same
    /// instruction, or else an equal one for the same operation, which has then moved.
    pub fn reunited(&self, mut all: Vec<(usize, Places)>) -> Vec<(usize, Places, bool)> {
        let is_lone = |places: &Places, side: usize| {
            places[side].as_ref().is_some_and(Place::pauses)
                && !places[1 - side].as_ref().is_some_and(Place::pauses)
        };
        let mut moved = vec![false; all.len()];
        for by_producer in [false, true] {
            let key = |places: &Places, side: usize| {
                let place = places[side].as_ref().filter(|_| is_lone(places, side))?;
                match by_producer {
                    true => Some((place.producer(&self.functions[side])?, place.pause.to_string())),
                    false => Some((place.instruction(), String::new())),
                }
            };
            let mut in_b: FxHashMap<_, _> =
                (0..all.len()).rev().filter_map(|at| Some((key(&all[at].1, 1)?, at))).collect();
            for at in 0..all.len() {
                let partner = key(&all[at].1, 0).and_then(|(row, pause)| {
                    in_b.remove(&(*self.counterparts[0].get(&row)?, pause))
                });
                if let Some(partner) = partner {
                    let [_, theirs] = std::mem::take(&mut all[partner].1);
                    (all[at].1[1], moved[at]) = (theirs, by_producer);
                }
            }
        }
        let all = all.into_iter().zip(moved).map(|((line, places), moved)| (line, places, moved));
        all.filter(|(_, places, _)| places.iter().any(Option::is_some)).collect()
    }

    /// `None` if the two pause alike.
    pub fn kind(&self, places: &Places) -> Option<Kind> {
        let nothing = Place { rows: 0..0, pause: <_>::default(), result: <_>::default() };
        let [a, b] = places.each_ref().map(|place| place.as_ref().unwrap_or(&nothing));
        if a.is_like(b) {
            return None;
        }
        let (a, b) = if a.pause == b.pause { (&a.result, &b.result) } else { (&a.pause, &b.pause) };
        Some(match (a.covers(b), b.covers(a)) {
            _ if a.is_empty() => Kind::Added,
            _ if b.is_empty() => Kind::Removed,
            (false, true) => Kind::Stricter,
            (true, false) => Kind::Weaker,
            _ => Kind::Changed,
        })
    }

    pub fn cause(&self, kind: Kind, places: &Places) -> String {
        let present = || (0..2).filter_map(|side| Some((side, places[side].as_ref()?)));
        // What both files lack alike accounts for no difference between them.
        let written =
            places.iter().map(|it| it.as_ref().map(|it| it.pause.clone()).unwrap_or_default());
        let is_written_alike = written.dedup().count() == 1;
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
            sentences.extend(
                match present().filter(|(_, place)| place.pauses()).collect_vec()[..] {
                    [(_, a), (_, b)] => self.in_both(a, b),
                    [(side, place)] => self.in_one(side, place, places[1 - side].is_some()),
                    _ => None,
                },
            );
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
        let Some(own) = producer.counters.iter().find(|each| !each.pending.is_empty()) else {
            return Some(counted(rows.count() as u32, "instruction"));
        };
        let is_issue = |each: &trace::Counter| each.name == own.name && !each.pending.is_empty();
        let issues = rows.clone().filter(|row| row.counters.iter().any(is_issue)).count();
        Some(format!("{} ({issues} on {})", counted(rows.count() as u32, "instruction"), own.name))
    }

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
