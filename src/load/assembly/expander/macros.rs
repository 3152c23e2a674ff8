//! Macros: their parameters, the arguments of a call, and the text that results.

use std::fmt::Write;
use std::sync::Arc;

use crate::syntax::Fault;
use crate::syntax::assembly::cursor::{Cursor, string_length};
use crate::syntax::assembly::expression::Scope;

#[derive(Default)]
pub(super) struct Parameter {
    name: String,
    default: String,
    required: bool,
    takes_rest: bool,
}

pub(super) struct Macro {
    pub cause: Arc<str>,
    pub parameters: Vec<Parameter>,
    /// Without comments, and with every line where it was.
    pub body: String,
    pub file: Arc<str>,
    pub first_line: u32,
}

/// What, beside its arguments, decides the text of an expansion.
#[derive(Clone, Copy)]
pub(super) struct Context {
    /// Whether `.altmacro` is in force.
    pub alternate: bool,
    /// The value of `\@`: how many macros have been called.
    pub calls: u64,
    /// The value of `\+`: how often this body has been expanded.
    pub round: u64,
}

impl Parameter {
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Reads the likes of `to, from:req, count=4, rest:vararg`.
    pub fn list<'a>(mut cursor: Cursor<'a>) -> Result<Vec<Self>, Fault<'a>> {
        let mut parameters = Vec::new();
        while !cursor.is_at_end() {
            let mut parameter = match cursor.word() {
                "" => return Err(cursor.expected("the name of a parameter")),
                name => Self::named(name),
            };
            if cursor.eat(b':') {
                match cursor.word() {
                    "req" => parameter.required = true,
                    "vararg" => parameter.takes_rest = true,
                    other => return Err((other, "expected `req` or `vararg`".into())),
                }
            }
            if cursor.eat(b'=') {
                parameter.default = argument(&mut cursor);
            }
            parameters.push(parameter);
            cursor.eat(b',');
        }
        Ok(parameters)
    }
}

impl Macro {
    /// The value of each parameter in a call. `alternate` has the symbols if `.altmacro` is on.
    pub fn bind<'a>(
        &self,
        mut cursor: Cursor<'a>,
        alternate: Option<Scope<'_>>,
    ) -> Result<Vec<String>, Fault<'a>> {
        let call = cursor.rest();
        let mut values = vec![String::new(); self.parameters.len()];
        let mut position = 0;
        while !cursor.is_at_end() {
            let mut after = cursor;
            let name = after.word();
            let mut index = position;
            if !name.is_empty() && !after.rest().starts_with("==") && after.eat(b'=') {
                let found = self.parameters.iter().position(|each| each.name == name);
                index = found
                    .ok_or_else(|| (name, format!("{} has no parameter `{name}`", self.cause)))?;
                cursor = after;
            }
            let (start, parameter) = (cursor.rest(), self.parameters.get(index));
            let parameter = parameter
                .ok_or_else(|| (start, format!("too many arguments for {}", self.cause)))?;
            values[index] = match alternate {
                _ if parameter.takes_rest => {
                    cursor.advance(start.len());
                    start.into()
                }
                Some(scope) if cursor.eat(b'%') => scope.number(&mut cursor)?.to_string(),
                Some(_) if start.starts_with('<') && start.contains('>') => angled(&mut cursor),
                _ => argument(&mut cursor),
            };
            position += 1;
            cursor.eat(b',');
        }
        for (value, parameter) in values.iter_mut().zip(&self.parameters) {
            if value.is_empty() && parameter.required {
                return Err((
                    call,
                    format!("{} needs a value for `{}`", self.cause, parameter.name),
                ));
            } else if value.is_empty() {
                value.clone_from(&parameter.default);
            }
        }
        Ok(values)
    }

    /// The body with these values in it, or `None` if that is longer than `room`.
    pub fn expand(&self, values: &[String], context: Context, room: u64) -> Option<String> {
        let is_name =
            |character: char| character.is_ascii_alphanumeric() || "_$.".contains(character);
        let value_of = |name| {
            let index = self.parameters.iter().position(|each| each.name == name)?;
            values.get(index)
        };
        let mut text = String::with_capacity(self.body.len());
        let mut rest = self.body.as_str();
        while let Some(at) = rest.find(|next| next == '\\' || (context.alternate && is_name(next)))
        {
            text.push_str(&rest[..at]);
            let escaped = rest[at..].strip_prefix('\\');
            let start = escaped.unwrap_or(&rest[at..]);
            let (name, after) =
                start.split_at(start.find(|next| !is_name(next)).unwrap_or(start.len()));
            rest = match (value_of(name), start.as_bytes()) {
                (Some(value), _) => {
                    text.push_str(value);
                    after.strip_prefix('&').filter(|_| context.alternate).unwrap_or(after)
                }
                (None, [b'(', b')', ..]) => &start[2..],
                (None, [sign @ (b'@' | b'+'), ..]) => {
                    let count = if *sign == b'@' { context.calls } else { context.round };
                    write!(text, "{count}").ok()?;
                    &start[1..]
                }
                (None, _) => {
                    text.extend([escaped.map_or("", |_| "\\"), name]);
                    after
                }
            };
            if text.len() as u64 > room {
                return None;
            }
        }
        Some(text + rest)
    }
}

/// One argument. A space ends it as a comma does, unless the space is beside an operator.
pub(super) fn argument(cursor: &mut Cursor<'_>) -> String {
    let is_operator = |byte: u8| b"+-~/*=|^&!<>".contains(&byte);
    let (mut value, mut depth) = (String::new(), 0_u32);
    let mut is_open = true;
    while let Some(byte) = cursor.peek() {
        let ends = byte == b',' || (cursor.follows_space() && !is_open && !is_operator(byte));
        if depth == 0 && ends {
            break;
        } else if depth > 0 && cursor.follows_space() {
            value.push(' ');
        }
        let rest = cursor.rest();
        let length = match byte {
            b'"' => string_length(&rest.as_bytes()[1..]).map(|inside| inside + 2),
            _ => None,
        };
        let length = length.unwrap_or_else(|| rest.chars().next().map_or(1, char::len_utf8));
        value.push_str(if byte == b'"' && length > 1 {
            &rest[1..length - 1]
        } else {
            &rest[..length]
        });
        depth = (depth + u32::from(byte == b'(')).saturating_sub(u32::from(byte == b')'));
        is_open = is_operator(byte);
        cursor.advance(length);
    }
    value
}

/// `<text>`, in which `!` takes the next character as it is.
fn angled(cursor: &mut Cursor<'_>) -> String {
    let mut value = String::new();
    let mut characters = cursor.rest()[1..].chars();
    while let Some(character) = characters.next().filter(|next| *next != '>') {
        value.extend(if character == '!' { characters.next() } else { Some(character) });
    }
    cursor.advance(cursor.rest().len() - characters.as_str().len());
    value
}
