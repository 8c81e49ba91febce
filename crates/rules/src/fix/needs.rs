//! What a closure asks of a copy, and the reasons why none can serve it.

use caplint_analysis::Change;
use caplint_semantic::{Binding, Ty, VariableId, VariableKind};
use caplint_syntax::Span;
use caplint_syntax::ast::*;
use caplint_syntax::outline::TypeKind;

use super::code::{Code, within};
use super::mutation::{self, Mutation};
use super::{Refusal, Subject, later};
use crate::context::{Captured, Mention};

/// The variable that is to be copied.
pub(super) struct Shared<'a> {
    pub code: &'a Code<'a>,
    pub variable: &'a Captured<'a>,
    /// The variables that are declared with it as their value.
    pub copies: Vec<VariableId>,
    /// By their end.
    writes: Vec<Write>,
    /// The functions that those are in.
    writers: Vec<FunctionId>,
    /// It can change at a time that the text does not show.
    is_unpredictable: bool,
}

/// The declaration, a write, or the call of a local function that writes.
#[derive(Clone, Copy)]
struct Write {
    span: Span,
    function: FunctionId,
}

pub(super) struct Needs {
    /// The function whose statements the copy goes among.
    pub host: FunctionId,
    /// The mentions that are to name the copy. There is at least one.
    pub uses: Vec<ExprId>,
    /// Where the closure is made or called. The copy must equal the variable at each.
    pub points: Vec<Span>,
    /// What the copy's scope must hold: the points, and the local functions' declarations.
    pub extent: Span,
    pub has_local_function: bool,
}

impl<'a> Shared<'a> {
    pub fn new(code: &'a Code<'a>, variable: &'a Captured<'a>) -> Self {
        let (tree, bindings) = (code.tree, code.analysis.bindings);
        let declared = &bindings[variable.id];
        let declaration = tree[declared.declaration].span;
        let mut writes = vec![Write { span: declaration, function: declared.function }];
        let mut is_unpredictable = false;
        for mention in &variable.mentions {
            let parent = bindings.parent(mention.name).map(|parent| &tree[parent].kind);
            is_unpredictable |=
                mention.change == Change::Atomic || matches!(parent, Some(Expr::Ref(_)));
            if mention.change.is_write() {
                writes.push(Write { span: tree[mention.by].span, function: mention.function });
            }
        }
        let (mut next, mut writers) = (0, vec![declared.function]);
        while let Some(&Write { function, .. }) = writes.get(next) {
            next += 1;
            if !writers.contains(&function) {
                writers.push(function);
                writes.extend(code.references(function).iter().filter_map(|&call| {
                    let span = tree[call].span;
                    Some(Write { span, function: code.function_at(span)? })
                }));
            }
        }
        writes.sort_by_key(|write| write.span.end);
        let copied = variable.mentions.iter().filter_map(|mention| {
            let Stmt::Local { variables, .. } = &tree[bindings.statement(mention.name)?].kind
            else {
                return None;
            };
            bindings.variable(variables.iter().find(|pair| pair.1 == Some(mention.name))?.0)
        });
        Self { code, variable, copies: copied.collect(), writes, writers, is_unpredictable }
    }

    /// Whether a write is complete somewhere in the range.
    pub fn is_written_in(&self, span: Span) -> bool {
        !self.writes_in(span).is_empty()
    }

    pub fn mentions_in(&self, span: Span) -> &'a [Mention] {
        within(&self.variable.mentions, span, |mention| self.code.tree[mention.name].span.start)
    }

    fn writes_in(&self, span: Span) -> &[Write] {
        within(&self.writes, span, |write| write.span.end.saturating_sub(1))
    }

    /// What a copy among the statements of `host` must do for the subject.
    pub fn needs(&self, subject: &Subject, host: FunctionId) -> Result<Needs, Refusal> {
        let (code, tree) = (self.code, self.code.tree);
        let readers = self.readers(subject.function);
        let uses = self.uses_in(subject, &readers, host)?;
        let is_read = |span| readers.iter().any(|&reader| tree[reader].span.contains(span));
        let (mut points, mut extent) = (Vec::new(), tree[subject.function].span);
        // A function between the host and a reader carries the copy in, so its uses count too.
        let (mut next, mut carriers) = (0, readers.clone());
        while let Some(&function) = carriers.get(next) {
            next += 1;
            let span = tree[function].span;
            let references = code.references(function).iter().map(|&id| tree[id].span);
            let references = references.filter(|&span| !is_read(span));
            let mut around: Vec<_> =
                references.clone().map(|span| code.function_at(span)).collect();
            around.push(code.analysis.bindings.enclosing(function));
            points.extend(references);
            if tree[function].kind != FunctionKind::LocalFunction {
                points.push(span);
            }
            extent = extent.cover(span);
            for outer in around {
                let outer = outer.filter(|&outer| code.analysis.bindings.is_within(outer, host));
                let outer = outer.ok_or(Refusal::LocalFunction)?;
                if outer != host && !carriers.contains(&outer) {
                    carriers.push(outer);
                }
            }
        }
        points.sort();
        let is_local = |&function: &FunctionId| tree[function].kind == FunctionKind::LocalFunction;
        Ok(Needs {
            host,
            uses,
            extent: points.iter().copied().fold(extent, Span::cover),
            points,
            has_local_function: carriers.iter().any(is_local),
        })
    }

    /// What a copy must do at the top of an `async` closure that starts in time, and reads too late.
    pub fn needs_on_entry(&self, subject: &Subject) -> Result<Needs, Refusal> {
        let (tree, host) = (self.code.tree, subject.function);
        let Body::Block(body) = tree[host].body else { return Err(Refusal::NoRoom) };
        let Stmt::Block(statements) = &tree[body].kind else { return Err(Refusal::NoRoom) };
        let first = statements.first().ok_or(Refusal::NoRoom)?;
        if self.readers(host) != [host] || matches!(tree[*first].kind, Stmt::Labeled(..)) {
            return Err(Refusal::LocalFunction);
        }
        let uses = self.uses_in(subject, &[host], host)?;
        let extent = uses.iter().map(|&id| tree[id].span).fold(tree[*first].span, Span::cover);
        Ok(Needs { host, uses, points: vec![tree[*first].span], extent, has_local_function: false })
    }

    /// The closure, or each clause of its query, and the local functions through which it reads.
    fn readers(&self, closure: FunctionId) -> Vec<FunctionId> {
        let (code, tree, bindings) = (self.code, self.code.tree, self.code.analysis.bindings);
        let reads = |function| {
            bindings.captures(function).iter().any(|capture| capture.variable == self.variable.id)
        };
        let mut readers = match tree[closure].kind {
            kind @ FunctionKind::QueryClause(query) => {
                let clauses = code.functions_in(query).iter().copied();
                clauses.filter(|&clause| tree[clause].kind == kind && reads(clause)).collect()
            }
            _ => vec![closure],
        };
        let mut next = 0;
        while let Some(&reader) = readers.get(next) {
            next += 1;
            for function in self.local_functions_named_in(reader) {
                if reads(function) && !readers.iter().any(|&r| bindings.is_within(function, r)) {
                    readers.push(function);
                }
            }
        }
        readers
    }

    fn local_functions_named_in(&self, function: FunctionId) -> impl Iterator<Item = FunctionId> {
        let code = self.code;
        code.names_in(code.tree[function].span).iter().filter_map(|&id| {
            match code.analysis.bindings.binding(id)? {
                Binding::Function(named) => Some(named),
                Binding::Variable(_) => None,
            }
        })
    }

    /// The mentions in the readers, if they only read and a copy can stand in for the variable.
    fn uses_in(
        &self,
        subject: &Subject,
        readers: &[FunctionId],
        host: FunctionId,
    ) -> Result<Vec<ExprId>, Refusal> {
        let (code, tree) = (self.code, self.code.tree);
        let mut uses = Vec::new();
        for &reader in readers {
            let span = tree[reader].span;
            // The assignment in `next = () => next();` ends where the closure does, but is not in it.
            if self.writes_in(span).iter().any(|write| span.contains(write.span)) {
                return Err(Refusal::ClosureWrites);
            }
            if self.has_unseen_mention(span) {
                return Err(Refusal::Conditional);
            }
            uses.extend(self.variable.within(code.analysis, reader).map(|mention| mention.name));
        }
        uses.sort_by_key(|&id| tree[id].span);
        uses.dedup();
        let is_timely = |&function: &FunctionId| {
            code.analysis.bindings.is_within(host, function)
                || (tree[function].kind == FunctionKind::LocalFunction
                    && !tree[function].is_async
                    && !code.analysis.bindings.is_iterator(function)
                    && code.references(function).iter().all(|&id| code.is_called(id)))
        };
        match () {
            _ if uses.is_empty() => Err(Refusal::NoRoom),
            _ if uses.iter().any(|&id| mutation::of(code, id) == Mutation::Yes) => {
                Err(Refusal::ClosureWrites)
            }
            _ if self.is_unpredictable || !self.writers.iter().all(is_timely) => {
                Err(Refusal::WrittenElsewhere)
            }
            _ if self.may_be_partly_assigned(&uses) => Err(Refusal::PartlyAssigned),
            _ if uses.iter().any(|&id| self.may_name_its_type(id)) => Err(Refusal::NamedLikeType),
            _ if later::awaits_value(self, subject, &uses) => Err(Refusal::AwaitsValue),
            _ => Ok(uses),
        }
    }

    /// In `Color Color;`, only the declaration of the type can tell `Color.Red` from `Color.R`.
    fn may_name_its_type(&self, name: ExprId) -> bool {
        let (code, resolver) = (self.code, &self.code.analysis.resolver);
        let declaration = code.analysis.bindings[self.variable.id].declaration;
        let ty = resolver.type_of(name);
        let is_namesake = |ty: &Ty| ty.name == self.variable.name;
        code.member_of(name).is_some()
            && match &code.tree[declaration].kind {
                Expr::Declare(own, Some(written)) if *own == written.name => {
                    !ty.is_some_and(|ty| is_namesake(&ty) && ty.declaration.is_some())
                }
                _ => ty.as_ref().is_some_and(is_namesake),
            }
    }

    /// Whether an `#if` branch that is not in this tree names the variable.
    pub fn has_unseen_mention(&self, span: Span) -> bool {
        let code = self.code;
        let names_it =
            |word: &&Span| word.of(code.text).trim_start_matches('@') == self.variable.name;
        !code.conditionals_in(span).is_empty()
            && (within(&code.words.words, span, |word| word.start).iter().filter(names_it))
                .any(|&word| code.names_in(word).is_empty())
    }

    /// `Point p; p.X = 1; Use(() => p.X);` compiles, but a copy needs all of `p`.
    fn may_be_partly_assigned(&self, uses: &[ExprId]) -> bool {
        let (code, tree, bindings) = (self.code, self.code.tree, self.code.analysis.bindings);
        let declared = &bindings[self.variable.id];
        let parent_of = |id| bindings.parent(id).map(|parent| (parent, &tree[parent].kind));
        let is_field = |id| matches!(parent_of(id), Some((field, Expr::Member { .. })) if !code.is_called(field));
        let has_no_value = declared.value.is_none()
            && matches!(declared.statement.map(|id| &tree[id].kind), Some(Stmt::Local { .. }))
            && matches!(declared.kind, VariableKind::Local | VariableKind::Counter)
            && parent_of(declared.declaration).is_none();
        let is_class = || {
            let ty = code.analysis.resolver.type_of_variable(self.variable.id);
            ty.and_then(|ty| code.analysis.resolver.kind(&ty))
                .is_some_and(|k| k != TypeKind::Struct)
        };
        let mut mentions = self.variable.mentions.iter();
        // A whole assignment in a statement of its own, in a block that also holds the closure.
        let is_assigned_before = |write: &Mention| {
            let path = code.path(write.function, tree[write.by].span);
            write.change == Change::Overwrite
                && tree[write.by].span.end < tree[uses[0]].span.start
                && code.gotos.is_empty()
                && matches!(path[..], [.., block, step]
                    if matches!(tree[step.statement].kind, Stmt::Expression(e) if e == write.by)
                        && matches!(tree[block.statement].kind, Stmt::Block(_))
                        && tree[block.statement].span.contains(tree[uses[0]].span))
        };
        has_no_value
            && uses.iter().all(|&id| is_field(id))
            && mentions.any(|mention| mention.by != mention.name && is_field(mention.name))
            && !is_class()
            && !self.variable.mentions.iter().any(is_assigned_before)
    }
}
