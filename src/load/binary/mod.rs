//! Code objects, alone or in containers. Opening one reads only symbol tables; a function is
//! disassembled when it is loaded, into a listing of its own that says all that is known of it.

mod blob;
mod code_object;
mod container;
mod disassembler;
mod kpack;
mod line_table;

use std::collections::{BTreeMap, BTreeSet, btree_map};
use std::fmt::Write;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use itertools::Itertools;

pub(crate) use self::blob::Blob;
use self::code_object::{Details, Symbol};
use self::container::Location;
pub(crate) use self::container::recognises;
pub(crate) use self::disassembler::Disassembler;
use self::disassembler::ObjectFile;
use super::assembly::objdump::{encoded, header};
use super::lines::whole_lines;
use super::{Entry, Error, Loaded, Options, assembly, refusal};
use crate::ir::Listing;
use crate::isa::Target;
use crate::parallel;

/// How much code one run of the disassembler gets: enough that starting it costs little.
const BATCH_BYTES: u64 = 1 << 20;

/// How many functions deep a binary's calls are followed, where none keeps the calling convention.
const DEEPEST_CALLS: usize = 16;

struct CodeObject {
    location: Location,
    target: String,
    /// Those that the options ask for.
    functions: Vec<Symbol>,
}

pub(crate) struct Binary {
    name: String,
    options: Options,
    objects: Vec<CodeObject>,
    disassembler: Disassembler,
    /// For each target that cannot be read while others can, why not.
    pub unread: Vec<String>,
}

impl Binary {
    pub fn open(name: &str, blob: &Blob, options: &Options) -> Result<Self, Error> {
        let inspect = |object: &Blob, location| {
            let target = code_object::target_of(object)?;
            let is_wanted = options.contradiction(Some(&target)).is_none();
            let functions = if is_wanted { code_object::functions(object)? } else { Vec::new() };
            Ok(CodeObject { location, target, functions })
        };
        let mut objects = container::code_objects(blob, &inspect, 0)?;
        if objects.is_empty() {
            return Err(refusal::no_device_code());
        }
        let targets = objects.iter().map(|object| object.target.clone()).collect_vec();
        let wanted = options.choose_targets(targets.iter().map(String::as_str))?;
        let disassembler = Disassembler::find(options)?;
        let try_out = |id: &str| disassembler.try_out(&Target::parse(id)?);
        let (readable, unread): (Vec<_>, Vec<_>) = (wanted.iter().copied())
            .map(|id| {
                try_out(id)
                    .map(|()| id)
                    .map_err(|cause| format!("its code for {id} was not read: {cause}"))
            })
            .partition_result();
        // With nothing else to read, the first failure is the file's.
        let (wanted, unread) =
            if readable.is_empty() { (wanted, Vec::new()) } else { (readable, unread) };
        objects.retain(|object| wanted.contains(&&*object.target));
        parallel::try_map(&mut objects, |object| {
            // A lone target is read even though it is not the one that was asked for.
            if object.functions.is_empty() {
                object.functions = code_object::functions(&object.location.open()?)?;
            }
            object.functions.retain(|symbol| options.wants(&symbol.name));
            Ok::<_, Error>(())
        })?;
        objects.retain(|object| !object.functions.is_empty());
        if objects.is_empty() {
            return Err(options.nothing_found());
        }
        // Functions were chosen by their symbols; any label within one belongs to it.
        let options = Options { function: None, ..options.clone() };
        Ok(Self { name: name.into(), disassembler, options, objects, unread })
    }

    pub fn notices(&self) -> Vec<String> {
        let contradiction = self.options.contradiction(Some(&self.objects[0].target));
        contradiction.into_iter().chain(self.unread.iter().cloned()).collect()
    }

    pub fn entries(&self) -> Vec<Entry> {
        let entry = |object: &CodeObject, symbol: &Symbol| Entry {
            name: symbol.name.clone(),
            target: object.target.clone(),
            size: symbol.size(),
        };
        self.objects
            .iter()
            .flat_map(|object| object.functions.iter().map(move |it| entry(object, it)))
            .collect()
    }

    /// The function that has this place among [`Self::entries`].
    pub fn load(&self, mut index: usize) -> Result<Loaded, Error> {
        for object in &self.objects {
            if let Some(symbol) = object.functions.get(index) {
                let opened = Opened::new(object, &self.options)?;
                let text =
                    opened.listings(&self.disassembler, std::slice::from_ref(symbol))?.concat();
                return self.with_callees(&opened, symbol, text);
            }
            index -= object.functions.len();
        }
        Err(Error::NoCode)
    }

    /// Calls `visit` on each function, several at a time, and `progress` with the bytes of code that
    /// are done and that there are.
    pub fn map<T: Send>(
        &self,
        visit: impl Fn(Loaded) -> T + Sync,
        progress: impl Fn(u64, u64) + Sync,
    ) -> Result<Vec<T>, Error> {
        let sizes = self.objects.iter().flat_map(|object| &object.functions).map(Symbol::size);
        let (done, total) = (AtomicU64::new(0), sizes.fold(0, u64::saturating_add));
        progress(0, total);
        let of_object = |object: &CodeObject| {
            let opened = Opened::new(object, &self.options)?;
            let of_batch = |batch: Range<usize>| {
                let symbols = &object.functions[batch];
                let listings = opened.listings(&self.disassembler, symbols)?;
                let visited = listings.into_iter().zip(symbols).map(|(text, symbol)| {
                    let result = visit(self.with_callees(&opened, symbol, text)?);
                    done.fetch_add(symbol.size(), Ordering::Relaxed);
                    progress(done.load(Ordering::Relaxed), total);
                    Ok(result)
                });
                visited.collect::<Result<Vec<T>, Error>>()
            };
            parallel::try_map(batches(&object.functions), of_batch)
        };
        let results = parallel::try_map(&self.objects, of_object)?;
        Ok(results.into_iter().flatten().flatten().collect())
    }

    /// Reads a function. If it needs following into others, it is read again with those beside it.
    fn with_callees(
        &self,
        opened: &Opened<'_>,
        own: &Symbol,
        text: String,
    ) -> Result<Loaded, Error> {
        let mut loaded = self.read(text, &self.options)?;
        let alone = loaded.program.listing.clone();
        let (mut wanted, mut outside) = (BTreeSet::new(), goals_outside(&loaded));
        for _ in 0..DEEPEST_CALLS {
            let known = wanted.len();
            wanted.extend(outside.iter().filter_map(|address| opened.symbol_at(own, *address)));
            if wanted.len() == known {
                break;
            }
            let mut texts = BTreeMap::from([(own.addresses.start, alone.text.clone())]);
            for symbol in wanted.iter().map(|index| &opened.symbols()[*index]) {
                texts.insert(symbol.addresses.start, opened.listing(&self.disassembler, symbol)?);
            }
            let options =
                Options { function: Some(on_one_line(&own.name)), ..self.options.clone() };
            let together = self.read(texts.into_values().collect(), &options)?;
            if !together.program.functions.iter().any(|function| function.attributes.borrows_code) {
                break;
            }
            (outside, loaded) = (goals_outside(&together), together);
        }
        Ok(loaded)
    }

    fn read(&self, text: String, options: &Options) -> Result<Loaded, Error> {
        let listing = Listing::new(&self.name, text);
        let loaded = assembly::load(listing, options, &std::convert::identity)?;
        Ok(Loaded { notices: Vec::new(), ..loaded })
    }
}

fn goals_outside(loaded: &Loaded) -> Vec<u32> {
    loaded.program.functions.iter().flat_map(|it| &it.attributes.goals_outside).copied().collect()
}

/// Runs of functions that lie close together in one section.
fn batches(functions: &[Symbol]) -> Vec<Range<usize>> {
    let mut batches: Vec<Range<usize>> = Vec::new();
    for (index, symbol) in functions.iter().enumerate() {
        let joins = |batch: &&mut Range<usize>| {
            let (first, last) = (&functions[batch.start], &functions[batch.end - 1]);
            first.section == symbol.section
                && last.addresses.end <= symbol.addresses.start
                && symbol.addresses.end.saturating_sub(first.addresses.start) <= BATCH_BYTES
        };
        match batches.last_mut().filter(joins) {
            Some(batch) => batch.end += 1,
            None => batches.push(index..index + 1),
        }
    }
    batches
}

/// A code object where the disassembler can read it.
struct Opened<'a> {
    id: &'a str,
    target: Target,
    details: Details,
    file: ObjectFile,
    location: &'a Location,
    /// All of its functions, wanted or not.
    symbols: OnceLock<Vec<Symbol>>,
    /// The listings of those that others call, by their sections and addresses.
    callees: Mutex<BTreeMap<(usize, u64), String>>,
}

impl<'a> Opened<'a> {
    fn new(object: &'a CodeObject, options: &Options) -> Result<Self, Error> {
        let target = Target::parse(&object.target).or_else(|unknown| match &options.target {
            Some(given) => Target::parse(given),
            None => Err(unknown),
        })?;
        let bytes = object.location.open()?.to_vec()?;
        let details = code_object::details(&bytes, &target)?;
        let (file, (symbols, callees)) = (ObjectFile::new(&bytes)?, Default::default());
        Ok(Self {
            id: &object.target,
            target,
            details,
            file,
            location: &object.location,
            symbols,
            callees,
        })
    }

    fn symbols(&self) -> &[Symbol] {
        self.symbols.get_or_init(|| {
            self.location.open().and_then(|it| code_object::functions(&it)).unwrap_or_default()
        })
    }

    /// The index of another function in the section of `beside`, by the low bits of an address in it.
    fn symbol_at(&self, beside: &Symbol, address: u32) -> Option<usize> {
        let address = beside.addresses.start >> 32 << 32 | u64::from(address);
        let has_it = |it: &Symbol| {
            it.section_index == beside.section_index && it.addresses.contains(&address)
        };
        self.symbols().iter().position(has_it).filter(|_| !has_it(beside))
    }

    fn listing(&self, disassembler: &Disassembler, symbol: &Symbol) -> Result<String, Error> {
        let mut callees = self.callees.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(match callees.entry((symbol.section_index.0, symbol.addresses.start)) {
            btree_map::Entry::Occupied(known) => known.get().clone(),
            btree_map::Entry::Vacant(new) => new
                .insert(self.listings(disassembler, std::slice::from_ref(symbol))?.concat())
                .clone(),
        })
    }

    /// One listing for each of these functions, which form a batch.
    fn listings(
        &self,
        disassembler: &Disassembler,
        symbols: &[Symbol],
    ) -> Result<Vec<String>, Error> {
        let (first, last) = (&symbols[0], &symbols[symbols.len() - 1]);
        let flags = [
            format!("--section={}", first.section),
            format!("--start-address={}", first.addresses.start),
            format!(
                "--stop-address={}",
                last.addresses.end.max(first.addresses.start.saturating_add(4))
            ),
        ];
        let output = disassembler.list(&self.file, &self.target, &flags)?;

        let mut listings = symbols.iter().map(|symbol| self.heading(symbol)).collect_vec();
        // Labels belong to the instruction that follows them.
        let (mut current, mut labels, mut source) = (0, Vec::new(), None);
        for line in whole_lines(&output) {
            let Some((address, _)) = encoded(line) else {
                labels.extend(header(line).map(|_| line));
                continue;
            };
            while symbols.get(current + 1).is_some_and(|next| next.addresses.start <= address) {
                (current, source) = (current + 1, None);
            }
            let (symbol, listing) = (&symbols[current], &mut listings[current]);
            if symbol.addresses.contains(&address) {
                listing
                    .extend(labels.iter().copied().filter(|_| address != symbol.addresses.start));
                let place = self.details.lines.at(symbol.section_index, address);
                if let Some((path, number)) = place.filter(|_| place != source) {
                    listing.extend(["; ", path, ":", &number.to_string(), "\n"]);
                    source = place;
                }
                listing.push_str(line);
            }
            labels.clear();
        }
        for (listing, symbol) in listings.iter_mut().zip(symbols) {
            self.describe(symbol, listing);
        }
        Ok(listings)
    }

    fn heading(&self, symbol: &Symbol) -> String {
        format!("{:016x} <{}>:\n", symbol.addresses.start, on_one_line(&symbol.name))
    }

    /// Adds the target and the kernel descriptor, as directives.
    fn describe(&self, symbol: &Symbol, listing: &mut String) {
        let name = on_one_line(&symbol.name);
        let _ = writeln!(listing, "\t.amdgcn_target \"amdgcn-amd-amdhsa--{}\"", self.id);
        if let Some(release) = self.details.llvm_release {
            let _ = writeln!(listing, "\t.ident \"clang version {release}.x\"");
        }
        let _ = writeln!(listing, "\t.type \"{name}\",@function");
        if let Some(kernel) = self.details.kernels.get(&symbol.name) {
            let _ = writeln!(listing, "\t.amdhsa_kernel \"{name}\"");
            for (key, value) in &kernel.stated {
                let _ = writeln!(listing, "\t\t{key} {value}");
            }
            listing.push_str("\t.end_amdhsa_kernel\n");
        }
    }
}

/// A symbol's name may hold any byte, and must not be taken for more lines of the listing.
fn on_one_line(name: &str) -> String {
    name.replace(|character: char| character.is_control() || "\"\\".contains(character), "?")
}
