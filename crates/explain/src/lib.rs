//! Joins the model of closure conversion to the analysis, and gives what `caplint explain` shows as
//! plain data. It knows no output format. Text between backticks in a phrase is code.

mod allocation;
mod glance;
mod heap;
mod method;
mod silence;

use std::collections::BTreeSet;

use caplint_analysis::{Analysis, Bodies, Body, Session};
use caplint_flow::Confidence;
use caplint_lowering::Lowered;
use caplint_rules::{Options, Skipped};
use caplint_semantic::{FileId, MemberId, Project};
use caplint_syntax::outline::{Interest, Member, MemberKind};
use caplint_syntax::{LineIndex, Span};
use rustc_hash::FxHashSet;

pub use caplint_lowering::Build;
pub use glance::{Glance, glance};
pub use heap::{Delegate, Heap, Object};
pub use method::{Class, Closure, Doubt, Field, Method};
pub use silence::{Hider, Reason, Silence};

use crate::silence::Hazards;

#[derive(Clone, Copy)]
pub enum Selection<'a> {
    File,
    /// The members that overlap this text.
    Touching(Span),
    /// Members by their index in the outline, which a fix does not change.
    Members(&'a BTreeSet<u32>),
}

pub struct Explanation {
    /// Those that have a closure, in the order in which they are compiled.
    pub methods: Vec<Method>,
    pub skipped: Vec<Skipped>,
}

pub fn explain(
    project: &Project,
    file: FileId,
    options: &Options,
    hider: Hider,
    selection: Selection,
    build: Build,
) -> Explanation {
    let bodies = Bodies::new(project, options.legacy_foreach);
    let (parsed, skipped) = parse(&bodies, file, selection);
    let session = Session::new(&bodies, &options.table, Confidence::Possible);
    let analyses: Vec<_> = parsed.iter().map(|body| Analysis::new(&session, body)).collect();
    let resolvers: Vec<_> = analyses.iter().map(|analysis| &analysis.resolver).collect();
    let lines = LineIndex::new(project.file(file).text());
    let lowering = caplint_lowering::Options { build, legacy_foreach: options.legacy_foreach };
    let mut selected = caplint_lowering::lower(&resolvers, lowering);
    selected.retain(|own| selection.has(project, own.resolver.member.id, &method::spans(own)));
    let hazards = hazards(project, file, options, hider, &selected);
    let method = |lowered: &Lowered| {
        let at = parsed.partition_point(|body| body.member.id < lowered.resolver.member.id);
        Method::new(lowered, &analyses[at], &lines, &hazards)
    };
    let methods = selected.iter().map(method).collect();
    Explanation { methods, skipped }
}

/// Those of the members that these methods are made from.
fn hazards(
    project: &Project,
    file: FileId,
    options: &Options,
    hider: Hider,
    methods: &[Lowered],
) -> Hazards {
    let members = || methods.iter().map(|method| project.member(method.resolver.member.id));
    // Every `#if` reading of a member has its name in the same place.
    let names: FxHashSet<_> = members().map(|member| member.name).collect();
    let primary = members().filter(|member| member.kind == MemberKind::PrimaryConstructor);
    let initialised: FxHashSet<_> = primary.map(|constructor| constructor.owner).collect();
    let is_wanted = |member: &Member| {
        names.contains(&member.name)
            || matches!(member.kind, MemberKind::Field | MemberKind::Property)
                && initialised.contains(&member.owner)
    };
    Hazards::find(project, file, options, hider, is_wanted)
}

impl Selection<'_> {
    fn has(self, project: &Project, id: MemberId, spans: &[Span]) -> bool {
        let member = project.member(id);
        let overlaps = |a: Span, b: Span| a.start <= b.end && b.start < a.end;
        match self {
            Self::File => true,
            // The line of a property's name stands for all its accessors.
            Self::Touching(line) => {
                spans.iter().chain([&member.name]).any(|&span| overlaps(span, line))
            }
            Self::Members(indices) => indices.contains(&id.index),
        }
    }
}

/// The selected members that may have a closure, and those with which they may share numbers.
fn parse(bodies: &Bodies, file: FileId, selection: Selection) -> (Vec<Body>, Vec<Skipped>) {
    let project = bodies.project;
    let mut wanted: Vec<_> = project.members_in(file).collect();
    let is_selected = |id| selection.has(project, id, &[project.member(id).span]);
    wanted.retain(|&id| match project.member(id) {
        member if member.kind == MemberKind::PrimaryConstructor => true,
        member => {
            member.interest > Interest::None
                && (member.kind != MemberKind::Method || is_selected(id))
        }
    });
    let (mut parsed, mut skipped) = (Vec::new(), Vec::new());
    for id in wanted {
        match bodies.parse(id) {
            Ok(body) => parsed.push(body),
            Err(error) if is_selected(id) => {
                skipped.push(Skipped { span: error.span(), reason: error.to_string() })
            }
            Err(_) => {}
        }
    }
    keep_one_reading(project, file, selection, &mut parsed);
    (parsed, skipped)
}

/// A member with `#if` in it has several readings. This keeps the one that has a closure on the selected line, or
/// else the one that is most like a build with no symbols.
fn keep_one_reading(project: &Project, file: FileId, selection: Selection, parsed: &mut Vec<Body>) {
    let name = |body: &Body| project.member(body.member.id).name;
    let count = parsed.len();
    parsed.sort_by_key(name);
    if parsed.chunk_by(|a, b| name(a) == name(b)).count() < count {
        let left_out = project.file(file).left_out_by_default();
        parsed.sort_by_cached_key(|body| {
            let tree = &body.member.tree;
            let mut closures = tree.functions.iter().filter(|function| function.kind.is_closure());
            let is_asked_for = matches!(selection, Selection::Touching(line) if closures.any(|f| line.start <= f.span.start && f.span.start <= line.end));
            let foreign = tree.expressions.iter().filter(|e| left_out.iter().any(|out| out.contains(e.span)));
            (name(body), !is_asked_for, foreign.count())
        });
        parsed.dedup_by_key(|body| name(body));
    }
    parsed.sort_by_key(|body| body.member.id);
}
