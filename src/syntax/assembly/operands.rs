//! What follows a mnemonic, cut into arguments and modifiers.

use enumset::EnumSet;
use smallvec::SmallVec;

use super::cursor::{Cursor, is_demangled, leading_word};
use super::expression::{self, Scope, Value};
use crate::isa::{Register, SourceModifier};
use crate::syntax::Fault;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Item<'a> {
    Register(Register),
    /// Registers in brackets: so many of [`Operands::listed`], from this one on.
    List(usize, usize),
    Off,
    Number(Value<'a>),
    Real(f64),
    /// A lone name without a value: a label, a flag after a comma, or the like of `attr0.x`.
    Word,
    /// A run such as `vmcnt(0) & lgkmcnt(1)`, or one such as `hwreg(HW_REG_MODE)`.
    Calls,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Argument<'a> {
    pub item: Item<'a>,
    /// Without what the other two fields stand for.
    pub text: &'a str,
    /// From a `-`, `|` or `sext()` around it.
    pub modifiers: EnumSet<SourceModifier>,
    /// The size of the literal that a `lit()` or `lit64()` around it asks for.
    pub literal_bytes: Option<u8>,
}

impl<'a> Argument<'a> {
    fn plain(item: Item<'a>, text: &'a str) -> Self {
        Self { item, text, modifiers: EnumSet::empty(), literal_bytes: None }
    }
}

/// `name:value`, or a flag such as `glc`, whose value is empty.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Modifier<'a> {
    pub name: &'a str,
    pub value: &'a str,
}

#[derive(Default)]
pub(crate) struct Operands<'a> {
    pub arguments: SmallVec<[Argument<'a>; 6]>,
    pub modifiers: SmallVec<[Modifier<'a>; 6]>,
    pub listed: SmallVec<[Register; 4]>,
    /// Whether some register is negated or the like, for which short encodings have no room.
    pub has_source_modifiers: bool,
}

impl<'a> Operands<'a> {
    /// Reads up to the end of the statement, or up to the `::` of a dual instruction.
    pub fn read(&mut self, cursor: &mut Cursor<'a>, scope: Scope<'_>) -> Result<(), Fault<'a>> {
        let mut separated = true;
        while !cursor.is_at_end() && !cursor.rest().starts_with("::") {
            self.read_one(cursor, scope, separated)?;
            separated = cursor.eat(b',');
        }
        Ok(())
    }

    pub fn modifier(&self, name: &str) -> Option<&'a str> {
        let found = self.modifiers.iter().find(|each| each.name.eq_ignore_ascii_case(name));
        found.map(|modifier| modifier.value)
    }

    /// The names of its modifiers, and the words that may be flags after a comma.
    pub fn flags(&self) -> impl Iterator<Item = &'a str> {
        let words = self.arguments.iter().filter(|each| matches!(each.item, Item::Word));
        self.modifiers.iter().map(|each| each.name).chain(words.map(|each| each.text))
    }

    pub fn has(&self, flag: &str) -> bool {
        self.flags().any(|each| each.eq_ignore_ascii_case(flag))
    }

    /// The registers of an argument.
    pub fn registers<'s>(&'s self, argument: &'s Argument<'a>) -> &'s [Register] {
        match &argument.item {
            Item::Register(register) => std::slice::from_ref(register),
            Item::List(first, count) => &self.listed[*first..first + count],
            _ => &[],
        }
    }

    fn read_one(
        &mut self,
        cursor: &mut Cursor<'a>,
        scope: Scope<'_>,
        separated: bool,
    ) -> Result<(), Fault<'a>> {
        let start = *cursor;
        if let Some(register) = plain_register(cursor) {
            self.arguments.push(Argument::plain(Item::Register(register), cursor.since(start)));
            return Ok(());
        }
        let mut after = start;
        let word = after.word();
        let is_name = word.starts_with(|first: char| !first.is_ascii_digit() && first != '.');
        let item = if let Some(symbol) = demangled_relocation(cursor) {
            Item::Number(Err(symbol))
        } else if is_name && after.peek() == Some(b':') && !after.rest().starts_with("::") {
            after.advance(1);
            *cursor = after;
            self.modifiers.push(Modifier { name: word, value: modifier_value(cursor, scope)? });
            return Ok(());
        } else if let Some(found) = register_after(word, &mut after, scope)? {
            *cursor = after;
            // Two flags have the names of registers.
            if !separated && matches!(word, "scc" | "a16") {
                self.modifiers.push(Modifier { name: word, value: &word[..0] });
                return Ok(());
            }
            Item::Register(found)
        } else if word.eq_ignore_ascii_case("off") {
            *cursor = after;
            Item::Off
        } else if let Some(argument) = self.modified_source(cursor, scope)? {
            self.arguments.push(argument);
            return Ok(());
        } else if is_name && after.peek() == Some(b'(') && !expression::is_function(word) {
            skip_calls(cursor)?;
            Item::Calls
        } else if cursor.eat(b'[') {
            self.list(cursor, scope)?
        } else if cursor.eat(b'{') {
            event_flag(cursor, scope)?
        } else {
            match scope.evaluate(cursor)? {
                Err(name) if name.len() < cursor.since(start).len() => Item::Number(Err(name)),
                Err(name) if !separated => {
                    self.modifiers.push(Modifier { name, value: &name[..0] });
                    return Ok(());
                }
                Err(_) => Item::Word,
                known => number(known, cursor.since(start)),
            }
        };
        self.arguments.push(Argument::plain(item, cursor.since(start)));
        Ok(())
    }

    /// A source such as `-|v1|` or `sext(v1)`. `None` for a plain expression, such as `-1`.
    fn modified_source(
        &mut self,
        cursor: &mut Cursor<'a>,
        scope: Scope<'_>,
    ) -> Result<Option<Argument<'a>>, Fault<'a>> {
        use SourceModifier::{Abs, Neg, Sext};
        const WRAPPERS: [(&str, Option<SourceModifier>, Option<u8>); 5] = [
            ("neg", Some(Neg), None),
            ("abs", Some(Abs), None),
            ("sext", Some(Sext), None),
            ("lit", None, Some(4)),
            ("lit64", None, Some(8)),
        ];
        let mut inner = *cursor;
        let mut modifiers = EnumSet::from_iter(inner.eat(b'-').then_some(Neg));
        let (mut closers, mut literal_bytes) = (SmallVec::<[u8; 8]>::new(), None);
        loop {
            let mut after = inner;
            let word = after.word();
            if after.eat(b'(')
                && let Some((_, modifier, bytes)) =
                    WRAPPERS.iter().find(|(known, ..)| known.eq_ignore_ascii_case(word))
            {
                closers.push(b')');
                modifiers.extend(*modifier);
                (inner, literal_bytes) = (after, literal_bytes.or(*bytes));
            } else if inner.eat(b'|') {
                closers.push(b'|');
                modifiers |= Abs;
            } else {
                break;
            }
        }
        if modifiers.is_empty() && closers.is_empty() {
            return Ok(None);
        }
        let start = inner;
        let item = match (register(&mut inner, scope)?, closers.last()) {
            (Some(found), _) => Item::Register(found),
            (None, None) => return Ok(None),
            (None, Some(b'|')) => number(scope.primary(&mut inner)?, inner.since(start)),
            (None, Some(_)) => number(scope.evaluate(&mut inner)?, inner.since(start)),
        };
        let text = inner.since(start);
        closers.iter().rev().try_for_each(|closer| inner.expect(*closer))?;
        self.has_source_modifiers |= !modifiers.is_empty();
        *cursor = inner;
        Ok(Some(Argument { item, text, modifiers, literal_bytes }))
    }

    fn list(&mut self, cursor: &mut Cursor<'a>, scope: Scope<'_>) -> Result<Item<'a>, Fault<'a>> {
        let first = self.listed.len();
        while self.listed.len() == first || cursor.eat(b',') {
            let found = register(cursor, scope)?;
            self.listed.push(found.ok_or_else(|| cursor.expected("a register"))?);
        }
        cursor.expect(b']')?;
        Ok(Item::List(first, self.listed.len() - first))
    }
}

/// What `text` evaluated to, unless it is a real number, whose bits depend on its operand.
fn number<'a>(value: Value<'a>, text: &str) -> Item<'a> {
    let may_be_real = value.is_ok() && text.bytes().any(|byte| matches!(byte, b'.' | b'e' | b'E'));
    may_be_real.then(|| text.parse().ok()).flatten().map_or(Item::Number(value), Item::Real)
}

/// The rest of `s_wait_event { export_ready: 1 }`. On gfx12 the flag is bit 1, and on gfx11 its
/// opposite is bit 0.
fn event_flag<'a>(cursor: &mut Cursor<'a>, scope: Scope<'_>) -> Result<Item<'a>, Fault<'a>> {
    let bit = u32::from(cursor.word() == "export_ready");
    cursor.expect(b':')?;
    let value = scope.evaluate(cursor)?;
    cursor.expect(b'}')?;
    Ok(Item::Number(value.map(|flag| (flag & 1) << bit)))
}

/// The first name without a value in the text of a symbolic operand.
pub(crate) fn first_name<'a>(text: &'a str, scope: Scope<'_>) -> Option<&'a str> {
    let mut cursor = Cursor::new(text);
    demangled_relocation(&mut cursor).or_else(|| scope.evaluate(&mut cursor).ok()?.err())
}

/// Reads the like of `ns::helper(float*, int)@rel32@lo+4`, which Compiler Explorer shows.
fn demangled_relocation<'a>(cursor: &mut Cursor<'a>) -> Option<&'a str> {
    let sign = cursor.rest().bytes().position(|byte| byte == b'@')?;
    let name = Some(&cursor.rest()[..sign]).filter(|name| is_demangled(name))?;
    let mut after = *cursor;
    let operand = after.up_to_comma();
    let is_whole = name.len() < operand.len()
        && !name.starts_with('"')
        && name.matches('(').count() == name.matches(')').count();
    is_whole.then(|| {
        *cursor = after;
        operand
    })
}

fn modifier_value<'a>(cursor: &mut Cursor<'a>, scope: Scope<'_>) -> Result<&'a str, Fault<'a>> {
    let start = *cursor;
    if cursor.peek() == Some(b'[') {
        cursor.bracketed()?;
    } else if cursor.rest().starts_with(['1', '2', '3'])
        && leading_word(cursor.rest())[1..].starts_with('D')
    {
        // The `2D` of `dim:2D`.
        cursor.word();
    } else {
        let _ = scope.evaluate(cursor)?;
    }
    Ok(cursor.since(start))
}

fn skip_calls<'a>(cursor: &mut Cursor<'a>) -> Result<(), Fault<'a>> {
    let mut next = *cursor;
    while !next.word().is_empty() && next.peek() == Some(b'(') {
        next.bracketed()?;
        *cursor = next;
        while next.eat(b'&') || next.eat(b'|') || next.eat(b',') {}
    }
    Ok(())
}

/// A short cut for `v1` or `s[2:3]` before a comma, which is what most operands are.
fn plain_register(cursor: &mut Cursor<'_>) -> Option<Register> {
    fn digits(bytes: &[u8]) -> Option<(u32, &[u8])> {
        let value = |digit: &u8| u32::from(digit - b'0');
        match bytes {
            [a @ b'1'..=b'9', b @ b'0'..=b'9', c @ b'0'..=b'9', rest @ ..] => {
                Some((100 * value(a) + 10 * value(b) + value(c), rest))
            }
            [a @ b'1'..=b'9', b @ b'0'..=b'9', rest @ ..] => Some((10 * value(a) + value(b), rest)),
            [a @ b'0'..=b'9', rest @ ..] => Some((value(a), rest)),
            _ => None,
        }
    }
    let text = cursor.rest();
    let (first, last, rest) = match text.as_bytes() {
        [b'v' | b's' | b'a', b'[', rest @ ..] => {
            let (first, rest) = digits(rest)?;
            let (last, rest) = digits(rest.strip_prefix(b":")?)?;
            (first, last, rest.strip_prefix(b"]")?)
        }
        [b'v' | b's', rest @ ..] => digits(rest).map(|(number, rest)| (number, number, rest))?,
        _ => return None,
    };
    let found = Register::numbered(&text[..1], first, (last + 1).checked_sub(first)?);
    found
        .filter(|_| matches!(rest, [] | [b',', ..]))
        .inspect(|_| cursor.advance(text.len() - rest.len()))
}

/// Reads a register if one comes next.
fn register<'a>(cursor: &mut Cursor<'a>, scope: Scope<'_>) -> Result<Option<Register>, Fault<'a>> {
    let mut after = *cursor;
    let found = register_after(after.word(), &mut after, scope)?;
    if found.is_some() {
        *cursor = after;
    }
    Ok(found)
}

/// The register that begins with `word`, which `cursor` has just read.
fn register_after<'a>(
    word: &'a str,
    cursor: &mut Cursor<'a>,
    scope: Scope<'_>,
) -> Result<Option<Register>, Fault<'a>> {
    let (prefix, suffix) = match word.as_bytes() {
        [] | [b'0'..=b'9' | b'.', ..] => return Ok(None),
        [b'A'..=b'Z', ..] if scope.defines(word) => return Ok(None),
        [b'a' | b'A', b'c' | b'C', b'c' | b'C', ..] => ("a", &word[3..]),
        [b't' | b'T', b't' | b'T', b'm' | b'M', b'p' | b'P', ..] => ("ttmp", &word[4..]),
        [b'v' | b'V', ..] => ("v", &word[1..]),
        [b's' | b'S', ..] => ("s", &word[1..]),
        [b'a' | b'A', ..] => ("a", &word[1..]),
        _ => return Ok(named_register(word)),
    };
    let (first, last, half) = if suffix.is_empty() && cursor.eat(b'[') {
        let first = scope.index(cursor)?;
        let last = if cursor.eat(b':') { scope.index(cursor)? } else { first };
        let (first, last) = first.zip(last).unwrap_or_default();
        cursor.expect(b']')?;
        let has_half = cursor.peek() == Some(b'.') && !cursor.follows_space();
        (first, last, if has_half { cursor.word() } else { "" })
    } else {
        let (digits, half) = suffix.split_at(suffix.bytes().take_while(u8::is_ascii_digit).count());
        if digits.is_empty() || !matches!(half, "" | ".l" | ".h" | ".L" | ".H") {
            return Ok(named_register(word));
        }
        let number = digits.parse().unwrap_or(i64::MAX);
        (number, number, half)
    };
    let numbered = || {
        let count = u32::try_from(last.checked_sub(first)?.checked_add(1)?).ok()?;
        Register::numbered(prefix, u32::try_from(first).ok()?, count)
    };
    let whole = numbered().ok_or_else(|| {
        let name = if first == last { format!("{first}") } else { format!("[{first}:{last}]") };
        let highest = (0..).take_while(|each| Register::numbered(prefix, *each, 1).is_some());
        let highest = highest.last().unwrap_or(0);
        (word, format!("there is no {prefix}{name}; the numbers run from 0 up to {highest}"))
    })?;
    Ok(Some(if half.is_empty() { whole } else { whole.half(half.ends_with(['h', 'H'])) }))
}

fn named_register(word: &str) -> Option<Register> {
    let found = if word.starts_with(|first: char| first.is_ascii_uppercase()) {
        Register::named(&word.to_ascii_lowercase())
    } else {
        Register::named(word)
    };
    // Of the status registers, assembly can name only these.
    found.filter(|register| {
        register.file() != crate::isa::File::Status
            || [Register::SCC, Register::LDS_DIRECT].contains(register)
    })
}
