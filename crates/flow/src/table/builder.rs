//! Turns written tables into rows.

use std::collections::{BTreeMap, BTreeSet};

use super::written::{Member, Section, Written};
use super::*;

#[derive(Default)]
pub(crate) struct Builder {
    rows: BTreeMap<u64, Row>,
    /// For each [`Key::Lent`], the entries of the types that lend it.
    loans: BTreeMap<u64, BTreeMap<u64, Entry>>,
    namespaces: BTreeSet<CompactString>,
    unsubscribers: BTreeSet<CompactString>,
    /// The methods that were given two behaviours, of which the later stands.
    pub contradictions: Vec<String>,
}

impl From<Written> for Table {
    fn from(written: Written) -> Self {
        let mut builder = Builder::default();
        builder.add(&written);
        builder.finish()
    }
}

impl Builder {
    pub fn add(&mut self, written: &Written) {
        for (heading, section) in written {
            let named = section.namespaces.iter().filter(|namespace| *namespace != ANY);
            self.namespaces.extend(named.cloned());
            for ty in heading.types() {
                self.add_behaviours(ty, section);
                self.add_facts(ty, section);
                self.add_traits(ty, &section.traits);
            }
        }
    }

    pub fn finish(mut self) -> Table {
        for (hash, entries) in self.loans {
            let entry = Entry::agreed(&Vec::from_iter(entries.into_values()));
            self.rows.insert(hash, Row(hash, entry.unwrap_or_default(), 0));
        }
        Table {
            rows: self.rows.into_values().collect(),
            namespaces: self.namespaces.into_iter().collect(),
            unsubscribers: self.unsubscribers.into_iter().collect(),
        }
    }

    fn row(&mut self, key: Key) -> &mut Row {
        let hash = key.hash();
        self.rows.entry(hash).or_insert(Row(hash, Entry::default(), 0))
    }

    fn add_behaviours(&mut self, ty: &str, section: &Section) {
        for (&behaviour, members) in &section.behaviours {
            for Member { name, argument } in members {
                self.row(Key::Type(ty));
                let key = Key::Member(ty, name);
                let Row(_, entry, _) = self.row(key);
                let contradicts = match argument.map(|index| (index, behaviour)) {
                    Some(new) => entry.exception.replace(new).is_some_and(|old| old != new),
                    None => entry.usual.replace(behaviour).is_some_and(|old| old != behaviour),
                };
                let entry = *entry;
                self.contradictions.extend(contradicts.then(|| format!("{ty}.{name}")));
                for namespace in &section.namespaces {
                    let lenders = self.loans.entry(Key::Lent(namespace, name).hash()).or_default();
                    lenders.insert(key.hash(), entry);
                    self.row(Key::LentName(name));
                    if ty == ANY {
                        self.row(Key::Foreign(name));
                    }
                }
            }
        }
    }

    fn add_facts(&mut self, ty: &str, section: &Section) {
        for (&fact, names) in &section.facts {
            for name in names {
                self.row(Key::Type(ty));
                for key in [Key::Member(ty, name), Key::Name(name)] {
                    self.row(key).2 |= Facts::from(fact).0;
                }
                self.unsubscribers.extend((fact == Fact::Unsubscribes).then(|| name.clone()));
            }
        }
    }

    fn add_traits(&mut self, ty: &str, traits: &[Trait]) {
        for &one in traits {
            self.row(Key::Traits(ty)).2 |= 1 << one as u32;
            if one == Trait::Test {
                // `[Fact]` and `[FactAttribute]` are one attribute.
                let short = ty.strip_suffix("Attribute").unwrap_or(ty);
                for spelling in [short, &format!("{short}Attribute")] {
                    self.row(Key::Traits(spelling)).2 |= 1 << one as u32;
                }
            }
        }
    }
}
