//! A table of what libraries do: the bundled one, or a team's own.
//!
//! It is one sorted list of rows with no pointer in it, so the bundled table is compiled by
//! `build.rs` and costs nothing to load. That script includes this module.

pub(crate) mod builder;
pub(crate) mod written;

use std::borrow::Cow;

use compact_str::CompactString;
use serde::Deserialize;

use crate::{Behaviour, Fact, Facts, Trait};

/// Stands for any type, any method, or any namespace.
const ANY: &str = "*";

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "written::Written")]
pub struct Table {
    pub(crate) rows: Cow<'static, [Row]>,
    /// Those that are named under `using`.
    pub(crate) namespaces: Cow<'static, [CompactString]>,
    /// The members that have [`Fact::Unsubscribes`].
    pub(crate) unsubscribers: Cow<'static, [CompactString]>,
}

/// A [`Key`]'s hash, the behaviours, and a set of facts or of traits.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Row(pub u64, pub Entry, pub u32);

/// What a method does with its arguments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub usual: Option<Behaviour>,
    /// The index of an argument that is treated otherwise, as the predicate of `MapWhen` is.
    pub exception: Option<(u8, Behaviour)>,
}

impl Entry {
    /// What the method does with the argument at this index, or with its receiver.
    pub fn at(self, argument: Option<u32>) -> Option<Behaviour> {
        match self.exception {
            Some((index, behaviour)) if argument == Some(index.into()) => Some(behaviour),
            _ => self.usual,
        }
    }
}

#[derive(Clone, Copy)]
enum Key<'a> {
    /// A type and one of its members.
    Member(&'a str, &'a str),
    /// A type that has members.
    Type(&'a str),
    Traits(&'a str),
    /// All the members of a name.
    Name(&'a str),
    /// A namespace, and a name that it lends to values of unknown type.
    Lent(&'a str, &'a str),
    /// A name that some namespace lends.
    LentName(&'a str),
    /// A method of any type that belongs to one library.
    Foreign(&'a str),
}

impl Key<'_> {
    /// FNV-1a, which is the same on the machine that builds and the one that runs.
    fn hash(self) -> u64 {
        let (kind, first, second) = match self {
            Self::Member(ty, member) => (0, ty, member),
            Self::Type(ty) => (1, ty, ""),
            Self::Traits(ty) => (2, ty, ""),
            Self::Name(name) => (3, name, ""),
            Self::Lent(namespace, name) => (4, namespace, name),
            Self::LentName(name) => (5, name, ""),
            Self::Foreign(name) => (6, name, ""),
        };
        let bytes = first.bytes().chain([kind]).chain(second.bytes());
        bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        })
    }
}

impl Table {
    fn row(&self, key: Key) -> Option<Row> {
        if self.is_empty() {
            return None;
        }
        let index = self.rows.binary_search_by_key(&key.hash(), |row| row.0).ok()?;
        Some(self.rows[index])
    }

    fn bits(&self, key: Key) -> Option<u32> {
        Some(self.row(key)?.2).filter(|&bits| bits != 0)
    }

    fn entry(&self, key: Key) -> Option<Entry> {
        Some(self.row(key)?.1).filter(|&entry| entry != Entry::default())
    }

    /// What a member of this very type does to objects.
    pub fn facts(&self, ty: &str, member: &str) -> Facts {
        let bits = self.bits(Key::Member(ty, member)).or_else(|| self.bits(Key::Member(ty, ANY)));
        Facts(bits.unwrap_or(0))
    }

    /// What a member of this name does on a value of any type.
    pub fn facts_of_any_type(&self, member: &str) -> Facts {
        self.facts(ANY, member)
    }

    /// What any member of this name does, in whichever type. It spares most calls the search for their type.
    pub fn facts_by_name(&self, member: &str) -> Facts {
        Facts(self.bits(Key::Name(member)).unwrap_or(0))
    }

    pub fn is(&self, ty: &str, wanted: Trait) -> bool {
        self.bits(Key::Traits(ty)).is_some_and(|traits| traits & 1 << wanted as u32 != 0)
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn has_type(&self, name: &str) -> bool {
        self.row(Key::Type(name)).is_some()
    }

    /// The entry for a method of this very type. A constructor is named `new`.
    pub fn of_type(&self, ty: &str, method: &str) -> Option<Entry> {
        self.naming(ty, method).or_else(|| self.naming(ty, ANY))
    }

    /// As [`Self::of_type`], without the entry for every method that is not listed.
    pub fn naming(&self, ty: &str, method: &str) -> Option<Entry> {
        self.entry(Key::Member(ty, method))
    }

    /// The entry for a method that is called on a value of any type.
    pub fn of_any_type(&self, method: &str) -> Option<Entry> {
        self.of_type(ANY, method)
    }

    /// Whether [`Self::of_any_type`] tells of one library's method, which a file need not be using.
    pub fn is_foreign(&self, method: &str) -> bool {
        self.row(Key::Foreign(method)).is_some()
    }

    /// What the methods of this name do in each library that a file imports. If none of those has
    /// one, what they do in the libraries that every file uses.
    pub fn lent(&self, method: &str, imports: impl Fn(&str) -> bool) -> Vec<Entry> {
        if self.row(Key::LentName(method)).is_none() {
            return Vec::new();
        }
        let entry = |namespace: &str| Some(self.row(Key::Lent(namespace, method))?.1);
        let imported: Vec<_> = (self.namespaces())
            .filter_map(|namespace| entry(namespace).filter(|_| imports(namespace)))
            .collect();
        if imported.is_empty() { entry(ANY).into_iter().collect() } else { imported }
    }

    /// The namespaces of the libraries that the table describes.
    pub fn namespaces(&self) -> impl Iterator<Item = &str> {
        self.namespaces.iter().map(CompactString::as_str)
    }

    /// The names of the members that have [`Fact::Unsubscribes`].
    pub fn unsubscribers(&self) -> impl Iterator<Item = &str> {
        self.unsubscribers.iter().map(CompactString::as_str)
    }
}

impl Entry {
    /// The commonest of some entries, unless they differ on when a delegate runs.
    pub fn agreed(entries: &[Entry]) -> Option<Entry> {
        let timing = |entry: &Entry| (entry.usual.map(Behaviour::timing), entry.exception);
        let votes = |entry: &&Entry| entries.iter().filter(|other| other == entry).count();
        let best = entries.iter().max_by_key(votes).filter(|&&best| best != Entry::default())?;
        entries.iter().all(|entry| timing(entry) == timing(best)).then_some(*best)
    }
}
