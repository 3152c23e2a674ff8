//! The YAML around a function's body.

use itertools::Itertools;
use serde::Deserialize;

use super::Lines;
use crate::load::{Problem, whole_lines};
use crate::program::Attributes;

/// The keys before `body:` that some rule depends on.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Header {
    pub name: String,
    frame_info: FrameInfo,
    machine_function_info: FunctionInfo,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct FrameInfo {
    has_calls: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct FunctionInfo {
    is_entry_function: bool,
    #[serde(rename = "dynamicVGPRBlockSize")]
    dynamic_vgpr_block_size: u32,
    lds_size: Option<u32>,
    explicit_kern_arg_size: Option<u32>,
}

impl Header {
    /// With the lines of the body; `None` for a document that has none.
    pub fn read(document: Lines<'_>) -> Option<Result<(Self, Lines<'_>), Problem>> {
        let (before, rest) = document.split_before("body:")?;
        // The body is a block scalar; it is cut out by line so that every position survives.
        let key = whole_lines(rest.text).next().map_or(0, str::len);
        let (body, after) = rest.text.split_at(next_unindented(rest.text));
        let body = Lines { text: body, ..rest }.split_at(key).1;
        let trailing_keys = after.lines().take_while(|line| !line.starts_with("...")).join("\n");

        let problem = |error: serde_saphyr::Error| {
            let place = error.location().map_or((1, 1), |at| (at.line(), at.column()));
            let cause = error.without_snippet().to_string();
            let message =
                format!("malformed YAML: {}", cause.split(" at line").next().unwrap_or(&cause));
            Problem { line: before.first + place.0 as u32 - 1, column: place.1 as u32, message }
        };
        let header = serde_saphyr::from_str(&format!("{}{trailing_keys}", before.text));
        Some(header.map(|header| (header, body)).map_err(problem))
    }

    /// Adds what it says to what the IR module does.
    pub fn amend(&self, attributes: &mut Attributes) {
        let info = &self.machine_function_info;
        attributes.is_entry = info.is_entry_function;
        attributes.has_calls = self.frame_info.has_calls;
        attributes.dynamic_vgprs = info.dynamic_vgpr_block_size > 0
            || attributes.get("amdgpu-dynamic-vgpr-block-size").is_some_and(|size| size != "0");
        let sizes =
            [("ldsSize", info.lds_size), ("explicitKernArgSize", info.explicit_kern_arg_size)];
        for (key, size) in sizes {
            attributes.stated.extend(size.map(|size| (key.into(), size.to_string())));
        }
    }
}

/// Where the next line begins that has something in its first column.
fn next_unindented(text: &str) -> usize {
    const STRIDE: usize = 128;
    let bytes = text.as_bytes();
    let pairs = |start: usize| bytes[start..].iter().zip(&bytes[start + 1..]).take(STRIDE);
    let begins = |(before, first): (&u8, &u8)| (*before == b'\n') & (*first > b' ');
    // Without an early exit, a stride is a few vector instructions.
    let mut strides = (0..bytes.len()).step_by(STRIDE);
    let found = strides.find(|start| pairs(*start).fold(false, |any, pair| any | begins(pair)));
    found.and_then(|start| Some(start + pairs(start).position(begins)? + 1)).unwrap_or(text.len())
}
