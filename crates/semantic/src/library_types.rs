//! Reads `types.toml`: what inference knows of libraries' types without their assemblies.

use std::sync::LazyLock;

use caplint_syntax::Name;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use crate::{Resolver, Ty};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    Task,
    Number,
    Plain,
    Struct,
    Query,
    QuerySource,
    AnyFunction,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct Table {
    implicit_usings: FxHashSet<String>,
    delegates: Entries,
    properties: Entries,
    methods: Entries,
    kinds: Kinds,
    keywords: FxHashMap<String, String>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    on: Option<String>,
    names: String,
    gives: String,
}

#[derive(Deserialize)]
#[serde(from = "Vec<Entry>")]
struct Entries {
    all: Vec<Entry>,
    by_name: FxHashMap<Name, Vec<usize>>,
}

#[derive(Deserialize)]
#[serde(from = "FxHashMap<Kind, String>")]
struct Kinds(FxHashMap<Name, Kind>);

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    toml::from_str(include_str!("../types.toml")).expect("the table of types is valid")
});

impl From<Vec<Entry>> for Entries {
    fn from(all: Vec<Entry>) -> Self {
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        for (index, entry) in all.iter().enumerate() {
            for name in entry.names.split_whitespace() {
                by_name.entry(name.into()).or_default().push(index);
            }
        }
        Self { all, by_name }
    }
}

impl From<FxHashMap<Kind, String>> for Kinds {
    fn from(lists: FxHashMap<Kind, String>) -> Self {
        let names = lists.iter().flat_map(|(&kind, names)| {
            names.split_whitespace().map(move |name| (name.into(), kind))
        });
        Self(names.collect())
    }
}

impl Entries {
    fn get(&self, receiver: Option<&Ty>, name: &str) -> Option<&str> {
        let matches = |pattern: &str| {
            receiver.is_some_and(|ty| {
                match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
                    (Some(end), _) => ty.name.ends_with(end),
                    (_, Some(start)) => ty.name.starts_with(start),
                    _ => ty.name == pattern,
                }
            })
        };
        let mut entries = self.by_name.get(name)?.iter().map(|&index| &self.all[index]);
        let holds = |entry: &&Entry| entry.on.as_ref().is_none_or(|on| on.split(' ').any(matches));
        entries.find(holds).map(|entry| entry.gives.as_str())
    }
}

impl Ty {
    pub(crate) fn is(&self, kind: Kind) -> bool {
        TABLE.kinds.0.get(&self.name) == Some(&kind)
    }

    pub fn is_task(&self) -> bool {
        self.is(Kind::Task)
    }

    pub fn is_number(&self) -> bool {
        self.is(Kind::Number)
    }

    /// A type whose values hold no other object.
    pub fn is_plain(&self) -> bool {
        matches!(TABLE.kinds.0.get(&self.name), Some(Kind::Number | Kind::Plain))
    }

    /// A struct with fields that can be set, from the base library or a graphics or game library.
    pub fn is_library_struct(&self) -> bool {
        let name = self.name.trim_end_matches(['F', 'I', 'D', '2', '3', '4']);
        let name = name.strip_suffix("Int").map_or(name, |name| name.trim_end_matches(['2', '3']));
        TABLE.kinds.0.get(name) == Some(&Kind::Struct)
    }

    /// What `foreach` gives.
    pub(crate) fn library_element(&self) -> Option<Ty> {
        match self.arguments.len() {
            2 if self.name.ends_with("Dictionary") => {
                Some(Ty::library("KeyValuePair", self.arguments.to_vec()))
            }
            1 => self.argument(0),
            _ => None,
        }
    }
}

impl Resolver<'_> {
    /// The types of a delegate's parameters, then that of its result.
    pub(crate) fn listed_delegate(&self, ty: &Ty) -> Option<Vec<Option<Ty>>> {
        Some(self.expand(TABLE.delegates.get(None, &ty.name)?, Some(ty), None))
    }

    pub(crate) fn listed_property(&self, ty: &Ty, name: &str) -> Option<Ty> {
        match TABLE.properties.get(Some(ty), name) {
            Some(gives) => self.expand(gives, Some(ty), None).pop()?,
            // `Dispatcher.CurrentDispatcher`
            None => name.ends_with(ty.name.as_str()).then(|| ty.clone()),
        }
    }

    /// `written` is the call's first type argument.
    pub(crate) fn listed_result(
        &self,
        receiver: Option<&Ty>,
        name: &str,
        written: Option<&Ty>,
    ) -> Option<Ty> {
        self.expand(TABLE.methods.get(receiver, name)?, receiver, written).pop()?
    }

    /// The types that an entry gives: one generic type, or a list of simple ones.
    fn expand(&self, gives: &str, receiver: Option<&Ty>, written: Option<&Ty>) -> Vec<Option<Ty>> {
        if let Some((name, arguments)) = gives.trim_end_matches('>').split_once('<') {
            let name = match name {
                "$query" => {
                    receiver.filter(|ty| ty.is(Kind::Query)).map_or("IEnumerable", |ty| &ty.name)
                }
                _ => name,
            };
            return vec![Some(Ty::library(name, self.expand(arguments, receiver, written)))];
        }
        let arguments = receiver.map_or(&[][..], |ty| &ty.arguments);
        let mut types = Vec::new();
        for word in gives.split(", ") {
            match word {
                "?" => types.push(None),
                "$self" => types.push(receiver.cloned()),
                "$element" => types.push(receiver.and_then(|ty| self.element(ty))),
                "$written" => types.push(written.cloned()),
                "$first" => types.push(arguments.first().cloned().flatten()),
                "$last" => types.push(arguments.last().cloned().flatten()),
                "$all" => types.extend_from_slice(arguments),
                "$leading" => types.extend(arguments.iter().rev().skip(1).rev().cloned()),
                name => types.push(Some(Ty::library(name, Vec::new()))),
            }
        }
        types
    }
}

/// `int` for `int32`. Any other name stays as it is.
pub(crate) fn keyword(name: &str) -> &str {
    TABLE.keywords.get(name).map_or(name, String::as_str)
}

pub(crate) fn is_implicitly_imported(namespace: &str) -> bool {
    TABLE.implicit_usings.contains(namespace)
}

/// By the convention of .NET, for a type whose declaration is not there.
pub fn is_named_like_an_interface(name: &str) -> bool {
    name.strip_prefix('I').is_some_and(|rest| rest.starts_with(char::is_uppercase))
}
