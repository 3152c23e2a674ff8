//! A run of machine code as lines in llvm-objdump's form.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::code_object::{Label, LabelKind};
use crate::isa::{Decoder, Mnemonic, Trait};
use crate::syntax::assembly::cursor::leading_word;

/// Where the comments begin, counted from the tab.
const COMMENT_COLUMN: usize = 59;

/// Each further sweep follows a branch backwards into what had been misread.
const MOST_SWEEPS: usize = 8;

/// Some bytes of a section.
#[derive(Clone, Copy)]
pub(super) struct Code<'a> {
    pub address: u64,
    pub bytes: &'a [u8],
    /// Those of the whole section, by address.
    pub labels: &'a [Label],
}

/// The path and the line that an address was compiled from.
pub(super) type Sources<'a> = &'a dyn Fn(u64) -> Option<(&'a str, u64)>;

impl<'a> Code<'a> {
    /// Adds its lines, without the labels of its first byte.
    pub fn list(self, decoder: Decoder, sources: Sources<'a>, text: &mut String) {
        let (before, mut goals) = (text.len(), BTreeSet::new());
        text.reserve(16 * self.bytes.len());
        for _ in 0..MOST_SWEEPS {
            text.truncate(before);
            let mut sweep = Sweep {
                code: self,
                decoder,
                text,
                goals: &mut goals,
                is_reached: true,
                is_padded: false,
                unreached_insides: BTreeSet::new(),
            };
            sweep.run(sources);
            if sweep.unreached_insides.is_disjoint(sweep.goals) {
                break;
            }
        }
    }

    /// Whether `decoder` stumbles where `other` does not.
    pub fn defeats(self, decoder: Decoder, other: Decoder) -> bool {
        let (mut rest, mut text) = (self.bytes, String::new());
        while decoder != other && rest.len() >= 4 {
            text.clear();
            match decoder.decode(rest, &mut text) {
                None if other.decode(rest, &mut text).is_some() => return true,
                size => rest = &rest[size.unwrap_or(4)..],
            }
        }
        false
    }

    fn labels_from(self, address: u64) -> &'a [Label] {
        &self.labels[self.labels.partition_point(|label| label.address < address)..]
    }
}

/// One pass from the first byte to the last. Data among the code reads as instructions too, so what
/// nothing runs into may not reach over a label or over the goal of a branch.
struct Sweep<'a, 'b> {
    code: Code<'a>,
    decoder: Decoder,
    text: &'b mut String,
    /// Of the branches that are reached.
    goals: &'b mut BTreeSet<u64>,
    is_reached: bool,
    /// Whether the last instruction was a NOP.
    is_padded: bool,
    /// The later words of the instructions that nothing was seen to reach.
    unreached_insides: BTreeSet<u64>,
}

impl<'a> Sweep<'a, '_> {
    fn run(&mut self, sources: Sources<'a>) {
        let Code { mut address, bytes: mut rest, .. } = self.code;
        let (mut labels, mut source) = (self.code.labels_from(address), None);
        while !rest.is_empty() {
            let (here, later) = labels.split_at(labels.partition_point(|it| it.address <= address));
            for label in here.iter().filter(|_| address != self.code.address) {
                label.write(self.text);
            }
            let to_next = later.first().map_or(u64::MAX, |label| label.address - address);
            let (mut stretch, after) = rest.split_at(to_next.min(rest.len() as u64) as usize);
            let is_data = here.iter().any(|label| label.kind == LabelKind::Data);
            (labels, rest, self.is_reached) = (later, after, !is_data);
            while !stretch.is_empty() {
                if let Some(place) = sources(address).filter(|place| Some(*place) != source) {
                    let _ = writeln!(self.text, "; {}:{}", place.0, place.1);
                    source = Some(place);
                }
                let size = self.line(address, stretch, is_data);
                (address, stretch) = (address.wrapping_add(size as u64), &stretch[size..]);
            }
        }
    }

    /// Lists what `bytes` begins with, and gives its size.
    fn line(&mut self, address: u64, mut bytes: &[u8], is_data: bool) -> usize {
        if !self.is_reached {
            match self.goals.range(address..).next().map(|goal| goal - address) {
                Some(0) => self.is_reached = !is_data,
                Some(ahead) => bytes = &bytes[..ahead.min(bytes.len() as u64) as usize],
                None => {}
            }
        }
        if !self.is_reached || self.is_padded {
            let zeros = bytes.iter().take_while(|byte| **byte == 0).count();
            if zeros >= 8 {
                self.text.push_str("\t\t...\n");
                return zeros & !3;
            }
        }
        self.text.push('\t');
        let start = self.text.len();
        let decoded = (!is_data).then(|| self.decoder.decode(bytes, self.text)).flatten();
        let size = decoded.unwrap_or_else(|| self.data(bytes));
        let goal = decoded.and_then(|_| self.follow(address, &bytes[..size], start));
        let label = goal.and_then(|goal| self.name_goal(goal));
        self.comment(address, &bytes[..size], start);
        if let Some((label, goal)) = label.zip(goal) {
            let _ = match goal - label.address {
                0 => write!(self.text, " <{}>", label.name),
                offset => write!(self.text, " <{}+{offset:#x}>", label.name),
            };
        }
        self.text.push('\n');
        size
    }

    fn data(&mut self, bytes: &[u8]) -> usize {
        let _ = match bytes.first_chunk() {
            Some(word) => write!(self.text, ".long {:#010x}", u32::from_le_bytes(*word)),
            None => write!(self.text, ".byte {:#04x}", bytes[0]),
        };
        if bytes.len() < 4 { 1 } else { 4 }
    }

    /// Notes where control goes from the instruction whose text is at `start`, and gives the goal of
    /// a branch by a distance.
    fn follow(&mut self, address: u64, bytes: &[u8], start: usize) -> Option<u64> {
        let was_reached = self.is_reached;
        if !was_reached {
            let insides = (4..bytes.len() as u64).step_by(4);
            self.unreached_insides.extend(insides.map(|offset| address.wrapping_add(offset)));
        }
        self.is_padded = false;
        // Only the scalar formats without two sources steer.
        let code = Some(&self.text[start..]).filter(|_| bytes[3] >> 4 == 0xb)?;
        let mnemonic = Mnemonic::named(leading_word(code))?;
        self.is_reached &= !mnemonic.is(Trait::NoFallthrough);
        self.is_padded = mnemonic.is(Trait::Nop);
        let distance = u16::from_le_bytes([bytes[0], bytes[1]]);
        let has_distance = mnemonic.is(Trait::Branch | Trait::Call)
            && code.rsplit_once(' ')?.1.parse() == Ok(distance);
        let goal = address.wrapping_add_signed(4 + 4 * i64::from(distance as i16));
        self.goals.extend((has_distance && was_reached).then_some(goal));
        has_distance.then_some(goal)
    }

    /// Puts a label for the distance that the text ends in. If there is none, gives the symbol that
    /// the goal lies in.
    fn name_goal(&mut self, goal: u64) -> Option<&'a Label> {
        let later = self.code.labels_from(goal);
        let mut here = later.iter().take_while(|label| label.address == goal);
        let Some(label) = here.find(|label| label.kind == LabelKind::Plain) else {
            let labels = self.code.labels;
            return labels[..labels.partition_point(|label| label.address <= goal)].last();
        };
        self.text.truncate(self.text.trim_end_matches(|it: char| it.is_ascii_digit()).len());
        self.text.push_str(&label.name);
        None
    }

    fn comment(&mut self, address: u64, bytes: &[u8], start: usize) {
        const SPACES: &str = "                                                           ";
        self.text.push_str(&SPACES[..(start + COMMENT_COLUMN).saturating_sub(self.text.len())]);
        self.text.push_str("// ");
        push_digits(self.text, address, 12);
        self.text.push(':');
        for word in bytes.chunks(4) {
            self.text.push(' ');
            let value = word.iter().rev().fold(0, |high, byte| high << 8 | u64::from(*byte));
            push_digits(self.text, value, 2 * word.len());
        }
    }
}

/// Through `write!`, the comments would take longer than the decoding.
fn push_digits(text: &mut String, value: u64, count: usize) {
    let digit =
        |place: usize| char::from(b"0123456789ABCDEF"[(value >> (4 * place)) as usize & 15]);
    text.extend((0..count).rev().map(digit));
}
