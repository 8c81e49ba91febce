//! A table as it is written. Whatever could match nothing is refused while it is read, so that the
//! error has its place.

use std::collections::BTreeMap;
use std::fmt;

use compact_str::CompactString;
use serde::de::{self, DeserializeSeed, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::ANY;
use crate::{Behaviour, Fact, Trait};

pub(crate) type Written = BTreeMap<Heading, Section>;

/// The names of some types.
#[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Heading(String);

#[derive(Default)]
pub(crate) struct Section {
    pub behaviours: BTreeMap<Behaviour, Vec<Member>>,
    pub facts: BTreeMap<Fact, Vec<CompactString>>,
    pub traits: Vec<Trait>,
    pub namespaces: Vec<CompactString>,
}

/// `Run`, or `Run:2` for its second argument alone.
pub(crate) struct Member {
    pub name: CompactString,
    pub argument: Option<u8>,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
enum Key {
    Behaviour(Behaviour),
    Fact(Fact),
    Is,
    Using,
}

impl Heading {
    /// Types are known by their last name.
    pub fn types(&self) -> impl Iterator<Item = &str> {
        self.0.split_whitespace().filter_map(|ty| ty.rsplit('.').next())
    }
}

impl TryFrom<String> for Heading {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let heading = Self(text);
        if heading.types().next().is_none() {
            return Err("this heading names no type".to_owned());
        }
        let wrong = heading.0.split_whitespace().find(|ty| !ty.split('.').all(is_name));
        match wrong {
            Some(ty) => Err(format!(
                "`{ty}` is not a type's name; write names without type arguments, with spaces between them"
            )),
            None => Ok(heading),
        }
    }
}

impl TryFrom<String> for Key {
    type Error = String;

    fn try_from(key: String) -> Result<Self, String> {
        match (key.as_str(), word(&key), word(&key)) {
            ("is", ..) => Ok(Self::Is),
            ("using", ..) => Ok(Self::Using),
            (_, Ok(behaviour), _) => Ok(Self::Behaviour(behaviour)),
            (_, _, Ok(fact)) => Ok(Self::Fact(fact)),
            // As serde words it for a struct, with all the keys that there are.
            (_, Err(behaviours), Err(facts)) => {
                let [behaviours, facts] =
                    [&behaviours, &facts].map(|error| error.rsplit("one of ").next().unwrap_or(""));
                Err(format!(
                    "unknown field `{key}`, expected one of {behaviours}, {facts}, `is`, `using`"
                ))
            }
        }
    }
}

fn word<'a, T: Deserialize<'a>>(written: &'a str) -> Result<T, String> {
    T::deserialize(written.into_deserializer()).map_err(|error: de::value::Error| error.to_string())
}

fn is_name(text: &str) -> bool {
    let is_part = |c: char| c == '_' || c.is_alphanumeric();
    text == ANY || text.starts_with(|c: char| !c.is_numeric()) && text.chars().all(is_part)
}

fn name(text: &str) -> Result<CompactString, String> {
    let advice = match () {
        _ if is_name(text) => return Ok(text.into()),
        _ if text.contains(',') => "put spaces between names, not commas",
        _ if text.contains('.') => "the type goes in the heading",
        _ if text.contains(':') => "only a behaviour can be for one argument",
        _ => "write the name alone, without parentheses or type arguments",
    };
    Err(format!("`{text}` is not a member's name; {advice}"))
}

fn member(text: &str) -> Result<Member, String> {
    let Some((method, position)) = text.split_once(':') else {
        return Ok(Member { name: name(text)?, argument: None });
    };
    match position.parse::<u8>().ok().and_then(|position| position.checked_sub(1)) {
        Some(index) => Ok(Member { name: name(method)?, argument: Some(index) }),
        None => Err(format!("`{text}` names no argument; the first is `{method}:1`")),
    }
}

fn namespace(text: &str) -> Result<CompactString, String> {
    let is_valid = text == ANY || text.split('.').all(|part| part != ANY && is_name(part));
    is_valid.then(|| text.into()).ok_or_else(|| format!("`{text}` is not a namespace"))
}

impl<'de> Deserialize<'de> for Section {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Section {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("keys such as `keeps` and `runs` under a type's name")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(key) = map.next_key()? {
            match key {
                Key::Behaviour(behaviour) => {
                    self.behaviours.insert(behaviour, map.next_value_seed(List(member))?);
                }
                Key::Fact(fact) => {
                    self.facts.insert(fact, map.next_value_seed(List(name))?);
                }
                Key::Is => self.traits = map.next_value_seed(List(|text| word(text)))?,
                Key::Using => self.namespaces = map.next_value_seed(List(namespace))?,
            }
        }
        Ok(self)
    }
}

/// Reads a string of words, or a list of such strings, with this function for each word.
struct List<T>(fn(&str) -> Result<T, String>);

impl<'de, T> DeserializeSeed<'de> for List<T> {
    type Value = Vec<T>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Vec<T>, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de, T> Visitor<'de> for List<T> {
    type Value = Vec<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("names, in a string or a list")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Vec<T>, E> {
        filled(text.split_whitespace().map(self.0).collect::<Result<_, _>>().map_err(E::custom)?)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Vec<T>, A::Error> {
        let mut all = Vec::new();
        while let Some(words) = items.next_element_seed(List(self.0))? {
            all.extend(words);
        }
        filled(all)
    }
}

fn filled<T, E: de::Error>(words: Vec<T>) -> Result<Vec<T>, E> {
    if words.is_empty() { Err(E::custom("this list is empty")) } else { Ok(words) }
}
