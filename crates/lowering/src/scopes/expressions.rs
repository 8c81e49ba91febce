//! The mentions in expressions, and the scopes of the temporaries that their lowering needs.

use caplint_semantic::{Binding, Callee, Ty, VariableKind};
use caplint_syntax::Passing;
use caplint_syntax::ast::*;

use super::Builder;
use crate::receivers::{self, Receiver};
use crate::{Build, Captured, Form, Opening, Target, expression_trees};

/// Whether lowering wraps an expression in a sequence with temporaries.
enum Temporaries {
    Yes,
    No,
    /// It depends on a type that is not known. This is the likelier answer.
    Probably(bool),
}

impl From<bool> for Temporaries {
    fn from(known: bool) -> Self {
        if known { Self::Yes } else { Self::No }
    }
}

impl Builder<'_> {
    /// The expression of a statement that uses its value.
    pub(super) fn evaluate(&mut self, id: ExprId, opening: Opening) {
        self.within(|this| {
            this.at.spill = Some(this.open(opening));
            this.expression(id);
        });
    }

    /// An `await` whose result is dropped is already a statement, and is not spilled.
    pub(super) fn discard(&mut self, id: ExprId, opening: Opening) {
        match self.tree[id].kind {
            Expr::Await(task) => {
                self.awaits += 1;
                self.evaluate(task, opening);
            }
            Expr::Call { callee, .. } if self.is_debug_only(callee) => {}
            _ => self.evaluate(id, opening),
        }
    }

    /// The methods of `System.Diagnostics.Debug` are `[Conditional("DEBUG")]`.
    fn is_debug_only(&self, callee: ExprId) -> bool {
        let Expr::Member { target, name, .. } = &self.tree[callee].kind else { return false };
        self.options.build == Build::Optimised
            && self.last_name(*target) == Some("Debug")
            && ["Assert", "Write", "Print", "Fail"].iter().any(|start| name.starts_with(start))
            && self.resolver.as_type(*target).is_none_or(|ty| ty.declaration.is_none())
    }

    /// The `b` of `b` or of `a.b`.
    pub(super) fn last_name(&self, id: ExprId) -> Option<&str> {
        match &self.tree[id].kind {
            Expr::Name(name, _) | Expr::Member { name, .. } => Some(name),
            _ => None,
        }
    }

    pub(super) fn expression(&mut self, id: ExprId) {
        let first = self.result.functions.len();
        let temporaries = self.temporaries(id);
        if matches!(temporaries, Temporaries::Yes | Temporaries::Probably(true)) {
            self.within(|this| {
                this.open_temporary(Opening::Expression(id));
                this.parts(id);
            });
        } else {
            self.parts(id);
        }
        if matches!(temporaries, Temporaries::Probably(_)) && self.result.functions.len() > first {
            let text = "the number of a closure here, and whether it is cached, depend on a type that is not known";
            self.doubt(self.tree[id].span, text.to_owned());
        }
    }

    fn parts(&mut self, id: ExprId) {
        match &self.tree[id].kind {
            Expr::Name(..) => self.name(id),
            Expr::This | Expr::Base => self.mention(id, Target::Captured(Captured::This)),
            Expr::Declare(name, _) if name == "_" => {}
            Expr::Declare(..) => self.declare(id),
            Expr::NameOf(_) => {}
            Expr::Lambda(function) => {
                let form = self.form(id);
                self.function(*function, form, None);
            }
            Expr::Await(task) => {
                self.awaits += 1;
                self.spill();
                self.expression(*task);
            }
            Expr::Switch { value, arms } => {
                self.spill();
                let scope = self.at.spill.unwrap_or(self.scope());
                self.expression(*value);
                for arm in arms {
                    self.case(Some(&arm.pattern), arm.guard, scope);
                    self.declare_numbered(arm.value, scope);
                    self.expression(arm.value);
                }
            }
            Expr::Call { .. } if self.query_link(id).is_some() => self.query(id),
            Expr::Call { callee, arguments } => {
                self.expression(*callee);
                self.arguments(id, arguments);
            }
            Expr::New { arguments, initializer, .. } => {
                self.arguments(id, arguments);
                initializer.iter().for_each(|&initializer| self.expression(initializer));
            }
            other => other.operands(|operand| self.expression(operand)),
        }
    }

    pub(super) fn form(&mut self, lambda: ExprId) -> Form {
        if self.at.in_expression_tree {
            return Form::ExpressionTree;
        }
        match expression_trees::is_expression_tree(self.resolver, lambda) {
            Some(true) => Form::ExpressionTree,
            Some(false) => Form::Delegate,
            None => {
                let text = "the type that this lambda is converted to is not known; if it is an expression tree, it has no method and no cache";
                self.doubt(self.tree[lambda].span, text.to_owned());
                Form::Delegate
            }
        }
    }

    /// Named lambdas have no effects, so they move to the places of their parameters.
    fn arguments(&mut self, call: ExprId, arguments: &[Argument]) {
        let mut order: Vec<usize> = (0..arguments.len()).collect();
        if arguments.iter().any(|argument| argument.name.is_some())
            && let Callee::Method(method) = &self.resolver.call(call).callee
        {
            order.sort_by_key(|&index| method.parameters.get(index));
        }
        order.into_iter().for_each(|index| self.expression(arguments[index].value));
    }

    /// `SpillSequenceSpiller.cs` moves the temporaries around an `await` or a switch expression into
    /// one block around the statement.
    fn spill(&mut self) {
        let Some(block) = self.at.spill else { return };
        let between: Vec<_> =
            self.result.outward(self.scope()).take_while(|&s| s > block).collect();
        between.into_iter().for_each(|scope| self.result[scope].has_locals = false);
        self.result[block].has_locals = true;
    }

    fn name(&mut self, id: ExprId) {
        match self.bindings.binding(id) {
            Some(Binding::Variable(variable))
                if self.bindings[variable].kind == VariableKind::Const => {}
            Some(Binding::Variable(variable)) => {
                if let Some(&(captured, _)) = self.homes.get(&variable) {
                    self.mention(id, Target::Captured(captured));
                }
            }
            Some(Binding::Function(function)) => {
                if self.resolver.member.call_of(id).is_none() {
                    self.as_delegates.insert(function);
                }
                self.mention(id, Target::LocalFunction(function));
            }
            None if self.at.function.is_some() => self.member(id),
            None => {}
        }
    }

    /// A name in a closure that is no variable may be a member of `this`.
    fn member(&mut self, id: ExprId) {
        let receiver = receivers::of(self.resolver, self.result.root, id);
        if let Receiver::This | Receiver::Unknown { likely_this: true } = receiver {
            self.mention(id, Target::Captured(Captured::This));
        }
        if let Receiver::Unknown { likely_this } = receiver {
            let span = self.tree[id].span;
            let (taken, otherwise) = match likely_this {
                true => ("an inherited instance member", "it does not capture `this`"),
                false => ("a type", "it may capture `this`"),
            };
            let name = self.last_name(id).unwrap_or_default();
            self.doubt(span, format!("`{name}` is taken to be {taken}, since its declaration was not found; if not, {otherwise}"));
        }
    }

    fn temporaries(&self, id: ExprId) -> Temporaries {
        let tree = self.tree;
        match &tree[id].kind {
            Expr::New { initializer: Some(initializer), .. } => {
                matches!(&tree[*initializer].kind, Expr::Initializer(items) if !items.is_empty())
                    .into()
            }
            Expr::With { .. } => Temporaries::Yes,
            Expr::Call { arguments, .. } | Expr::New { arguments, .. } => {
                let is_discard = |argument: &Argument| {
                    argument.passing == Passing::Out
                        && matches!(&tree[argument.value].kind, Expr::Name(name, _) if name == "_")
                };
                arguments.iter().any(is_discard).into()
            }
            Expr::Assign { operator: Assignment::Plain, target, .. } => {
                matches!(tree[*target].kind, Expr::Tuple(_)).into()
            }
            Expr::Assign { operator, target, .. } => self.compound_temporaries(*operator, *target),
            Expr::Is(_, pattern) => self.stores_input(pattern).into(),
            Expr::Index { arguments, .. } => {
                let is_from_end =
                    |argument: &Argument| matches!(tree[argument.value].kind, Expr::FromEnd(_));
                arguments.iter().any(is_from_end).into()
            }
            Expr::Interpolated(holes) => self.interpolation_temporaries(holes),
            Expr::Collection { items, is_expression: true, .. } => {
                let has_spread =
                    items.iter().any(|&item| matches!(tree[item].kind, Expr::Spread(_)));
                let is_array = |ty: Ty| {
                    matches!(
                        ty.name.as_str(),
                        "Array" | "IEnumerable" | "IReadOnlyList" | "IReadOnlyCollection"
                    )
                };
                match expression_trees::target_type(self.resolver, id) {
                    _ if has_spread => Temporaries::Yes,
                    Some(ty) => (!is_array(ty)).into(),
                    None => Temporaries::Probably(false),
                }
            }
            _ => Temporaries::No,
        }
    }

    /// The value goes into a temporary, unless only its type is tested or `var x` takes it as it is.
    fn stores_input(&self, pattern: &Pattern) -> bool {
        match (&pattern.variables[..], &pattern.constants[..]) {
            _ if pattern.is_recursive => true,
            ([], []) => pattern.is_null.is_some(),
            ([], &[name]) => !matches!(self.tree[name].kind, Expr::Name(..)),
            (&[variable], _) => !matches!(self.tree[variable].kind, Expr::Declare(_, None)),
            _ => true,
        }
    }

    /// `a.b += c` reads `a` once, into a temporary, unless `b` is an event or `a` cannot change.
    fn compound_temporaries(&self, operator: Assignment, target: ExprId) -> Temporaries {
        match &self.tree[target].kind {
            Expr::Index { .. } => Temporaries::Yes,
            Expr::Member { target: receiver, name, .. } => {
                if matches!(self.tree[*receiver].kind, Expr::This | Expr::Base)
                    || self.resolver.as_type(*receiver).is_some()
                {
                    return Temporaries::No;
                }
                let owner = self.resolver.type_of(*receiver);
                let member = owner.and_then(|ty| self.resolver.data_member(&ty, name));
                let may_be_event = matches!(operator, Assignment::Add | Assignment::Subtract);
                match member {
                    Some((member, _)) => {
                        (!crate::members::is_event(self.resolver.project, member)).into()
                    }
                    None => (!may_be_event).into(),
                }
            }
            _ => Temporaries::No,
        }
    }

    /// A few strings are concatenated. Anything else is appended to a handler, which is a temporary.
    fn interpolation_temporaries(&self, holes: &[ExprId]) -> Temporaries {
        let is_string = |&hole: &ExprId| match self.tree[hole].kind {
            Expr::Call { .. } if matches!(&*self.resolver.call(hole).name, "ToString" | "Join") => {
                Some(true)
            }
            _ => Some(self.resolver.type_of(hole)?.name == "string"),
        };
        match holes.iter().map(is_string).collect::<Vec<_>>() {
            known if known.len() > 2 || known.contains(&Some(false)) => Temporaries::Yes,
            known if known.contains(&None) => Temporaries::Probably(true),
            _ => Temporaries::No,
        }
    }
}
