//! Derives from IL what every public method of a runtime does with its delegates.
//!
//!     survey table FILE…          the text of `runtime.toml`
//!     survey differences FILE…    where the hand-kept table says something else
//!     survey alone FILE…          every method, with the hand-kept table switched off

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use caplint_assembly::{Knowledge, References, Surveyed, survey};
use caplint_flow::Behaviour;

const HEADER: &str = "\
# What the methods of .NET and ASP.NET Core do with their delegates, where the hand-kept table has no entry.
# Derived from their IL by `tools/runtime-table`. Do not edit it; an entry in `libraries` comes first.";

fn main() -> Result<(), &'static str> {
    let mut arguments = std::env::args_os().skip(1);
    let mode = arguments.next().unwrap_or_default();
    let references = References::to(arguments.map(PathBuf::from).collect());
    let knowledge = if mode == "alone" { Knowledge::IlAlone } else { Knowledge::TableAndIl };
    let all: Vec<_> =
        references.assemblies().flat_map(|one| survey(&references, one, knowledge)).collect();
    let exact = all.iter().filter(|one| one.derived.is_some()).count();
    eprintln!("{} delegate parameters, {exact} with an exact answer", all.len());
    match mode.to_str() {
        Some("table") => table(&all),
        Some("differences") => {
            let differ = |one: &&Surveyed| {
                one.listed
                    .zip(one.derived)
                    .is_some_and(|(listed, derived)| listed.timing() != derived.timing())
            };
            lines(all.iter().filter(differ));
        }
        Some("alone") => lines(all.iter()),
        _ => return Err("usage: survey table|differences|alone FILE…"),
    }
    Ok(())
}

fn name<'a>(one: &Surveyed<'a>) -> &'a str {
    if one.method.name() == ".ctor" { "new" } else { one.method.name() }
}

/// The behaviour as a table spells it.
fn word(behaviour: Option<Behaviour>) -> String {
    let Some(behaviour) = behaviour else { return "-".to_owned() };
    let name = format!("{behaviour:?}");
    let dashed = name
        .char_indices()
        .flat_map(|(at, c)| (at > 0 && c.is_uppercase()).then_some('-').into_iter().chain([c]));
    dashed.collect::<String>().to_lowercase()
}

/// The method, the table's word, the derived word, and the step that leads to the latter.
fn lines<'a>(all: impl Iterator<Item = &'a Surveyed<'a>>) {
    let mut lines = BTreeMap::new();
    for one in all {
        let owner = one.method.owner().short_name();
        let key = format!("{owner}.{}\t{}\t{}", name(one), word(one.listed), word(one.derived));
        lines.entry(key).or_insert(&one.reason);
    }
    lines.iter().for_each(|(key, reason)| println!("{key}\t{reason}"));
}

/// For each argument, the behaviours that some overload has. `None` is one that is not known.
type Answers = BTreeMap<u32, BTreeSet<Option<Behaviour>>>;

/// A table knows neither overloads nor namespaces, so a name gets an entry only if all agree.
fn table(all: &[Surveyed]) {
    let telling: BTreeSet<_> = all.iter().filter(|one| tells_its_library(one)).map(name).collect();
    let mut answers: BTreeMap<_, Answers> = BTreeMap::new();
    for one in all.iter().filter(|one| one.ty.starts_with(char::is_uppercase)) {
        for ty in [one.ty].into_iter().chain(telling.contains(name(one)).then_some("*")) {
            let answers = answers.entry((ty, name(one))).or_default();
            answers
                .entry(one.argument)
                .or_default()
                .insert(one.derived.filter(|_| one.listed.is_none()));
        }
    }
    let mut types: BTreeMap<_, BTreeMap<_, Vec<_>>> = BTreeMap::new();
    for ((ty, name), answers) in answers {
        for (behaviour, written) in entries(name, &answers) {
            types.entry(ty).or_default().entry(behaviour).or_default().push(written);
        }
    }
    println!("{HEADER}");
    for (ty, behaviours) in types {
        println!("\n[{}]", if ty == "*" { "\"*\"" } else { ty });
        for (behaviour, names) in behaviours {
            println!("{} = \"{}\"", word(Some(behaviour)), names.join(" "));
        }
    }
}

/// A method such as `AddCookie`, which is called on builders whose type no source names.
fn tells_its_library(one: &Surveyed) -> bool {
    (one.method.is_extension() || one.ty.ends_with("Builder"))
        && one.method.owner().namespace().starts_with("Microsoft.")
        && name(one).matches(char::is_uppercase).count() > 1
}

/// One entry for the method, and one more if a single argument differs from the others.
fn entries(name: &str, answers: &Answers) -> Vec<(Behaviour, String)> {
    let mut arguments: BTreeMap<Behaviour, Vec<u32>> = BTreeMap::new();
    for (&argument, answers) in answers {
        let [&Some(behaviour)] = Vec::from_iter(answers)[..] else { return Vec::new() };
        arguments.entry(behaviour).or_default().push(argument);
    }
    let mut arguments = Vec::from_iter(arguments);
    arguments.sort_by_key(|(_, indices)| indices.len());
    match &arguments[..] {
        [(usual, _)] => vec![(*usual, name.to_owned())],
        [(other, indices), (usual, _)] if indices.len() == 1 => {
            vec![(*usual, name.to_owned()), (*other, format!("{name}:{}", indices[0] + 1))]
        }
        _ => Vec::new(),
    }
}
