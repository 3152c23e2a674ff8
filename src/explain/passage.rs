//! Sentences about whether a run takes a finding's path.

use itertools::Itertools;

use super::words::listed;
use crate::flow::Ruling;
use crate::model::possible::Passage;
use crate::values::Input;

pub(super) fn sentence(passage: &Passage) -> Option<String> {
    Some(match passage {
        Passage::Open => return None,
        Passage::Impossible => {
            "No run takes such a path: the conditions of its branches cannot all \
                                hold. With --all-paths it counts all the same."
                .into()
        }
        Passage::Undecided => {
            "The search for a run that takes this path ran out of its budget, so the \
                               path may be impossible."
                .into()
        }
        Passage::Taken { inputs, trip } => {
            let trip = trip.map(|trip| format!("on {}", nth_trip(trip)));
            format!("It can happen {}.", when(inputs).into_iter().chain(trip).join(", "))
        }
    })
}

/// `when s4 is 1 and s5 is 0`.
pub(super) fn when(inputs: &[(Input, u32)]) -> Option<String> {
    let values =
        inputs.iter().map(|(input, value)| format!("{} is {}", name(*input), number(*value)));
    (!inputs.is_empty()).then(|| format!("when {}", listed(values)))
}

pub(super) fn lanes(ruling: Option<Ruling>) -> Option<String> {
    (ruling == Some(Ruling::SameLanes))
        .then(|| "The lane mask changes in between, but the two always share a lane.".into())
}

fn name(input: Input) -> String {
    match input {
        Input::Register(register) => register.to_string(),
        Input::Argument(byte) => format!("the argument at byte {byte}"),
    }
}

fn number(value: u32) -> String {
    match value as i32 {
        small @ -1024..65536 => small.to_string(),
        _ => format!("{value:#x}"),
    }
}

pub(crate) fn nth_trip(trip: u32) -> String {
    let word = ["first", "second", "third", "fourth", "fifth"].get((trip as usize).wrapping_sub(1));
    word.map_or(format!("trip {trip}"), |word| format!("the {word} trip"))
}
