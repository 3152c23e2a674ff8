//! An earlier report, whose findings are accepted.

use std::cmp::Reverse;

use anyhow::{Context, Result};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::ir::file_name;

/// As much of a finding as tells it from others.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Known {
    pub file: String,
    pub function: String,
    pub target: String,
    pub line: u32,
    pub severity: String,
    pub rule: String,
    pub message: String,
    /// Reports of the first release have none.
    #[serde(default)]
    pub fingerprint: Option<String>,
}

#[derive(Deserialize)]
struct Checked {
    file: String,
}

#[derive(Deserialize)]
struct Stored {
    findings: Vec<Known>,
    #[serde(default)]
    functions: Vec<Checked>,
}

pub(crate) struct Baseline {
    findings: Vec<Known>,
    files: Vec<String>,
    fingerprints: FxHashSet<String>,
}

/// How a report stands to a baseline.
pub(super) struct Comparison {
    /// For each of its findings.
    pub is_accepted: Vec<bool>,
    /// The baseline's findings that the files which were checked no longer have.
    pub gone: Vec<Known>,
}

impl Baseline {
    pub fn parse(text: &str) -> Result<Self> {
        let Stored { findings, functions } =
            serde_json::from_str(text).context("this is no report of `check --format json`")?;
        let files = functions.iter().map(|it| &it.file).chain(findings.iter().map(|it| &it.file));
        let files = files.unique().cloned().collect();
        let fingerprints = findings.iter().filter_map(|it| it.fingerprint.clone()).collect();
        Ok(Self { findings, files, fingerprints })
    }

    /// Whether it is in any of its files.
    pub(super) fn may_accept(&self, fingerprint: &str) -> bool {
        self.fingerprints.contains(fingerprint)
    }

    pub(super) fn compare<'a>(
        &self,
        files: impl Iterator<Item = &'a str>,
        findings: &[Known],
    ) -> Comparison {
        let counterparts = self.counterparts(files);
        let checked: FxHashSet<&str> = counterparts.values().copied().collect();
        let mut left =
            self.findings.iter().map(|it| checked.contains(&*it.file).then_some(it)).collect_vec();
        let mut is_accepted = vec![false; findings.len()];
        // Without a fingerprint all that can be done is to count, taking the same line first.
        let kind =
            |it: &Known| format!("{} {} {} {}", it.function, it.target, it.rule, it.severity);
        for (has_fingerprint, by_line) in [(true, false), (false, true), (false, false)] {
            let key = |it: &Known| match has_fingerprint {
                true => (it.fingerprint.clone().unwrap_or_default(), None),
                false => (kind(it), by_line.then_some(it.line)),
            };
            let open = left.iter().enumerate().filter_map(|(at, known)| {
                let known = known.filter(|it| it.fingerprint.is_some() == has_fingerprint)?;
                Some(((&*known.file, key(known)), at))
            });
            let mut open = open.into_group_map();
            for (finding, is_accepted) in
                findings.iter().zip(&mut is_accepted).filter(|(_, it)| !**it)
            {
                let same = counterparts
                    .get(&*finding.file)
                    .and_then(|file| open.get_mut(&(*file, key(finding)))?.pop());
                *is_accepted = same.and_then(|at| left[at].take()).is_some();
            }
        }
        Comparison { is_accepted, gone: left.into_iter().flatten().cloned().collect() }
    }

    /// Its own file for each of these. It may have been made in another folder or on another system,
    /// so the paths that end most alike are paired, each once.
    fn counterparts<'a>(&self, files: impl Iterator<Item = &'a str>) -> FxHashMap<&'a str, &str> {
        let own = self.files.iter().map(String::as_str).into_group_map_by(|it| file_name(it));
        let pairs = files.unique().flat_map(|file| {
            own.get(file_name(file)).into_iter().flatten().map(move |it| (file, *it))
        });
        let (mut paired, mut taken) = (FxHashMap::default(), FxHashSet::default());
        for (file, own) in pairs.sorted_by_cached_key(|(file, own)| Reverse(likeness(file, own))) {
            if !paired.contains_key(file) && taken.insert(own) {
                paired.insert(file, own);
            }
        }
        paired
    }
}

/// How many of their last parts are the same, and whether those are all.
fn likeness(first: &str, second: &str) -> (usize, bool) {
    let [first, second] = [first, second]
        .map(|path| path.rsplit(['/', '\\']).filter(|it| !matches!(*it, "" | ".")).collect_vec());
    (first.iter().zip(&second).take_while(|(a, b)| a == b).count(), first == second)
}
