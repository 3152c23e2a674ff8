//! Which section each statement goes into. A source may leave a section and come back to it, so
//! the order of its text need not be the order of its code.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::load::assembly::outline::Outline;
use crate::syntax::Fault;
use crate::syntax::assembly::cursor::Cursor;

/// The directives that are themselves the name of a section.
const NAMED: [&str; 10] = [
    ".text",
    ".data",
    ".rodata",
    ".bss",
    ".tdata",
    ".tbss",
    ".hsatext",
    ".hsadata_global_agent",
    ".hsadata_global_program",
    ".hsarodata_readonly_agent",
];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Place {
    section: usize,
    subsection: i64,
}

pub(super) struct Sections {
    /// By their names, and by the group or number that tells namesakes apart.
    indexes: FxHashMap<(String, String), usize>,
    /// For each section, whether it is executable or has had an instruction.
    is_code: Vec<bool>,
    /// Those for debuggers, which are large and have no bearing on the code.
    debug: FxHashSet<usize>,
    current: Place,
    previous: Option<Place>,
    pushed: Vec<(Place, Option<Place>)>,
    /// Each change of place, with the first statement that it holds for.
    changes: Vec<(u32, Place)>,
}

impl Default for Sections {
    fn default() -> Self {
        Self {
            indexes: FxHashMap::from_iter([((".text".into(), String::new()), 0)]),
            is_code: vec![true],
            debug: FxHashSet::default(),
            current: Place::default(),
            previous: None,
            pushed: Vec::new(),
            changes: vec![(0, Place::default())],
        }
    }
}

impl Sections {
    pub fn in_code(&self) -> bool {
        self.is_code[self.current.section]
    }

    pub fn in_debug_information(&self) -> bool {
        self.debug.contains(&self.current.section)
    }

    pub fn note_instruction(&mut self) {
        self.is_code[self.current.section] = true;
    }

    pub fn is_switch(directive: &str) -> bool {
        NAMED.contains(&directive)
            || matches!(
                directive,
                ".section" | ".pushsection" | ".popsection" | ".previous" | ".subsection"
            )
    }

    /// Carries out a directive of which [`Self::is_switch`] holds.
    pub fn switch<'a>(
        &mut self,
        directive: &str,
        mut rest: Cursor<'a>,
        outline: &Outline,
    ) -> Result<(), Fault<'a>> {
        let subsection = |mut rest: Cursor<'a>| match rest.is_at_end() {
            true => Ok(0),
            false => outline.scope().number(&mut rest),
        };
        let lone = |partner| (rest.rest(), format!("this `{directive}` follows no `{partner}`"));
        let left = Some(self.current);
        (self.current, self.previous) = match directive {
            ".popsection" => self.pushed.pop().ok_or_else(|| lone(".pushsection"))?,
            ".previous" => (self.previous.ok_or_else(|| lone(".section"))?, left),
            ".subsection" => (Place { subsection: subsection(rest)?, ..self.current }, left),
            ".section" | ".pushsection" => {
                let name = match rest.quoted().unwrap_or_else(|| rest.up_to_comma()) {
                    "" => return Err(rest.expected("the name of a section")),
                    name => name,
                };
                rest.eat(b',');
                let mut number = 0;
                if directive == ".pushsection" {
                    self.pushed.push((self.current, self.previous));
                    if !matches!(rest.peek(), Some(b'"' | b'#')) {
                        number = subsection(Cursor::new(rest.up_to_comma()))?;
                        rest.eat(b',');
                    }
                }
                (Place { section: self.section(name, rest), subsection: number }, left)
            }
            name => {
                let section = self.section(name, Cursor::new(""));
                (Place { section, subsection: subsection(rest)? }, left)
            }
        };
        self.changes.push((outline.position(), self.current));
        Ok(())
    }

    /// `attributes` are the like of `"ax",@progbits,unique,1` or `#alloc,#execinstr`.
    fn section(&mut self, name: &str, mut attributes: Cursor<'_>) -> usize {
        let flags = attributes.quoted();
        let is_executable = name == ".hsatext"
            || name.split('.').take(2).eq(["", "text"])
            || flags.map_or(attributes.rest().contains("#execinstr"), |it| it.contains('x'));
        let identity = flags.map(|_| attributes.rest().split(',').skip(2).map(str::trim).join(","));
        let next = self.is_code.len();
        let key = (name.into(), identity.unwrap_or_default());
        let index = *self.indexes.entry(key).or_insert(next);
        self.is_code.resize(self.indexes.len(), false);
        self.is_code[index] |= is_executable;
        self.debug.extend(name.starts_with(".debug").then_some(index));
        index
    }

    /// Brings each section's statements together, in the order of their addresses.
    pub fn arrange(self, outline: &mut Outline) {
        let changes = self.changes.into_iter().chain([(outline.position(), self.current)]);
        let runs = changes.tuple_windows().map(|((start, place), (end, _))| (place, start..end));
        let mut runs: Vec<(Place, Range<u32>)> = runs.filter(|(_, run)| !run.is_empty()).collect();
        let mut ranks = FxHashMap::default();
        for (place, run) in &mut runs {
            let next = ranks.len();
            place.section = *ranks.entry(place.section).or_insert(next);
            for statement in &mut outline.statements[run.start as usize..run.end as usize] {
                statement.section = place.section as u16;
            }
        }
        let key = |(place, _): &(Place, Range<u32>)| (place.section, place.subsection);
        if !runs.is_sorted_by_key(key) {
            runs.sort_by_key(key);
            outline.reorder(runs.into_iter().flat_map(|(_, run)| run).collect());
        }
    }
}
