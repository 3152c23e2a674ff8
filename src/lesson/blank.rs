//! The numbers that a page leaves open, each written as `?`.

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::kernel::{Kernel, settings};
use crate::engine;
use crate::flow::Function;
use crate::isa::{Counter, Trait};

const BLANK: char = '?';

#[derive(Clone, Debug)]
pub(crate) struct Blank {
    pub line: u32,
    /// The instruction, with its `?`.
    pub text: String,
    /// The number that waits the most, which is what the hidden line holds meanwhile.
    pub safest: u32,
    pub answer: u32,
    pub(super) most: u32,
}

/// Each answer is the number that waits the least and still gives no finding, once the earlier
/// blanks have theirs.
pub(super) fn blanks(posed: &Kernel) -> Result<Vec<Blank>> {
    let places = posed.code.lines().zip(1..).flat_map(|(text, line)| {
        let text = text.split(';').next().unwrap_or(text).trim();
        text.matches(BLANK).map(move |_| (text, line))
    });
    let places = places.collect_vec();
    ensure!(!places.is_empty(), "the code needs a `?`");
    let ranges: Vec<_> =
        (0..places.len()).map(|at| range(posed, places.len(), at, places[at].1)).try_collect()?;
    let mut numbers = ranges.iter().map(|all| all[0]).collect_vec();
    let solve = |(at, (text, line)): (usize, (&str, u32))| {
        let all = &ranges[at];
        let working = all.partition_point(|number| {
            numbers[at] = *number;
            filled(posed, &numbers).load().is_ok_and(is_sound)
        });
        ensure!(working > 0, "the code fails whatever number the `?` on line {line} is");
        ensure!(working < all.len(), "the code works whatever number the `?` on line {line} is");
        numbers[at] = all[working - 1];
        Ok(Blank {
            line,
            text: text.into(),
            safest: all[0],
            answer: numbers[at],
            most: all[0].max(all[all.len() - 1]),
        })
    };
    places.into_iter().enumerate().map(solve).collect()
}

/// The numbers that one of so many blanks can hold, from the one that waits the most.
fn range(posed: &Kernel, count: usize, at: usize, line: u32) -> Result<Vec<u32>> {
    let with = |number: u32| {
        let function =
            filled(posed, &(0..count).map(|each| number * u32::from(each == at)).collect_vec())
                .load()?;
        let own = function.instructions.iter().find(|each| each.origin.line == line).cloned();
        anyhow::Ok((own.context("the `?` is in no instruction")?, function.target))
    };
    let ((zero, target), (one, _)) = (with(0)?, with(1)?);
    let [low, high] = [&zero, &one].map(|each| each.built_in_wait(&target));
    Ok(match Counter::all().find(|each| low.get(*each) != high.get(*each)) {
        Some(counter) => (0..=counter.limit(&target)).collect(),
        None if zero.is(Trait::Nop) => (0..target.longest_nop()).rev().collect(),
        None => bail!("the `?` must be the count of a wait or of an `s_nop`"),
    })
}

fn is_sound(function: Function) -> bool {
    let findings = engine::analyse(&function, settings()).findings;
    findings.iter().all(|each| matches!(each.cause, engine::Cause::Excess))
}

/// With these numbers in its blanks, in their order.
pub(super) fn filled(posed: &Kernel, numbers: &[u32]) -> Kernel {
    let mut numbers = numbers.iter();
    let mut fill = |line: &str| {
        let (code, comment) = line.split_at(line.find(';').unwrap_or(line.len()));
        let mut spelt = |it: char| {
            (it == BLANK).then(|| numbers.next()).flatten().map_or(it.into(), u32::to_string)
        };
        code.chars().map(&mut spelt).collect::<String>() + comment
    };
    posed.with(posed.code.split_inclusive('\n').map(&mut fill).collect())
}
