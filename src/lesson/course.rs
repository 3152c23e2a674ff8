//! The built-in lessons, and how a lesson is looked up.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, bail};

use super::format::Lesson;
use crate::ir::TextEncoding;
use crate::load;

macro_rules! embedded {
    ($($name:literal)*) => {
        [$(($name, include_str!(concat!("../../assets/lessons/", $name, ".ron")))),*]
    };
}

/// In the order of the course.
static BUILT_IN: LazyLock<Vec<Arc<Lesson>>> = LazyLock::new(|| {
    let texts = embedded!(
        "waves" "waiting" "in-order" "scores" "lds" "scalar-loads" "flat" "overwriting" "exports"
        "stores" "gfx12" "joins" "loops" "barriers" "lds-dma" "wait-states" "matrix" "too-much"
        "races" "double-buffers" "tuning"
    );
    let parse =
        |(name, text)| Lesson::parse(name, text).expect("a test reads every built-in lesson");
    texts.into_iter().map(parse).map(Arc::new).collect()
});

pub(crate) fn all() -> &'static [Arc<Lesson>] {
    &BUILT_IN
}

/// The lesson that names this rule most exactly.
pub(crate) fn for_rule(rule: &str) -> Option<&'static Arc<Lesson>> {
    let claims =
        all().iter().flat_map(|lesson| lesson.rules.iter().map(move |name| (lesson, name)));
    let claims = claims.filter(|(_, name)| rule.starts_with(*name));
    claims.min_by_key(|(_, name)| Reverse(name.len())).map(|(lesson, _)| lesson)
}

/// A built-in lesson by its name or number, or else a teacher's own by its path. `read` gives the
/// content of a file, or `None` if there is no such file.
pub(crate) fn find(
    wanted: &str,
    read: impl FnOnce(&Path) -> Option<Result<Vec<u8>, load::Error>>,
) -> Result<Arc<Lesson>> {
    let by_number = || all().get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
    if let Some(lesson) = all().iter().find(|lesson| lesson.name == wanted).or_else(by_number) {
        return Ok(lesson.clone());
    }
    let path = Path::new(wanted);
    let Some(bytes) = read(path) else {
        bail!("`{wanted}` is neither a lesson nor a file; `waitscope learn` lists them")
    };
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let parse = || Lesson::parse(&name, &TextEncoding::decode(bytes?).0);
    parse().map(Arc::new).context(wanted.to_owned())
}

impl Lesson {
    /// The built-in lesson that follows this one.
    pub fn next(&self) -> Option<&'static Arc<Self>> {
        all().iter().skip_while(|each| !std::ptr::eq(Arc::as_ptr(each), self)).nth(1)
    }
}
