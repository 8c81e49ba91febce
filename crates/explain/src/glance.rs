//! The closure at one place, in a few words. This serves Razor too, as it needs no closure classes.

use caplint_analysis::{Analysis, Bodies, Session};
use caplint_flow::Confidence;
use caplint_rules::{Fates, Options};
use caplint_semantic::{FileId, Project};
use caplint_syntax::ast::{FunctionId, FunctionKind};
use caplint_syntax::outline::Interest;
use caplint_syntax::{LineIndex, Span};

use crate::silence::{Hazards, Hider, Silence, Silences};

pub struct Glance {
    /// In the user's text.
    pub span: Span,
    /// Its variables, and whether each is ever given another value.
    pub captures: Vec<(String, bool)>,
    /// Who keeps it, and who runs it.
    pub fate: String,
    pub not_reported: Vec<Silence>,
}

/// The innermost closure around an offset in the user's text.
pub fn glance(
    project: &Project,
    file: FileId,
    options: &Options,
    hider: Hider,
    offset: u32,
) -> Option<Glance> {
    let source = project.file(file);
    let bodies = Bodies::new(project, options.legacy_foreach);
    let session = Session::new(&bodies, &options.table, Confidence::Possible);
    let has_place = |span| source.to_text(span).contains(Span::new(offset, offset));
    let mut members = project.members_in(file).filter(|&id| {
        let member = project.member(id);
        member.interest > Interest::None && (source.razor().is_some() || has_place(member.span))
    });
    members.find_map(|id| {
        let body = bodies.parse(id).ok()?;
        let analysis = Analysis::new(&session, &body);
        let (tree, bindings) = (analysis.tree, analysis.bindings);
        let functions = || (0..tree.functions.len() as u32).map(FunctionId);
        let closure = functions()
            .filter(|&id| tree[id].kind.is_closure() && has_place(tree[id].span))
            .max_by_key(|&id| tree[id].span.start)?;
        let makers: Vec<_> = match tree[closure].kind {
            FunctionKind::LocalFunction => functions().filter(|&id| id != closure).collect(),
            _ => bindings.enclosing(closure).into_iter().collect(),
        };
        let captures = bindings.captures(closure).iter().map(|capture| {
            (bindings[capture.variable].name.to_string(), analysis.is_written(capture.variable))
        });
        let name = project.member(id).name;
        let hazards = Hazards::find(project, file, options, hider, |member| member.name == name);
        let lines = LineIndex::new(source.text());
        let mut not_reported = Silences::new(&analysis, &hazards, &lines).of(closure);
        not_reported.retain(|silence| silence.variable.as_deref().is_none_or(is_written_by_user));
        Some(Glance {
            not_reported,
            span: source.to_text(tree[closure].span),
            captures: captures.filter(|capture| is_written_by_user(&capture.0)).collect(),
            fate: Fates::new(&analysis).of(closure, &makers).describe(&analysis),
        })
    })
}

/// The C# that stands for Razor markup has variables of its own.
fn is_written_by_user(name: &str) -> bool {
    !name.starts_with("__")
}
