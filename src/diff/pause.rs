//! What a run of waits and NOPs does as a whole, so that its spelling makes no difference.

use std::collections::BTreeMap;
use std::fmt;

use itertools::Itertools;

use crate::explain::words::counted;
use crate::trace::Effect;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pause {
    counts: BTreeMap<String, u32>,
    wait_states: u32,
    others: Vec<String>,
}

impl<'a> FromIterator<&'a Effect> for Pause {
    fn from_iter<I: IntoIterator<Item = &'a Effect>>(effects: I) -> Self {
        let mut pause = Self::default();
        for effect in effects {
            match effect {
                Effect::Counts(counts) => {
                    for (counter, count) in counts {
                        let least = pause.counts.entry(counter.clone()).or_insert(*count);
                        *least = *count.min(least);
                    }
                }
                Effect::WaitStates(states) => {
                    pause.wait_states = pause.wait_states.saturating_add(*states);
                }
                Effect::Other(text) => pause.others.push(text.clone()),
            }
        }
        pause.others.sort();
        pause
    }
}

impl Pause {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether it does all that `other` does.
    pub fn covers(&self, other: &Self) -> bool {
        let covers = |(counter, count)| self.counts.get(counter).is_some_and(|own| own <= count);
        other.counts.iter().all(covers)
            && self.wait_states >= other.wait_states
            && other.others.iter().all(|each| self.others.contains(each))
    }
}

impl fmt::Display for Pause {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = self.counts.iter().map(|(counter, count)| format!("{counter}({count})"));
        let states = (self.wait_states > 0).then(|| counted(self.wait_states, "wait state"));
        let all = counts.chain(states).chain(self.others.iter().cloned()).join(" ");
        out.write_str(if all.is_empty() { "nothing" } else { &all })
    }
}
