//! Expressions: the values that can hold a closure, and the marks on variables.

use caplint_flow::*;
use caplint_semantic::Binding;
use caplint_syntax::Passing;
use caplint_syntax::ast::*;

use super::{Builder, last_name, slot};
use crate::accesses::access;

impl Builder<'_> {
    /// Evaluates an expression. `None` is a value that can hold nothing.
    pub(super) fn value(&mut self, id: ExprId) -> Option<Slot> {
        self.declare_inside(id);
        self.evaluate(id)
    }

    /// The `x` of `a && Try(out var x)` is a fresh variable even when the call is skipped.
    pub(super) fn declare_inside(&mut self, id: ExprId) {
        for &declaration in self.dialect.declared_in.get(&id).into_iter().flatten() {
            self.assign(declaration, None, declaration);
        }
    }

    fn evaluate(&mut self, id: ExprId) -> Option<Slot> {
        let expression = &self.tree[id].kind;
        Some(match expression {
            Expr::Name(name, _) => match self.bindings.binding(id) {
                Some(Binding::Variable(variable)) => {
                    self.at(id).mark(slot(variable), Access::Read);
                    slot(variable)
                }
                Some(Binding::Function(function)) => self.closure(id, function),
                None => self.load(id, self.this(), Some(name)),
            },
            Expr::This | Expr::Base => self.this(),
            Expr::Declare(..) => {
                self.assign(id, None, id);
                slot(self.bindings.variable(id)?)
            }
            Expr::Member { target, name, .. } => {
                let from = self.value(*target).filter(|_| name != "IsCompleted")?;
                self.load(id, from, Some(name))
            }
            Expr::Index { target, arguments, .. } => {
                let from = self.value(*target);
                self.arguments(arguments);
                self.load(id, from?, None)
            }
            Expr::Call { callee, arguments } => self.call(id, *callee, arguments),
            Expr::New { arguments, initializer, .. } => {
                let values = self.arguments(arguments);
                let object = self.compute(id, |to| Instruction::Fresh { to });
                self.emit(Instruction::Call {
                    to: object,
                    receiver: Some(object),
                    arguments: values,
                });
                self.after_call(arguments);
                initializer.iter().for_each(|&items| self.initialize(object, items));
                object
            }
            Expr::Initializer(_) | Expr::Collection { .. } => {
                let object = self.compute(id, |to| Instruction::Fresh { to });
                self.initialize(object, id);
                object
            }
            Expr::Anonymous(members) | Expr::Tuple(members) => self.record(id, members),
            Expr::With { value, members } => {
                let original = self.value(*value);
                let changed = self.record(id, members);
                self.either(id, original, Some(changed))
            }
            &Expr::Assign { operator, target, value } => {
                return self.assignment(id, operator, target, value);
            }
            Expr::Step { target, .. } => {
                self.value(*target);
                self.written(*target);
                return None;
            }
            Expr::Not(_) | Expr::Is(..) => return self.test(id),
            Expr::Binary { operator, left, right } => match operator.as_str() {
                "&&" | "||" => return self.test(id),
                // A sum of delegates holds both, and so does `filter & other` of a query builder.
                "??" | "+" | "&" | "|" => match (self.value(*left), self.value(*right)) {
                    (Some(left), Some(right)) => self.either(id, Some(left), Some(right)),
                    (left, right) => return left.or(right).filter(|_| operator == "??"),
                },
                _ => return self.discard(expression),
            },
            &Expr::Conditional { condition, then, otherwise } => {
                let to = self.temporary();
                let no = self.branch(condition);
                self.value_into(then, to);
                let done = std::mem::replace(&mut self.open, no);
                self.value_into(otherwise, to);
                self.open.extend(done);
                to
            }
            Expr::Switch { value, arms } => self.switch_expression(*value, arms),
            Expr::Cast(_, inner) | Expr::Ref(inner) => return self.value(*inner),
            Expr::Spread(sequence) => {
                let from = self.value(*sequence)?;
                self.compute(id, |to| Instruction::Enumerate { to, from })
            }
            Expr::Await(task) => {
                let from = self.value(*task);
                self.compute(id, |to| Instruction::Await { to, from })
            }
            Expr::Throw(value) => {
                self.throw(Some(*value));
                return None;
            }
            Expr::Lambda(function) => self.closure(id, *function),
            Expr::Literal(_) | Expr::NameOf(_) => return None,
            Expr::Slot(..)
            | Expr::Interpolated(_)
            | Expr::AddressOf(_)
            | Expr::FromEnd(_)
            | Expr::Other(_) => {
                return self.discard(expression);
            }
        })
    }

    fn discard(&mut self, expression: &Expr) -> Option<Slot> {
        expression.operands(|operand| _ = self.value(operand));
        None
    }

    pub(super) fn value_into(&mut self, id: ExprId, to: Slot) {
        let from = self.value(id);
        self.at(id).emit(Instruction::Copy { to, from });
    }

    fn either(&mut self, id: ExprId, first: Option<Slot>, second: Option<Slot>) -> Slot {
        let fork = self.emit(Instruction::Nothing);
        let to = self.compute(id, |to| Instruction::Copy { to, from: first });
        let done = std::mem::replace(&mut self.open, [fork].into_iter().collect());
        self.emit(Instruction::Copy { to, from: second });
        self.open.extend(done);
        to
    }

    pub(super) fn load(
        &mut self,
        id: ExprId,
        from: Slot,
        name: Option<&caplint_syntax::Name>,
    ) -> Slot {
        self.compute(id, |to| Instruction::Load { to, from, name: name.cloned() })
    }

    pub(super) fn assume_over(&mut self, id: ExprId, task: Slot) {
        self.load(id, task, Some(&"IsCompleted".into()));
    }

    fn closure(&mut self, id: ExprId, function: FunctionId) -> Slot {
        let variables =
            self.bindings.captures(function).iter().map(|capture| slot(capture.variable));
        let captures = variables.chain([Slot::This]).collect();
        self.compute(id, |to| Instruction::Closure { to, function: function.0, captures })
    }

    fn call(&mut self, id: ExprId, callee: ExprId, arguments: &[Argument]) -> Slot {
        let binding = self.bindings.binding(callee);
        let receiver = match self.tree[callee].kind {
            Expr::Member { target, .. } => self.value(target),
            Expr::Name(..) if binding.is_none() => Some(self.this()),
            _ => self.value(callee),
        };
        let values = self.arguments(arguments);
        let result = self.compute(id, |to| Instruction::Call { to, receiver, arguments: values });
        self.after_call(arguments);
        if last_name(self.tree, callee).is_some_and(polls) {
            let tests =
                arguments.iter().filter(|a| matches!(self.tree[a.value].kind, Expr::Lambda(_)));
            for test in tests {
                self.tested(test.value)
                    .into_iter()
                    .for_each(|task| self.assume_over(test.value, task));
            }
        }
        match (&self.tree[callee].kind, binding) {
            (Expr::Member { target, .. }, _) if self.bindings.variable(*target).is_some() => {
                self.written(*target)
            }
            // What a local function writes, its call writes.
            (_, Some(Binding::Function(function)))
                if !self.bindings.is_iterator(function) && !self.tree[function].is_async =>
            {
                for capture in self.bindings.captures(function) {
                    let mut uses = self.bindings[capture.variable]
                        .uses
                        .iter()
                        .filter(|u| u.function == function);
                    let write = uses
                        .find(|mention| access(self.member, mention.expression).0 == Access::Write);
                    write.into_iter().for_each(|mention| self.written(mention.expression));
                }
            }
            _ => {}
        }
        result
    }

    fn arguments(&mut self, arguments: &[Argument]) -> Vec<Option<Slot>> {
        let value = |argument: &Argument| match self.bindings.variable(argument.value).map(slot) {
            Some(to)
                if argument.passing == Passing::Out
                    && matches!(self.tree[argument.value].kind, Expr::Name(..)) =>
            {
                self.at(argument.value).emit(Instruction::Copy { to, from: None });
                Some(to)
            }
            _ => self.value(argument.value),
        };
        arguments.iter().map(value).collect()
    }

    fn after_call(&mut self, arguments: &[Argument]) {
        arguments
            .iter()
            .filter(|argument| argument.passing != Passing::Value)
            .for_each(|a| self.written(a.value));
    }

    /// Marks the change to the variable at the root of `place`, if there is one.
    fn written(&mut self, mut place: ExprId) {
        while let Expr::Member { target, .. } | Expr::Index { target, .. } = self.tree[place].kind {
            place = target;
        }
        let (access, by) = access(self.member, place);
        if let (Some(variable), Expr::Name(..)) =
            (self.bindings.variable(place), &self.tree[place].kind)
            && access != Access::Read
        {
            self.at(by).mark(slot(variable), access);
        }
    }

    fn assignment(
        &mut self,
        id: ExprId,
        operator: Assignment,
        target: ExprId,
        value: ExprId,
    ) -> Option<Slot> {
        if operator == Assignment::Plain {
            let value = self.value(value);
            self.assign(target, value, id);
            return value;
        }
        let variable = self.bindings.variable(target).map(slot);
        let old = variable.and_then(|_| self.value(target));
        let value = self.value(value);
        match (operator, value) {
            (Assignment::Add | Assignment::Coalesce | Assignment::Other, Some(_))
                if variable.is_some() =>
            {
                let both = self.either(id, old, value);
                self.assign(target, Some(both), id);
            }
            (Assignment::Add, Some(_)) => self.store(target, value, Storing::Subscribe, id),
            (Assignment::Coalesce, _) => self.store(target, value, Storing::Add, id),
            (Assignment::Subtract, Some(value)) => {
                self.at(id).emit(Instruction::Unsubscribe { value });
                match variable {
                    Some(_) => self.assign(target, None, id),
                    None => self.store(target, None, Storing::Add, id),
                }
            }
            _ if variable.is_some() => self.written(target),
            _ => self.store(target, None, Storing::Add, id),
        }
        value
    }

    /// Gives `target` a value, at the site `by`.
    pub(super) fn assign(&mut self, target: ExprId, value: Option<Slot>, by: ExprId) {
        match (&self.tree[target].kind, self.bindings.variable(target).map(slot)) {
            (kind, Some(to)) => {
                match kind {
                    Expr::Declare(..) => self.at(target).mark(to, Access::Declare),
                    _ => self.written(target),
                }
                self.at(by).emit(Instruction::Copy { to, from: value });
            }
            (Expr::Tuple(parts), _) => {
                for part in parts {
                    let element = value.map(|from| self.load(by, from, Some(&Field::PART.into())));
                    self.assign(part.value, element, by);
                }
            }
            (Expr::Name(name, _), _) if name == "_" => {}
            _ => self.store(target, value, Storing::Replace, by),
        }
    }

    fn store(&mut self, target: ExprId, value: Option<Slot>, how: Storing, by: ExprId) {
        let (into, field, how) = match &self.tree[target].kind {
            Expr::Name(name, _) => (Some(self.this()), Some(Field::named(name)), how),
            Expr::Member { target, name, .. } => {
                (self.value(*target), Some(Field::named(name)), how)
            }
            Expr::Index { target, arguments, .. } => {
                self.arguments(arguments);
                (self.value(*target), None, Storing::Add)
            }
            _ => (self.value(target), None, Storing::Add),
        };
        if let Some(into) = into {
            self.at(by).emit(Instruction::Store { into, field, value, how });
        }
        self.written(target);
    }

    /// A tuple or an anonymous object. Its members go by several names, so any name finds them.
    fn record(&mut self, id: ExprId, members: &[Argument]) -> Slot {
        let values = self.arguments(members);
        let into = self.compute(id, |to| Instruction::Fresh { to });
        for value in values.into_iter().filter(Option::is_some) {
            self.emit(Instruction::Store {
                into,
                field: Some(Field::ANY),
                value,
                how: Storing::Add,
            });
        }
        into
    }

    fn initialize(&mut self, into: Slot, initializer: ExprId) {
        let mut items = Vec::new();
        self.tree[initializer].kind.operands(|item| items.push(item));
        for item in items {
            let (name, value) = match self.tree[item].kind {
                Expr::Assign { target, value, .. } => match &self.tree[target].kind {
                    Expr::Slot(name, keys) => {
                        self.arguments(keys);
                        (name.as_ref(), value)
                    }
                    _ => (None, item),
                },
                _ => (None, item),
            };
            if matches!(self.tree[value].kind, Expr::Initializer(_)) {
                // `Items = { a, b }` adds to what is there, and `{ key, value }` is one entry.
                let inner = if name.is_some() { self.load(item, into, name) } else { into };
                self.initialize(inner, value);
            } else if let Some(value) = self.value(value) {
                let field = name.map(|name| Field::named(name));
                let site = if name.is_some() {
                    item
                } else {
                    self.bindings
                        .parent(initializer)
                        .filter(|&p| matches!(self.tree[p].kind, Expr::New { .. }))
                        .unwrap_or(initializer)
                };
                self.at(site).emit(Instruction::Store {
                    into,
                    field,
                    value: Some(value),
                    how: Storing::Add,
                });
            }
        }
    }
}

/// Whether a method of this name may wait until the function that it is given is true.
fn polls(method: &str) -> bool {
    Table::bundled().facts_by_name(method).and(Evidence::of_name(method).facts()).has(Fact::Polls)
}
