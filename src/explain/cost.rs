//! What a wait costs, and what would make it cheaper.

use super::phrases::Phrases;
use super::words::{capitalised, counted};
use crate::engine::advice::Remedy;
use crate::flow::InstrId;
use crate::model::stalls::{Estimate, LoopCost, Time, TripSource};

/// To the nearest cycle.
pub(crate) fn whole(cycles: f64) -> u64 {
    cycles.round() as u64
}

/// `12%`, or `<1%` for a part that is small but there.
pub(crate) fn share(part: f64, total: f64) -> String {
    match 100.0 * part / total.max(1.0) {
        percent if percent > 0.0 && percent < 1.0 => "<1%".into(),
        percent => format!("{percent:.0}%"),
    }
}

/// `an estimated 500 → 450 cycles (-10.0%)`.
pub(crate) fn change([old, new]: [u64; 2]) -> String {
    let part = 100.0 * (new as f64 - old as f64) / old.max(1) as f64;
    match old == new {
        true => format!("an estimated {} in both", counted(old, "cycle")),
        false => format!("an estimated {old} → {new} cycles ({part:+.1}%)"),
    }
}

/// The first sentence about a whole function.
pub(crate) fn summary(total: Time, waves: u32) -> String {
    let company = match waves {
        ..=1 => "alone on its SIMD".into(),
        _ => format!("sharing its SIMD with {}", counted(waves - 1, "other")),
    };
    format!("One wave, {company}, takes {}.", time(total))
}

/// `an estimated 5120 cycles, 61% of them stalled`.
pub(crate) fn time(Time { cycles, waiting }: Time) -> String {
    let all = counted(whole(cycles), "cycle");
    format!("an estimated {all}, {} of them stalled", share(waiting, cycles))
}

/// `16 trips (assumed), each taking …`.
pub(crate) fn trips(cost: &LoopCost) -> String {
    let source = match cost.source {
        TripSource::Given => "as given",
        TripSource::Measured => "measured",
        TripSource::Known => "by the code",
        TripSource::Assumed => "assumed",
    };
    let trips = counted(cost.trips, "trip");
    match cost.each_trip.cycles > 0.0 {
        true => format!("{trips} ({source}), each taking {}", time(cost.each_trip)),
        false => format!("{trips} ({source}), but lies on no path that the estimate takes"),
    }
}

impl Remedy {
    /// Stable: scripts use it.
    pub fn name(self) -> &'static str {
        match self {
            Self::EarlierLoad { .. } => "earlier-load",
            Self::LaterUse { .. } => "later-use",
            Self::OtherRegister { .. } => "reused-register",
            Self::ScalarLoad { .. } => "scalar-load",
            Self::GlobalAccesses => "flat-access",
            Self::Flush { .. } => "first-trip",
            Self::SeparateLds { .. } => "lds-dma-alias",
            Self::FillNop { .. } => "fill-nop",
        }
    }
}

pub(super) fn sentences(say: &Phrases<'_>, id: InstrId, estimate: &Estimate) -> Vec<String> {
    let (cost, total) = (estimate[id], estimate.total().cycles);
    let measured = say.draft.function.measured(id);
    let measured = measured.map(|each| match each.hits {
        0 => "Measured: no traced wave came here.".into(),
        hits => {
            let (stall, runs) = (counted(whole(each.each_hit()), "cycle"), counted(hits, "run"));
            format!("Measured: a wave stalls here for {stall} each time, on average over {runs}.")
        }
    });
    let estimated = (cost.cycles > 0.0).then(|| {
        let all = counted(whole(cost.cycles), "cycle");
        let runs = match whole(cost.runs) {
            ..=1 => String::new(),
            runs => format!(" in {runs} runs"),
        };
        let cause = cost.cause.map(|id| format!(", waiting for {}", say.operation(id)));
        let (part, cause) = (share(cost.cycles, total), cause.unwrap_or_default());
        format!("Estimate: a wave loses {all} here{runs}{cause}. That is {part} of its time.")
    });
    measured.into_iter().chain(estimated).collect()
}

pub(super) fn advice(say: &Phrases<'_>, remedy: Remedy) -> String {
    match remedy {
        Remedy::EarlierLoad { load, before } => format!(
            "Issue {} before {}; nothing in between depends on it. In the source, load the \
             value sooner, or one trip ahead. It then holds its registers for longer.",
            say.operation(load),
            say.line(before)
        ),
        Remedy::LaterUse { user, after } => format!(
            "Move {} to after {}, so that the work in between runs while it waits.",
            say.named(user),
            say.line(after)
        ),
        Remedy::OtherRegister { load, writer, register } => format!(
            "{} overwrites {register} while {} is still loading it. Give it another \
             register. In the source, load only what is used, or ease the register limit.",
            capitalised(&say.located(writer)),
            say.operation(load)
        ),
        Remedy::ScalarLoad { read } => format!(
            "This waits for every LDS read, where only {} is needed. LLVM does that while a scalar load is in flight. \
             In the source, read arguments and constants before the LDS accesses, outside any \
             loop; or use --policy tight.",
            say.operation(read)
        ),
        Remedy::GlobalAccesses => {
            "A flat access may go to LDS or to global memory, so a wait for it has \
             to wait for everything. If this function's pointers are global, say so: \
             `__global`, address space 1, or a pointer straight from a kernel argument."
                .into()
        }
        Remedy::Flush { header, load } => format!(
            "Only the first trip needs this wait, for {}; later trips wait for the loop's own \
             accesses instead. Wait before {}. In the source, use the value once before the \
             loop.",
            say.operation(load),
            say.draft.function.block_name(header)
        ),
        Remedy::SeparateLds { copy, access } => format!(
            "{} waits in case it touches what {} writes. If it never does, keep the two in \
             separate LDS arrays or behind `__restrict` pointers, so that LLVM can tell.",
            capitalised(&say.located(access)),
            say.operation(copy)
        ),
        Remedy::FillNop { filler } => format!(
            "{} depends on nothing in between, and could stand in place of a wait state here.",
            capitalised(&say.named(filler))
        ),
    }
}
