//! Every rule by name, and the page that documents them.

use super::REMARK_RULES;
use crate::analysis::WaitRule;
use crate::analysis::hazards::Rule;

/// The name and the description of every rule.
pub(crate) fn rules() -> impl Iterator<Item = (&'static str, &'static str)> {
    let waits = WaitRule::all().map(|rule| (rule.text().name.as_str(), rule.text().why.as_str()));
    let hazards = Rule::all().iter().map(|rule| (rule.name.as_str(), rule.why.as_str()));
    waits.chain(hazards).chain(REMARK_RULES)
}

pub(crate) fn rule_description(name: &str) -> Option<&'static str> {
    rules().find(|(known, _)| *known == name).map(|(_, description)| description)
}
