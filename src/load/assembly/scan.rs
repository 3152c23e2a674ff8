//! Tells which dialect a text is in, scans it, and settles its target.

use itertools::Itertools;

use super::dialect::Dialect;
use super::expander::Expander;
use super::objdump::{self, Trust};
use super::outline::{Kind, Outline, Statement};
use super::source::Source;
use super::{gdb, inference, preprocessor, radv, rga, words};
use crate::ir::{Compiler, Listing, Reading};
use crate::isa::Target;
use crate::load::metadata::target_id;
use crate::load::{Candidate, Error, Options, Problem, maker, pasted, refusal};
use crate::syntax::assembly::cursor::Cursor;
use crate::syntax::assembly::lines::Lines;
use crate::syntax::assembly::vocabulary;

/// A text as labels and statements, with its data decoded and its target settled.
pub(super) struct Scanned {
    pub outline: Outline,
    pub listing: Listing,
    pub problems: Vec<Problem>,
    pub notices: Vec<String>,
}

pub(super) fn scan(mut listing: Listing, options: &Options) -> Result<Scanned, Error> {
    listing.reading = Reading {
        definitions: options.definitions.clone(),
        include_folders: options.include_folders.clone(),
    };
    listing.llvm_release = maker::release(&listing.text);
    let mut dialect = if radv::recognises(&listing.text) {
        listing.compiler = Compiler::Aco;
        radv::scan(&listing)
    } else if objdump::recognises(&listing.text) {
        objdump::scan(&listing, Trust::Text)
    } else if gdb::recognises(&listing.text) {
        gdb::scan(&listing)
    } else if rga::recognises(&listing.text) {
        rga::scan(&listing)
    } else {
        listing.has_compiler_marks =
            memchr::memmem::find(listing.text.as_bytes(), b"-- Begin function").is_some();
        listing.is_from_triton = listing.name.ends_with(".amdgcn")
            || memchr::memmem::find(listing.text.as_bytes(), b".asciz\t\"triton\"").is_some();
        scan_source(&mut listing, options)?
    };
    let fatal = dialect.fatal.take();
    if !is_for_gpu(&dialect, &listing) {
        let text = &listing.text;
        let problem = pasted::is_gpu_code(text).then(|| fatal.or_else(|| pasted::prefix(text)));
        return Err(problem.flatten().map_or_else(|| refusal::of_text(text), Error::from));
    }
    fatal.map_or(Ok(()), Err)?;

    let outline = &mut dialect.outline;
    let mut notices = Vec::from_iter(options.contradiction(outline.target.as_deref()));
    if outline.target.is_none() && options.target.is_none() {
        let names = inference::certain(outline, dialect.printed)?;
        notices
            .push(format!("the file names no target, but its code is for {}", names.join(" or ")));
        outline.target = Some(names[0].into());
    }
    let target = options.settle_target(outline.target.as_deref(), [])?;
    decode_words(&mut dialect, &listing, &target);
    disown_foreign(&mut dialect.outline, &target);

    let Dialect { outline, expanded, included, source_files, problems, .. } = dialect;
    Ok(Scanned {
        outline,
        listing: Listing { source_files, expanded, included, ..listing },
        problems,
        notices,
    })
}

/// Whether enough of its statements are instructions that we know. Other assemblers have other
/// directives, so those do not count against it.
fn is_for_gpu(Dialect { outline, expanded, .. }: &Dialect, listing: &Listing) -> bool {
    let (mut known, mut unknown) = (0, 0);
    for Statement { kind, origin, .. } in &outline.statements {
        let text = || expanded.text_at(origin.span, &listing.text);
        match kind {
            Kind::Instruction(Some(_)) => known += 1,
            Kind::Instruction(None) if !text().starts_with('.') => unknown += 1,
            _ => {}
        }
    }
    let has_kernel = outline.declarations.values().any(|each| each.convention.is_some());
    // A program in another language may hold a kernel as a string.
    outline.target.is_some() || known * 3 > unknown || (has_kernel && known * 10 >= unknown)
}

/// Takes its mnemonic from each instruction that the target lacks, which makes reading it a fault.
fn disown_foreign(outline: &mut Outline, target: &Target) {
    if outline.has_foreign_names {
        return;
    }
    let has = vocabulary::repertoire_of(target);
    for statement in &mut outline.statements {
        if let Kind::Instruction(mnemonic) = &mut statement.kind {
            mnemonic.take_if(|mnemonic| !has(*mnemonic));
        }
    }
}

/// Decodes a source's data, or all of a listing that is garbled.
fn decode_words(dialect: &mut Dialect, listing: &Listing, target: &Target) {
    if dialect.printed.is_none() {
        words::decode(dialect, listing, target);
    } else if dialect.outline.is_disassembly
        && objdump::is_garbled(&listing.text)
        && objdump::recognises(&listing.text)
    {
        let mut anew = objdump::scan(listing, Trust::Encoding);
        words::decode(&mut anew, listing, target);
        anew.outline.target = dialect.outline.target.take();
        *dialect = anew;
    }
}

/// With [`Options::expand`], the listing's text becomes the expanded one.
fn scan_source(listing: &mut Listing, options: &Options) -> Result<Dialect, Error> {
    let mut source = Source::for_assembler(options.target.as_deref());
    for definition in &options.definitions {
        let (name, value) = definition.split_once('=').unwrap_or((definition, ""));
        let defined = source.assign(name, Cursor::new(value));
        defined.map_err(|(_, cause)| Error::Definition(definition.clone(), cause))?;
    }
    let mut expander = Expander::new(listing, options, source);
    if options.expand {
        expander.transcript =
            Some(options.definitions.iter().map(|it| format!("{it}\n")).collect());
    }
    let for_preprocessor = preprocessor::first_line(&listing.text);
    let outcome = expander.read(chosen_part(&listing.text, options)?);
    let Expander { source, expanded, included, problems, fatal, transcript, .. } = expander;
    let fatal = for_preprocessor.or(fatal);
    outcome.map_err(|problem| fatal.clone().unwrap_or(problem))?;
    match transcript.filter(|_| fatal.is_none()) {
        None => Ok(Dialect { included, problems, fatal, ..Dialect::of(source, expanded) }),
        Some(text) => {
            (listing.text, listing.encoding) = (text, <_>::default());
            scan_source(listing, &Options { expand: false, ..options.clone() })
        }
    }
}

/// The whole text, unless it is a bundle with the assembly of several targets.
fn chosen_part<'t>(text: &'t str, options: &Options) -> Result<Lines<'t>, Error> {
    const START: &str = "# __CLANG_OFFLOAD_BUNDLE____START__";
    let starts = memchr::memmem::find_iter(text.as_bytes(), START).chain([text.len()]);
    let parts = starts.tuple_windows().filter_map(|(start, end)| {
        Some((target_id(text[start..].lines().next()?.trim_ascii_end())?, start..end))
    });
    let parts = parts.collect_vec();
    let wanted = options.choose_targets(parts.iter().map(|(id, _)| *id))?;
    let mut chosen = parts.iter().filter(|(id, _)| wanted.contains(id));
    match (chosen.next(), chosen.next()) {
        (None, _) => Ok(Lines::new(text, 1)),
        (Some((_, range)), None) => {
            let line = 1 + text[..range.start].matches('\n').count() as u32;
            Ok(Lines::new(&text[range.clone()], line))
        }
        _ => Err(Error::NoTarget(wanted.into_iter().map(Candidate::named).collect())),
    }
}
