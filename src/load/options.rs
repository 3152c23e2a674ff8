//! What the user says about an input, which overrules what the input says about itself.

use super::{Error, Loaded};
use crate::isa::{Target, WaveSize};

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    /// A target ID, such as `gfx90a:xnack+`.
    pub target: Option<String>,
    pub wave: Option<WaveSize>,
    /// As in llc's `-mattr`: `+name` or `-name`.
    pub features: Vec<String>,
    /// Load only the function of this name.
    pub function: Option<String>,
}

impl Options {
    /// The target of a function whose file states this target ID and these features.
    pub fn settle_target<'a>(
        &self,
        stated_id: Option<&str>,
        stated_features: impl IntoIterator<Item = &'a str>,
    ) -> Result<Target, Error> {
        let id = self.target.as_deref().or(stated_id).ok_or(Error::NoTarget)?;
        let mut target = Target::parse(id)?;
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

    pub fn wants(&self, function: &str) -> bool {
        self.function.as_deref().is_none_or(|wanted| wanted == function)
    }

    /// Turns a load that yielded no function into the error that says why.
    pub(super) fn require_functions(&self, loaded: Loaded) -> Result<Loaded, Error> {
        if !loaded.program.functions.is_empty() {
            return Ok(loaded);
        }
        Err(match (loaded.problems.into_iter().next(), &self.function) {
            (Some(problem), _) => problem.into(),
            (None, Some(name)) => Error::NoSuchFunction(name.clone()),
            (None, None) => Error::NoCode,
        })
    }
}
