//! A member as the planner sees it: which statements are around a place, and what lies in a range.

use caplint_analysis::Analysis;
use caplint_semantic::{Binding, VariableId};
use caplint_syntax::ast::*;
use caplint_syntax::{Conditional, SourceFile, Span, Words};
use rustc_hash::FxHashMap;

use crate::mentions::last_of;

pub(super) struct Code<'a> {
    pub analysis: &'a Analysis<'a>,
    pub tree: &'a Tree,
    pub file: &'a SourceFile,
    pub text: &'a str,
    pub span: Span,
    pub words: Words,
    /// Each label, by the start of its statement.
    pub labels: Vec<(u32, &'a str)>,
    /// Each `goto` by its start. `goto case` has no label.
    pub gotos: Vec<(u32, Option<&'a str>)>,
    /// Each block with its statements, by its start.
    pub blocks: Vec<(Span, &'a [StatementId])>,
    /// Each `if (…) continue;` with its condition, by its start.
    pub skips: Vec<(StatementId, ExprId)>,
    /// The mentions of a local function, and the calls of a lambda through its own variable.
    references: FxHashMap<FunctionId, Vec<ExprId>>,
    /// By their start, outer ones first.
    functions: Vec<FunctionId>,
    /// Every name and declaration, in order.
    names: Vec<ExprId>,
}

/// A statement, without its labels, and how it sits in the one around it.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub statement: StatementId,
    pub seat: Seat<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Seat<'a> {
    /// In a block, or in a section of a `switch`.
    Listed { owner: StatementId, list: &'a [StatementId], index: usize },
    /// The body of an `if`, a loop, a `using` or a `lock`.
    Embedded { owner: StatementId },
    /// Where nothing can be added: a function's body, a block of a `try`, the start of a `for`.
    Fixed,
}

impl<'a> Code<'a> {
    pub fn new(analysis: &'a Analysis<'a>) -> Self {
        let (tree, text) = (analysis.tree, analysis.text);
        let member = analysis.resolver.project.member(analysis.resolver.member.id).span;
        let span = tree.roots.iter().map(|&root| tree[root].span).fold(member, Span::cover);
        let (mut labels, mut gotos, mut blocks) = (Vec::new(), Vec::new(), Vec::new());
        let mut skips = Vec::new();
        for (statement, id) in tree.statements.iter().zip((0..).map(StatementId)) {
            let start = statement.span.start;
            match &statement.kind {
                Stmt::Labeled(label, _) => labels.push((start, label.as_str())),
                Stmt::Goto(label) => gotos.push((start, Some(label.as_str()))),
                Stmt::GotoCase(_) => gotos.push((start, None)),
                Stmt::Block(list) => blocks.push((statement.span, &list[..])),
                &Stmt::If { condition, then, .. }
                    if matches!(tree[last_of(tree, then)].kind, Stmt::Continue(None)) =>
                {
                    skips.push((id, condition))
                }
                _ => {}
            }
        }
        labels.sort_unstable();
        gotos.sort_unstable();
        skips.sort_unstable_by_key(|skip| tree[skip.0].span);
        blocks.sort_unstable_by_key(|block| block.0);
        let mut functions: Vec<_> = (0..tree.functions.len() as u32).map(FunctionId).collect();
        functions.sort_by_key(|&id| (tree[id].span.start, std::cmp::Reverse(id)));
        let is_name = |&id: &ExprId| matches!(tree[id].kind, Expr::Name(..) | Expr::Declare(..));
        let mut names: Vec<_> =
            (0..tree.expressions.len() as u32).map(ExprId).filter(is_name).collect();
        names.sort_by_key(|&id| tree[id].span);
        let (words, references) = (Words::of(text, span), references(analysis));
        let file = analysis.resolver.project.file(analysis.resolver.member.id.file);
        Self {
            analysis,
            tree,
            file,
            text,
            span,
            words,
            labels,
            gotos,
            blocks,
            skips,
            references,
            functions,
            names,
        }
    }

    pub fn source(&self, id: ExprId) -> &'a str {
        self.tree[id].span.of(self.text)
    }

    /// The tokens of an expression, by which two that differ only in layout are equal.
    pub fn spelling(&self, id: ExprId) -> Vec<&'a str> {
        let span = self.tree[id].span;
        let tokens = self.words.after(span.start).iter().take_while(|token| token.end <= span.end);
        tokens.map(|token| token.of(self.text)).collect()
    }

    /// The last token before an offset, in any `#if` branch.
    pub fn token_before(&self, offset: u32) -> &'a str {
        self.words.before(offset).last().map_or("", |token| token.of(self.text))
    }

    /// The name in a name or a declaration.
    pub fn name(&self, id: ExprId) -> &'a str {
        match &self.tree[id].kind {
            Expr::Name(name, _) | Expr::Declare(name, _) => name,
            _ => "",
        }
    }

    pub fn references(&self, function: FunctionId) -> &[ExprId] {
        self.references.get(&function).map_or(&[], Vec::as_slice)
    }

    /// The innermost function around a piece of code.
    pub fn function_at(&self, span: Span) -> Option<FunctionId> {
        let after = self.functions.partition_point(|&id| self.tree[id].span.start <= span.start);
        let nearest = *self.functions[..after].last()?;
        self.analysis.bindings.outward(nearest).find(|&id| self.tree[id].span.contains(span))
    }

    /// The functions that start in a range.
    pub fn functions_in(&self, span: Span) -> &[FunctionId] {
        within(&self.functions, span, |&id| self.tree[id].span.start)
    }

    /// The names and declarations that start in a range.
    pub fn names_in(&self, span: Span) -> &[ExprId] {
        within(&self.names, span, |&id| self.tree[id].span.start)
    }

    pub fn conditionals_in(&self, span: Span) -> &[(Span, Conditional)] {
        within(&self.words.conditionals, span, |directive| directive.0.start)
    }

    /// Whether this is what a call runs: the `f` of `f()` or of `f.Invoke()`.
    pub fn is_called(&self, id: ExprId) -> bool {
        is_called(self.analysis, id)
    }

    /// The `b` of `a.b`, given `a`.
    pub fn member_of(&self, id: ExprId) -> Option<&'a str> {
        match &self.tree[self.analysis.bindings.parent(id)?].kind {
            Expr::Member { name, .. } => Some(name),
            _ => None,
        }
    }

    /// The statements of `function` around a piece of code, outermost first.
    pub fn path(&self, function: FunctionId, span: Span) -> Vec<Step<'a>> {
        let Body::Block(body) = self.tree[function].body else { return Vec::new() };
        let first = Step { statement: body, seat: Seat::Fixed };
        let first = self.tree[body].span.contains(span).then_some(first);
        std::iter::successors(first, |step| self.child(step, span)).collect()
    }

    fn child(&self, parent: &Step, span: Span) -> Option<Step<'a>> {
        let (tree, owner) = (self.tree, parent.statement);
        let holds = |id: &StatementId| tree[*id].span.contains(span);
        let listed = |list: &'a [StatementId]| {
            let index = list.partition_point(|&id| tree[id].span.end < span.end);
            let statement = self.unlabelled(list.get(index).copied().filter(holds)?);
            Some(Step { statement, seat: Seat::Listed { owner, list, index } })
        };
        let embedded = |statement| Step { statement, seat: Seat::Embedded { owner } };
        let fixed = |statement| Step { statement, seat: Seat::Fixed };
        match &tree[owner].kind {
            // `checked { … }` is a block around a block.
            Stmt::Block(list)
                if list.len() == 1 && tree[list[0]].span.end == tree[owner].span.end =>
            {
                match tree[list[0]].kind {
                    Stmt::Block(_) => list.iter().copied().find(holds).map(fixed),
                    _ => listed(list),
                }
            }
            Stmt::Block(list) => listed(list),
            Stmt::Switch { sections, .. } => sections.iter().find_map(|s| listed(&s.body)),
            Stmt::Try { body, catches, finally } => {
                let caught = catches.iter().map(|catch| catch.body);
                [*body].into_iter().chain(caught).chain(*finally).find(holds).map(fixed)
            }
            other => other.embedded().find(holds).map(embedded),
        }
    }

    /// A range that holds all the code in which a variable's name is taken.
    pub fn scope_of(&self, variable: VariableId) -> Span {
        let (tree, variable) = (self.tree, &self.analysis.bindings[variable]);
        let Some(step) = self.path(variable.function, tree[variable.declaration].span).pop() else {
            return tree[variable.function].span;
        };
        let is_own_scope = matches!(
            tree[step.statement].kind,
            Stmt::For { .. } | Stmt::Foreach { .. } | Stmt::While { .. } | Stmt::Using { .. }
        );
        match step.seat {
            Seat::Listed { owner, .. } if !is_own_scope => tree[owner].span,
            _ => tree[step.statement].span,
        }
    }

    pub fn unlabelled(&self, mut statement: StatementId) -> StatementId {
        while let Stmt::Labeled(_, inner) = self.tree[statement].kind {
            statement = inner;
        }
        statement
    }

    /// Whether a part of the statement can run more than once.
    pub fn repeats(&self, statement: StatementId) -> bool {
        match &self.tree[statement].kind {
            Stmt::Switch { .. } => {
                let gotos = within(&self.gotos, self.tree[statement].span, |goto| goto.0);
                gotos.iter().any(|goto| goto.1.is_none())
            }
            other => other.is_loop(),
        }
    }
}

fn references(analysis: &Analysis) -> FxHashMap<FunctionId, Vec<ExprId>> {
    let mut references: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for id in (0..analysis.tree.expressions.len() as u32).map(ExprId) {
        if let Some(Binding::Function(function)) = analysis.bindings.binding(id) {
            references.entry(function).or_default().push(id);
        }
    }
    for variable in &analysis.bindings.variables {
        if let Some(function) = analysis.function_of(variable.declaration) {
            let uses = variable.uses.iter().map(|mention| mention.expression);
            references
                .entry(function)
                .or_default()
                .extend(uses.filter(|&u| is_called(analysis, u)));
        }
    }
    references
}

fn is_called(analysis: &Analysis, id: ExprId) -> bool {
    analysis.bindings.parent(id).is_some_and(|parent| match &analysis.tree[parent].kind {
        Expr::Call { callee, .. } => *callee == id,
        Expr::Member { name, .. } => name == "Invoke",
        _ => false,
    })
}

/// The items that start in a range, of a list that is sorted by `start`.
pub(super) fn within<T>(sorted: &[T], span: Span, start: impl Fn(&T) -> u32) -> &[T] {
    let rest = &sorted[sorted.partition_point(|item| start(item) < span.start)..];
    &rest[..rest.partition_point(|item| start(item) < span.end)]
}
