//! The method as it is after conversion, in C# that is for reading and not for compiling.
//!
//! The source is edited in place, so what conversion leaves alone keeps its comments and its layout.
//! Every offset is in exactly one function, so one list of edits serves the method and its closures.

mod allocations;
mod declarations;
mod paths;

use std::cmp::Reverse;

use caplint_syntax::ast::*;
use caplint_syntax::outline::MemberKind;
use caplint_syntax::{Span, Words};
use rustc_hash::FxHashMap;

use crate::*;

const INDENT: &str = "    ";

pub struct Rewriter<'a> {
    lowered: &'a Lowered<'a>,
    conversion: &'a Conversion,
    tree: &'a Tree,
    text: &'a str,
    words: Words,
    /// The comment that goes beside the allocation of a scope's environment.
    remark: &'a dyn Fn(ScopeId) -> String,
    homes: FxHashMap<Captured, ScopeId>,
    by_source: FxHashMap<FunctionId, NestedId>,
    /// Sorted by start; at one start, insertions come first, and then the longest.
    edits: Vec<(Span, Edit)>,
    /// The allocations that go before a body that is an expression.
    preludes: FxHashMap<FunctionId, Vec<String>>,
}

enum Edit {
    Text(String),
    /// The index of a query.
    Query(usize),
}

impl<'a> Rewriter<'a> {
    pub fn new(lowered: &'a Lowered<'a>, remark: &'a dyn Fn(ScopeId) -> String) -> Self {
        let (conversion, resolver) = (&lowered.conversion, lowered.resolver);
        let variables = |(scope, own): (ScopeId, &'a Environment)| {
            own.variables.iter().map(move |&v| (v, scope))
        };
        let text = resolver.project.file(resolver.member.id.file).csharp();
        let mut this = Self {
            lowered,
            conversion,
            tree: lowered.tree(),
            text,
            words: Words::of(text, lowered.tree()[conversion.root].span),
            remark,
            homes: conversion.environments().flat_map(variables).collect(),
            by_source: conversion
                .function_ids()
                .filter_map(|id| Some((conversion[id].source?, id)))
                .collect(),
            edits: Vec::new(),
            preludes: FxHashMap::default(),
        };
        this.allocate();
        this.move_declarations();
        conversion.mentions.iter().for_each(|mention| this.redirect(mention));
        conversion.function_ids().for_each(|id| this.lift(id));
        this.edits.extend(
            conversion
                .queries
                .iter()
                .enumerate()
                .map(|(index, query)| (query.span, Edit::Query(index))),
        );
        this.edits.sort_by_key(|(span, _)| (span.start, span.start != span.end, Reverse(span.end)));
        this
    }

    /// The method, then the methods added to its type, then the classes.
    pub fn code(&self) -> String {
        let conversion = self.conversion;
        let on_type = conversion.function_ids().filter(|&id| {
            matches!(conversion[id].host, Host::This | Host::Static)
                && conversion[id].form != Form::ExpressionTree
        });
        let mut parts = vec![self.root()];
        parts.extend(on_type.map(|id| self.method(id)));
        parts.extend(self.lowered.classes().iter().map(|class| self.class(class)));
        parts.join("\n\n")
    }

    fn root(&self) -> String {
        let (id, resolver) = (self.conversion.root, self.lowered.resolver);
        let (function, member) = (&self.tree[id], resolver.project.member(resolver.member.id));
        let prelude = self.preludes.get(&id);
        let code = match (function.kind, function.body) {
            (FunctionKind::Initializer, _) => {
                let lines = prelude.into_iter().flatten().cloned();
                let assignment = format!("{} = {};", function.name, self.moved(function.span));
                return lines.chain([assignment]).collect::<Vec<_>>().join("\n");
            }
            (_, Body::Block(block)) if member.kind == MemberKind::PrimaryConstructor => {
                return self.primary_constructor(block);
            }
            (FunctionKind::Accessor, _) => {
                format!("{}(){}", self.lowered.method.name, self.body(id))
            }
            (FunctionKind::TopLevel, _) | (_, Body::None) => self.moved(function.span),
            (_, Body::Block(_) | Body::Expression(_)) => {
                let header = self.moved(Span::new(function.span.start, self.body_start(id)));
                format!("{}{}", header.trim_end(), self.body(id))
            }
        };
        code.trim().to_owned()
    }

    /// Where the `{` or the `=>` of a method is.
    fn body_start(&self, id: FunctionId) -> u32 {
        match self.tree[id].body {
            Body::Block(block) => self.tree[block].span.start,
            Body::Expression(value) => self.token_before(self.tree[value].span.start, "=>").start,
            Body::None => self.tree[id].span.end,
        }
    }

    fn primary_constructor(&self, block: StatementId) -> String {
        let (id, resolver) = (self.conversion.root, self.lowered.resolver);
        let mut lines = self.preludes.get(&id).cloned().unwrap_or_default();
        for (name, value) in members::instance_initializers(resolver, block) {
            lines.push(format!("{name} = {};", self.moved(self.tree[value].span)));
        }
        lines.extend(self.tree[id].initializer.map(|call| {
            let span = self.tree[call].span;
            let mut tokens = self.words.after(span.start).iter();
            let open = tokens.find(|token| token.of(self.text) == "(").unwrap_or(&span);
            format!("base{};", self.moved(open.to(span)))
        }));
        let name = resolver.project.name(resolver.member.id);
        format!("{name}({})\n{}", self.parameters(id).join(", "), braces(&lines))
    }

    fn class(&self, class: &Class) -> String {
        let is_singleton = class.role == Generated::Singleton;
        let field = |field: &Field| {
            let modifiers = if is_singleton { "public static" } else { "public" };
            let fallback = if let FieldRole::Cache(_) = field.role { "Delegate" } else { "var" };
            let value = if field.role == FieldRole::Instance { " = new()" } else { "" };
            format!(
                "{modifiers} {} {}{value};",
                field.ty.as_deref().unwrap_or(fallback),
                field.name
            )
        };
        let mut lines: Vec<_> = class.fields.iter().map(field).collect();
        lines.extend(class.methods.iter().map(|&id| self.method(id)));
        let keyword = if class.is_struct { "struct" } else { "sealed class" };
        format!("{keyword} {}\n{}", class.written, braces(&lines))
    }

    fn method(&self, id: NestedId) -> String {
        let (function, name) = (&self.conversion[id], self.lowered.function_name(id));
        let access = match function.host {
            Host::Static => "static",
            Host::This => "private",
            Host::Environment(_) | Host::Singleton => "internal",
        };
        let Some(source) = function.source else {
            return format!("{access} {name}(outer, inner) => new {{ outer, inner }};");
        };
        let written = &self.tree[source];
        let mut parameters = self.parameters(source);
        parameters.extend(self.structs(id).map(|scope| {
            let ty = self.lowered.written_name(Generated::Environment(scope));
            format!("ref {ty} {}", self.lowered.local_name(scope))
        }));
        let modifier = if written.is_async { " async" } else { "" };
        let result = written
            .return_type
            .as_ref()
            .map(|ty| format!(" {}", types::written(ty)))
            .unwrap_or_default();
        let name = types::spell(&name, &written.type_parameters);
        format!("{access}{modifier}{result} {name}({}){}", parameters.join(", "), self.body(source))
    }

    fn parameters(&self, id: FunctionId) -> Vec<String> {
        let resolver = self.lowered.resolver;
        let bindings = &resolver.member.bindings;
        let variables =
            self.tree[id].parameters.iter().filter_map(|p| bindings.variable(p.declaration));
        let parameter = |variable| match types::of_variable(resolver, variable) {
            Some(ty) => format!("{ty} {}", bindings[variable].name),
            None => bindings[variable].name.to_string(),
        };
        variables.map(parameter).collect()
    }

    /// What follows the parameters.
    fn body(&self, id: FunctionId) -> String {
        let function = &self.tree[id];
        match (function.body, self.preludes.get(&id)) {
            (Body::Block(block), _) => format!("\n{}", self.moved(self.tree[block].span)),
            (Body::Expression(value), None) => {
                format!(" => {};", self.result(id, value))
            }
            (Body::Expression(value), Some(prelude)) => {
                let is_void = function.kind == FunctionKind::Constructor
                    || function.kind == FunctionKind::Accessor && function.name != "get"
                    || function.return_type.as_ref().is_some_and(|ty| ty.name == "void");
                let last =
                    format!("{}{};", if is_void { "" } else { "return " }, self.result(id, value));
                format!("\n{}", braces(&[prelude.clone(), vec![last]].concat()))
            }
            (Body::None, _) => ";".to_owned(),
        }
    }

    fn result(&self, id: FunctionId, value: ExprId) -> String {
        match self.by_source.get(&id).filter(|&&own| self.conversion[own].let_clause.is_some()) {
            Some(&own) => self.clause(own, id),
            None => self.moved(self.tree[value].span),
        }
    }

    /// The value of a query clause. That of a `let` carries the other range variables on.
    fn clause(&self, id: NestedId, source: FunctionId) -> String {
        let Some(clause) = self.conversion[id].let_clause else {
            return self.edited(self.tree[source].span);
        };
        let names = self.tree[source].parameters.iter().filter_map(|p| {
            match &self.tree[p.declaration].kind {
                Expr::Declare(name, _) => Some(format!("{name}, ")),
                _ => None,
            }
        });
        let own = self.edited(Span::new(clause.start + "let".len() as u32, clause.end));
        format!("new {{ {}{} }}", names.collect::<String>(), own.trim_start())
    }

    /// A lambda becomes a delegate, and a local function leaves its place.
    fn lift(&mut self, id: NestedId) {
        let function = &self.conversion[id];
        let is_clause = function
            .source
            .is_none_or(|id| matches!(self.tree[id].kind, FunctionKind::QueryClause(_)));
        match function.form {
            Form::Delegate if !is_clause => self.replace(function.span, self.delegate(id)),
            Form::LocalFunction { .. } => self.remove(function.span),
            _ => {}
        }
    }

    fn query(&self, query: &Query) -> String {
        let source = self.edited(self.tree[query.source].span);
        let is_primary = matches!(
            self.tree[query.source].kind,
            Expr::Name(..)
                | Expr::This
                | Expr::Member { .. }
                | Expr::Call { .. }
                | Expr::Index { .. }
                | Expr::New { .. }
        );
        let argument = |argument: &QueryArgument| match *argument {
            QueryArgument::Source(source) => self.edited(self.tree[source].span),
            QueryArgument::Function(id) => {
                match (self.conversion[id].form, self.conversion[id].source) {
                    (Form::ExpressionTree, Some(clause)) => {
                        format!(
                            "({}) => {}",
                            self.parameters(clause).join(", "),
                            self.clause(id, clause)
                        )
                    }
                    (Form::ExpressionTree, None) => {
                        "(outer, inner) => new { outer, inner }".to_owned()
                    }
                    _ => self.delegate(id),
                }
            }
        };
        let mut code = if is_primary { source } else { format!("({source})") };
        for (method, arguments) in &query.calls {
            let arguments: Vec<_> = arguments.iter().map(argument).collect();
            code += &format!(
                "\n{}{INDENT}.{method}({})",
                self.indentation(query.span.start),
                arguments.join(", ")
            );
        }
        code
    }

    fn replace(&mut self, span: Span, text: String) {
        self.edits.push((span, Edit::Text(text)));
    }

    fn insert(&mut self, at: u32, text: String) {
        self.replace(Span::new(at, at), text);
    }

    /// Leaves a mark by which [`Self::moved`] drops a line that has nothing else on it.
    fn remove(&mut self, span: Span) {
        self.replace(span, REMOVED.to_string());
    }

    /// The last such token before `at`, or `at` itself if there is none.
    fn token_before(&self, at: u32, wanted: &str) -> Span {
        let found = self.words.before(at).iter().rfind(|token| token.of(self.text) == wanted);
        found.copied().unwrap_or(Span::new(at, at))
    }

    /// The text from the start of a line to `at`.
    fn line_before(&self, at: u32) -> &'a str {
        self.text[..at as usize].rsplit(['\r', '\n']).next().unwrap_or_default()
    }

    fn indentation(&self, at: u32) -> &'a str {
        let line = self.line_before(at);
        &line[..line.len() - line.trim_start().len()]
    }

    fn edited(&self, span: Span) -> String {
        let first = self.edits.partition_point(|(edit, _)| edit.start < span.start);
        let (mut code, mut at) = (String::new(), span.start);
        for (place, edit) in
            self.edits[first..].iter().take_while(|(edit, _)| edit.start <= span.end)
        {
            if place.start < at || place.end > span.end {
                continue;
            }
            code += Span::new(at, place.start).of(self.text);
            match edit {
                Edit::Text(text) => code += text,
                Edit::Query(index) => code += &self.query(&self.conversion.queries[*index]),
            }
            at = place.end;
        }
        code + Span::new(at, span.end).of(self.text)
    }

    /// The edited text, moved to the left margin.
    fn moved(&self, span: Span) -> String {
        let (code, margin) =
            (self.edited(span).replace("\r\n", "\n"), self.indentation(span.start));
        let kept = code.split(['\r', '\n']).filter(|line| line.trim() != REMOVED);
        let line = |line: &str| {
            line.strip_prefix(margin).unwrap_or(line).replace(REMOVED, "").trim_end().to_owned()
        };
        kept.map(line).collect::<Vec<_>>().join("\n")
    }
}

/// A noncharacter, which Unicode sets aside for a program's own use.
const REMOVED: &str = "\u{fdd0}";

fn braces(lines: &[String]) -> String {
    let indent =
        |line: &str| if line.is_empty() { "\n".to_owned() } else { format!("{INDENT}{line}\n") };
    format!("{{\n{}}}", lines.iter().flat_map(|text| text.lines()).map(indent).collect::<String>())
}
