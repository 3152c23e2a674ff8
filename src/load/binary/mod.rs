//! Code objects, alone or in containers. Opening one reads only symbol tables; a function is
//! disassembled when it is loaded, into a listing of its own that says all that is known of it.

mod blob;
mod code_object;
mod container;
mod kpack;
mod line_table;
mod listing;
mod opened;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU64, Ordering};

use itertools::Itertools;

pub(crate) use self::blob::Blob;
use self::code_object::{Symbol, on_one_line};
use self::container::Location;
pub(crate) use self::container::recognises;
use self::opened::Opened;
use super::{Entry, Error, Loaded, Options, assembly, refusal};
use crate::ir::Listing;
use crate::isa::Target;
use crate::parallel;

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
    has_all_functions: bool,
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
        let (readable, unread): (Vec<_>, Vec<_>) = (wanted.iter().copied())
            .map(|id| {
                Target::parse(id)
                    .map(|_| id)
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
        let has_all_functions = options.function.is_none();
        // Functions were chosen by their symbols; any label within one belongs to it.
        let options = Options { function: None, ..options.clone() };
        Ok(Self { name: name.into(), has_all_functions, options, objects, unread })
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
                let opened = self.opened(object)?;
                return self.with_callees(&opened, symbol);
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
            let opened = self.opened(object)?;
            parallel::try_map(&object.functions, |symbol| {
                let result = visit(self.with_callees(&opened, symbol)?);
                done.fetch_add(symbol.size(), Ordering::Relaxed);
                progress(done.load(Ordering::Relaxed), total);
                Ok::<_, Error>(result)
            })
        };
        let results = parallel::try_map(&self.objects, of_object)?;
        Ok(results.into_iter().flatten().collect())
    }

    /// The listing of each code object in turn. Unless functions were chosen, it has every byte of
    /// the code, padding included.
    pub fn listings(&self) -> impl Iterator<Item = Result<Vec<String>, Error>> {
        self.objects.iter().map(|object| {
            let opened = self.opened(object)?;
            let heading = format!("; {}, for {}\n", on_one_line(&self.name), object.target);
            let list = |symbol| opened.printed(symbol, self.has_all_functions);
            Ok([heading].into_iter().chain(parallel::map(&object.functions, list)).collect())
        })
    }

    fn opened<'a>(&self, object: &'a CodeObject) -> Result<Opened<'a>, Error> {
        let target =
            Target::parse(&object.target).or_else(|unknown| match &self.options.target {
                Some(given) => Target::parse(given),
                None => Err(unknown),
            })?;
        Opened::new(&object.location, &object.target, target)
    }

    /// Reads a function. If it needs following into others, it is read again with those beside it.
    fn with_callees(&self, opened: &Opened<'_>, own: &Symbol) -> Result<Loaded, Error> {
        let mut loaded = self.read(opened.listing(own), &self.options)?;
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
                texts.insert(symbol.addresses.start, opened.listing(symbol));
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
