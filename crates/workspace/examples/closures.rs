//! caplint's side of `tools/agreement members`. For the files named on stdin, it prints a line of
//! JSON for each closure, each member that does not parse, and each that the skim underrates.

#[path = "../../semantic/tests/skim/sound.rs"]
mod sound;

use std::collections::HashSet;
use std::sync::Arc;

use caplint_analysis::{Analysis, Bodies, Session};
use caplint_flow::{Confidence, Table};
use caplint_semantic::{FileId, Project};
use caplint_syntax::ast::FunctionKind;
use caplint_syntax::{Language, LineIndex, SourceFile, Span, TriviaKind};
use serde_json::json;

fn main() {
    let survey = std::thread::Builder::new().stack_size(caplint_rules::STACK_SIZE).spawn(|| {
        let paths: Vec<_> = std::io::stdin().lines().map_while(Result::ok).collect();
        let project = Project::new(paths.iter().map(|path| Arc::new(read(path))).collect());
        paths.iter().zip(0..).for_each(|(path, id)| print(&project, FileId(id), path));
    });
    survey.unwrap().join().unwrap();
}

/// The file as the compiler sees it with no symbol defined.
fn read(path: &str) -> SourceFile {
    let text = caplint_workspace::read::text(path.as_ref()).unwrap_or_else(|problem| {
        eprintln!("{path}: {}", problem.message);
        String::new()
    });
    let file = SourceFile::new(text, Language::CSharp);
    let directives = file.trivia().into_iter().filter(|t| t.kind == TriviaKind::Directive);
    let mut bytes = file.text().as_bytes().to_vec();
    for span in directives.map(|directive| directive.span).chain(file.left_out_by_default()) {
        bytes[span.range()].iter_mut().filter(|b| !b"\r\n".contains(b)).for_each(|b| *b = b' ');
    }
    SourceFile::new(String::from_utf8(bytes).unwrap(), Language::CSharp)
}

fn print(project: &Project, id: FileId, path: &str) {
    let (file, bodies, table) = (project.file(id), Bodies::new(project, false), Table::default());
    let (lines, session) =
        (LineIndex::new(file.text()), Session::new(&bodies, &table, Confidence::Likely));
    let print = |span: Span, kind: &str, mut rest: serde_json::Value| {
        let start = lines.position(span.start);
        (rest["path"], rest["kind"]) = (path.into(), kind.into());
        (rest["line"], rest["column"]) = (start.line.into(), start.column.into());
        println!("{rest}");
    };
    for fault in file.faults() {
        print(fault.span, "fault", json!({ "fault": fault.kind.to_string() }));
    }
    print(Span::default(), "file", json!({ "members": file.outline().members.len() }));
    // An initialiser is in the tree of a primary constructor first, where the parameters are bound.
    let mut seen = HashSet::new();
    for member in project.members_in(id) {
        let body = match bodies.parse(member) {
            Ok(body) => body,
            Err(error) => {
                print(error.span(), "fault", json!({ "fault": error.to_string() }));
                continue;
            }
        };
        if let Some(closure) = sound::underrated(project, &body.member) {
            print(closure, "fault", json!({ "fault": "the skim underrates this closure" }));
        }
        let resolver = Analysis::new(&session, &body).resolver;
        let captures = resolver.named_captures();
        for (function, captures) in body.member.tree.functions.iter().zip(captures) {
            let kind = match function.kind {
                FunctionKind::Lambda => "lambda",
                FunctionKind::AnonymousMethod => "anonymous-method",
                FunctionKind::LocalFunction => "local-function",
                _ => continue,
            };
            let captures: Vec<_> = captures.iter().map(|name| name.as_str()).collect();
            if seen.insert(function.span) {
                print(function.span, kind, json!({ "captures": captures }));
            }
        }
    }
}
