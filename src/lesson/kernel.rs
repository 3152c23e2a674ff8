//! The code of a page.

use anyhow::{Result, anyhow, bail};
use itertools::Itertools;

use crate::engine::Settings;
use crate::flow::Function;
use crate::load::{self, Options};

/// Assembly for one target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Kernel {
    pub code: String,
    pub target: String,
    pub workgroup: Option<u32>,
}

impl Kernel {
    pub fn options(&self) -> Options {
        let workgroup = self.workgroup.map(|size| [size, 1, 1]);
        Options { target: Some(self.target.clone()), workgroup, ..Options::default() }
    }

    pub(super) fn with(&self, code: String) -> Self {
        Self { code, ..self.clone() }
    }

    pub(super) fn load(&self) -> Result<Function> {
        let loaded = load::from_bytes("code", self.code.as_bytes(), &self.options())?;
        if let Some(problem) = loaded.problems.first() {
            bail!("{problem}");
        }
        let function = loaded.program.functions.into_iter().exactly_one();
        function.map_err(|_| anyhow!("the code must be one function"))
    }
}

/// No pass runs, so that the learner sees their own code fail and not the engine's repair of it.
pub(crate) fn settings() -> Settings {
    Settings { passes: enumset::EnumSet::empty(), all_paths: true, ..Settings::default() }
}
