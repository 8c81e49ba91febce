//! Any text as C#, with every member parsed and bound, whatever the skim says of it.

#![no_main]

use std::sync::Arc;

use caplint_semantic::{BoundMember, FileId, Project};
use caplint_syntax::{Language, SourceFile, Span};

libfuzzer_sys::fuzz_target!(|text: &str| {
    parse(text.to_owned());
    // Few changes to a whole file leave a member intact, so the text is tried as a body too.
    parse(format!("class C {{ void M() {{ {text} }} }}"));
});

fn parse(text: String) {
    let project = Project::new(vec![Arc::new(SourceFile::new(text, Language::CSharp))]);
    let text = project.file(FileId(0)).text();
    let check = |span: Span| assert!(text.get(span.range()).is_some(), "{span:?}");
    for id in project.members_in(FileId(0)) {
        project.signature(id);
        match BoundMember::new(&project, id) {
            Ok(BoundMember { tree, .. }) => {
                tree.functions.iter().for_each(|function| check(function.span));
                tree.statements.iter().for_each(|statement| check(statement.span));
                tree.expressions.iter().for_each(|expression| check(expression.span));
            }
            Err(error) => check(error.span()),
        }
    }
}
