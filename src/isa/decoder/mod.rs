//! Machine code to text, by a graph of decisions on its bits.
//!
//! Each line of `assets/isa/decoder.gz` is a node, which others name by the line's number from 0.
//! Opcodes and processors share all nodes that are equal. The file is a row of pages, each of which is
//! unpacked when a word first comes to one of its nodes.
//!
//! | line | what it does |
//! |---|---|
//! | `-` | the word is no instruction |
//! | `p0:8,32:1 0:7 256:9` | joins these bits (lowest and width), and goes on at the node of the last value that they reach |
//! | `r8 12 30` | the instruction has at least 8 bytes, and its text is that of these nodes in a row |
//! | `t v<d0 17:8:1>,` | text, with a decimal or `x` number: a constant, plus bits times a weight |

use std::fmt::{Display, Write};
use std::io::read_to_string;
use std::str::FromStr;
use std::sync::{LazyLock, OnceLock};

use flate2::bufread::GzDecoder;
use itertools::Itertools;
use serde::Deserialize;

use super::asset::embedded;
use super::target::Target;

/// No instruction has more bytes.
const LONGEST: usize = 24;

/// How many nodes a page has.
const PAGE: usize = 512;
const PAGES: &[u8] = include_bytes!("../../../assets/isa/decoder.gz");

#[derive(Deserialize)]
#[serde(bound = "'de: 'static")]
struct Index {
    families: Vec<Family>,
    /// Where each page begins, and the last ends.
    starts: Vec<usize>,
}

/// Processors that one graph serves.
#[derive(Deserialize)]
struct Family {
    root: u32,
    /// From gfx12 on, LLVM 22 names the halves of registers only if it is told to, so those
    /// processors have a graph for either spelling.
    #[serde(default)]
    with_halves: bool,
    processors: &'static str,
}

struct Graph {
    index: Index,
    pages: Vec<OnceLock<Page>>,
}

/// Each line, and its node once that has been needed.
type Page = Box<[(&'static str, OnceLock<Node>)]>;

static GRAPH: LazyLock<Graph> = LazyLock::new(|| {
    let index: Index = embedded("isa/decoder.ron", include_str!("../../../assets/isa/decoder.ron"));
    Graph { pages: index.starts[1..].iter().map(|_| OnceLock::new()).collect(), index }
});

/// The bytes at an instruction's address, and room to read past them.
struct Word([u8; LONGEST + 16]);

#[derive(Clone, Copy)]
struct Bits {
    lowest: u8,
    width: u8,
}

impl Bits {
    #[inline]
    fn of(self, word: &Word) -> u64 {
        let bytes = word.0[usize::from(self.lowest / 8)..].first_chunk().unwrap_or(&[0; 16]);
        (u128::from_le_bytes(*bytes) >> (self.lowest % 8)) as u64 & u64::MAX >> (64 - self.width)
    }
}

struct Number {
    is_hexadecimal: bool,
    constant: i128,
    terms: Box<[(Bits, i64)]>,
}

enum Node {
    Invalid,
    Pick { bits: Box<[Bits]>, cases: Box<[(u64, u32)]> },
    Row { bytes: u8, children: Box<[u32]> },
    Text { pieces: Box<[(&'static str, Number)]>, end: &'static str },
}

/// Reads the instructions of one family of processors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Decoder {
    root: u32,
}

/// The first six bits of VOP3 from gfx10 on, and EXEC as an operand.
const LONG_VECTOR: u8 = 0b11_0101;
const EXEC: u8 = 0x7e;

impl Decoder {
    /// It names the half of a register wherever the processor can.
    pub fn of(target: &Target) -> Self {
        Self::preferring(target, true)
    }

    /// It has llvm-objdump's default spelling, in which the high halves of gfx12 are no instruction.
    pub fn as_llvm_prints(target: &Target) -> Self {
        Self::preferring(target, false)
    }

    fn preferring(target: &Target, with_halves: bool) -> Self {
        let name = target.processor.name;
        let own = GRAPH.index.families.iter().filter(|it| it.processors.split(' ').contains(&name));
        let family = own.max_by_key(|family| family.with_halves == with_halves);
        Self { root: family.unwrap_or_else(|| malformed(name)).root }
    }

    /// Adds the text of the instruction that `code` begins with, and gives its size in bytes. If
    /// there is none, or it is cut short, `text` stays as it was.
    pub fn decode(self, code: &[u8], text: &mut String) -> Option<usize> {
        let (mut word, known) = (Word([0; _]), code.len().min(LONGEST));
        word.0[..known].copy_from_slice(&code[..known]);
        let (before, mut bytes) = (text.len(), 0);
        let mut is_valid = GRAPH.spell(self.root, &word, text, &mut bytes);
        // A long `v_cmpx` has no destination. Newer compilers name EXEC in that field, and older ones 0.
        if !is_valid && word.0[3] >> 2 == LONG_VECTOR {
            text.truncate(before);
            (word.0[0], bytes) = (EXEC, 0);
            is_valid = GRAPH.spell(self.root, &word, text, &mut bytes)
                && text[before..].starts_with("v_cmpx");
        }
        if !is_valid || usize::from(bytes) > known {
            text.truncate(before);
            return None;
        }
        Some(bytes.into())
    }
}

impl Graph {
    #[inline]
    fn node(&self, number: u32) -> &Node {
        let (page, within) = (number as usize / PAGE, number as usize % PAGE);
        let (line, node) = &self.pages[page].get_or_init(|| self.unpack(page))[within];
        node.get_or_init(|| Node::parse(line).unwrap_or_else(|| malformed(line)))
    }

    fn unpack(&self, page: usize) -> Page {
        let packed = &PAGES[self.index.starts[page]..self.index.starts[page + 1]];
        let text = read_to_string(GzDecoder::new(packed)).unwrap_or_else(|it| malformed(it));
        text.leak().lines().map(|line| (line, OnceLock::new())).collect()
    }

    fn spell(&self, mut number: u32, word: &Word, text: &mut String, size: &mut u8) -> bool {
        loop {
            match self.node(number) {
                Node::Invalid => return false,
                Node::Pick { bits, cases } => {
                    let join =
                        |high: u64, it: &Bits| high.unbounded_shl(it.width.into()) | it.of(word);
                    let value = bits.iter().rev().fold(0, join);
                    number = cases[cases.partition_point(|(start, _)| *start <= value) - 1].1;
                }
                Node::Row { bytes, children } => {
                    *size = (*size).max(*bytes);
                    return children.iter().all(|child| self.spell(*child, word, text, size));
                }
                Node::Text { pieces, end } => {
                    for (before, number) in pieces {
                        text.push_str(before);
                        number.spell(word, text);
                    }
                    text.push_str(end);
                    return true;
                }
            }
        }
    }
}

impl Number {
    fn spell(&self, word: &Word, text: &mut String) {
        let term = |(bits, weight): &(Bits, i64)| i128::from(bits.of(word)) * i128::from(*weight);
        let value = self.constant + self.terms.iter().map(term).sum::<i128>();
        if value < 0 {
            text.push('-');
        }
        match (value.unsigned_abs() as u64, self.is_hexadecimal) {
            (size, true) => _ = write!(text, "{size:#x}"),
            (size, false) => text.push_str(itoa::Buffer::new().format(size)),
        }
    }

    fn parse(written: &str) -> Option<Self> {
        let (base, rest) = written.split_at_checked(1)?;
        let mut words = rest.split(' ');
        let term = |word: &str| {
            let (bits, weight) = word.rsplit_once(':')?;
            Some((Bits::parse(bits)?, weight.parse().ok()?))
        };
        Some(Self {
            is_hexadecimal: base == "x",
            constant: words.next()?.parse().ok()?,
            terms: words.map(term).collect::<Option<_>>()?,
        })
    }
}

impl Bits {
    fn parse(written: &str) -> Option<Self> {
        let (lowest, width): (u8, u8) = pair(written)?;
        let fits = usize::from(lowest) < 8 * LONGEST && (1..=64).contains(&width);
        fits.then_some(Self { lowest, width })
    }
}

impl Node {
    fn parse(line: &'static str) -> Option<Self> {
        let (kind, mut rest) = line.split_at_checked(1)?;
        let mut words = rest.split(' ');
        Some(match kind {
            "-" => Self::Invalid,
            "p" => Self::Pick {
                bits: words.next()?.split(',').map(Bits::parse).collect::<Option<_>>()?,
                cases: words.map(pair).collect::<Option<_>>()?,
            },
            "r" => Self::Row {
                bytes: words.next()?.parse().ok()?,
                children: words.map(|word| word.parse().ok()).collect::<Option<_>>()?,
            },
            "t" => {
                let mut pieces = Vec::new();
                while let Some((before, inside)) = rest.split_once('<') {
                    let (number, after) = inside.split_once('>')?;
                    pieces.push((before, Number::parse(number)?));
                    rest = after;
                }
                Self::Text { pieces: pieces.into(), end: rest }
            }
            _ => return None,
        })
    }
}

fn pair<A: FromStr, B: FromStr>(word: &str) -> Option<(A, B)> {
    let (first, second) = word.split_once(':')?;
    first.parse().ok().zip(second.parse().ok())
}

/// The tests load every node and family, so this is a broken build and never a user's doing.
fn malformed(cause: impl Display) -> ! {
    panic!("assets/isa/decoder.* are malformed: {cause}")
}

#[cfg(test)]
mod tests;
