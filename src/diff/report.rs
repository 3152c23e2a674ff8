//! A diff as text and as JSON.

use std::fmt;

use serde::{Serialize, Serializer};

use super::pair::Pair;
use super::place::{Kind, NAMES, Place};
use super::sides::Diff;
use crate::explain::cost::change;
use crate::explain::text::{bold, paragraph, printable};
use crate::flow::demangled;
use crate::trace::Function;

impl fmt::Display for Diff {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "A  {}\nB  {}\n", printable(&self.names[0]), printable(&self.names[1]))?;
        let is_alike =
            |pair: &Pair| pair.changes.is_empty() && pair.cycles().is_none_or(|[a, b]| a == b);
        for pair in self.pairs.iter().filter(|pair| !is_alike(pair)) {
            let time = pair.cycles().map(|both| format!(": {}", change(both)));
            writeln!(out, "{}{}\n", bold(&pair.name()), time.unwrap_or_default())?;
            for change in &pair.changes {
                writeln!(out, "{:>8} {}", change.kind, bold(&change.summary()))?;
                if !change.cause.is_empty() {
                    paragraph(out, &change.cause)?;
                }
                for (side, (name, function)) in NAMES.iter().zip(&pair.functions).enumerate() {
                    let Some(place) = &change.places[side] else { continue };
                    let label = format!("{name}:{}", place.line(function));
                    let instruction = printable(function.written(place.instruction()));
                    writeln!(out, "{label:>8} before {instruction}")?;
                    if place.pauses() {
                        paragraph(out, &place.why(function))?;
                    }
                }
                writeln!(out)?;
            }
        }
        for (name, functions) in NAMES.iter().zip(&self.unpaired) {
            for function in functions {
                writeln!(out, "only in {name}: {}", printable(&demangled(function)))?;
            }
        }
        writeln!(out, "{}", self.summary())
    }
}

#[derive(Serialize)]
struct Report<'d> {
    a: &'d str,
    b: &'d str,
    same: usize,
    changes: Vec<ChangeReport<'d>>,
    only_in_a: Vec<String>,
    only_in_b: Vec<String>,
    times: Vec<TimeReport>,
}

#[derive(Serialize)]
struct TimeReport {
    function: String,
    a: Option<u64>,
    b: Option<u64>,
}

#[derive(Serialize)]
struct ChangeReport<'d> {
    function: String,
    kind: Kind,
    message: &'d str,
    a: Option<PlaceReport<'d>>,
    b: Option<PlaceReport<'d>>,
}

#[derive(Serialize)]
struct PlaceReport<'d> {
    line: u32,
    before: &'d str,
    has: Option<String>,
    after_passes: Option<String>,
    rule: Option<&'d str>,
    producer_line: Option<u32>,
    message: String,
}

impl<'d> PlaceReport<'d> {
    fn of(place: &Place, function: &'d Function) -> Self {
        let reason = place.decisions(function).find_map(|each| each.reasons.first());
        let [has, after_passes] = [&place.pause, &place.result]
            .map(|pause| (!pause.is_empty()).then(|| pause.to_string()));
        Self {
            line: place.line(function),
            before: &function.rows[place.instruction()].text,
            has,
            after_passes,
            rule: reason.map(|reason| reason.rule.as_str()),
            producer_line: place.producer(function).map(|row| function.rows[row].line),
            message: place.why(function),
        }
    }
}

impl Serialize for Diff {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let changes = self.pairs.iter().flat_map(|pair| {
            pair.changes.iter().map(|change| {
                let [a, b] = [0, 1].map(|side| {
                    Some(PlaceReport::of(change.places[side].as_ref()?, &pair.functions[side]))
                });
                ChangeReport {
                    function: pair.name(),
                    kind: change.kind,
                    message: &change.cause,
                    a,
                    b,
                }
            })
        });
        let readable = |names: &Vec<String>| names.iter().map(|it| demangled(it).into()).collect();
        let [only_in_a, only_in_b] = self.unpaired.each_ref().map(readable);
        let [a, b] = &self.names;
        let times = self.pairs.iter().map(|pair| TimeReport {
            function: pair.name(),
            a: pair.functions[0].cycles,
            b: pair.functions[1].cycles,
        });
        Report {
            a,
            b,
            same: self.same(),
            changes: changes.collect(),
            only_in_a,
            only_in_b,
            times: times.collect(),
        }
        .serialize(out)
    }
}
