//! What the registers hold along the walk: the lane mask, the next instruction's operands, and then
//! the others, the latest written first.

use itertools::Itertools;

use super::View;
use crate::isa::{File, Register};
use crate::ui::theme::Ink;
use crate::ui::widgets::{Entry, Sheet};
use crate::values::{Content, Moment, Recording};

const LABEL_WIDTH: usize = 8;

/// Beside the operands.
const MOST_REGISTERS: usize = 96;

pub(super) fn sheet<'a>(view: &'a View<'a>, width: usize) -> Sheet<'a> {
    let (session, function) = (view.session, view.snapshot.function());
    if !function.is_assembly() {
        return Sheet::of(
            "",
            view.prose("Values are worked out for assembly, and this is MIR.", width),
        );
    }
    let Some(values) = session.walk.known_values() else { return Sheet::of("…", Vec::new()) };
    let moment = session.walk.moment(session.timeline(), session.step);
    let next = view.snapshot.instruction(session.row()).into_iter().flat_map(|it| &it.operands);
    let is_shown = |it: &Register| {
        (it.file() < File::Status || *it == Register::SCC)
            && !it.overlaps(Register::EXEC)
            && *it != Register::NULL
    };
    let sources = next
        .filter(|it| !it.is_write())
        .flat_map(|it| it.register.dwords())
        .filter(is_shown)
        .unique()
        .collect_vec();
    let is_known = |it: &Register| values.content(*it, moment) != Content::Unknown;
    let others =
        values.written_by(moment).into_iter().filter(|it| is_shown(it) && !sources.contains(it));

    let mut entries = lane_mask(view, values, moment, width);
    for register in sources.iter().copied().chain(others.filter(is_known).take(MOST_REGISTERS)) {
        let is_operand = sources.contains(&register);
        let text = text_of(values.content(register, moment));
        let room = width.saturating_sub(LABEL_WIDTH).max(1);
        let lines = match is_operand || view.focus == super::Pane::Values {
            true => Entry::wrapped(&text, Ink::Plain, room as u16),
            false => vec![Entry::new(text, Ink::Plain).fitted(room)],
        };
        let name = Entry::default().with_marked(
            register.to_string(),
            Ink::Faint,
            if is_operand { Ink::Operand } else { Ink::Plain },
        );
        let writer = values
            .changed(register, moment)
            .filter(|(_, id)| id.index() < function.instructions.len());
        let labels = [name].into_iter().chain(std::iter::repeat(Entry::default()));
        entries.extend(labels.zip(lines).map(|(label, line)| {
            label.fitted(LABEL_WIDTH).then(line).linked(writer.map(|(_, id)| view.row_of(id)))
        }));
    }
    let given = session.walk.given();
    let inputs = given.inputs.iter().sorted().map(|(input, value)| format!(", {input}={value}"));
    Sheet::of(format!("wave {}{}", given.wave, inputs.format("")), entries)
}

/// A mark for each lane, from lane 0.
fn lane_mask(view: &View<'_>, values: &Recording, moment: Moment, width: usize) -> Vec<Entry> {
    let halves = Register::EXEC.dwords().take(view.target.wave.lanes() as usize / 32);
    let marks = halves.flat_map(|half| {
        let content = values.content(half, moment);
        (0..32).map(move |lane| match content {
            Content::Number(bits) if bits >> lane & 1 == 1 => ("●", Ink::Good),
            Content::Number(_) => ("·", Ink::Faint),
            _ => ("?", Ink::Faint),
        })
    });
    let in_a_row = 1 << width.saturating_sub(LABEL_WIDTH).clamp(8, 64).ilog2();
    let row = |(index, marks): (usize, &[(&'static str, Ink)])| {
        let label =
            Entry::new(if index == 0 { "exec" } else { "" }, Ink::Faint).fitted(LABEL_WIDTH);
        marks.iter().fold(label, |entry, (mark, ink)| entry.with(*mark, *ink))
    };
    marks.collect_vec().chunks(in_a_row).enumerate().map(row).collect()
}

fn text_of(content: Content) -> String {
    match content {
        Content::Number(value @ ..10) => value.to_string(),
        Content::Number(value) if (value as i32).unsigned_abs() < 1 << 20 => {
            format!("{} ({value:#x})", value as i32)
        }
        Content::Number(value) => format!("{value:#x}"),
        Content::Lanes(lanes) => as_a_line(&lanes).unwrap_or_else(|| {
            lanes.iter().map(|lane| lane.map_or("?".into(), |it| (it as i32).to_string())).join(" ")
        }),
        Content::Formula(text) => text,
        Content::Unknown => "unknown".into(),
    }
}

/// As in `4 * lane + 16`, if the lanes go up in even steps.
fn as_a_line(lanes: &[Option<u32>]) -> Option<String> {
    let steps = lanes.iter().tuple_windows().map(|(a, b)| Some((*b)?.wrapping_sub((*a)?) as i32));
    let factor = match steps.dedup().exactly_one().ok()?? {
        0 => return Some((lanes[0]? as i32).to_string()),
        1 => String::new(),
        step => format!("{step} * "),
    };
    Some(match lanes[0]? as i32 {
        0 => format!("{factor}lane"),
        start => {
            format!("{factor}lane {} {}", if start < 0 { '-' } else { '+' }, start.unsigned_abs())
        }
    })
}
