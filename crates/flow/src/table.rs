//! A table of what methods do with their delegates: the bundled one, or a team's own.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use compact_str::CompactString;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde::de::value::Error;

use crate::{Behaviour, Fact, Facts, Trait};

/// As it is written: for some type names, under each key, some method names.
type Written = BTreeMap<String, BTreeMap<Key, String>>;

/// Stands for any type, and marks extension methods and names that tell their library by themselves.
const ANY: &str = "*";

#[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
enum Key {
    Behaviour(Behaviour),
    Fact(Fact),
    Is,
}

impl TryFrom<String> for Key {
    type Error = Error;

    fn try_from(key: String) -> Result<Self, Error> {
        match word(&key) {
            _ if key == "is" => Ok(Self::Is),
            Ok(fact) => Ok(Self::Fact(fact)),
            Err(_) => word(&key).map(Self::Behaviour),
        }
    }
}

fn word<'a, T: Deserialize<'a>>(written: &'a str) -> Result<T, Error> {
    T::deserialize(written.into_deserializer())
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Written")]
pub struct Table {
    types: FxHashMap<CompactString, FxHashMap<CompactString, Behaviour>>,
    facts: FxHashMap<CompactString, FxHashMap<CompactString, Facts>>,
    /// For each name, the facts of all the members that have it.
    facts_by_name: FxHashMap<CompactString, Facts>,
    traits: FxHashMap<CompactString, Vec<Trait>>,
}

impl TryFrom<Written> for Table {
    type Error = Error;

    fn try_from(written: Written) -> Result<Self, Error> {
        let mut table = Table::default();
        table.extend(&written)?;
        Ok(table)
    }
}

/// A file for each ecosystem.
const LIBRARIES: &[&str] = &[
    include_str!("../libraries/aspnet.toml"),
    include_str!("../libraries/base.toml"),
    include_str!("../libraries/collections.toml"),
    include_str!("../libraries/data.toml"),
    include_str!("../libraries/desktop.toml"),
    include_str!("../libraries/godot.toml"),
    include_str!("../libraries/linq.toml"),
    include_str!("../libraries/logging.toml"),
    include_str!("../libraries/messaging.toml"),
    include_str!("../libraries/reactive.toml"),
    include_str!("../libraries/services.toml"),
    include_str!("../libraries/testing.toml"),
    include_str!("../libraries/threads.toml"),
    include_str!("../libraries/unity.toml"),
];

impl Table {
    fn extend(&mut self, written: &Written) -> Result<(), Error> {
        for (types, entries) in written {
            for ty in types.split_whitespace() {
                let ty = ty.rsplit('.').next().unwrap_or(ty);
                for (key, names) in entries {
                    names.split_whitespace().try_for_each(|name| self.add(ty, key, name))?;
                }
            }
        }
        Ok(())
    }

    pub fn bundled() -> &'static Table {
        static BUNDLED: LazyLock<Table> = LazyLock::new(|| Table::built_in(LIBRARIES));
        &BUNDLED
    }

    /// A table whose text is part of the program.
    pub fn built_in(texts: &[&'static str]) -> Table {
        let mut table = Table::default();
        for text in texts {
            let written = toml::from_str(text).expect("a built-in table is TOML");
            table.extend(&written).expect("a built-in table is valid");
        }
        table
    }

    fn add(&mut self, ty: &str, key: &Key, name: &str) -> Result<(), Error> {
        match *key {
            Key::Behaviour(behaviour) => {
                self.types.entry(ty.into()).or_default().insert(name.into(), behaviour);
            }
            Key::Fact(fact) => {
                let own = self.facts.entry(ty.into()).or_default().entry(name.into()).or_default();
                for facts in [own, self.facts_by_name.entry(name.into()).or_default()] {
                    *facts = facts.and(fact);
                }
            }
            Key::Is => self.traits.entry(ty.into()).or_default().push(word(name)?),
        }
        Ok(())
    }

    /// What a member of this very type does to objects.
    pub fn facts(&self, ty: &str, member: &str) -> Facts {
        let members = self.facts.get(ty);
        members.and_then(|all| all.get(member).or(all.get(ANY))).copied().unwrap_or_default()
    }

    /// What a member of this name does on a value of any type.
    pub fn facts_of_any_type(&self, member: &str) -> Facts {
        self.facts(ANY, member)
    }

    /// What any member of this name does, in whichever type. It spares most calls the search for their type.
    pub fn facts_by_name(&self, member: &str) -> Facts {
        self.facts_by_name.get(member).copied().unwrap_or_default()
    }

    pub fn is(&self, ty: &str, wanted: Trait) -> bool {
        self.traits.get(ty).is_some_and(|traits| traits.contains(&wanted))
    }

    pub fn is_empty(&self) -> bool {
        self.types.is_empty()
    }

    pub fn has_type(&self, name: &str) -> bool {
        self.types.contains_key(name) || self.facts.contains_key(name)
    }

    /// The entry for a method of this very type. A constructor is named `new`.
    pub fn of_type(&self, ty: &str, method: &str) -> Option<Behaviour> {
        self.naming(ty, method).or_else(|| self.naming(ty, ANY))
    }

    /// As [`Self::of_type`], without the entry for every method that is not listed.
    pub fn naming(&self, ty: &str, method: &str) -> Option<Behaviour> {
        self.types.get(ty)?.get(method).copied()
    }

    /// The entry for a method that is called on a value of any type.
    pub fn of_any_type(&self, method: &str) -> Option<Behaviour> {
        self.of_type(ANY, method)
    }

    /// What the methods of this name do in most of the types that have one.
    pub fn by_name(&self, method: &str) -> Option<Behaviour> {
        let mut votes = BTreeMap::new();
        for behaviour in self.types.values().filter_map(|methods| methods.get(method)) {
            *votes.entry(*behaviour).or_insert(0) += 1;
        }
        // `Run` or `Execute` can mean "now" as well as "later".
        if votes.len() > 1
            && (votes.contains_key(&Behaviour::Runs) || votes.contains_key(&Behaviour::Waits))
        {
            return None;
        }
        // Names such as `Create`, `Read` and `Write` mean something else in every library.
        let (best, _) = votes.into_iter().max_by_key(|&(_, count)| count)?;
        (!method.ends_with("Async")
            && !matches!(best, Behaviour::Passes | Behaviour::Holds)
            && !matches!(method, "Write" | "Use" | "Map" | "To" | "Do" | "Validate" | "Configure"))
        .then_some(best)
    }
}
