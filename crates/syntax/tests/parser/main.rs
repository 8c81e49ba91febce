//! The parser, through snapshots of its trees. `.ci/oracle` holds `tests/syntax` against the compiler too.

mod errors;
mod nesting;
mod render;

use std::fmt::Write;
use std::path::Path;

use caplint_syntax::ast::{Body, Stmt, Tree};
use caplint_syntax::{Language, ParseError, SourceFile};

use crate::render::Render;

/// Compares the types and members of a file in `tests/syntax` with its snapshot. Code that runs
/// over several lines is shown statement by statement.
fn check(name: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/syntax").join(name);
    let language = Language::of_extension(name.rsplit('.').next().unwrap()).unwrap();
    let file = SourceFile::new(std::fs::read_to_string(path).unwrap(), language);
    assert_eq!(file.faults(), []);
    let (text, mut out) = (file.text(), String::new());
    for ty in &file.outline().types {
        let bases = ty.bases.render(&Tree::default());
        writeln!(out, "{}", format!("{:?} {} {bases}", ty.kind, ty.name).trim_end()).unwrap();
    }
    for member in &file.outline().members {
        writeln!(out, "\n# {:?} {}", member.kind, file.name(member)).unwrap();
        let tree = file.parse(member).unwrap_or_else(|error| {
            panic!("{error} at: {:.60}", &text[error.span().start as usize..])
        });
        for root in &tree.roots {
            if let Body::Block(block) = tree[*root].body
                && let Stmt::Block(statements) = &tree[block].kind
                && statements.len() > 1
                && tree[block].span.of(text).contains('\n')
            {
                for statement in statements {
                    let source = tree[*statement].span.of(text);
                    writeln!(out, "{source}\n    {}", statement.render(&tree)).unwrap();
                }
            } else {
                writeln!(out, "{}", root.render(&tree)).unwrap();
            }
        }
    }
    insta::assert_snapshot!(name, out, name);
}

/// Parses a class with one member.
fn parse(member: &str) -> (SourceFile, Result<Tree, ParseError>) {
    let file = SourceFile::new(format!("class C {{ {member} }}"), Language::CSharp);
    let tree = file.parse(&file.outline().members[0]);
    (file, tree)
}

#[test]
fn ambiguities() {
    check("ambiguities.cs");
}

#[test]
fn statements_and_expressions_of_each_version() {
    check("versions.cs");
}

#[test]
fn members() {
    check("members.cs");
}

#[test]
fn csharp_15() {
    check("csharp-15.cs");
}

#[test]
fn script() {
    check("script.csx");
}
