//! The source keeps to the layers of docs/architecture.md, and no files import in a circle.

mod imports;

use std::path::Path;

use imports::{Crate, Import, Names};
use itertools::Itertools;
use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;

/// A layer imports from the rows above its own, and not from those beside it.
const LAYERS: &[&[&str]] = &[
    &["isa", "parallel"],
    &["ir"],
    &["syntax"],
    &["flow"],
    &["values"],
    &["load", "model"],
    &["compilers"],
    &["engine"],
    &["rewrite", "explain", "timeline"],
    &["report", "trace", "lesson"],
    &["diff", "input", "project"],
    &["workspace"],
    &["ui"],
    &["system"],
    &["terminal", "web", "lsp"],
    &["cli", "api"],
];

/// The layers that may reach the world. The others get it through a `Host`, or do without.
const WORLD: &[(&str, &[&str])] = &[
    ("crossterm", &["terminal", "cli"]),
    ("ratatui", &["ui", "terminal", "web", "cli"]),
    ("clap", &["cli"]),
    ("std::thread", &["load", "system", "terminal", "cli"]),
    ("std::time::Instant", &["load", "system", "terminal", "cli"]),
    ("std::time::SystemTime", &["system", "terminal", "cli"]),
    ("std::panic", &["system", "terminal", "cli"]),
    ("std::fs", &["load", "input", "project", "system", "terminal", "cli", "api"]),
    ("std::env", &["load", "system", "terminal", "cli"]),
    ("std::process", &["load", "system", "terminal", "cli"]),
];

fn against_the_layers(source: &Crate) -> Vec<String> {
    let row = |layer: &str| LAYERS.iter().position(|row| row.contains(&layer));
    let mut faults = Vec::new();
    for file in source.files().filter(|file| !file.is_empty()) {
        let (name, layer) = (file.join("/"), file[0].as_str());
        faults.extend(row(layer).is_none().then(|| format!("{name} is in no layer")));
        for import in source.imports(file) {
            match import {
                Import::Own { file, item } => {
                    let other = file.first().map_or("", String::as_str);
                    if other != layer && row(other).is_none_or(|other| Some(other) >= row(layer)) {
                        faults.push(format!("{name} imports {item} from {}", file.join("/")));
                    }
                }
                Import::Outside(path) => {
                    let is_under =
                        |root: &str| format!("{path}::").starts_with(&format!("{root}::"));
                    if WORLD.iter().any(|(root, layers)| is_under(root) && !layers.contains(&layer))
                    {
                        faults.push(format!("{name} uses {path}"));
                    }
                }
            }
        }
    }
    faults
}

/// Each circle, as the imports that keep it closed.
fn circles(source: &Crate) -> Vec<String> {
    let mut graph = DiGraphMap::<&Names, Vec<String>>::new();
    for file in source.files() {
        let own = source.imports(file).into_iter().filter_map(|import| match import {
            Import::Own { file, item } => Some((source.files().find(|each| **each == file)?, item)),
            Import::Outside(_) => None,
        });
        for (other, items) in own.into_group_map().into_iter().sorted() {
            graph.add_edge(file, other, items);
        }
    }
    let describe = |circle: Vec<&Names>| {
        let inside =
            graph.all_edges().filter(|(from, to, _)| circle.contains(from) && circle.contains(to));
        inside
            .map(|(from, to, items)| {
                format!("{} -> {}: {}", from.join("/"), to.join("/"), items.join(", "))
            })
            .join("\n")
    };
    tarjan_scc(&graph).into_iter().filter(|files| files.len() > 1).map(describe).collect()
}

#[test]
fn each_layer_imports_only_from_those_above() {
    let faults = against_the_layers(&Crate::read(Path::new("src")));
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn no_files_import_in_a_circle() {
    let circles = circles(&Crate::read(Path::new("src")));
    assert!(circles.is_empty(), "\n{}", circles.join("\n\n"));
}

#[test]
fn both_faults_are_found_however_they_are_spelt() {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in [
        ("lib.rs", "mod ir; mod isa; mod ui;"),
        ("isa.rs", "fn f() { format!(\"{}\", crate::ir::Low); } #[cfg(test)] use crate::ui::App;"),
        ("ir/mod.rs", "mod a; mod b; pub use self::{a::Low, b::High as Other};"),
        ("ir/a.rs", "use super::Other; pub struct Low;"),
        ("ir/b.rs", "use super::a; pub struct High(a::Low);"),
        ("ui/mod.rs", "mod keys; pub struct App; impl App { fn run(&self) { self.press() } }"),
        (
            "ui/keys.rs",
            "use super::App; use std::time; impl App { fn press(&self) { time::Instant::now(); } }",
        ),
    ] {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let source = Crate::read(folder.path());
    assert_eq!(
        against_the_layers(&source),
        ["isa imports Low from ir/a", "ui/keys uses std::time::Instant::now"]
    );
    assert_eq!(
        circles(&source),
        ["ir/a -> ir/b: High\nir/b -> ir/a: Low", "ui -> ui/keys: press()\nui/keys -> ui: App"]
    );
}
