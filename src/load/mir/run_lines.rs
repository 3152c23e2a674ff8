//! The targets that the `RUN:` lines of one of LLVM's tests name.

use itertools::Itertools;

use crate::isa::Target;
use crate::load::Candidate;
use crate::load::metadata::architecture;

pub(super) fn candidates(text: &str) -> Vec<Candidate> {
    let header = text.lines().take_while(|line| !line.starts_with("body:"));
    let mut commands =
        header.filter_map(|line| Some(line.strip_prefix('#')?.split_once("RUN:")?.1.trim()));
    // A backslash at the end joins a line to the next.
    let commands = commands.join("\n").replace("\\\n", " ");
    commands.lines().filter_map(candidate).unique().collect()
}

fn candidate(command: &str) -> Option<Candidate> {
    let words = command.split([' ', '=', '"', '\'']).filter(|word| !word.is_empty());
    let values = |option: &'static str| {
        let pairs = words.clone().tuple_windows();
        pairs
            .filter(move |(name, _)| name.trim_start_matches('-') == option)
            .map(|(_, value)| value)
    };
    let is_llc = words.clone().any(|word| word == "llc");
    let by_triple = values("mtriple").chain(values("march")).find_map(architecture);
    let target = values("mcpu").next().or(by_triple).or(is_llc.then_some("generic"))?;
    let target = Target::parse(target).ok()?;
    let processor = values("mcpu").next().unwrap_or(target.processor.name);
    let signed = |entry: &str| {
        if entry.starts_with(['+', '-']) { entry.into() } else { format!("+{entry}") }
    };
    let features = values("mattr").flat_map(|list| list.split(',')).map(signed);
    // Those that change nothing for us would only make two candidates of one.
    let matters = |entry: &String| {
        let mut changed = target;
        changed.apply_feature(entry).is_ok() && changed != target
    };
    Some(Candidate { target: processor.into(), features: features.filter(matters).collect() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_distinct_command_is_a_candidate() {
        let text = "# RUN: llc -mcpu=gfx1100 -mattr=+real-true16 %s | FileCheck %s\n\
                    # RUN: llc -mcpu=gfx1100 -mattr=-real-true16 %s\n\
                    # RUN: llc -mcpu gfx1010 \\\n# RUN:   -mattr=-xnack,+wavefrontsize64 %s\n";
        let shown = candidates(text).iter().map(Candidate::to_string).collect_vec();
        assert_eq!(shown, ["gfx1100", "gfx1010 --features=-xnack,+wavefrontsize64"]);
    }
}
