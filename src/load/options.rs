//! What the user says about an input, which overrules what the input says about itself.

use std::path::PathBuf;

use itertools::Itertools;

use super::{Error, Loaded};
use crate::flow::{Attributes, TripCounts, demangled};
use crate::isa::{Feature, Target, WaveSize};

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    /// A target ID, such as `gfx90a:xnack+`.
    pub target: Option<String>,
    pub wave: Option<WaveSize>,
    /// As in llc's `-mattr`: `+name` or `-name`.
    pub features: Vec<String>,
    /// Load only the functions of this name, mangled or not.
    pub function: Option<String>,
    /// Of a log, the dumps that belong to this pass.
    pub dump: Option<String>,
    /// Where `.include` looks after the working folder, and before the including file's.
    pub include_folders: Vec<PathBuf>,
    /// Symbols, each as `NAME=VALUE`.
    pub definitions: Vec<String>,
    /// Take the text that macros, repeats and includes expand to as if it were the file.
    pub expand: bool,
    pub trips: TripCounts,
    /// The size of the workgroup.
    pub workgroup: Option<[u32; 3]>,
    /// All the bytes of LDS that it has.
    pub lds: Option<u32>,
}

impl Options {
    /// The target of a function whose file states this target ID and these features.
    pub fn settle_target<'a>(
        &self,
        stated_id: Option<&str>,
        stated_features: impl IntoIterator<Item = &'a str>,
    ) -> Result<Target, Error> {
        let id = self.target.as_deref().or(stated_id).ok_or(Error::NoTarget(Vec::new()))?;
        let mut target = Target::parse(id)?;
        let stated = stated_id.and_then(|id| Target::parse(id).ok());
        if let Some(stated) = stated.filter(|stated| stated.processor == target.processor) {
            target = stated;
        }
        for entry in stated_features {
            // Another LLVM version has other features, and no rule of ours can depend on those.
            let _ = target.apply_feature(entry);
        }
        if let Some(id) = &self.target {
            target.apply_id_settings(id)?;
        }
        for entry in &self.features {
            target.apply_feature(entry)?;
        }
        if let Some(wave) = self.wave {
            target.set_wave(wave)?;
        }
        Ok(target)
    }

    /// What a function states, with what the user has said in its place.
    pub(super) fn overruling(&self, mut attributes: Attributes) -> Attributes {
        let size = self.workgroup.map(|size| (Attributes::WORKGROUP.into(), size.iter().join(",")));
        attributes.stated.extend(size);
        attributes
            .stated
            .extend(self.lds.map(|bytes| (Attributes::GIVEN_LDS.into(), bytes.to_string())));
        Attributes { trips: self.trips.clone(), ..attributes }
    }

    /// For reading a disassembly again as text, which does not say these itself.
    pub fn pinned_to(self, target: &Target) -> Self {
        Self { target: Some(target.to_string()), wave: Some(target.wave), ..self }
    }

    /// The notice for a target that differs from the file's.
    pub(super) fn contradiction(&self, stated_id: Option<&str>) -> Option<String> {
        let (given, stated) = (self.target.as_deref()?, stated_id?);
        (!runs(given, stated))
            .then(|| format!("the file is for {stated}, but is read as {given}, as --target or waitscope.toml says"))
    }

    /// Those of a container's target IDs that are wanted. A lone one always is.
    pub(super) fn choose_targets<'a>(
        &self,
        present: impl Iterator<Item = &'a str>,
    ) -> Result<Vec<&'a str>, Error> {
        let present = present.unique().collect_vec();
        let Some(given) = self.target.as_deref().filter(|_| present.len() > 1) else {
            return Ok(present);
        };
        Target::parse(given)?;
        let mut fitting = present.iter().copied().filter(|id| runs(given, id)).collect_vec();
        // As in ROCm's loader, a processor's own code comes before generic code.
        if fitting.iter().any(|id| !id.contains("generic")) {
            fitting.retain(|id| !id.contains("generic"));
        }
        match fitting {
            none if none.is_empty() => {
                Err(Error::OtherTargets(given.into(), present.into_iter().map_into().collect()))
            }
            chosen => Ok(chosen),
        }
    }

    /// `gemm` also stands for `void ns::gemm<float>(float*)`.
    pub fn wants(&self, function: &str) -> bool {
        let Some(wanted) = self.function.as_deref().filter(|wanted| *wanted != function) else {
            return true;
        };
        // Demangling is slow, and leaves the name proper as it is.
        let proper =
            wanted.split(['<', '(']).next().and_then(|name| name.rsplit([' ', ':']).next());
        if !function.contains(proper.unwrap_or_default()) {
            return false;
        }
        let readable = demangled(function).replace("(anonymous namespace)::", "");
        let ends_name =
            |at: usize| readable[at..].chars().next().is_none_or(|it| "<(".contains(it));
        let name_end = readable.find(['<', '(']).unwrap_or(readable.len());
        readable.match_indices(wanted).any(|(at, _)| {
            at < name_end
                && (at == 0 || readable[..at].ends_with([' ', ':']))
                && ends_name(at + wanted.len())
        }) || demangled(function) == wanted
    }

    /// Turns a load that yielded no function into the error that says why.
    pub fn require_functions<F>(&self, loaded: Loaded<F>) -> Result<Loaded<F>, Error> {
        if !loaded.program.functions.is_empty() {
            return Ok(loaded);
        }
        Err(loaded.problems.into_iter().next().map_or_else(|| self.nothing_found(), Error::from))
    }

    pub(super) fn nothing_found(&self) -> Error {
        self.function.clone().map_or(Error::NoCode, Error::NoSuchFunction)
    }
}

/// Whether the first target ID runs code for the second, which it does not if they set XNACK
/// differently.
fn runs(first: &str, second: &str) -> bool {
    let both_set_xnack = first.contains("xnack") && second.contains("xnack");
    Target::parse(first).ok().zip(Target::parse(second).ok()).is_some_and(|(a, b)| {
        (a.processor == b.processor || a.processor.generic == Some(b.processor.name))
            && (!both_set_xnack || a.has(Feature::Xnack) == b.has(Feature::Xnack))
    })
}
