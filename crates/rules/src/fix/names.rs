//! Names a copy as a person would, so that it collides with nothing and hides nothing.

use std::ops::Range;

use caplint_syntax::Span;
use rustc_hash::FxHashMap;

use super::code::Code;

pub(super) struct Names<'a> {
    code: &'a Code<'a>,
    /// For each word of the member and each copy so far, the ranges in which it is taken, sorted and apart.
    taken: FxHashMap<String, Vec<Span>>,
    /// How many names have been tried for a variable in a scope.
    tried: FxHashMap<(String, Span), usize>,
}

impl<'a> Names<'a> {
    pub fn new(code: &'a Code<'a>) -> Self {
        let mut taken: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for &word in &code.words.words {
            let name = code.names_in(word).iter().find(|&&id| code.tree[id].span == word);
            let range = match name.and_then(|&id| Some((id, code.analysis.bindings.variable(id)?)))
            {
                Some((id, variable)) if code.analysis.bindings[variable].declaration == id => {
                    code.scope_of(variable)
                }
                Some(_) => continue,
                // `(index, row.index)` would infer neither name.
                None if code.token_before(word.start) == "." => word,
                None => code.span,
            };
            let ranges =
                taken.entry(word.of(code.text).trim_start_matches('@').to_owned()).or_default();
            let met = overlapping(ranges, range);
            let joined = ranges[met.clone()].iter().copied().fold(range, Span::cover);
            ranges.splice(met, [joined]);
        }
        Self { code, taken, tried: FxHashMap::default() }
    }

    /// Takes a name for a copy of `variable` that is declared in `scope`.
    pub fn choose(&mut self, variable: &str, scope: Span) -> String {
        let tried = self.tried.entry((variable.to_owned(), scope)).or_default();
        loop {
            let name = candidate(variable, *tried);
            *tried += 1;
            let ranges = self.taken.entry(name.clone()).or_default();
            let met = overlapping(ranges, scope);
            if met.is_empty() && !is_member(self.code, &name) {
                ranges.insert(met.start, scope);
                return name;
            }
        }
    }
}

/// The indices of the ranges that overlap a span, or else the place for it among them.
fn overlapping(ranges: &[Span], span: Span) -> Range<usize> {
    let first = ranges.partition_point(|range| range.end <= span.start);
    first..first + ranges[first..].partition_point(|range| range.start < span.end)
}

/// The natural names in order, and after them the last of those with a number.
fn candidate(variable: &str, attempt: usize) -> String {
    let bare = variable.trim_start_matches('_');
    let names = match bare {
        "i" => vec!["index".to_owned(), "currentIndex".to_owned()],
        "j" => vec!["innerIndex".to_owned()],
        "" => vec!["copy".to_owned()],
        _ if bare.contains('_') && bare.starts_with("current") => vec![format!("{bare}_copy")],
        _ if bare.contains('_') => vec![format!("current_{bare}")],
        _ if bare.starts_with("cur") => vec![format!("{bare}Copy")],
        _ => {
            let (first, rest) = bare.split_at(bare.ceil_char_boundary(1));
            vec![format!("current{}{rest}", first.to_uppercase())]
        }
    };
    let last = names.len() - 1;
    match names.get(attempt) {
        Some(name) => name.clone(),
        None => format!("{}{}", names[last], attempt - last + 1),
    }
}

/// Whether the member's type, a base of it or a type around it has a member of this name.
fn is_member(code: &Code, name: &str) -> bool {
    let resolver = &code.analysis.resolver;
    let bases = resolver.this_type().map(|ty| resolver.hierarchy(&ty)).unwrap_or_default();
    let mut members = bases
        .iter()
        .filter_map(|ty| ty.declaration)
        .flat_map(|id| resolver.project.members_named(id, name));
    resolver.named_member(name).is_some() || members.next().is_some()
}
