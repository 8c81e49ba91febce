//! Reads the marks out of a file's comments, directives and attributes.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use caplint_rules::Rule;
use caplint_syntax::{Builds, LineIndex, SourceFile, Span, Trivia, TriviaKind};
use regex_lite::Regex;

use super::{Suppression, attribute};
use crate::settings::by_id;

/// Other tools' names for what our rules find.
const FOREIGN_NAMES: [(&str, &[&str]); 9] = [
    ("AccessToModifiedClosure", &["CAP001", "CAP002"]),
    ("AccessToForEachVariableInClosure", &["CAP001"]),
    ("AccessToDisposedClosure", &["CAP003"]),
    ("EventUnsubscriptionViaAnonymousDelegate", &["CAP005"]),
    ("ImplicitlyCapturedClosure", &["CAP101"]),
    ("V3129", &["CAP001"]),
    ("V3219", &["CAP001", "CAP002"]),
    ("V3190", &["CAP004"]),
    ("V3084", &["CAP005"]),
];

/// One more than this ends a range in every build, so that thousands of them take no quadratic time.
const MAX_CONDITIONAL_RESTORES: usize = 16;

/// The rules that a name stands for, or all of them.
fn rules_of(name: Option<&str>) -> Vec<Rule> {
    match (name, FOREIGN_NAMES.iter().find(|(foreign, _)| Some(*foreign) == name)) {
        (_, Some((_, ids))) => ids.iter().filter_map(|id| by_id(id)).collect(),
        (Some(id), None) => by_id(id).into_iter().collect(),
        (None, None) => Rule::ALL.to_vec(),
    }
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("valid pattern")
}

static PRAGMA: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\s*#\s*pragma\s+warning\s+(disable|restore)\b([^/]*)"));
static RESHARPER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^[/@][/*]+\s*ReSharper\s+(disable\s+once|disable|restore)\s+([\w.]+(?:\s*,\s*[\w.]+)*)",
    )
});
static PVS_STUDIO: LazyLock<Regex> = LazyLock::new(|| pattern(r"//-(V\d+)"));

pub(super) fn read(source: &SourceFile, builds: &Builds) -> Vec<Suppression> {
    let text = source.text();
    let trivia = source.trivia();
    let mut reader = Reader {
        text,
        builds,
        lines: LineIndex::new(text),
        found: Vec::new(),
        open: BTreeMap::new(),
    };
    for (index, piece) in trivia.iter().enumerate() {
        match piece.kind {
            TriviaKind::Directive => reader.pragma(piece.span),
            TriviaKind::Comment => {
                reader.resharper(piece.span, &trivia[index + 1..]);
                reader.pvs_studio(piece.span);
            }
        }
    }
    if text.contains("SuppressMessage") {
        for (list, target) in source.attributed() {
            for (offset, id) in attribute::check_ids(list.of(text)) {
                let first = reader.found.len();
                reader.add(list, Some(id), target, false);
                reader.found[first..].iter_mut().for_each(|new| new.at += offset as u32);
            }
        }
    }
    reader.found
}

/// What opened a range, beside its rule.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Switch<'a> {
    Pragma,
    /// With the inspection, or none for `All`.
    ReSharper(Option<&'a str>),
}

struct Reader<'a> {
    text: &'a str,
    builds: &'a Builds<'a>,
    lines: LineIndex<'a>,
    found: Vec<Suppression>,
    /// The ranges that still reach the end of the file, as indexes into `found`.
    open: BTreeMap<(Switch<'a>, Rule), Vec<usize>>,
}

impl<'a> Reader<'a> {
    fn pragma(&mut self, mark: Span) {
        let Some(found) = PRAGMA.captures(mark.of(self.text)) else { return };
        let (_, [verb, list]) = found.extract();
        let bare = list.trim().is_empty();
        let rules = if bare {
            Rule::ALL.to_vec()
        } else {
            list.split(',').filter_map(|id| by_id(id.trim())).collect()
        };
        for rule in rules {
            if verb == "restore" {
                self.close(mark, |switch, open| switch == Switch::Pragma && open == rule);
            } else {
                self.open(Switch::Pragma, mark, (!bare).then(|| rule.id()), rule);
            }
        }
    }

    fn resharper(&mut self, mark: Span, later: &[Trivia]) {
        let comment = mark.of(self.text);
        let Some(found) =
            comment.contains("ReSharper").then(|| RESHARPER.captures(comment)).flatten()
        else {
            return;
        };
        let (_, [verb, list]) = found.extract();
        for written in list.split(',').map(str::trim) {
            let name = Some(written).filter(|name| !name.eq_ignore_ascii_case("all"));
            let rules = rules_of(name);
            match verb {
                // `restore All` ends every range, and `restore A` takes A out of `disable All`.
                "restore" => self.close(mark, |switch, rule| match switch {
                    Switch::ReSharper(None) => rules.contains(&rule),
                    Switch::ReSharper(open) => name.is_none() || name == open,
                    Switch::Pragma => false,
                }),
                "disable" => rules
                    .iter()
                    .for_each(|&rule| self.open(Switch::ReSharper(name), mark, name, rule)),
                _ => {
                    self.add(mark, name, mark.to(self.line_at(self.next_code(mark, later))), false)
                }
            }
        }
    }

    fn pvs_studio(&mut self, mark: Span) {
        // A Razor comment is the only way to write it in markup. In `/* … */` it is commented out.
        let comment = mark.of(self.text).lines().next().unwrap_or_default();
        if !comment.starts_with("/*") && comment.contains("//-V") {
            for found in PVS_STUDIO.captures_iter(comment) {
                self.add(mark, Some(&found[1]), self.line_at(mark.start), true);
            }
        }
    }

    fn add(&mut self, mark: Span, name: Option<&str>, covers: Span, any_label: bool) {
        let new = |rule| Suppression { any_label, ..Suppression::new(mark, name, rule, covers) };
        self.found.extend(rules_of(name).into_iter().map(new));
    }

    fn open(&mut self, switch: Switch<'a>, mark: Span, name: Option<&str>, rule: Rule) {
        self.open.entry((switch, rule)).or_default().push(self.found.len());
        let rest = Span::new(mark.start, self.text.len() as u32);
        self.found.push(Suppression::new(mark, name, rule, rest));
    }

    /// A `restore` in another `#if` branch than its `disable` ends the range only in the builds that see it.
    fn close(&mut self, mark: Span, ends: impl Fn(Switch, Rule) -> bool) {
        let branch = self.builds.branch_at(mark.start);
        for (_, open) in self.open.iter_mut().filter(|(key, _)| ends(key.0, key.1)) {
            open.retain(|&index| {
                let range = &mut self.found[index];
                let stays_open = branch.is_some()
                    && branch != self.builds.branch_at(range.at)
                    && range.restores.len() < MAX_CONDITIONAL_RESTORES;
                if stays_open {
                    range.restores.push(mark.start);
                } else {
                    range.covers.end = mark.start;
                }
                stays_open
            });
        }
    }

    fn line_at(&self, offset: u32) -> Span {
        self.lines.line(self.lines.position(offset).line).unwrap_or_default()
    }

    /// Where the first token after a comment starts.
    fn next_code(&self, mark: Span, later: &[Trivia]) -> u32 {
        let skip_space =
            |from: u32| (self.text.len() - self.text[from as usize..].trim_start().len()) as u32;
        let mut at = skip_space(mark.end);
        for piece in later {
            if piece.span.start > at {
                break;
            }
            at = skip_space(piece.span.end);
        }
        at
    }
}
