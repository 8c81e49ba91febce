//! The scopes of statements, in the order of their lowered code.

use caplint_syntax::Name;
use caplint_syntax::ast::*;

use super::Builder;
use crate::{Build, Captured, Form, Opening, ScopeId};

impl Builder<'_> {
    pub(super) fn statements(&mut self, statements: &[StatementId]) {
        self.within(|this| statements.iter().for_each(|&statement| this.statement(statement)));
    }

    /// The body of an `if` or a loop is a scope even without braces.
    fn embedded(&mut self, id: StatementId) {
        self.within(|this| {
            this.open_declaring(Opening::Statement(id));
            this.statement(id);
        });
    }

    pub(super) fn statement(&mut self, id: StatementId) {
        let here = Opening::Statement(id);
        match &self.tree[id].kind {
            Stmt::Block(statements) => self.within(|this| {
                this.open_declaring(here);
                this.statements(statements);
            }),
            Stmt::Expression(value) => self.discard(*value, here),
            Stmt::Local { variables, kind } => {
                for &(variable, value) in variables {
                    self.declare(variable);
                    value.into_iter().for_each(|value| self.evaluate(value, here));
                }
                // The rest of the block becomes a `try` whose `finally` awaits, which takes temporaries.
                if *kind == LocalKind::AwaitUsing {
                    self.open_temporary(here);
                }
            }
            Stmt::Function(function) => {
                let is_state_machine =
                    self.tree[*function].is_async || self.bindings.is_iterator(*function);
                self.function(
                    *function,
                    Form::LocalFunction { is_delegate: false, is_state_machine },
                    None,
                );
            }
            Stmt::If { condition, then, otherwise } => {
                self.condition(*condition, here);
                [*then].into_iter().chain(*otherwise).for_each(|branch| self.embedded(branch));
            }
            Stmt::While { condition, body } => self.within(|this| {
                this.at.depth += 1;
                this.iterations(id, Some(*condition), &[], *body);
            }),
            Stmt::Do { body, condition } => self.within(|this| {
                this.at.depth += 1;
                this.begin_loop(id);
                this.open_declaring(Opening::Condition(*condition));
                this.embedded(*body);
                this.condition(*condition, Opening::Condition(*condition));
            }),
            Stmt::For { init, condition, update, body } => self.within(|this| {
                this.at.depth += 1;
                this.open_declaring(here);
                for &statement in init {
                    this.header(statement, here);
                }
                this.iterations(id, *condition, update, *body);
            }),
            Stmt::Foreach { target, source, body, .. } => {
                self.within(|this| this.foreach(id, *target, *source, *body));
            }
            Stmt::Switch { value, sections } => {
                self.within(|this| this.switch(id, *value, sections))
            }
            Stmt::Try { body, catches, finally } => self.within(|this| {
                let around = this.open(here);
                this.statement(*body);
                let awaits = this.awaits;
                catches.iter().for_each(|catch| this.within(|this| this.catch(catch, around)));
                finally.iter().for_each(|&block| this.statement(block));
                // `AsyncExceptionHandlerRewriter.cs` moves a handler that awaits out of the `try`.
                this.result[around].has_locals |= this.awaits != awaits;
            }),
            Stmt::Using { resource: header, body, .. }
            | Stmt::Fixed { declaration: header, body } => {
                self.within(|this| {
                    this.at.declaring = Some(this.open_temporary(here));
                    this.header(*header, here);
                    this.embedded(*body);
                });
            }
            Stmt::Lock { value, body } => self.within(|this| {
                this.open_temporary(here);
                this.evaluate(*value, here);
                this.embedded(*body);
            }),
            Stmt::Return(Some(value)) | Stmt::Throw(Some(value)) | Stmt::Yield(value) => {
                self.evaluate(*value, here);
            }
            Stmt::Labeled(name, statement) => {
                self.label(name.clone());
                self.statement(*statement);
            }
            Stmt::Goto(name) => self.jump(name),
            Stmt::GotoCase(value) => self.jump(&self.case_label(*value)),
            Stmt::Return(None)
            | Stmt::Throw(None)
            | Stmt::YieldBreak
            | Stmt::Break(_)
            | Stmt::Continue(_)
            | Stmt::Empty => {}
        }
    }

    /// A declaration or an expression between the parentheses of the statement at `opening`.
    fn header(&mut self, id: StatementId, opening: Opening) {
        let first = self.result.scopes.len();
        self.statement(id);
        for scope in &mut self.result.scopes[first..] {
            if scope.opening == Opening::Statement(id) {
                scope.opening = opening;
            }
        }
    }

    /// A debug build stores each condition in a temporary, for Edit and Continue.
    fn condition(&mut self, value: ExprId, opening: Opening) {
        self.within(|this| {
            this.at.spill = Some(this.open(opening));
            if this.options.build == Build::Debug {
                this.open_temporary(Opening::Expression(value));
            }
            this.expression(value);
        });
    }

    fn begin_loop(&mut self, id: StatementId) {
        self.at.loops.push(id);
        self.at.repeats = true;
    }

    /// The condition is tested after the body, unless it declares variables that the body can see.
    fn iterations(
        &mut self,
        id: StatementId,
        condition: Option<ExprId>,
        update: &[ExprId],
        body: StatementId,
    ) {
        self.begin_loop(id);
        self.open_declaring(condition.map_or(Opening::Statement(body), Opening::Condition));
        let first = condition.filter(|&condition| self.declares(condition));
        first.into_iter().for_each(|value| self.condition(value, Opening::Condition(value)));
        self.embedded(body);
        update.iter().for_each(|&value| self.discard(value, Opening::Expression(value)));
        let last = condition.filter(|_| first.is_none());
        last.into_iter().for_each(|value| self.condition(value, Opening::Condition(value)));
    }

    fn declares(&self, id: ExprId) -> bool {
        match &self.tree[id].kind {
            Expr::Declare(name, _) => name != "_",
            Expr::Switch { value, .. } => self.declares(*value),
            other => {
                let mut found = false;
                other.operands(|operand| found = found || self.declares(operand));
                found
            }
        }
    }

    fn foreach(&mut self, id: StatementId, target: ExprId, source: ExprId, body: StatementId) {
        self.at.depth += 1;
        self.at.declaring = Some(self.open_temporary(Opening::Statement(id)));
        self.evaluate(source, Opening::Statement(id));
        self.begin_loop(id);
        let iteration = self.open_temporary(Opening::Iteration(id));
        if !self.options.legacy_foreach {
            self.at.declaring = Some(iteration);
        }
        self.expression(target);
        self.embedded(body);
    }

    /// One scope holds the value, and the variables of every label and section.
    fn switch(&mut self, id: StatementId, value: ExprId, sections: &[Section]) {
        let scope = self.open(Opening::Statement(id));
        let is_tested_in_place = self.options.build == Build::Optimised
            && self
                .bindings
                .variable(value)
                .is_some_and(|id| self.resolver.type_of_variable(id).is_some())
            && sections.iter().all(|section| section.guard.is_none());
        self.result[scope].has_locals = !is_tested_in_place;
        self.evaluate(value, Opening::Statement(id));
        self.at.declaring = Some(scope);
        for section in sections {
            self.case(section.pattern.as_ref(), section.guard, scope);
            let constant =
                section.pattern.as_ref().map(|pattern| pattern.constants.first().copied());
            if constant != Some(None) {
                self.label(self.case_label(constant.flatten()));
            }
            self.statements(&section.body);
        }
    }

    /// The pattern and the guard of a `case` label or an arm, whose variables belong to `scope`.
    pub(super) fn case(
        &mut self,
        pattern: Option<&Pattern>,
        guard: Option<ExprId>,
        scope: ScopeId,
    ) {
        for &variable in pattern.iter().flat_map(|pattern| &pattern.variables) {
            self.declare_as(variable, scope, Captured::Pattern);
        }
        if let Some(guard) = guard {
            self.declare_numbered(guard, scope);
            self.expression(guard);
        }
    }

    /// Declares the expression variables in a guard or in the value of an arm.
    pub(super) fn declare_numbered(&mut self, id: ExprId, scope: ScopeId) {
        match &self.tree[id].kind {
            Expr::Declare(..) => self.declare_as(id, scope, Captured::Pattern),
            Expr::Switch { value, .. } => self.declare_numbered(*value, scope),
            other => other.operands(|operand| self.declare_numbered(operand, scope)),
        }
    }

    fn catch(&mut self, catch: &Catch, around: ScopeId) {
        let opening = catch.filter.map_or(Opening::Catch(catch.body), Opening::Condition);
        let scope = self.open_declaring(opening);
        let variable = catch.variable.and_then(|declaration| self.bindings.variable(declaration));
        self.homes.extend(variable.map(|id| (id, (Captured::Variable(id), scope))));
        catch.filter.into_iter().for_each(|filter| self.condition(filter, opening));
        let awaits = self.awaits;
        self.statement(catch.body);
        // A handler that awaits runs after the `try`, so its variable has to outlive the `catch`.
        let home = if self.awaits == awaits { scope } else { around };
        if let Some(id) = variable {
            self.homes.insert(id, (Captured::Variable(id), home));
            self.result[home].has_locals = true;
        }
    }

    /// What a `case` label and a `goto case` have in common. No label can be named so.
    fn case_label(&self, value: Option<ExprId>) -> Name {
        let Some(value) = value else { return "default".into() };
        match (self.last_name(value), &self.tree[value].kind) {
            (Some(name), _) => format!("case {name}").into(),
            (_, Expr::Literal(Literal::Integer(number))) => format!("case {number}").into(),
            (_, &Expr::Cast(_, inner)) => self.case_label(Some(inner)),
            _ => format!("case {}", self.tree[value].span.of(self.text)).into(),
        }
    }

    fn label(&mut self, name: Name) {
        self.labels.push((name, self.scope(), self.result.scopes.len()));
    }

    /// A jump back to a label enters again the scopes that were opened since.
    fn jump(&mut self, name: &str) {
        let is_open = |scope| self.result.outward(self.scope()).any(|open| open == scope);
        let label = self.labels.iter().rfind(|(own, scope, _)| own == name && is_open(*scope));
        let Some(&(_, parent, first)) = label else { return };
        for scope in &mut self.result.scopes[first..] {
            scope.repeats |= scope.parent == Some(parent);
        }
    }
}
