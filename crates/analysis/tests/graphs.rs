//! The flow graphs of small methods.

use std::sync::Arc;

use caplint_analysis::Bodies;
use caplint_semantic::{FileId, Project};
use caplint_syntax::{Language, SourceFile};

/// Compares the graph of `method` with its snapshot. Variables have their names in it, and
/// temporaries are numbered as they appear.
fn check(name: &str, method: &str) {
    let file = SourceFile::new(format!("class C {{ {method} }}"), Language::CSharp);
    let project = Project::new(vec![Arc::new(file)]);
    let id = project.members_in(FileId(0)).next().unwrap();
    let body = Bodies::new(&project, false).parse(id).unwrap();
    let printed = body.graph(body.member.tree.roots[0]).to_string();
    let mut temporaries = Vec::new();
    let rename = |piece: &str| {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
        let renamed = match word.split_at_checked(1).map(|(kind, index)| (kind, index.parse())) {
            Some(("v", Ok::<usize, _>(index))) => {
                body.member.bindings.variables[index].name.to_string()
            }
            Some(("t", Ok(index))) => {
                if !temporaries.contains(&index) {
                    temporaries.push(index);
                }
                format!("t{}", temporaries.iter().position(|&known| known == index).unwrap())
            }
            _ => word.to_owned(),
        };
        renamed + &piece[word.len()..]
    };
    let graph: String =
        printed.split_inclusive(|c: char| !c.is_alphanumeric()).map(rename).collect();
    insta::assert_snapshot!(name, graph, method);
}

#[test]
fn a_for_declares_its_variable_once() {
    check("for", "void M() { for (int i = 0; i < 3; i++) Keep(() => i); }");
}

#[test]
fn a_foreach_declares_its_variable_in_each_iteration() {
    check("foreach", "void M(int[] items) { foreach (var item in items) Keep(() => item); }");
}

#[test]
fn a_return_disposes_on_its_way_out() {
    check("using", "Action M() { using var file = Open(); return () => file.Flush(); }");
}

#[test]
fn locks_and_awaits_are_marked() {
    check("async", "async Task M(Action work) { lock (gate) work(); await Later(); }");
}
