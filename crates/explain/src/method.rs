//! One method as it is shown: its closures, its classes, its code after conversion, and its findings.

use caplint_analysis::Analysis;
use caplint_lowering::{
    Captured, FieldRole, Form, Generated, Host, Link, Lowered, NestedId, Rewriter,
};
use caplint_rules::{Fates, Finding};
use caplint_syntax::ast::FunctionKind;
use caplint_syntax::{LineIndex, Name, Span};
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::collections::BTreeSet;

use crate::allocation::{self, Allocations};
use crate::silence::{Hazards, Silences};
use crate::{Heap, Silence};

#[derive(Serialize)]
pub struct Method {
    /// `Menu.Build`, with the name that the method has in metadata.
    pub name: String,
    pub line: u32,
    pub end_line: u32,
    /// In the order of the source.
    pub closures: Vec<Closure>,
    /// A class comes after the one that it links to.
    pub classes: Vec<Class>,
    /// The method after conversion, and the classes.
    pub code: String,
    pub doubts: Vec<Doubt>,
    #[serde(skip)]
    pub heap: Heap,
    #[serde(skip)]
    pub findings: Vec<Finding>,
    #[serde(skip)]
    pub span: Span,
    /// The index of the member in the outline, that of the root in its tree, and the method's ordinal. A fix
    /// changes none of them.
    #[serde(skip)]
    pub key: (u32, usize, u32),
    /// The index of its type in the outline; of a type with several parts there, the first.
    #[serde(skip)]
    pub owner: Option<u32>,
    /// It is in an `#if` branch that a build with no symbols leaves out.
    #[serde(skip)]
    pub is_left_out: bool,
}

#[derive(Serialize)]
pub struct Closure {
    pub line: u32,
    pub column: u32,
    pub kind: &'static str,
    /// The variables that it names.
    pub captures: Vec<String>,
    pub captures_this: bool,
    /// What its delegate holds alive and it does not need.
    pub also_holds: Vec<String>,
    /// The generated method. An expression tree has none.
    pub method: Option<String>,
    /// What that is a method of.
    pub class: String,
    /// How often its delegate is made.
    pub delegate: String,
    /// Who keeps it, and who runs it.
    pub fate: String,
    /// Why it has no finding, for each variable that has none.
    pub not_reported: Vec<Silence>,
    #[serde(skip)]
    pub span: Span,
}

#[derive(Clone, Serialize)]
pub struct Class {
    pub owner: String,
    pub name: String,
    pub kind: &'static str,
    /// The class that it links to.
    pub parent: Option<String>,
    /// Where its scope starts. The singleton has no line.
    pub line: Option<u32>,
    pub allocated: String,
    #[serde(serialize_with = "names")]
    pub fields: Vec<Field>,
    pub methods: Vec<String>,
    /// The indices, among the method's classes, of those that link to it.
    #[serde(skip)]
    pub children: Vec<usize>,
}

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub ty: Option<String>,
    /// What it is for, if that is not a variable of the same name.
    pub purpose: Option<&'static str>,
}

#[derive(Serialize, PartialEq, Eq)]
pub struct Doubt {
    pub line: u32,
    pub text: String,
}

fn names<S: serde::Serializer>(fields: &[Field], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(fields.iter().map(|field| &field.name))
}

/// The code of a method. That of a primary constructor is its header, and its closures among the members.
pub(crate) fn spans(lowered: &Lowered) -> Vec<Span> {
    let (resolver, conversion) = (lowered.resolver, &lowered.conversion);
    let (member, root) =
        (resolver.project.member(resolver.member.id), &resolver.member.tree[conversion.root]);
    let own = if member.span.contains(root.span) { root.span } else { member.span };
    [own].into_iter().chain(conversion.functions.iter().map(|function| function.span)).collect()
}

impl Method {
    pub(crate) fn new(
        lowered: &Lowered,
        analysis: &Analysis,
        lines: &LineIndex,
        hazards: &Hazards,
    ) -> Self {
        let (conversion, findings) = (&lowered.conversion, &hazards.reported);
        let spans = spans(lowered);
        let span = spans.iter().copied().fold(spans[0], Span::cover);
        let line = |offset| lines.position(offset).line;
        let named = lowered.resolver.named_captures();
        let (allocations, mut fates) = (Allocations::new(lowered, lines), Fates::new(analysis));
        let mut closures: Vec<_> = conversion
            .function_ids()
            .map(|id| closure(lowered, analysis, lines, &named, &allocations, &mut fates, id))
            .collect();
        let mut silences = Silences::new(analysis, hazards, lines);
        for (closure, id) in closures.iter_mut().zip(conversion.function_ids()) {
            closure
                .not_reported
                .extend(conversion[id].source.into_iter().flat_map(|own| silences.of(own)));
        }
        let heap = Heap::new(lowered, analysis, &closures);
        closures.sort_by_key(|closure| closure.span.start);
        let mut doubts: Vec<_> = conversion
            .doubts
            .iter()
            .map(|doubt| Doubt { line: line(doubt.span.start), text: doubt.text.clone() })
            .collect();
        doubts.sort_by_key(|doubt| doubt.line);
        doubts.dedup();
        let first = findings.partition_point(|finding| finding.primary.span.start < span.start);
        let near = findings[first..].iter().take_while(|near| near.primary.span.start <= span.end);
        let is_own =
            |finding: &&Finding| spans.iter().any(|span| span.contains(finding.primary.span));
        let root =
            analysis.tree.roots.iter().position(|&root| root == conversion.root).unwrap_or(0);
        Self {
            name: format!("{}.{}", lowered.owner(), lowered.method.name),
            line: line(span.start),
            end_line: line(span.end),
            closures,
            classes: classes(lowered, lines, &allocations),
            code: Rewriter::new(lowered, &|scope| allocations.of_environment(scope)).code(),
            doubts,
            heap,
            findings: near.filter(is_own).cloned().collect(),
            span,
            owner: lowered.owner_id().map(|ty| ty.index),
            is_left_out: lowered.method.is_left_out,
            key: (lowered.resolver.member.id.index, root, lowered.method.ordinal),
        }
    }
}

fn closure(
    lowered: &Lowered,
    analysis: &Analysis,
    lines: &LineIndex,
    named: &[BTreeSet<&Name>],
    allocations: &Allocations,
    fates: &mut Fates,
    id: NestedId,
) -> Closure {
    let conversion = &lowered.conversion;
    let function = &conversion[id];
    let start = lines.position(function.span.start);
    let named = function.source.into_iter().flat_map(|source| &named[source.index()]);
    let name = |captured: Captured| match captured.variable() {
        Some(variable) => analysis.bindings[variable].name.to_string(),
        None if captured == Captured::This => "this".to_owned(),
        None => lowered.field_name(captured),
    };
    Closure {
        line: start.line,
        column: start.column,
        kind: match function.source.map(|source| analysis.tree[source].kind) {
            Some(FunctionKind::Lambda) => "lambda",
            Some(FunctionKind::AnonymousMethod) => "anonymous-method",
            Some(FunctionKind::LocalFunction) => "local-function",
            _ => "query-clause",
        },
        captures: named.map(|name| name.to_string()).collect(),
        captures_this: function.captures.contains(&Captured::This),
        also_holds: conversion.also_holds(id).map(name).collect(),
        method: (function.form != Form::ExpressionTree).then(|| lowered.function_name(id)),
        class: match function.host {
            Host::Environment(scope) => lowered.metadata_name(Generated::Environment(scope)),
            Host::Singleton => lowered.metadata_name(Generated::Singleton),
            Host::This | Host::Static => lowered.owner(),
        },
        delegate: allocations.of_delegate(id),
        fate: match function.source {
            Some(source) => fates.of(source, &conversion.makers(id)).describe(analysis),
            None => "kept with the rest of its query".to_owned(),
        },
        not_reported: Vec::new(),
        span: function.span,
    }
}

fn classes(lowered: &Lowered, lines: &LineIndex, allocations: &Allocations) -> Vec<Class> {
    let (mut classes, mut by_name) = (Vec::<Class>::new(), FxHashMap::<_, usize>::default());
    for (index, own) in lowered.classes().into_iter().enumerate() {
        let own = class(lowered, lines, allocations, own);
        if let Some(&parent) = own.parent.as_ref().and_then(|name| by_name.get(name)) {
            classes[parent].children.push(index);
        }
        by_name.insert(own.name.clone(), index);
        classes.push(own);
    }
    classes
}

fn class(
    lowered: &Lowered,
    lines: &LineIndex,
    allocations: &Allocations,
    class: caplint_lowering::Class,
) -> Class {
    let scope = if let Generated::Environment(scope) = class.role { Some(scope) } else { None };
    let parent = class.fields.iter().find_map(|field| match field.role {
        FieldRole::Link(Link::Environment(parent)) => {
            Some(lowered.metadata_name(Generated::Environment(parent)))
        }
        _ => None,
    });
    let field = |field: caplint_lowering::Field| Field {
        name: field.name,
        ty: field.ty,
        purpose: match field.role {
            FieldRole::Captured(Captured::Variable(_)) => None,
            FieldRole::Captured(Captured::Pattern(_)) => Some("a variable of a pattern"),
            FieldRole::Captured(Captured::Transparent(..)) => {
                Some("the range variables of the query")
            }
            FieldRole::Captured(Captured::This) | FieldRole::Link(Link::This) => Some("`this`"),
            FieldRole::Link(Link::Environment(_)) => Some("the link to the scope around it"),
            FieldRole::Cache(_) => Some("a cached delegate"),
            FieldRole::Instance => Some("the only instance"),
        },
    };
    Class {
        owner: lowered.owner(),
        name: class.name,
        kind: if class.is_struct { "struct" } else { "class" },
        parent,
        line: scope.map(|scope| lines.position(allocation::start(lowered, scope)).line),
        allocated: scope
            .map_or("once per program".to_owned(), |scope| allocations.of_environment(scope)),
        fields: class.fields.into_iter().map(field).collect(),
        methods: class.methods.iter().map(|&id| lowered.function_name(id)).collect(),
        children: Vec::new(),
    }
}
