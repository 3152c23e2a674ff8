//! What each source file takes from the others, and from outside the crate.
//!
//! A name counts for the file that defines it, however many re-exports lie between. So does a
//! method that a type calls on itself, since one `impl` in two files needs no import to be a circle.
//! Code under `#[cfg(test)]` is left out: a test of any layer may start from text.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

/// A module or an item, by the names that lead to it.
pub type Names = Vec<String>;

#[derive(Default)]
struct Source {
    /// The path behind each name that a `use` brings in.
    imported: BTreeMap<String, Names>,
    mentioned: Vec<Names>,
    /// Types with the methods that this file gives them, and with those it calls on `self`.
    methods: Vec<(String, String)>,
    own_calls: Vec<(String, String)>,
}

pub struct Crate(BTreeMap<Names, Source>);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Import {
    Own { file: Names, item: String },
    Outside(String),
}

impl Crate {
    pub fn read(folder: &Path) -> Self {
        let (mut files, mut due) = (BTreeMap::new(), vec![Names::new()]);
        while let Some(module) = due.pop() {
            let stem = folder.join(module.join("/"));
            let text = [stem.join("lib.rs"), stem.join("mod.rs"), stem.with_extension("rs")]
                .iter()
                .find_map(|path| fs::read_to_string(path).ok())
                .expect("each module has a file");
            let (mut source, mut children) = (Source::default(), Vec::new());
            source.scan(text.parse().expect("the source is Rust"), None, &mut children);
            due.extend(children.into_iter().map(|child| [&module[..], &[child]].concat()));
            files.insert(module, source);
        }
        Self(files)
    }

    pub fn files(&self) -> impl Iterator<Item = &Names> {
        self.0.keys()
    }

    pub fn imports(&self, file: &Names) -> BTreeSet<Import> {
        let source = &self.0[file];
        let named = source.mentioned.iter().filter_map(|path| self.resolve(file, path));
        let called = source.own_calls.iter().flat_map(|call| {
            let owner = |file| self.resolve(file, std::slice::from_ref(&call.0));
            (self.0.iter())
                .filter(move |(other, each)| {
                    each.methods.contains(call) && owner(other) == owner(file)
                })
                .map(|(other, _)| Import::Own {
                    file: other.clone(),
                    item: format!("{}()", call.1),
                })
        });
        let is_itself =
            |import: &Import| matches!(import, Import::Own { file: other, .. } if other == file);
        named.chain(called).filter(|import| !is_itself(import)).collect()
    }

    /// `None` for a module as such: what is taken from it is mentioned where it is used.
    fn resolve(&self, module: &Names, path: &[String]) -> Option<Import> {
        let (first, rest) = path.split_first()?;
        let child = [module, &path[..1]].concat();
        match first.as_str() {
            "crate" => self.resolve(&Names::new(), rest),
            "self" => self.resolve(module, rest),
            "super" => self.resolve(&module[..module.len() - 1].to_vec(), rest),
            _ if self.0.contains_key(&child) => self.resolve(&child, rest),
            _ => match self.0[module].imported.get(first).filter(|full| full[0] != *first) {
                Some(full) => self.resolve(module, &[full, rest].concat()),
                None if !rest.is_empty() && first.starts_with(char::is_lowercase) => {
                    Some(Import::Outside(path.join("::")))
                }
                None => Some(Import::Own { file: module.clone(), item: first.clone() }),
            },
        }
    }
}

impl Source {
    fn scan(&mut self, stream: TokenStream, owner: Option<&str>, children: &mut Names) {
        let tokens: Vec<_> = stream.into_iter().collect();
        let words: Names = tokens.iter().map(word).collect();
        let end = |from: usize, ends: &[&str]| {
            (from..words.len()).find(|at| ends.contains(&&*words[*at])).unwrap_or(words.len())
        };
        let mut at = 0;
        while at < tokens.len() {
            let ahead: Vec<&str> = words[at..].iter().take(4).map(String::as_str).collect();
            match (&ahead[..], &tokens[at], owner) {
                (["#", "[test]", ..], ..) => at = end(at, &[";", "{}"]),
                (["mod", name, ";", ..], ..) => children.push(name.to_string()),
                (["use", next, ..], ..) if *next != "<" => {
                    let last = end(at, &[";"]);
                    self.import(&tokens[at + 1..last], Names::new());
                    at = last;
                }
                (["impl", ..], _, None)
                    if at == 0 || [";", "{}", "[]"].contains(&&*words[at - 1]) =>
                {
                    let body = end(at, &["{}"]);
                    if let Some(TokenTree::Group(group)) = tokens.get(body) {
                        let header = &words[at + 1..body];
                        self.scan(tokens[at + 1..body].iter().cloned().collect(), None, children);
                        self.scan(group.stream(), Some(&implemented(header)), children);
                    }
                    at = body;
                }
                (["fn", name, ..], _, Some(owner)) => {
                    self.methods.push((owner.into(), name.to_string()))
                }
                (["self", ".", name, "()"] | ["Self", ":", ":", name], _, Some(owner)) => {
                    self.own_calls.push((owner.into(), name.to_string()));
                }
                ([_, ":", ":", ..], TokenTree::Ident(_), _) => {
                    let mut path = vec![words[at].clone()];
                    while words[at + 1..].starts_with(&[":".into(), ":".into()]) {
                        let Some(TokenTree::Ident(next)) = tokens.get(at + 3) else { break };
                        path.push(next.to_string());
                        at += 3;
                    }
                    self.mentioned.push(path);
                }
                (_, TokenTree::Group(group), _) => self.scan(group.stream(), owner, children),
                _ => {}
            }
            at += 1;
        }
    }

    fn import(&mut self, tree: &[TokenTree], mut path: Names) {
        let mut alias = None;
        for (at, token) in tree.iter().enumerate() {
            match token {
                TokenTree::Group(group) => {
                    let inner: Vec<_> = group.stream().into_iter().collect();
                    let branches = inner.split(|token| word(token) == ",");
                    for branch in branches.filter(|branch| !branch.is_empty()) {
                        self.import(branch, path.clone());
                    }
                    return;
                }
                _ if word(token) == "as" => {
                    alias = tree.get(at + 1).map(word);
                    break;
                }
                _ if word(token) == ":" || (word(token) == "self" && !path.is_empty()) => {}
                _ => path.push(word(token)),
            }
        }
        self.imported.extend(alias.or(path.last().cloned()).map(|name| (name, path.clone())));
        self.mentioned.push(path);
    }
}

fn word(token: &TokenTree) -> String {
    let is_for_tests = |group: &Group| {
        let text = group.stream().to_string().replace(' ', "");
        text == "cfg(test)" || text == "cfg(any(test,fuzzing))"
    };
    match token {
        TokenTree::Group(group) => match group.delimiter() {
            Delimiter::Brace => "{}".into(),
            Delimiter::Bracket if is_for_tests(group) => "[test]".into(),
            Delimiter::Bracket => "[]".into(),
            _ => "()".into(),
        },
        _ => token.to_string(),
    }
}

/// The type of `impl<T> Trait<U> for Type<T> where …`: the last name outside angle brackets.
fn implemented(header: &[String]) -> String {
    let mut depth = 0;
    let outside = header.iter().take_while(|word| *word != "where").filter(|word| {
        depth += i32::from(*word == "<") - i32::from(*word == ">");
        depth == 0 && word.starts_with(char::is_uppercase)
    });
    outside.last().cloned().unwrap_or_default()
}
