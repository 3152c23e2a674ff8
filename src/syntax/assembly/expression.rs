//! Symbols, and the expressions over them, with the operators and precedence of LLVM's assembler.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::cursor::Cursor;
use super::vocabulary::VOCABULARY;
use crate::syntax::Fault;

/// The limit of brackets and operators in an expression, and of symbols defined by other symbols.
const EXPRESSION_DEPTH: u32 = 200;

/// That of the definitions that one expression may consult before their symbols have values.
const FORWARD_REFERENCES: u32 = 1000;

/// The value of an expression, or a name in it that has none: a label, or an undefined symbol.
pub(crate) type Value<'a> = Result<i64, &'a str>;

#[derive(Debug)]
enum Definition {
    Number(i64),
    /// An expression that had no value yet where it was written.
    Deferred(Box<str>),
}

/// Every value that each symbol has had, so that statements can be read in any order afterwards.
#[derive(Debug, Default)]
pub(crate) struct Symbols {
    /// Each definition comes with the number of the first statement that sees it.
    history: FxHashMap<Box<str>, SmallVec<[(u32, Definition); 1]>>,
    /// The statements that define each label; none for one that is only declared. Listings reuse
    /// names from function to function.
    labels: FxHashMap<Box<str>, SmallVec<[u32; 2]>>,
    /// Predefined symbols that `.ifdef` does not see, unless the source defines them itself.
    hidden: Vec<&'static str>,
    /// The number that each statement had when it was written, if they have been reordered.
    written_as: Vec<u32>,
    /// Whether every name in the text should be known here, as it must be to the assembler.
    pub is_complete: bool,
}

impl Symbols {
    pub fn define<'a>(
        &mut self,
        name: &str,
        mut expression: Cursor<'a>,
        statement: u32,
    ) -> Result<(), Fault<'a>> {
        let text = expression.rest();
        let value = self.at(statement).evaluate(&mut expression)?;
        expression.expect_end()?;
        if name.starts_with('.') {
            self.hidden.retain(|hidden| *hidden != name);
        }
        let deferred = |_| Definition::Deferred(text.into());
        self.record(name, value.map_or_else(deferred, Definition::Number), statement);
        Ok(())
    }

    pub fn predefine(&mut self, name: &str, value: i64, statement: u32) {
        self.record(name, Definition::Number(value), statement);
    }

    fn record(&mut self, name: &str, definition: Definition, statement: u32) {
        match self.history.get_mut(name) {
            Some(history) => {
                history.truncate(history.partition_point(|(from, _)| *from < statement));
                history.push((statement, definition));
            }
            None => drop(self.history.insert(name.into(), [(statement, definition)].into())),
        }
    }

    pub fn hide(&mut self, names: Vec<&'static str>) {
        self.hidden = names;
    }

    pub fn label(&mut self, name: &str, statement: u32) {
        self.labels.entry(name.into()).or_default().push(statement);
    }

    /// Makes a name known whose address the linker may supply.
    pub fn declare(&mut self, name: &str) {
        self.labels.entry(name.into()).or_default();
    }

    pub fn definitions_of(&self, label: &str) -> &[u32] {
        self.labels.get(label).map_or(&[], |definitions| definitions)
    }

    /// `order` has the old number of each statement.
    pub fn reorder(&mut self, order: Vec<u32>) {
        let mut renumbered = vec![0; order.len()];
        (0..).zip(&order).for_each(|(new, old)| renumbered[*old as usize] = new);
        for definitions in self.labels.values_mut() {
            definitions.iter_mut().for_each(|at| *at = renumbered[*at as usize]);
            definitions.sort_unstable();
        }
        self.written_as = order;
    }

    pub fn at(&self, statement: u32) -> Scope<'_> {
        let statement = self.written_as.get(statement as usize).copied().unwrap_or(statement);
        Scope { symbols: Some(self), statement, budget: FORWARD_REFERENCES }
    }
}

/// The symbols as one statement sees them. The default knows none, and serves to find where
/// operands stand in a text whose values do not matter.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scope<'s> {
    symbols: Option<&'s Symbols>,
    statement: u32,
    /// How many more deferred definitions may be consulted.
    budget: u32,
}

type Apply = fn(i64, i64) -> Option<i64>;

/// A comparison that holds gives -1. Longer operators come before their prefixes.
const OPERATORS: [(&str, u8, Apply); 20] = [
    ("||", 1, |a, b| Some(i64::from(a != 0 || b != 0))),
    ("&&", 2, |a, b| Some(i64::from(a != 0 && b != 0))),
    ("<<", 6, |a, b| Some(a.wrapping_shl(b as u32))),
    (">>", 6, |a, b| Some((a as u64).wrapping_shr(b as u32) as i64)),
    ("==", 3, |a, b| Some(-i64::from(a == b))),
    ("!=", 3, |a, b| Some(-i64::from(a != b))),
    ("<>", 3, |a, b| Some(-i64::from(a != b))),
    ("<=", 3, |a, b| Some(-i64::from(a <= b))),
    (">=", 3, |a, b| Some(-i64::from(a >= b))),
    ("<", 3, |a, b| Some(-i64::from(a < b))),
    (">", 3, |a, b| Some(-i64::from(a > b))),
    ("+", 4, |a, b| Some(a.wrapping_add(b))),
    ("-", 4, |a, b| Some(a.wrapping_sub(b))),
    ("|", 5, |a, b| Some(a | b)),
    ("!", 5, |a, b| Some(a | !b)),
    ("^", 5, |a, b| Some(a ^ b)),
    ("&", 5, |a, b| Some(a & b)),
    ("*", 6, |a, b| Some(a.wrapping_mul(b))),
    ("/", 6, i64::checked_div),
    ("%", 6, i64::checked_rem),
];

/// The functions that LLVM writes into kernel descriptors and whose value needs no target.
fn function(name: &str) -> Option<Apply> {
    Some(match name {
        "max" => |a, b| Some(a.max(b)),
        "min" => |a, b| Some(a.min(b)),
        "or" => |a, b| Some(a | b),
        "alignto" => |a, b| i64::try_from((a as u64).checked_next_multiple_of(b as u64)?).ok(),
        _ => return None,
    })
}

pub(super) fn is_function(name: &str) -> bool {
    function(name).is_some()
}

impl<'s> Scope<'s> {
    pub fn defines(self, name: &str) -> bool {
        self.symbols.is_some_and(|it| it.history.contains_key(name) && !it.hidden.contains(&name))
    }

    /// Whether a name that is not known here is a fault.
    pub fn is_complete(self) -> bool {
        self.symbols.is_some_and(|symbols| symbols.is_complete)
    }

    /// A name without a value must be an address. The assembler would leave an undefined one to
    /// the linker too, but `v_mov_b32 v0, ACC` is a slip.
    pub fn require_address(self, name: &str) -> Result<(), Fault<'_>> {
        let root = self.root_of(name);
        // Relocations have `@`, numbered labels a digit first, and fragments lack their labels.
        let is_address = self.is_label(root)
            || root.contains('@')
            || root.starts_with(|first: char| first.is_ascii_digit())
            || root.starts_with(".L");
        if is_address { Ok(()) } else { Err(self.lacking(name)) }
    }

    fn is_label(self, name: &str) -> bool {
        name == "." || self.symbols.is_some_and(|symbols| symbols.labels.contains_key(name))
    }

    /// The name that keeps this one from having a value, which may be itself.
    fn root_of<'a>(self, name: &'a str) -> &'a str
    where
        's: 'a,
    {
        let next = |name: &&'a str| match self.definition(name)? {
            Definition::Deferred(text) => self.evaluate(&mut Cursor::new(text)).ok()?.err(),
            Definition::Number(_) => None,
        };
        let chain = std::iter::successors(Some(name), next);
        chain.take(EXPRESSION_DEPTH as usize).last().unwrap_or(name)
    }

    pub fn evaluate<'a>(mut self, cursor: &mut Cursor<'a>) -> Result<Value<'a>, Fault<'a>> {
        self.binary(cursor, 0, 0)
    }

    /// An expression without operators, as between the bars of `|x|`.
    pub fn primary<'a>(mut self, cursor: &mut Cursor<'a>) -> Result<Value<'a>, Fault<'a>> {
        self.unary(cursor, 0)
    }

    /// An expression that must have a value.
    pub fn number<'a>(self, cursor: &mut Cursor<'a>) -> Result<i64, Fault<'a>> {
        self.evaluate(cursor)?.map_err(|name| self.lacking(name))
    }

    /// The number of a register.
    pub fn index<'a>(self, cursor: &mut Cursor<'a>) -> Result<Option<i64>, Fault<'a>> {
        let value = self.evaluate(cursor)?;
        match value {
            Err(name) if self.symbols.is_some() => Err(self.lacking(name)),
            value => Ok(value.ok()),
        }
    }

    /// Why `name` has no value.
    pub fn lacking(self, name: &str) -> Fault<'_> {
        let (depth, uses) = (EXPRESSION_DEPTH, FORWARD_REFERENCES);
        let root = self.root_of(name);
        let cause = if self.defines(root) {
            format!(
                "depends on itself, or on too many later symbols; those may nest {depth} deep and \
                 have {uses} uses at most"
            )
        } else if self.is_label(root) {
            "is an address, and a number is needed here".into()
        } else if VOCABULARY.is_version(root) {
            "depends on the processor; choose one with --target".into()
        } else {
            format!("has no value here; define it, or pass --defsym {root}=VALUE")
        };
        let message = match root == name || self.defines(root) {
            true => format!("`{name}` {cause}"),
            false => format!("`{name}` depends on `{root}`, which {cause}"),
        };
        (name, message)
    }

    fn binary<'a>(
        &mut self,
        cursor: &mut Cursor<'a>,
        above: u8,
        depth: u32,
    ) -> Result<Value<'a>, Fault<'a>> {
        let mut left = self.unary(cursor, depth)?;
        while !matches!(cursor.peek(), None | Some(b',' | b':' | b']' | b')' | b'a'..=b'z')) {
            let rest = cursor.rest();
            let found = OPERATORS.iter().find(|(sign, ..)| rest.starts_with(sign));
            let Some(&(sign, rank, apply)) = found.filter(|(_, rank, _)| *rank > above) else {
                break;
            };
            cursor.advance(sign.len());
            left = combine(left, self.binary(cursor, rank, depth + 1)?, apply, rest)?;
        }
        Ok(left)
    }

    fn unary<'a>(&mut self, cursor: &mut Cursor<'a>, depth: u32) -> Result<Value<'a>, Fault<'a>> {
        if depth > EXPRESSION_DEPTH {
            let limit = EXPRESSION_DEPTH;
            return Err((cursor.rest(), format!("expressions may nest {limit} deep at most")));
        }
        match *cursor.rest().as_bytes() {
            [sign @ (b'-' | b'+' | b'~' | b'!'), ..] => {
                cursor.advance(1);
                Ok(self.unary(cursor, depth + 1)?.map(|value| match sign {
                    b'-' => value.wrapping_neg(),
                    b'~' => !value,
                    b'!' => i64::from(value == 0),
                    _ => value,
                }))
            }
            [open @ (b'(' | b'['), ..] => {
                cursor.advance(1);
                let value = self.binary(cursor, 0, depth + 1)?;
                cursor.expect(if open == b'(' { b')' } else { b']' })?;
                Ok(value)
            }
            [b'\'', character, b'\'', ..] => {
                cursor.advance(3);
                Ok(Ok(character.into()))
            }
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => literal(cursor),
            _ => match cursor.name() {
                "" => Err(cursor.expected("a number, a symbol or a register")),
                name if cursor.peek() == Some(b'(') && !cursor.follows_space() => {
                    self.call(name, cursor, depth + 1)
                }
                name => Ok(self.lookup(name, depth + 1).ok_or(name)),
            },
        }
    }

    fn call<'a>(
        &mut self,
        name: &'a str,
        cursor: &mut Cursor<'a>,
        depth: u32,
    ) -> Result<Value<'a>, Fault<'a>> {
        let Some(apply) = function(name) else { return cursor.bracketed().map(|_| Err(name)) };
        cursor.expect(b'(')?;
        let mut value = self.binary(cursor, 0, depth)?;
        while cursor.eat(b',') {
            value = combine(value, self.binary(cursor, 0, depth)?, apply, name)?;
        }
        cursor.expect(b')')?;
        Ok(value)
    }

    /// A symbol that is used before it is defined has its first value.
    fn definition(self, name: &str) -> Option<&'s Definition> {
        let history = self.symbols?.history.get(name)?;
        let seen = history.partition_point(|(from, _)| *from <= self.statement);
        Some(&history[seen.saturating_sub(1)].1)
    }

    fn lookup(&mut self, name: &str, depth: u32) -> Option<i64> {
        match self.definition(name)? {
            Definition::Number(value) => Some(*value),
            Definition::Deferred(text) => {
                self.budget = self.budget.checked_sub(1)?;
                self.binary(&mut Cursor::new(text), 0, depth).ok()?.ok()
            }
        }
    }
}

fn combine<'a>(
    left: Value<'a>,
    right: Value<'a>,
    apply: Apply,
    operator: &'a str,
) -> Result<Value<'a>, Fault<'a>> {
    match (left, right) {
        (Ok(a), Ok(b)) => apply(a, b).map(Ok).ok_or_else(|| (operator, "division by zero".into())),
        (Err(name), _) | (_, Err(name)) => Ok(Err(name)),
    }
}

/// A number, or a mention of a numbered label such as `1b`. A real number gives its bits.
fn literal<'a>(cursor: &mut Cursor<'a>) -> Result<Value<'a>, Fault<'a>> {
    let start = *cursor;
    let word = cursor.word();
    let (digits, radix) = match word.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&word[2..], 16),
        [b'0', b'b' | b'B', _, ..] => (&word[2..], 2),
        [b'0', _, ..] => (word, 8),
        _ => (word, 10),
    };
    if let Ok(value) = u64::from_str_radix(digits.trim_end_matches(['u', 'U', 'l', 'L']), radix) {
        return Ok(Ok(value as i64));
    }
    if word.strip_suffix(['b', 'f']).is_some_and(|label| label.parse::<u32>().is_ok()) {
        return Ok(Err(word));
    }
    if word.ends_with(['e', 'E', 'p', 'P']) && (cursor.eat(b'-') || cursor.eat(b'+')) {
        cursor.word();
    }
    let text = cursor.since(start);
    match text.parse::<f64>() {
        Ok(real) if text.contains(['.', 'e', 'E']) => Ok(Ok(real.to_bits() as i64)),
        // Only a literal operand can be a hexadecimal real, and no rule reads one.
        _ if radix == 16 && text.contains(['p', 'P']) => Ok(Err(text)),
        _ => Err((text, format!("`{text}` is not a number that fits in 64 bits"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str) -> Result<Value<'_>, String> {
        Scope::default().evaluate(&mut Cursor::new(text)).map_err(|(_, message)| message)
    }

    /// The values are what llvm-mc-22 assembles.
    #[test]
    fn operators_bind_as_in_the_assembler_and_not_as_in_c() {
        for (text, expected) in [
            ("1 + 2 << 3", 17),
            ("2 + 1 & 1", 3),
            ("3 > 2", -1),
            ("!0 && 010 == 8", 1),
            ("-1 >> 60", 15),
            ("max(1, 0b11, 'A') % 0x10", 1),
        ] {
            assert_eq!(value(text), Ok(Ok(expected)), "{text}");
        }
        assert_eq!(value("(.LBB0_1-.Lpost)&4294967295"), Ok(Err(".LBB0_1")));
        assert_eq!(value("1/0"), Err("division by zero".into()));
        assert!(value(&"(".repeat(100_000)).unwrap_err().contains("200 deep"));
    }

    #[test]
    fn a_statement_sees_the_value_that_a_symbol_had_there() {
        let mut symbols = Symbols::default();
        let definitions =
            [("i", "1", 2), ("i", "i + 1", 5), ("j", "k * 2", 5), ("k", "4", 9), ("x", "x + x", 9)];
        for (name, expression, statement) in definitions {
            symbols.define(name, Cursor::new(expression), statement).unwrap();
        }
        let at = |statement, text| symbols.at(statement).evaluate(&mut Cursor::new(text)).unwrap();
        assert_eq!([at(0, "i"), at(4, "i"), at(5, "i"), at(6, "j")], [1, 1, 2, 8].map(Ok));
        assert_eq!(at(9, "x"), Err("x"));
    }
}
