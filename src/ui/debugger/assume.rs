//! `:set` and `:race`: values that the walk takes for granted.

use anyhow::{Context, Result, ensure};

use super::session::Session;
use super::watch::Watch;
use crate::isa::Register;
use crate::timeline::Walk;
use crate::values::{Given, Input};

/// `line` is a name and a value, or `off`. Gives what to tell the user.
pub(super) fn set(session: &mut Session, line: &str) -> Result<String> {
    ensure!(session.snapshot.function().is_assembly(), "MIR has no values");
    let (mut given, mut kept_legs) = (session.walk.given().clone(), 1);
    let what = match line.split([' ', '=']).filter(|word| !word.is_empty()).collect::<Vec<_>>()[..]
    {
        ["off"] => {
            given = Given::default();
            "nothing is set".into()
        }
        ["wave", number] => {
            given.wave = value(number)
                .ok()
                .filter(|wave| *wave < 32)
                .context("a workgroup has waves 0 to 31")?;
            format!("this is wave {}", given.wave)
        }
        [name, number] => format!(
            "{} is {number}",
            assume(session, name, value(number)?, &mut given, &mut kept_legs)?
        ),
        _ => anyhow::bail!("write it as :set s4 1, :set arg[8] 64, :set wave 1 or :set off"),
    };
    let (row, route) = (session.row(), session.walk.route().take(kept_legs).collect());
    session.walk = Walk::with(session.timeline(), route, given).into();
    let nearest =
        session.walk.visits(session.timeline(), row).min_by_key(|step| step.abs_diff(session.step));
    session.go_to_step(nearest.unwrap_or(session.step));
    Ok(format!("{what}; the walk has {} steps", session.walk.len()))
}

/// Walks one of the two waves of a race to its access.
pub(super) fn race(session: &mut Session, side: usize) -> Result<String> {
    let snapshot = session.snapshot.clone();
    let stand =
        &snapshot.stands(snapshot.race_at(session.cursor).context("no race was found here")?)[side];
    session.walk = Walk::with(session.timeline(), stand.route.clone(), stand.given.clone()).into();
    session.go_to_step(stand.step);
    Ok(format!(
        "this is wave {}, at the moment of the race; :set off forgets that",
        stand.given.wave
    ))
}

/// A register gets its value where it got the one that it holds now: on entry, from an argument, or
/// from an instruction. The walk stays as it is up to there. Gives what it was that got the value.
fn assume(
    session: &Session,
    name: &str,
    value: u32,
    given: &mut Given,
    kept_legs: &mut usize,
) -> Result<String> {
    if let Some(byte) = name.strip_prefix("arg[").and_then(|rest| rest.strip_suffix(']')) {
        let byte = self::value(byte).ok().filter(|byte| byte % 4 == 0);
        given.inputs.insert(
            Input::Argument(byte.context("an argument goes by its first byte, a multiple of 4")?),
            value,
        );
        return Ok(name.into());
    }
    let register = match Watch::parse(name, session.snapshot.target()) {
        Ok(Watch::Register(it))
            if it.bits() == 32 && (it.precedes(Register::FLAT_SCRATCH) || it == Register::SCC) =>
        {
            it
        }
        _ => anyhow::bail!("`{name}` is no register of 32 bits, argument or `wave`"),
    };
    let (timeline, walk) = (session.timeline(), &session.walk);
    let (values, moment) = (walk.values(timeline), walk.moment(timeline, session.step));
    let writer = values
        .changed(register, moment)
        .filter(|(_, id)| id.index() < timeline.function().instructions.len());
    let input =
        values.input(register, moment).or(writer.is_none().then_some(Input::Register(register)));
    if let Some(input) = input {
        ensure!(
            !register.is_vector() || writer.is_some(),
            "{register} has yet to be written; :set wave picks the work-items"
        );
        given.inputs.insert(input, value);
        return Ok(if input == Input::Register(register) {
            format!("{register} on entry")
        } else {
            format!("{register}, which holds {input},")
        });
    }
    let (leg, id) = writer.context("it has no value yet")?;
    let results = given.results.entry(id).or_default();
    results.retain(|(other, _)| *other != register);
    results.push((register, value));
    *kept_legs = leg + 1;
    Ok(format!("{register} after {}", session.snapshot.line_name(timeline.rows.of(id))))
}

fn value(text: &str) -> Result<u32> {
    let number = text
        .strip_prefix("0x")
        .map_or_else(|| text.parse(), |digits| i64::from_str_radix(digits, 16));
    let fitting = number.ok().filter(|it| (i32::MIN.into()..=u32::MAX.into()).contains(it));
    fitting.map(|it| it as u32).with_context(|| format!("`{text}` is no number of 32 bits"))
}
