//! An explanation in each output format. This module has the wording that the formats share.

mod diagram;
mod html;
mod json;
mod text;

use std::io::{self, Write};

use caplint_explain::{Build, Class, Closure, Field, Method, Silence};

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// The closures, their classes, and the method as the compiler rewrites it
    #[default]
    Text,
    /// One JSON document
    Json,
    /// One page, with a picture of the heap
    Html,
}

pub struct Document {
    pub path: String,
    pub build: Build,
    pub before: Version,
    /// Only the methods that have a fix, sorted by their key.
    pub after: Version,
}

#[derive(Default)]
pub struct Version {
    pub text: String,
    pub methods: Vec<Method>,
}

impl Document {
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Text => text::write(self, out),
            Format::Json => json::write(self, out),
            Format::Html => html::write(self, out),
        }
    }

    /// In the order of the source.
    fn methods(&self) -> Vec<&Method> {
        let mut methods: Vec<_> = self.before.methods.iter().collect();
        methods.sort_by_key(|method| method.span);
        methods
    }

    fn fixed(&self, method: &Method) -> Option<&Method> {
        fix_titles(method).first()?;
        let fixed = &self.after.methods;
        fixed.get(fixed.binary_search_by_key(&method.key, |fixed| fixed.key).ok()?)
    }

    fn build_name(&self) -> &'static str {
        match self.build {
            Build::Optimised => "optimised",
            Build::Debug => "debug",
        }
    }
}

fn fix_titles(method: &Method) -> Vec<String> {
    let mut titles: Vec<_> = method
        .findings
        .iter()
        .filter_map(|finding| Some(finding.fix.as_ref()?.heading()))
        .collect();
    titles.dedup();
    titles
}

/// What is said of a closure, as pairs of a heading and a phrase.
fn facts(closure: &Closure) -> Vec<(&'static str, String)> {
    let list = |names: Vec<&str>| {
        names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
    };
    let captures: Vec<_> = closure
        .captures
        .iter()
        .map(String::as_str)
        .chain(closure.captures_this.then_some("this"))
        .collect();
    let mut facts =
        vec![("captures", if captures.is_empty() { "nothing".to_owned() } else { list(captures) })];
    if !closure.also_holds.is_empty() {
        facts.push(("also holds", list(closure.also_holds.iter().map(String::as_str).collect())));
    }
    let becomes = match &closure.method {
        // A backtick in a name would end the code in the phrase.
        Some(method) => {
            format!("`{}.{method}`", closure.class.split('`').next().unwrap_or_default())
        }
        None => "an expression tree".to_owned(),
    };
    facts.extend([
        ("becomes", becomes),
        ("delegate", closure.delegate.clone()),
        ("life", closure.fate.clone()),
    ]);
    facts
}

fn silences(method: &Method) -> impl Iterator<Item = (&Closure, &Silence)> {
    let closures = method.closures.iter();
    closures.flat_map(|closure| closure.not_reported.iter().map(move |own| (closure, own)))
}

fn allocation(class: &Class) -> String {
    match class.line {
        Some(line) => format!("made at line {line}: {}", class.allocated),
        None => format!("made {}", class.allocated),
    }
}

fn declaration(field: &Field) -> String {
    field.ty.as_ref().map_or_else(|| field.name.clone(), |ty| format!("{ty} {}", field.name))
}

/// The classes that link to `parent`, or with none, the outermost ones.
fn children<'a>(method: &'a Method, parent: Option<&Class>) -> Vec<&'a Class> {
    match parent {
        Some(parent) => parent.children.iter().map(|&index| &method.classes[index]).collect(),
        None => method.classes.iter().filter(|class| class.parent.is_none()).collect(),
    }
}
