//! Between the options that a trace stores and those that the loader and the passes take.

use anyhow::{Result, anyhow};
use enumset::EnumSet;

use super::Options;
use crate::engine::{Pass, Policy, Settings};
use crate::flow::Attributes;
use crate::isa::WaveSize;
use crate::load;

impl Options {
    pub fn of(input: &load::Options, settings: Settings) -> Self {
        Self {
            policy: settings.policy.to_string(),
            target: input.target.clone(),
            wave: input.wave.map(WaveSize::lanes),
            features: input.features.clone(),
            function: input.function.clone(),
            dump: input.dump.clone(),
            // An expanded text begins with its definitions.
            defsym: if input.expand { Vec::new() } else { input.definitions.clone() },
            skipped_passes: (!settings.passes).iter().map(|pass| pass.name().into()).collect(),
            workgroup: input.workgroup,
            all_paths: settings.all_paths,
            unoptimised: settings.unoptimised,
            force_zero: settings.force_zero,
            expert_scheduling: settings.expert_scheduling,
        }
    }

    /// How to read the trace's code, where `given` does not say otherwise.
    pub fn under(&self, given: &load::Options) -> load::Options {
        let is_recorded = |wave: &WaveSize| Some(wave.lanes()) == self.wave;
        let wave = [WaveSize::Wave32, WaveSize::Wave64].into_iter().find(is_recorded);
        load::Options {
            target: given.target.clone().or_else(|| self.target.clone()),
            wave: given.wave.or(wave),
            features: [&self.features[..], &given.features].concat(),
            function: given.function.clone().or_else(|| self.function.clone()),
            dump: given.dump.clone().or_else(|| self.dump.clone()),
            definitions: [&self.defsym[..], &given.definitions].concat(),
            workgroup: given
                .workgroup
                .or(self.workgroup.filter(|it| Attributes::can_be_workgroup(*it))),
            ..given.clone()
        }
    }

    pub fn settings(&self) -> Result<Settings> {
        let unknown = |kind, name| anyhow!("there is no {kind} called `{name}`");
        let skipped = self.skipped_passes.iter().map(|name| {
            let pass = Pass::ALL.into_iter().find(|pass| pass.name() == name);
            pass.ok_or_else(|| unknown("pass", name))
        });
        Ok(Settings {
            policy: Policy::named(&self.policy).ok_or_else(|| unknown("policy", &self.policy))?,
            passes: !skipped.collect::<Result<EnumSet<_>>>()?,
            all_paths: self.all_paths,
            unoptimised: self.unoptimised,
            force_zero: self.force_zero,
            expert_scheduling: self.expert_scheduling,
            ..Settings::default()
        })
    }

    /// For a command that takes only the code from a trace, if that could surprise.
    pub fn notice(&self) -> Option<String> {
        (!self.settings().is_ok_and(|settings| settings == Settings::default())).then(|| {
            format!(
                "this trace has settings of its own (policy {}), which only replay and diff use",
                self.policy
            )
        })
    }
}
