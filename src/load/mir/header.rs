//! The YAML around a function's body.

use serde::Deserialize;

use super::body::block_number;
use super::stream::Lines;
use crate::flow::Attributes;
use crate::load::Problem;
use crate::load::lines::count_newlines;

/// The keys that some rule depends on.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Header {
    pub name: String,
    frame_info: Option<FrameInfo>,
    machine_function_info: Option<FunctionInfo>,
    /// One that was not cut out as a block of lines.
    body: Option<String>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct FrameInfo {
    has_calls: bool,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct FunctionInfo {
    is_entry_function: bool,
    #[serde(rename = "dynamicVGPRBlockSize")]
    dynamic_vgpr_block_size: u32,
    lds_size: Option<u32>,
    explicit_kern_arg_size: Option<u32>,
}

/// What most instructions have, and nothing else does.
pub(super) const SIGN_OF_CODE: &str = ", implicit $";

const OUTSIDE_BODY: &str = "this code is outside a function's body; each function is a document \
    that begins with `---`, and has its code indented under one unindented `body: |`";

impl Header {
    /// With the lines of the body, which are none if the function is only declared.
    pub fn read(document: Lines<'_>) -> Result<(Self, Lines<'_>), Problem> {
        let key = body_key(document).unwrap_or(document.text.len());
        let (before, rest) = document.split_at(key);
        let (block, after) = rest.text.split_at(next_key(rest.text));
        let body = Lines { text: block, ..rest }.after_first();
        // Blank lines in place of the body keep later keys on their lines.
        let gap = if after.is_empty() { 0 } else { count_newlines(block) };
        let yaml = [before.text, &"\n".repeat(gap), after].concat();
        let yaml = Lines { text: &yaml, ..before };
        refuse_code(yaml)?;
        let header = serde_saphyr::from_str::<Option<Self>>(yaml.text).map_err(|error| {
            let place = error.location().map_or((1, 1), |at| (at.line(), at.column()));
            let cause = error.without_snippet().to_string();
            let message =
                format!("malformed YAML: {}", cause.split(" at line").next().unwrap_or(&cause));
            Problem { line: yaml.first + place.0 as u32 - 1, column: place.1 as u32, message }
        })?;
        match header.unwrap_or_default() {
            Self { body: Some(code), .. } if !code.trim().is_empty() => {
                Err(document.problem(OUTSIDE_BODY))
            }
            header if header.name.is_empty() && block.is_empty() => {
                Err(document.problem("this document is no function: it has no `name:`"))
            }
            header => Ok((header, body)),
        }
    }

    /// Adds what it says to what the IR module does.
    pub fn amend(&self, attributes: &mut Attributes) {
        let info = self.machine_function_info.unwrap_or_default();
        attributes.is_entry = info.is_entry_function;
        attributes.has_calls = self.frame_info.unwrap_or_default().has_calls;
        attributes.dynamic_vgprs = info.dynamic_vgpr_block_size > 0
            || attributes.get("amdgpu-dynamic-vgpr-block-size").is_some_and(|size| size != "0");
        let sizes =
            [("ldsSize", info.lds_size), ("explicitKernArgSize", info.explicit_kern_arg_size)];
        for (key, size) in sizes {
            attributes.stated.extend(size.map(|size| (key.into(), size.to_string())));
        }
    }
}

/// Where the line `body: |` begins. Assembly may have a label called `body`, but none with a block
/// scalar after it.
pub(super) fn body_key(lines: Lines<'_>) -> Option<usize> {
    lines.starts("body").find(|at| {
        let value = lines.text[at + "body".len()..].trim_ascii_start().strip_prefix(':');
        value.is_some_and(|value| value.trim_start_matches([' ', '\t']).starts_with('|'))
    })
}

/// YAML would take a stray label or instruction for a key that we have no use for.
fn refuse_code(lines: Lines<'_>) -> Result<(), Problem> {
    let is_code = |line: &str| {
        let is_unindented = !line.starts_with([' ', '\t']);
        let is_label = block_number(line.trim_ascii_start()).is_some();
        is_label || line.contains(SIGN_OF_CODE) || (is_unindented && line.contains(" :: "))
    };
    match lines.content().find(|(_, text)| is_code(text)) {
        Some((line, text)) => Err(Problem::at(line, text, text.trim_ascii_start(), OUTSIDE_BODY)),
        None => Ok(()),
    }
}

/// Where the next line begins that has anything but a comment in its first column.
fn next_key(text: &str) -> usize {
    const STRIDE: usize = 128;
    let bytes = text.as_bytes();
    let pairs = |start: usize| bytes[start..].iter().zip(&bytes[start + 1..]).take(STRIDE);
    let begins =
        |(before, first): (&u8, &u8)| (*before == b'\n') & (*first > b' ') & (*first != b'#');
    // Without an early exit, a stride is a few vector instructions.
    let mut strides = (0..bytes.len()).step_by(STRIDE);
    let found = strides.find(|start| pairs(*start).fold(false, |any, pair| any | begins(pair)));
    found.and_then(|start| Some(start + pairs(start).position(begins)? + 1)).unwrap_or(text.len())
}
