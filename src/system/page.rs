//! The debugger's page for browsers, which is built apart from the program and found beside it.

use std::path::PathBuf;

use anyhow::{Context, Result};

/// The element of `web/page.html` that holds what a page opens with.
const SLOT: &str = r#"<script id="parcel" type="text/plain">"#;

/// A parcel has only letters, digits and marks that mean nothing in HTML.
pub(super) fn with_parcel(parcel: &str) -> Result<String> {
    let path = find().context(
        "this waitscope was built without the page for browsers. The wheel for pip has it; or run web/build in \
         the source, and set WAITSCOPE_PAGE to the file that it writes",
    )?;
    let page = std::fs::read_to_string(&path)
        .with_context(|| format!("cannot read {}", path.display()))?;
    let parts =
        page.split_once(SLOT).and_then(|(head, rest)| Some((head, &rest[rest.find('<')?..])));
    let (head, tail) =
        parts.with_context(|| format!("{} is not waitscope's page", path.display()))?;
    Ok([head, SLOT, parcel, tail].concat())
}

fn find() -> Option<PathBuf> {
    let installed = || {
        let program = std::env::current_exe().and_then(|it| it.canonicalize()).ok()?;
        Some(program.parent()?.parent()?.join("share/waitscope/waitscope.html"))
            .filter(|it| it.is_file())
    };
    std::env::var_os("WAITSCOPE_PAGE")
        .filter(|it| !it.is_empty())
        .map(Into::into)
        .or_else(installed)
}
