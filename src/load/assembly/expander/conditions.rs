//! `.if` and its kin.

use crate::load::assembly::outline::Outline;
use crate::syntax::Fault;
use crate::syntax::assembly::cursor::Cursor;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Arm {
    Taken,
    /// No arm has been taken yet, so a later one may be.
    Awaited,
    Past,
}

struct Condition {
    arm: Arm,
    has_else: bool,
}

/// The conditions that are open, the innermost last.
#[derive(Default)]
pub(super) struct Conditions(Vec<Condition>);

impl Conditions {
    pub fn hold(&self) -> bool {
        self.0.last().is_none_or(|open| open.arm == Arm::Taken)
    }

    pub fn are_closed(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether `name` is one of these directives. `word` is that name as it is written.
    pub fn take<'a>(
        &mut self,
        name: &str,
        word: &'a str,
        rest: Cursor<'a>,
        outline: &Outline,
    ) -> Result<bool, Fault<'a>> {
        let arm = |holds| if holds { Arm::Taken } else { Arm::Awaited };
        if let Some(kind) = name.strip_prefix(".if") {
            let Some(holds) = test(kind, rest, outline) else { return Ok(false) };
            let arm = if self.hold() { arm(holds?) } else { Arm::Past };
            self.0.push(Condition { arm, has_else: false });
        } else if matches!(name, ".else" | ".elseif" | ".endif") {
            let open = self.0.pop().ok_or_else(|| (word, format!("this `{name}` has no `.if`")))?;
            let arm = match (name, open.arm) {
                (".endif", _) => return Ok(true),
                _ if open.has_else => return Err((word, format!("this `{name}` follows `.else`"))),
                (".else", Arm::Awaited) => rest.expect_end().map(|()| Arm::Taken)?,
                (_, Arm::Awaited) => arm(test("", rest, outline).unwrap_or(Ok(false))?),
                _ => Arm::Past,
            };
            self.0.push(Condition { arm, has_else: name == ".else" });
        } else {
            return Ok(false);
        }
        Ok(true)
    }
}

/// `kind` is what follows `.if` in the directive's name; `None` if there is no such directive.
fn test<'a>(
    kind: &str,
    mut rest: Cursor<'a>,
    outline: &Outline,
) -> Option<Result<bool, Fault<'a>>> {
    let scope = outline.scope();
    let holds: fn(i64) -> bool = match kind {
        "" | "ne" => |value| value != 0,
        "eq" => |value| value == 0,
        "gt" => |value| value > 0,
        "ge" => |value| value >= 0,
        "lt" => |value| value < 0,
        "le" => |value| value <= 0,
        "def" | "ndef" | "notdef" => {
            let name = rest.name();
            if name.is_empty() {
                return Some(Err(rest.expected("the name of a symbol")));
            }
            let is_defined = scope.defines(name) || !outline.definitions_of(name).is_empty();
            return Some(rest.expect_end().map(|()| is_defined == (kind == "def")));
        }
        "b" | "nb" => return Some(Ok(rest.is_at_end() == (kind == "b"))),
        "c" | "nc" => {
            let Some((left, right)) = rest.rest().split_once(',') else {
                return Some(Err(rest.expected("two texts with a comma between them")));
            };
            return Some(Ok((left.trim() == right.trim()) == (kind == "c")));
        }
        "eqs" | "nes" => {
            let (Some(left), true, Some(right)) = (rest.quoted(), rest.eat(b','), rest.quoted())
            else {
                return Some(Err(rest.expected("two strings with a comma between them")));
            };
            return Some(Ok((left == right) == (kind == "eqs")));
        }
        _ => return None,
    };
    Some(scope.number(&mut rest).and_then(|value| rest.expect_end().map(|()| holds(value))))
}
