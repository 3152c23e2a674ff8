//! docs/debugger.md has the tables that the program runs on.

use itertools::Itertools;

use crate::ui::debugger::command_line::VERBS;
use crate::ui::debugger::keys::GROUPS;

fn table(heading: &str, rows: impl Iterator<Item = (String, &'static str)>) -> String {
    let rows = rows.map(|(name, help)| format!("| {name} | {help} |\n")).join("");
    format!("| {heading} | |\n|---|---|\n{rows}")
}

#[test]
fn the_manual_lists_every_key_and_command() {
    let quoted = |keys: &str| keys.split_whitespace().map(|key| format!("`{key}`")).join(" ");
    let keys = GROUPS.iter().map(|(title, bindings)| {
        let both =
            |keys: [&str; 2]| keys.into_iter().filter(|it| !it.is_empty()).map(quoted).join(" / ");
        table(title, bindings.iter().map(|each| (both([each.keys, each.back]), each.help)))
    });
    let commands =
        table("Commands", VERBS.iter().map(|each| (format!("`:{}`", each.usage), each.help)));
    let reference = keys.chain([commands]).join("\n");
    let manual = include_str!("../../../docs/debugger.md").replace("\r\n", "\n");
    assert!(manual.ends_with(&reference), "docs/debugger.md should end with:\n{reference}");
}
