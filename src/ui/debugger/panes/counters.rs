//! The open hazard windows, and each counter as a queue with the wait that retires each entry.

use itertools::Itertools;

use super::View;
use crate::isa::Counter;
use crate::timeline::{Pending, Retirement};
use crate::ui::debugger::layout::Pane;
use crate::ui::theme::Ink;
use crate::ui::widgets::{Entry, Sheet};

/// The fewest lines that a folded queue gets.
const SHORTEST: usize = 3;

struct Queue {
    entries: Vec<Entry>,
    /// Where things happen: the newest entry that a wait retires, or one that was just issued.
    pivot: usize,
}

impl Queue {
    /// In at most `most` lines, which is at least [`SHORTEST`].
    fn folded(mut self, most: usize) -> Vec<Entry> {
        let len = self.entries.len();
        if len <= most {
            return self.entries;
        }
        let kept = match self.pivot.saturating_sub((most - 3) / 2) {
            ..=1 => 0..most - 1,
            first if first + most > len => len + 1 - most..len,
            first => first..first + most - 2,
        };
        let newer = (kept.end < len).then(|| folded(len - kept.end, "newer"));
        let older = (kept.start > 0).then(|| folded(kept.start, "older"));
        older.into_iter().chain(self.entries.drain(kept)).chain(newer).collect()
    }
}

pub(super) fn sheet<'a>(view: &'a View<'a>, width: usize, height: usize) -> Sheet<'a> {
    // Long lists share what room the short ones leave, unless the user has come in to read them.
    let height = if view.focus == Pane::Counters { usize::MAX } else { height };
    let counters = Counter::all().filter(|counter| counter.exists_on(view.target));
    let queues = counters.map(|counter| (counter, queue(view, counter, width))).collect_vec();
    let windows = windows(view, width, (height / 4).max(2));
    let needed = |most: usize| {
        let busy = queues.iter().map(|(_, queue)| queue.entries.len()).filter(|len| *len > 0);
        windows.len() + 1 + busy.map(|len| 1 + len.min(most)).sum::<usize>()
    };
    let longest = queues.iter().map(|(_, queue)| queue.entries.len()).max().unwrap_or(0);
    let most = (SHORTEST..=longest).rev().find(|most| needed(*most) <= height).unwrap_or(SHORTEST);
    let mut spare = height.saturating_sub(needed(most));

    let columns = Entry::new("line  until ", Ink::Faint);
    let mut legend = Some(Entry::new("score holds", Ink::Faint).against(columns, width));
    let mut entries = Vec::new();
    for (counter, queue) in queues {
        if queue.entries.is_empty() {
            entries.extend((spare > 0).then(|| idle(view, counter, width)));
            spare = spare.saturating_sub(1);
            continue;
        }
        entries.push(heading(view, counter, width));
        entries.extend(legend.take());
        entries.extend(queue.folded(most));
    }
    entries.extend(windows);
    let is_cured = view.snapshot.tally.cured > 0 && view.moment.step.is_some();
    Sheet::of(format!("{}{}", view.moment.caption, if is_cured { " cured" } else { "" }), entries)
}

fn idle(view: &View<'_>, counter: Counter, width: usize) -> Entry {
    let counted = match counter {
        Counter::Load if Counter::Store.exists_on(view.target) => "vector loads",
        Counter::Load => "vector memory",
        Counter::Ds if Counter::Km.exists_on(view.target) => "LDS",
        Counter::Ds => "LDS, scalar loads",
        Counter::Export => "exports",
        Counter::Store => "vector stores",
        Counter::Sample => "image samples",
        Counter::Bvh => "ray tests",
        Counter::Km => "scalar loads",
        Counter::X => "addresses",
        Counter::VaVdst => "ALU results",
        Counter::VmVsrc => "sources unread",
    };
    let name = Entry::new(format!("{} 0", counter.name(view.target)), Ink::Faint);
    name.against(Entry::new(counted, Ink::Faint), width)
}

fn heading(view: &View<'_>, counter: Counter, width: usize) -> Entry {
    let bracket = &view.moment.state.board.brackets[counter];
    let before = view.moment.previous.as_ref().map(|state| &state.board.brackets[counter]);
    let has_changed = before.is_some_and(|before| before.pending() != bracket.pending());
    let mark = if has_changed { Ink::Changed } else { Ink::Plain };
    let count = Entry::new(format!("{} ", counter.name(view.target)), Ink::Counter(counter))
        .marked(Ink::Strong)
        .with_marked(format!("{} pending", bracket.pending()), Ink::Strong, mark);
    let bounds = Entry::new(format!(" LB {} UB {}", bracket.lower, bracket.upper), Ink::Faint);
    if bracket.pending() == 0 || !bracket.is_out_of_order() {
        return count.against(bounds, width);
    }
    // Then the bounds decide nothing, since only a count of zero proves anything.
    let count = count.with(" unordered", Ink::Warning);
    if count.width() + bounds.width() <= width { count.against(bounds, width) } else { count }
}

/// What the last step retired, and then what is pending, oldest first.
fn queue(view: &View<'_>, counter: Counter, width: usize) -> Queue {
    let moment = &view.moment;
    let now = moment.state.queue(counter);
    let before = moment.previous.as_ref().map(|state| state.queue(counter));
    let has =
        |queue: &[Pending], one: &Pending| queue.iter().any(|each| each.producer == one.producer);
    let upper = moment.state.board.brackets[counter].upper;
    let history = view.history.filter(|_| !view.snapshot.has_blanks());
    let retirement =
        |pending: &Pending| history?.retirement(counter, moment.step?, upper - pending.score);
    let until = |pending: &Pending| Some(retirement(pending)?.step);
    let was_cured = |old: &Pending| {
        let younger = moment.previous.as_ref()?.board.brackets[counter].upper - old.score;
        let step = moment.step?.checked_sub(1)?;
        view.history?
            .retirement(counter, step, younger)
            .filter(|it| it.step == step && it.is_by_cure)
    };
    let next_wait = now.iter().filter_map(until).min();
    let just_ran = moment.step.and_then(|step| view.row_at(step.checked_sub(1)?).instruction());

    let is_new = |pending: &Pending| {
        before.as_ref().is_some_and(|before| !has(before, pending))
            || (just_ran.is_some() && pending.producer == just_ran && pending.score == upper)
    };

    let gone = before.iter().flatten().filter(|old| !has(&now, old)).map(|old| {
        let gone = |tail| operation(view, counter, old, "−", tail, width);
        match was_cured(old) {
            Some(_) => gone(Entry::new(" by cure", Ink::Error)),
            None => gone(Entry::new("   done ", Ink::Plain)).marked(Ink::Faint),
        }
    });
    let mut entries = gone.collect_vec();
    let retired_next = now.iter().rposition(|each| next_wait.is_some() && until(each) == next_wait);
    let pivot = match (retired_next, now.iter().rposition(is_new)) {
        (Some(at), _) if next_wait == moment.step => entries.len() + at,
        _ if !entries.is_empty() => entries.len() - 1,
        (retired_next, newest) => newest.or(retired_next).unwrap_or(0),
    };
    entries.extend(now.iter().map(|pending| {
        let tail = match retirement(pending) {
            Some(it) => retiring_wait(view, it, Some(it.step) == next_wait),
            None => Entry::new(
                if view.snapshot.has_blanks() { "      ? " } else { "        " },
                Ink::Faint,
            ),
        };
        operation(view, counter, pending, if is_new(pending) { "+" } else { " " }, tail, width)
    }));
    Queue { entries, pivot }
}

/// The `until` column. What only the cure of a wait retires is not put down to the file's.
fn retiring_wait(view: &View<'_>, retirement: Retirement, is_next: bool) -> Entry {
    let line = || view.snapshot.line_label(view.session.walk.row(retirement.step));
    let (text, ink) = match (Some(retirement.step) == view.moment.step, retirement.is_by_cure) {
        (true, true) => ("cure".into(), Ink::Error),
        (true, false) => ("now".into(), Ink::Wait),
        (false, true) => (format!("✗{}", line()), Ink::Error),
        (false, false) => (line(), if is_next { Ink::Warning } else { Ink::Faint }),
    };
    Entry::new(format!("{text:>7}{}", if is_next { "◄" } else { " " }), ink)
}

fn operation(
    view: &View<'_>,
    counter: Counter,
    pending: &Pending,
    sign: &'static str,
    tail: Entry,
    width: usize,
) -> Entry {
    let mark = if sign == "+" { Ink::Changed } else { Ink::Plain };
    let score = Entry::new(sign, Ink::Accent).with(format!("{:>4} ", pending.score), Ink::Plain);
    let Some(row) = pending.producer.map(|id| view.row_of(id)) else {
        return score.with("(before a join)", Ink::Faint).against(tail, width);
    };
    let mnemonic = view.snapshot.mnemonic(row);
    let mut entry = score;
    if pending.registers.is_empty() {
        entry = entry.with_marked(mnemonic, Ink::Faint, mark);
    } else {
        entry = entry.with_marked(pending.registers.iter().join(" "), Ink::Counter(counter), mark);
        if width >= 48 {
            let column = entry.width().max(17);
            entry = entry.fitted(column).with(format!(" {mnemonic}"), Ink::Faint);
        }
    }
    let line = Entry::new(format!(" {}", view.snapshot.line_label(row)), Ink::Plain);
    entry.against(line.then(tail), width).linked(row)
}

/// The open hazard windows, each with the wait states that have yet to pass. Where
/// several rules share a producer, the longest stands for all.
fn windows(view: &View<'_>, width: usize, most: usize) -> Vec<Entry> {
    let Some(step) = view.moment.step else { return Vec::new() };
    let (snapshot, draft) = (view.snapshot, view.snapshot.timeline.draft());
    let place = snapshot.timeline.rows.place(view.session.walk.row(step), draft);
    let open = snapshot.windows.open_at(draft, place);
    let open = open.iter().unique_by(|window| window.producer).collect_vec();
    if open.is_empty() {
        return Vec::new();
    }
    let count = Entry::new("hazards ", Ink::Wait).with(format!("{} open", open.len()), Ink::Strong);
    let heading = count.against(Entry::new("line   left ", Ink::Faint), width);
    let shown = if open.len() > most { most - 1 } else { most };
    let entries = open.iter().take(shown).map(|window| {
        let row = view.row_of(window.producer);
        let held = match window.registers.iter().join(" ") {
            none if none.is_empty() => snapshot.mnemonic(row),
            registers => registers,
        };
        let mut entry = Entry::new(format!(" {held}"), Ink::Warning);
        if width >= 48 {
            entry = entry.fitted(13).with(format!(" {}", window.rule.name), Ink::Faint);
        }
        let left = match window.remaining {
            Some(left) => format!(" {:>4}{left:>3}", "▪".repeat(left.div_ceil(4).min(4) as usize)),
            None => "  no end".into(),
        };
        let line = Entry::new(format!(" {}", snapshot.line_label(row)), Ink::Plain);
        entry.against(line.with(left, Ink::Wait), width).linked(row)
    });
    let more = (open.len() > shown).then(|| folded(open.len() - shown, "more"));
    [heading].into_iter().chain(entries).chain(more).collect()
}

fn folded(count: usize, kind: &str) -> Entry {
    Entry::new(format!("      … {count} {kind}"), Ink::Faint)
}
