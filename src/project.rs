//! `waitscope.toml`: what a folder of kernels would otherwise need as flags.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use glob::{MatchOptions, Pattern};
use itertools::Itertools;
use serde::Deserialize;
use toml::Spanned;

use crate::explain::{Level, Levels, rule_description};
use crate::flow::Attributes;
use crate::ir::TextEncoding;
use crate::isa::Target;
use crate::load::{self, Options, Problem};

pub(crate) const FILE_NAME: &str = "waitscope.toml";
const VERSION: u32 = 1;

/// The whole file, or one of its `[[files]]`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Section {
    version: Option<u32>,
    glob: Option<Spanned<String>>,
    target: Option<Spanned<String>>,
    #[serde(default)]
    defsym: BTreeMap<String, i64>,
    #[serde(default)]
    include: Vec<PathBuf>,
    workgroup: Option<Spanned<Sides>>,
    #[serde(default)]
    rules: BTreeMap<Spanned<String>, Level>,
    #[serde(default)]
    files: Vec<Spanned<Section>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected one to three numbers, such as 256 or [16, 16]")]
enum Sides {
    One(u32),
    Several(Vec<u32>),
}

/// What the nearest `waitscope.toml` says of one file.
#[derive(Debug, Default)]
pub(crate) struct Project {
    target: Option<String>,
    symbols: BTreeMap<String, i64>,
    include_folders: Vec<PathBuf>,
    workgroup: Option<[u32; 3]>,
    pub levels: Levels,
}

/// A fault in the settings, at this byte.
struct Fault(usize, String);

impl Fault {
    fn of<T>(value: &Spanned<T>, message: impl ToString) -> Self {
        Self(value.span().start, message.to_string())
    }
}

impl Project {
    /// `file` need not exist.
    pub fn of(file: &Path) -> Result<Self> {
        let file =
            without_parent_steps(&std::path::absolute(file).context(file.display().to_string())?);
        let Some(root) = file.ancestors().skip(1).find(|it| it.join(FILE_NAME).is_file()) else {
            return Ok(Self::default());
        };
        let path = root.join(FILE_NAME);
        let read = || load::read_all(std::fs::File::open(&path)?);
        let text = TextEncoding::decode(read().context(path.display().to_string())?).0;
        // A later format may have keys that are unknown here, and its number is the better thing to report.
        let version =
            text.parse::<toml::Table>().ok().and_then(|it| it.get("version")?.as_integer());
        if let Some(version) = version.filter(|it| *it != i64::from(VERSION)) {
            bail!(
                "{} has format version {version}, and this waitscope reads version {VERSION}",
                path.display()
            );
        }
        Self::parse(&text, root, file.strip_prefix(root)?).map_err(|Fault(at, message)| {
            let place = &text[text.floor_char_boundary(at)..];
            anyhow!("{}:{}", path.display(), Problem::in_text(&text, place, message))
        })
    }

    /// Every section is checked, whether or not it is for `file`.
    fn parse(text: &str, root: &Path, file: &Path) -> Result<Self, Fault> {
        let whole: Section = toml::from_str(text).map_err(|error| {
            Fault(error.span().unwrap_or_default().start, error.message().into())
        })?;
        if let Some(glob) = &whole.glob {
            return Err(Fault::of(glob, "`glob` belongs under `[[files]]`"));
        }
        let mut project = Self::default();
        project.take(&whole, root)?;
        for part in &whole.files {
            let section = part.get_ref();
            if section.version.is_some() || !section.files.is_empty() {
                return Err(Fault::of(part, "`version` and `files` belong at the top"));
            }
            let pattern = section
                .glob
                .as_ref()
                .ok_or_else(|| Fault::of(part, "`[[files]]` needs a `glob`"))?;
            let glob =
                Pattern::new(pattern.get_ref().trim_start_matches("./").trim_end_matches('/'));
            let glob = glob.map_err(|error| Fault::of(pattern, error.msg))?;
            if glob.as_str().contains('{') {
                return Err(Fault::of(
                    pattern,
                    "a glob has no braces; give each pattern its own `[[files]]`",
                ));
            }
            let by_folder = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
            match file
                .ancestors()
                .any(|it| it != Path::new("") && glob.matches_path_with(it, by_folder))
            {
                true => project.take(section, root)?,
                false => Self::default().take(section, root)?,
            }
        }
        Ok(project)
    }

    fn take(&mut self, section: &Section, root: &Path) -> Result<(), Fault> {
        if let Some(target) = &section.target {
            Target::parse(target.get_ref()).map_err(|error| Fault::of(target, error))?;
            self.target = Some(target.get_ref().clone());
        }
        if let Some(sides) = &section.workgroup {
            let size = Attributes::workgroup_of(match sides.get_ref() {
                Sides::One(side) => std::slice::from_ref(side),
                Sides::Several(sides) => sides,
            });
            self.workgroup = Some(size.map_err(|error| Fault::of(sides, error))?);
        }
        for (rule, level) in &section.rules {
            rule_description(rule.get_ref())
                .ok_or_else(|| Fault::of(rule, format!("no rule is called `{rule}`")))?;
            self.levels.set(rule.get_ref(), *level);
        }
        self.symbols.extend(section.defsym.clone());
        self.include_folders.splice(..0, section.include.iter().map(|it| root.join(it)));
        Ok(())
    }

    /// `given` overrules it.
    pub fn under(&self, given: Options) -> Options {
        let is_given = |name: &str| {
            given.definitions.iter().any(|it| it.split('=').next().map(str::trim) == Some(name))
        };
        let own = self.symbols.iter().filter(|(name, _)| !is_given(name));
        let own = own.map(|(name, value)| format!("{name}={value}")).collect_vec();
        Options {
            target: given.target.or(self.target.clone()),
            workgroup: given.workgroup.or(self.workgroup),
            definitions: [own, given.definitions].concat(),
            include_folders: [given.include_folders, self.include_folders.clone()].concat(),
            ..given
        }
    }
}

/// Or `../other/kernel.s` would get the settings of the working folder.
fn without_parent_steps(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut whole, part| {
        match part {
            Component::ParentDir => _ = whole.pop(),
            _ => whole.push(part),
        }
        whole
    })
}
