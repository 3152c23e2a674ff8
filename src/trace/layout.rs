//! RON that people can read: indented, but with small records kept on one line.

use itertools::Itertools;
use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use ron::value::RawValue;
use serde::ser::Error as _;
use serde::{Serialize, Serializer};

pub(super) fn indented(value: &impl Serialize) -> Result<String, ron::Error> {
    write(value, PrettyConfig::new().indentor("  ").new_line("\n"))
}

fn write(value: &impl Serialize, layout: PrettyConfig) -> Result<String, ron::Error> {
    let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    options.to_string_pretty(value, layout)
}

fn inline(value: &impl Serialize) -> Result<Box<RawValue>, ron::Error> {
    let text = write(value, PrettyConfig::new().depth_limit(0))?;
    RawValue::from_boxed_ron(text.into()).map_err(|error| error.code)
}

pub(super) fn on_one_line<S: Serializer>(
    value: &impl Serialize,
    out: S,
) -> Result<S::Ok, S::Error> {
    inline(value).map_err(S::Error::custom)?.serialize(out)
}

pub(super) fn one_per_line<S: Serializer>(
    items: &[impl Serialize],
    out: S,
) -> Result<S::Ok, S::Error> {
    let lines: Vec<_> = items.iter().map(inline).try_collect().map_err(S::Error::custom)?;
    lines.serialize(out)
}
