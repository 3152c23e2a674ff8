//! A diff as text and as JSON.

use std::fmt;

use anstyle::Style;
use itertools::Itertools;
use serde::{Serialize, Serializer};

use super::{Change, Diff, Kind, NAMES, Pair, Place};
use crate::explain::words::counted;
use crate::flow::demangled;
use crate::report::{paragraph, printable};
use crate::trace::Function;

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&format!("{self:?}").to_lowercase())
    }
}

impl Place {
    /// The line of its first wait, or else of its instruction.
    pub fn line(&self, function: &Function) -> u32 {
        let first = self.decisions(function).next().map_or(self.instruction(), |each| each.row);
        function.rows[first].line
    }

    /// What its side says of each of its waits.
    pub fn why(&self, function: &Function) -> String {
        self.decisions(function).map(|each| &each.why).unique().join(" ")
    }
}

impl Change {
    /// As in `vmcnt(2) → vmcnt(0)`.
    pub fn summary(&self) -> String {
        let show = |pause: fn(&Place) -> &super::Pause| {
            self.places.each_ref().map(|it| it.as_ref().map(pause).cloned().unwrap_or_default())
        };
        let [a, b] =
            Some(show(|it| &it.pause)).filter(|[a, b]| a != b).unwrap_or(show(|it| &it.result));
        if a == b { a.to_string() } else { format!("{a} → {b}") }
    }
}

impl Pair {
    pub fn name(&self) -> String {
        self.functions.iter().map(|each| demangled(&each.name)).dedup().join(" / ")
    }
}

impl Diff {
    pub fn summary(&self) -> String {
        let kinds = self.pairs.iter().flat_map(|pair| &pair.changes).counts_by(|each| each.kind);
        let same = counted(self.same() as u32, "place");
        match kinds.iter().sorted().map(|(kind, count)| format!("{count} {kind}")).join(", ") {
            _ if self.pairs.is_empty() => "the two have no function in common".into(),
            none if none.is_empty() => format!("no wait or NOP differs; {same} the same"),
            kinds => format!("{kinds}; {same} the same"),
        }
    }

    fn same(&self) -> usize {
        self.pairs.iter().map(|pair| pair.same).sum()
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bold = Style::new().bold();
        writeln!(out, "A  {}\nB  {}\n", printable(&self.names[0]), printable(&self.names[1]))?;
        for pair in self.pairs.iter().filter(|pair| !pair.changes.is_empty()) {
            writeln!(out, "{bold}{}{bold:#}\n", printable(&pair.name()))?;
            for change in &pair.changes {
                writeln!(out, "{:>8} {bold}{}{bold:#}", change.kind, printable(&change.summary()))?;
                if !change.cause.is_empty() {
                    paragraph(out, &change.cause)?;
                }
                for ((name, function), place) in
                    NAMES.iter().zip(&pair.functions).zip(&change.places)
                {
                    let Some(place) = place else { continue };
                    let label = format!("{name}:{}", place.line(function));
                    writeln!(
                        out,
                        "{label:>8} before {}",
                        printable(function.written(place.instruction()))
                    )?;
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
                let place = |side: usize| {
                    Some(PlaceReport::of(change.places[side].as_ref()?, &pair.functions[side]))
                };
                ChangeReport {
                    function: pair.name(),
                    kind: change.kind,
                    message: &change.cause,
                    a: place(0),
                    b: place(1),
                }
            })
        });
        let [only_in_a, only_in_b] = self
            .unpaired
            .each_ref()
            .map(|names| names.iter().map(|it| demangled(it).into()).collect());
        let [a, b] = &self.names;
        Report { a, b, same: self.same(), changes: changes.collect(), only_in_a, only_in_b }
            .serialize(out)
    }
}
