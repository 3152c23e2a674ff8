//! `check`'s report as text. Repeats of a rule are grouped, and a count by rule comes last, so that
//! thousands of warnings cannot hide one error.

use std::fmt;

use itertools::Itertools;

use super::findings::{CheckReport, FindingReport};
use crate::engine::Severity;
use crate::explain::text::printable;
use crate::explain::words::{counted, listed};
use crate::model::lds::Sharing;

/// How many more warnings or notes of a rule are given by their place. Errors all are.
const MOST_PLACES: usize = 10;

impl CheckReport {
    /// A ranked report, with this many findings of each rule and severity in full.
    pub fn text(&self, shown_in_full: usize) -> impl fmt::Display {
        fmt::from_fn(move |out| {
            let groups = self.groups();
            for group in &groups {
                let (shown, repeats) = group.split_at(group.len().min(shown_in_full));
                shown.iter().try_for_each(|finding| match &*finding.rendered {
                    "" => writeln!(out, "{}\n", finding.short()),
                    rendered => writeln!(out, "{rendered}\n"),
                })?;
                places(out, repeats)?;
            }
            self.gone(out, shown_in_full.max(MOST_PLACES))?;
            // The gravest last, where the eye is when a long report has scrolled by.
            if self.findings.len() > 1 {
                let width =
                    groups.iter().map(|group| group.len().to_string().len()).max().unwrap_or(0);
                for group in
                    groups.iter().sorted_by_key(|group| (group[0].severity, group.len())).rev()
                {
                    let (severity, rule) = (group[0].severity.name(), group[0].rule);
                    writeln!(out, "{:width$} {severity:7} {rule}", group.len())?;
                }
            }
            if self.instructions > 0 {
                writeln!(out, "{}", self.summary())?;
            }
            Ok(())
        })
    }

    /// As compilers print them, for editors and logs.
    pub fn short(&self) -> impl fmt::Display {
        fmt::from_fn(|out| self.findings.iter().try_for_each(|it| writeln!(out, "{}", it.short())))
    }

    fn gone(&self, out: &mut fmt::Formatter<'_>, most: usize) -> fmt::Result {
        let Some(gone) = self.baseline.as_ref().map(|it| &it.gone).filter(|it| !it.is_empty())
        else {
            return Ok(());
        };
        writeln!(out, "Gone since the baseline:")?;
        for it in gone.iter().take(most) {
            writeln!(
                out,
                "  {}",
                printable(&format!(
                    "{}:{} in {}: {} {}",
                    it.file, it.line, it.function, it.severity, it.rule
                ))
            )?;
        }
        if gone.len() > most {
            writeln!(out, "  and {} more; --ungrouped shows each", gone.len() - most)?;
        }
        writeln!(out)
    }

    /// The findings of each severity and rule, in the order of the most urgent of each.
    fn groups(&self) -> Vec<Vec<&FindingReport>> {
        let findings = self.findings.iter().enumerate();
        let groups = findings.into_group_map_by(|(_, finding)| (finding.severity, finding.rule));
        let ranked = groups.into_values().sorted_by_key(|group| group[0].0);
        ranked.map(|group| group.into_iter().map(|(_, finding)| finding).collect()).collect()
    }

    pub fn summary(&self) -> String {
        let counts = [Severity::Error, Severity::Warning, Severity::Note]
            .map(|it| (self.count(it), it.name()));
        let found =
            listed(counts.iter().filter(|it| it.0 > 0).map(|(count, noun)| counted(count, noun)));
        let mut parts = vec![format!(
            "{} in {}",
            match self.hidden + self.baseline.as_ref().map_or(0, |it| it.accepted) {
                _ if !found.is_empty() => &found,
                0 => "no findings",
                _ => "nothing to show",
            },
            counted(self.instructions, "instruction")
        )];
        parts.extend((self.hidden > 0).then(|| format!("{} less grave, and hidden", self.hidden)));
        parts.extend(
            self.baseline
                .as_ref()
                .map(|it| format!("{} in the baseline, {} gone", it.accepted, it.gone.len())),
        );
        let sharing = self.functions.iter().map(|it| it.lds).filter(|it| *it != Sharing::Unused);
        let verdicts = sharing.sorted().dedup_with_count().map(|(count, verdict)| match verdict {
            Sharing::Race => format!("{count} with a race"),
            _ => format!("{count} {}", verdict.name()),
        });
        parts.extend(
            Some(listed(verdicts)).filter(|it| !it.is_empty()).map(|it| format!("LDS: {it}")),
        );
        if !self.passed_over.is_empty() {
            let files = counted(self.passed_over.len(), "file");
            parts.push(format!("passed over {files} (hidden, or not GPU code)"));
        }
        if self.has_blind_spots() {
            parts.push("some of the code could not be judged".into());
        }
        parts.join("; ")
    }
}

impl FindingReport {
    fn short(&self) -> String {
        let Self { file, line, column, message, rule, .. } = self;
        let text = format!("{file}:{line}:{column}: {}: {message} [{rule}]", self.severity.name());
        printable(&text.replace('\n', " ")).into()
    }
}

/// The repeats that are not shown in full, as a line for each file.
fn places(out: &mut fmt::Formatter<'_>, repeats: &[&FindingReport]) -> fmt::Result {
    let Some(first) = repeats.first() else { return Ok(()) };
    let more = counted(repeats.len(), &format!("more {}", first.severity.name()));
    writeln!(out, "{more} of {}:", first.rule)?;
    let most = if first.severity == Severity::Error { usize::MAX } else { MOST_PLACES };
    let listed = repeats.iter().take(most).sorted_by_key(|it| (&it.file, &it.function, it.line));
    for ((file, function), findings) in &listed.chunk_by(|it| (&it.file, &it.function)) {
        let lines = findings.map(|finding| finding.line).join(", ");
        writeln!(out, "  {}", printable(&format!("{file}:{lines} in {function}")))?;
    }
    if repeats.len() > most {
        writeln!(out, "  and {} more; --ungrouped shows each", repeats.len() - most)?;
    }
    writeln!(out)
}
