//! A version is text and options. Each is loaded and analysed afresh, so that an edit shows exactly
//! what the command line would say of the edited file.

use std::sync::Arc;

use anyhow::{Context, Result};

use crate::engine::Settings;
use crate::flow::Function;
use crate::input::Input;
use crate::load::{self, Options};
use crate::trace::Source;

/// All that it takes to analyse a function again.
#[derive(Clone)]
pub(crate) struct Version {
    pub input: Arc<Input>,
    /// Which of the input's entries.
    pub entry: usize,
    /// What to load in place of the input.
    pub text: Option<Text>,
    pub options: Options,
    pub settings: Settings,
    /// The lines of source that came with it in a trace.
    pub sources: Arc<[Source]>,
}

#[derive(Clone)]
pub(crate) struct Text {
    pub name: String,
    pub content: Arc<[u8]>,
    /// False if this is the input's own text, to be read with other options.
    pub is_edited: bool,
}

impl Version {
    /// An entry as the input has it.
    pub fn new(input: Input, entry: usize, options: Options, settings: Settings) -> Self {
        let sources = input.sources();
        Self { input: Arc::new(input), entry, text: None, options, settings, sources }
    }

    /// The same, made from the text of `function`, which it gave, or else from `edited`.
    pub(super) fn with_text(&self, function: &Function, edited: Option<Vec<u8>>) -> Self {
        let (mut version, listing) = (self.clone(), &function.listing);
        if self.input.is_binary() && self.text.is_none() {
            version.options = version.options.pinned_to(&function.target);
        }
        if edited.is_some() || self.text.is_none() {
            let is_edited = edited.is_some();
            let content = edited.unwrap_or_else(|| listing.encoding.encode(&listing.text)).into();
            version.text = Some(Text { name: listing.name.clone(), content, is_edited });
        }
        version
    }

    /// The function, and what the user should know about how it was read.
    pub(super) fn load(&self) -> Result<(Function, Vec<String>)> {
        let entries = self.input.entries();
        let name = &entries[self.entry].name;
        let (loaded, namesakes) = match &self.text {
            None => (self.input.load(self.entry)?, 0),
            Some(text) => {
                let earlier = entries[..self.entry].iter().filter(|entry| entry.name == *name);
                let options = Options { function: Some(name.clone()), ..self.options.clone() };
                (load::from_bytes(&text.name, &text.content, &options)?, earlier.count())
            }
        };
        let problems = loaded.problems.iter().map(ToString::to_string);
        let notices = problems.chain(loaded.notices).collect();
        let named = loaded.program.functions.into_iter().filter(|each| each.name == *name);
        let function = named.take(namesakes + 1).last();
        Ok((function.with_context(|| format!("{name} is no longer there"))?, notices))
    }

    pub(super) fn edits(&self) -> Option<&Arc<[u8]>> {
        self.text.as_ref().filter(|text| text.is_edited).map(|text| &text.content)
    }
}
