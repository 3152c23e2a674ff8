//! Sentences about how waves share LDS: races, doubts, and what barriers and waits keep apart.

use itertools::Itertools;

use super::catalogue::{RACE, UNDECIDED, UNEVEN_BARRIER};
use super::passage;
pub(crate) use super::passage::nth_trip;
use super::phrases::{Phrases, Reason};
use super::words::{capitalised, counted, listed, number};
use crate::engine::Shared;
use crate::flow::{Function, InstrId, Place};
use crate::isa::Trait;
use crate::model::WaitRule;
use crate::model::lds::{
    Banks, Cure, Doubt, Early, Effect, Lds, MOST_RACES, Race, Separation, Sharing, Side, Sized,
    Uneven, Unsure, Workgroup,
};

/// A barrier's explanation names so many pairs.
const MOST_PAIRS: usize = 3;

pub(super) const SOURCE: &str = "Known from the manuals' sections on workgroups and on data dependencies, such as 4.3 and 4.4 of CDNA4's.";

const FOR_GLOBAL_MEMORY: &str = "It may still order global memory, so --relax leaves it.";

pub(crate) fn verb(effect: Effect, is_transfer: bool) -> &'static str {
    match (effect, is_transfer) {
        (Effect::Read, false) => "reads",
        (Effect::Read, true) => "copies from",
        (Effect::Write, false) => "writes",
        (Effect::Write, true) => "copies into",
        (Effect::Atomic, _) => "updates",
    }
}

/// `wave 3`, `waves 0 to 3`, `waves 0, 2 and 5`.
pub(crate) fn waves(bits: u32) -> String {
    match (0..32).filter(|wave| bits >> wave & 1 == 1).collect_vec()[..] {
        [only] => format!("wave {only}"),
        ref all @ [first, _, .., last] if last - first + 1 == all.len() as u32 => {
            format!("waves {first} to {last}")
        }
        ref all => format!("waves {}", listed(all)),
    }
}

/// `a workgroup of 16×16 (4 waves)`.
pub(crate) fn workgroup(Workgroup { size, waves, .. }: Workgroup) -> String {
    let sides = size.iter().rposition(|side| *side > 1).map_or(1, |last| last + 1);
    format!("a workgroup of {} ({})", size[..sides].iter().join("x"), counted(waves, "wave"))
}

fn wait(say: &Phrases<'_>, cure: Cure) -> String {
    format!("{}({})", cure.tally.name(say.draft.target()), cure.count)
}

pub(super) fn reason(say: &Phrases<'_>, shared: &Shared) -> Reason {
    let ((rule, _), ends, message) = match shared {
        Shared::Race(race) => {
            let [first, second] = race.sides;
            let does = |side: Side| verb(side.effect, side.is_transfer);
            let message = format!(
                "Wave {} {} LDS byte {} on {}, which wave {} {} on {}, and nothing puts the two in order.",
                second.wave,
                does(second),
                race.address,
                say.located(second.at),
                first.wave,
                does(first),
                say.located(first.at),
            );
            (RACE, Some([first.at, second.at]), message)
        }
        Shared::Early(early) => (
            (&*WaitRule::LdsDmaAlias.text().name, ""),
            Some([early.transfer, early.at]),
            early_message(say, early),
        ),
        Shared::Uneven(Uneven { at, present, absent, .. }) => {
            let has = if absent.count_ones() == 1 { "has" } else { "have" };
            let (line, present, absent) = (say.located(*at), waves(*present), waves(*absent));
            (
                UNEVEN_BARRIER,
                None,
                format!(
                    "The barrier on {line} is reached only by {present}: {absent} {has} ended by then."
                ),
            )
        }
        Shared::Undecided(doubt) => {
            (UNDECIDED, None, format!("Races through LDS are undecided: {}.", unsure(say, *doubt)))
        }
    };
    let [producer, consumer] = ends.map_or([None; 2], |ends| ends.map(Some));
    Reason { rule, producer, consumer, register: None, message }
}

fn early_message(say: &Phrases<'_>, early: &Early) -> String {
    let (line, transfer) = (capitalised(&say.located(early.at)), say.operation(early.transfer));
    let does = verb(early.effect, say.draft[early.at].is(Trait::LdsDma));
    match (early.is_certain, early.address) {
        (true, Some(byte)) => {
            format!("{line} {does} LDS byte {byte}, while {transfer} is still at work on it.")
        }
        (true, None) => {
            format!("{line} {does} the very bytes of LDS that {transfer} is still at work on.")
        }
        (false, _) => format!(
            "{line} {does} LDS while {transfer} is under way, and may touch the same bytes."
        ),
    }
}

/// What keeps a function from being decided, as a clause.
pub(super) fn unsure(say: &Phrases<'_>, doubt: Doubt) -> String {
    let [at, other] =
        [doubt.at, doubt.other].map(|id| id.map_or("an access".into(), |id| say.operation(id)));
    let line = doubt.at.map_or("a line".into(), |id| say.line(id));
    match doubt.what {
        Unsure::Mir => {
            "addresses are worked out only in assembly and binaries, and this is MIR".into()
        }
        Unsure::Workgroup => {
            "the file does not give the size and shape of the workgroup; --workgroup does".into()
        }
        Unsure::NotFollowed => format!("control is not followed from {line}"),
        Unsure::UnknownInstruction => format!("the instruction on {line} is not known"),
        Unsure::Call => format!("what {at} does with LDS and barriers is not seen"),
        Unsure::Divergence => format!(
            "whether all waves come to {at} together depends on data or on their own numbers"
        ),
        Unsure::Meeting => {
            format!("which waves meet at {at} depends on how fast each is, or it never completes")
        }
        Unsure::Handshake => {
            format!("waves may wait for each other by means of {at}, which is not followed")
        }
        Unsure::Address => {
            format!("the address of {at} is not known, and it may meet {other} of another wave")
        }
        Unsure::Value if doubt.at == doubt.other => {
            format!("{at} may store to one address in two waves, and not the same value")
        }
        Unsure::Value => format!("{at} may store to the same address as {other} of another wave"),
        Unsure::Path => format!(
            "{at} shares bytes with {other} of another wave, and data decide whether both happen"
        ),
        Unsure::Budget => "following the waves took more than its budget".into(),
    }
}

pub(super) fn details(say: &Phrases<'_>, shared: &Shared, lds: &Lds) -> Vec<String> {
    match shared {
        Shared::Race(race) => race_details(say, race, lds),
        Shared::Early(early) => {
            let is_before_barrier = early.cure.before != early.at;
            let place = format!("before {}", say.operation(early.cure.before));
            let why = if is_before_barrier { ", where it also covers what other waves read after that barrier" } else { "" };
            vec![format!("A transfer does not keep its order with the wave's other accesses. It takes {} {place}{why}.", wait(say, early.cure))]
        }
        Shared::Uneven(uneven) => vec![match uneven.is_out_of_step {
            true => "Waves have met at different barrier instructions before, so some may have skipped one. A barrier pairs \
                     each wave's nth with every other's nth, wherever that stands in the code.".into(),
            false => "A barrier does not wait for waves that have ended, so this is harmless if they were meant to end early.".into(),
        }],
        Shared::Undecided(_) => vec!["This is no fault: it says that neither a race nor its absence could be shown.".into()],
    }
}

fn race_details(say: &Phrases<'_>, race: &Race, lds: &Lds) -> Vec<String> {
    let ([first, second], (low, high, count)) = (race.sides, race.shared);
    let who = |side: Side| {
        let trip = side.trip.map(|trip| format!(" on {}", nth_trip(trip)));
        format!("lane {} of wave {}{}", side.lane, side.wave, trip.unwrap_or_default())
    };
    let (earlier, later) = (say.line(first.at), say.line(second.at));
    let mut all = vec![format!(
        "They are {} and {}. The two waves share {} there, from {low} to {high}.",
        who(second),
        who(first),
        counted(count, "byte"),
    )];
    all.push(match race.cure {
        Some(cure) => format!(
            "{} is still in flight at {} on {}, and a barrier does not wait for memory. It takes {} before that.",
            capitalised(&say.operation(first.at)),
            match race.passed.len() as u32 {
                1 => "the barrier".into(),
                count => format!("{} barriers, the last", number(count)),
            },
            say.line(cure.before),
            wait(say, cure),
        ),
        None if first.at == second.at && first.trip == second.trip => {
            "No barrier can part the waves of one instruction: give each its own address, or let only one store.".into()
        }
        None if !leads_to(say.draft.function, first.at, second.at) => format!(
            "No barrier lies between them. The two waves are in different code, so each needs one: after a wait for \
             {earlier}, and before {later}."
        ),
        None => format!("No barrier lies between them. One before {later} would do, after a wait for {earlier}."),
    });
    all.extend(passage::when(&race.inputs).map(|when| format!("It can happen {when}.")));
    all.extend(lds.workgroup.map(|it| match it.sized {
        Sized::Stated => format!("This is for {}.", workgroup(it)),
        _ => format!(
            "The file does not state its size, so this assumes {}; --workgroup gives another.",
            workgroup(it)
        ),
    }));
    all.extend(
        (lds.races.len() >= MOST_RACES)
            .then(|| format!("Only the first {MOST_RACES} pairs of this kernel are listed.")),
    );
    all
}

fn leads_to(function: &Function, from: InstrId, to: InstrId) -> bool {
    function.cfg.distances_to([function.block_of(to)])[function.block_of(from).index()].is_some()
}

/// The verdict on a function, in a sentence.
pub(super) fn summary(say: &Phrases<'_>, lds: &Lds) -> String {
    let scope = lds.workgroup.map(|it| {
        format!(
            " in {}{}",
            workgroup(it),
            if it.sized == Sized::Stated { "" } else { ", which is assumed" }
        )
    });
    match (lds.sharing, lds.doubt) {
        (Sharing::Unused, _) => "It does not use LDS.".into(),
        (Sharing::Race, _) => format!(
            "{} can race{}.",
            capitalised(&counted(lds.races.len(), "pair")),
            scope.unwrap_or_default()
        ),
        (_, Some(doubt)) => format!("{}.", capitalised(&unsure(say, doubt))),
        (_, None) => format!(
            "No two waves can race{}, whatever the arguments are.",
            scope.unwrap_or_default()
        ),
    }
}

/// How the lanes of one wave's access share the banks.
pub(crate) fn banks(
    wave: u32,
    Banks { count, least_cycles, cycles, worst: (bank, lanes) }: &Banks,
) -> String {
    let served = counted(cycles, "cycle");
    match cycles == least_cycles {
        true => format!("No bank conflict: the {count} banks serve this access in {served}."),
        false => format!(
            "Bank conflict: in wave {wave}, lanes {} need bank {bank} at once. The {count} banks take {served}, where {least_cycles} would do.",
            listed(lanes)
        ),
    }
}

pub(super) fn separation(say: &Phrases<'_>, Separation { marks, address }: &Separation) -> String {
    let [first, second] =
        marks.each_ref().map(|it| (it.wave, verb(it.effect, it.is_transfer), say.line(it.at)));
    match marks.iter().all(|it| it.is_known()) {
        true => format!(
            "wave {} {} byte {address} on {}, which wave {} then {} on {}",
            first.0, first.1, first.2, second.0, second.1, second.2
        ),
        false => format!(
            "one wave {} LDS on {}, and another then {} what may be the same bytes on {}",
            first.1, first.2, second.1, second.2
        ),
    }
}

pub(super) fn barrier(say: &Phrases<'_>, pairs: &[Separation], lds: &Lds) -> Vec<String> {
    let mut all = Vec::new();
    if !pairs.is_empty() {
        let shown = pairs.iter().take(MOST_PAIRS).map(|it| separation(say, it)).join("; ");
        all.push(format!("It keeps waves apart in LDS: {shown}."));
        let rest = pairs.len().saturating_sub(MOST_PAIRS);
        all.extend(
            (rest > 0)
                .then(|| format!("It does the same for {}.", counted(rest, "more instruction"))),
        );
    } else if lds.is_charted() {
        all.push("LDS does not need it while the other barriers stay: no two waves touch the same byte just before and after it.".into());
        all.push(FOR_GLOBAL_MEMORY.into());
    } else {
        all.push(format!("What it keeps apart in LDS is not known. {}", summary(say, lds)));
    }
    all
}

/// What LDS needs of a wait that no register does.
pub(super) fn wait_sentences(say: &Phrases<'_>, id: InstrId, lds: &Lds) -> Vec<String> {
    let cured = lds.races.iter().find(|race| {
        race.cure.is_some_and(|cure| {
            say.draft.change(id).is_some()
                && say.draft.preceding(Place::Before(cure.before)).take(4).contains(&id)
        })
    });
    if let Some(race) = cured {
        return vec![format!(
            "It cures a race: {}",
            reason(say, &Shared::Race(race.clone().into()))
                .message
                .replace("Wave", "without it, wave")
        )];
    }
    let Some(chart) = lds.chart(say.draft.function).filter(|_| !say.draft.is_inserted(id)) else {
        return Vec::new();
    };
    match chart.reliance_on(id) {
        Some(found) if found.marks[0].wave == found.marks[1].wave => {
            vec![format!(
                "LDS needs it: {} touches bytes of {}.",
                say.line(found.marks[1].at),
                say.operation(found.marks[0].at)
            )]
        }
        Some(found) => vec![format!("LDS needs it: {}.", separation(say, &found))],
        None if lds.is_charted() => {
            vec![
                "LDS does not need it: it finishes nothing that another wave touches later.".into(),
                FOR_GLOBAL_MEMORY.into(),
            ]
        }
        None => Vec::new(),
    }
}
