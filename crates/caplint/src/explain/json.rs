//! An explanation as JSON. Fields may be added; none is renamed or removed.

use std::io::{self, Write};

use caplint_explain::{Class, Closure, Method};
use caplint_syntax::LineIndex;
use serde::Serialize;

use super::Document;
use crate::report::write_json;

#[derive(Serialize)]
struct Root<'a> {
    path: &'a str,
    build: &'a str,
    closures: Vec<&'a Closure>,
    classes: Vec<Class>,
    methods: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    method: &'a Method,
    findings: Vec<Finding<'a>>,
    after_fix: Option<&'a Method>,
}

#[derive(Serialize)]
struct Finding<'a> {
    rule: &'a str,
    line: u32,
    variable: Option<&'a str>,
    message: &'a str,
}

pub(super) fn write(document: &Document, out: &mut dyn Write) -> io::Result<()> {
    let (methods, lines) = (document.methods(), LineIndex::new(&document.before.text));
    let mut closures: Vec<_> = methods
        .iter()
        .flat_map(|method| &method.closures)
        .filter(|c| c.kind != "query-clause")
        .collect();
    // Each constructor has its own copy of the initialisers.
    closures.sort_by_key(|closure| closure.span);
    closures.dedup_by_key(|closure| closure.span);
    let entry = |method| Entry {
        method,
        findings: findings(method, &lines),
        after_fix: document.fixed(method),
    };
    let root = Root {
        path: &document.path,
        build: document.build_name(),
        closures,
        classes: classes(&document.before.methods),
        methods: methods.iter().copied().map(entry).collect(),
    };
    write_json(out, &root)
}

fn findings<'a>(method: &'a Method, lines: &LineIndex) -> Vec<Finding<'a>> {
    let findings = method.findings.iter().map(|finding| Finding {
        rule: finding.rule.id(),
        line: lines.position(finding.primary.span.start).line,
        variable: finding.variable.as_deref(),
        message: &finding.message,
    });
    findings.collect()
}

/// The methods of one type share its `<>c`, so their parts of it are joined.
fn classes(methods: &[Method]) -> Vec<Class> {
    let mut all: Vec<Class> = Vec::new();
    for of_type in methods.chunk_by(|a, b| a.owner == b.owner) {
        let mut singleton = None;
        for class in
            of_type.iter().filter(|method| !method.is_left_out).flat_map(|method| &method.classes)
        {
            match singleton.filter(|_| class.name == "<>c") {
                Some(index) => {
                    let joined: &mut Class = &mut all[index];
                    joined.fields.extend_from_slice(&class.fields[1..]);
                    joined.methods.extend_from_slice(&class.methods);
                }
                None => {
                    singleton = singleton.or((class.name == "<>c").then_some(all.len()));
                    all.push(class.clone());
                }
            }
        }
    }
    all
}
