//! Every rule by name, and the page that documents them.

use crate::engine;
use crate::model::WaitRule;
use crate::model::hazards::Rule;

/// The name and the description of a rule that is about no dependency.
type Remark = (&'static str, &'static str);

pub(super) const EXCESS_WAIT: Remark =
    ("excess.wait", "The wait is stricter than any register, ordering or compiler rule needs.");
pub(super) const EXCESS_NOP: Remark =
    ("excess.nop", "The NOP or hazard wait is longer than any hazard needs.");
pub(super) const UNKNOWN_INSTRUCTION: Remark = (
    "input.unknown-instruction",
    "The instruction is not in waitscope's tables, so its effects are unknown.",
);
pub(super) const NOT_FOLLOWED: Remark = (
    "input.not-followed",
    "Control goes to a place that waitscope does not follow, so what is in flight on that way is \
     not checked.",
);
pub(super) const STALE_ALLOW: Remark =
    ("input.stale-allow", "A comment allows findings on a line that has none.");
pub(super) const RACE: Remark = (
    engine::RACE,
    "Two waves of a workgroup touch the same byte of LDS, one of them writes, and no barrier lies \
     between the end of one access and the start of the other.",
);
pub(super) const UNDECIDED: Remark =
    ("lds.undecided", "Neither a race through LDS nor its absence could be shown.");
pub(super) const UNEVEN_BARRIER: Remark = (
    "barrier.some-waves-only",
    "Some waves of the workgroup come to a barrier, and the others end without it.",
);
const REMARK_RULES: [Remark; 8] = [
    RACE,
    UNDECIDED,
    UNEVEN_BARRIER,
    EXCESS_WAIT,
    EXCESS_NOP,
    UNKNOWN_INSTRUCTION,
    NOT_FOLLOWED,
    STALE_ALLOW,
];

/// The name and the description of every rule.
pub(crate) fn rules() -> impl Iterator<Item = (&'static str, &'static str)> {
    let waits = WaitRule::all().map(|rule| (rule.text().name.as_str(), rule.text().why.as_str()));
    let hazards = Rule::all().iter().map(|rule| (rule.name.as_str(), rule.why.as_str()));
    waits.chain(hazards).chain(REMARK_RULES)
}

pub(crate) fn rule_description(name: &str) -> Option<&'static str> {
    rules().find(|(known, _)| *known == name).map(|(_, description)| description)
}

/// docs/rules.md is made here, from the records, and this test fails if the file is behind.
#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::explain::hazard::in_units;
    use crate::isa::Target;
    use crate::model::evidence::{Evidence, Witness};
    use crate::model::hazards::{Authority, Cure, Distance};

    const INTRODUCTION: &str = "# Rules

Generated from `assets/rules/`; `UPDATE_EXPECT=1 cargo test catalogue` writes it again.

Every finding and every reason names one of these rules. The names are stable, and
`check --allow NAME` takes them. We tried none of them on a GPU. Each lists its sources, by kind:

| kind | meaning | a breach is |
|---|---|---|
| *manual* | one of AMD's instruction set manuals says so | an error |
| *report* | a public report shows such code failing on a chip | an error |
| *defect* | AMD describes it as a defect of the chip, outside the manuals, and Mesa's ACO avoids it too | an error |
| *compiler* | only a compiler says so | a warning |
| *shipped* | AMD's shipped and tested kernels break the rule | a warning |

A source *in part* speaks only of some chips or instructions; `assets/rules/` says which, and a
finding cites the source that applies to it.
";

    /// Runs of neighbouring processors, such as `gfx908 to gfx950`.
    fn targets(rule: &Rule) -> String {
        let numbered = Target::all().filter(|each| !each.processor.name.contains("generic"));
        let sorted =
            numbered.sorted_by_key(|each| (each.processor.name.len(), each.processor.name));
        let wave = rule.targets.wave;
        let runs = sorted.chunk_by(|target| {
            let mut sized = *target;
            wave.is_none_or(|wave| sized.set_wave(wave).is_ok()) && rule.targets.include(&sized)
        });
        let named = runs.into_iter().filter(|(applies, _)| *applies).map(|(_, run)| {
            match run.map(|target| target.processor.name).collect_vec()[..] {
                [first, .., last] => format!("{first} to {last}"),
                ref one => one.concat(),
            }
        });
        named.chain(wave.map(|wave| format!("in wave{}", wave.lanes()))).join(", ")
    }

    fn distance(rule: &Rule) -> String {
        match (&rule.distance, rule.reach().map(|reach| in_units(reach, rule))) {
            (Some(Distance::Cases(_)), Some(reach)) => format!("up to {reach}"),
            (_, reach) => reach.unwrap_or_default(),
        }
    }

    fn cure(rule: &Rule) -> String {
        match &rule.cure {
            Cure::Nop => "`s_nop`".into(),
            Cure::VNop => "`v_nop`".into(),
            Cure::Depctr(fields) => {
                fields.iter().map(|field| format!("`{}(0)`", field.name())).join(" ")
            }
            Cure::Idle => "every ALU counter at 0".into(),
            Cure::SourceWait => "`vm_vsrc(0)`".into(),
            Cure::SourceWaitAround => "`vm_vsrc(0)` on both sides".into(),
            Cure::StoreWait => "`vscnt` at 0".into(),
            Cure::ScalarNop => "`s_mov_b32 null, 0`".into(),
            Cure::MoveFirstSource => "a `v_mov_b32`".into(),
            Cure::Field(_) => "its own wait field".into(),
            Cure::Rewrite => "as described".into(),
        }
    }

    fn known(evidence: &Evidence) -> String {
        let sources = evidence.0.iter().map(|source| {
            let kind = format!("{:?}", source.by).to_lowercase();
            let scope = if source.is_general() { "" } else { ", in part" };
            format!("*{kind}{scope}:* {}", source.cite.trim_end_matches('.'))
        });
        sources.format("<br>").to_string()
    }

    fn page() -> String {
        let waits = WaitRule::all().map(WaitRule::text).map(|rule| {
            let known = known(&rule.evidence);
            format!("| `{}` | {} | {} | {known} |\n", rule.name, rule.targets, rule.why)
        });
        let hazards = Rule::all().iter().map(|rule| {
            let severity = match rule.asked_by {
                authorities if authorities.is_superset(Authority::MODEL) => "error or warning",
                authorities if authorities.contains(Authority::Hardware) => "error",
                authorities if authorities == Authority::Aco2019 => "none",
                _ => "warning",
            };
            let cells = [
                targets(rule),
                distance(rule),
                cure(rule),
                severity.into(),
                rule.why.clone(),
                known(&rule.evidence),
            ];
            format!("| `{}` | {} |\n", rule.name, cells.join(" | "))
        });
        let remarks = REMARK_RULES.iter().map(|(name, text)| format!("| `{name}` | {text} |\n"));
        format!(
            "{INTRODUCTION}\n## Counters\n\n| rule | targets | why | known from |\n|---|---|---|---|\n{}\n\
             ## Pipeline hazards\n\n\
             Where no distance is given, none is enough. The finding is the gravest that `check` gives;\n\
             rules with none act only under `--policy aco-2019`.\n\n\
             | rule | targets | distance | cure | finding | why | known from |\n|---|---|---|---|---|---|---|\n{}\n\
             ## Other findings\n\n| rule | meaning |\n|---|---|\n{}",
            waits.format(""),
            hazards.format(""),
            remarks.format(""),
        )
    }

    #[test]
    fn the_page_of_rules_is_current() {
        expect_test::expect_file!["../../docs/rules.md"].assert_eq(&page());
    }

    #[test]
    fn names_are_distinct_and_errata_cite_their_fix() {
        assert!(rules().map(|(name, _)| name).all_unique());
        let waits = WaitRule::all().map(|rule| (&rule.text().name, &rule.text().evidence));
        for (name, evidence) in
            waits.chain(Rule::all().iter().map(|rule| (&rule.name, &rule.evidence)))
        {
            let cites = |words| evidence.0.iter().any(|source| source.cite.contains(words));
            let names_fix = cites("llvm-project pull request") || cites("no fix is public");
            assert_eq!(name.starts_with("errata."), names_fix, "{name}");
            assert!(evidence.0.iter().any(|source| source.by != Witness::Shipped), "{name}");
        }
    }
}
